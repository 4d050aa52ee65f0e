"""Month names and words for spans of time in other languages, from Babel's locale data.

A word alone proves nothing: "set 12" may be a product, and "listopad" is October in Croatian and November in Polish.
So a whole column is judged at once, in the one language that explains most of it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from .periods import MONTH_NAMES, MONTHS, parse_period

if TYPE_CHECKING:
    from babel import Locale

UNITS = ("year", "quarter", "month", "week", "day", "hour", "minute")
_WORD = re.compile(r"[^\W\d_]+")
_NUMERALS = {"1": 1, "2": 2, "3": 3, "4": 4, "i": 1, "ii": 2, "iii": 3, "iv": 4}
_YEAR = re.compile(r"(?<!\d)([12]\d{3})(?!\d)[年년]?")
_NUMERAL = re.compile(r"\d+|\b(?:iv|i{1,3})\b")
_FEWEST_MONTHS = 3
_MOST_QUARTERS = 2000
_MOST_WORDS = 100
"""Dates use few different words. A column with more is not worth the 0.4 s that loading the languages takes."""


@dataclass(frozen=True)
class _Language:
    months: dict[str, int]
    fillers: frozenset[str]
    """Weekdays, and words such as the "de" of "3 de enero"."""
    units: dict[str, str]
    quarters: frozenset[str]


def in_english(texts: Sequence[str], bare: bool = False) -> Sequence[str]:
    """The texts with English months or quarters, if they have another language's. `bare` months need no year."""
    if quarters := _quarters(texts):
        return quarters
    cells = {
        text: words
        for text in texts
        if len(text) < 60 and (bare or re.search(r"\d\d", text)) and (words := _words(text))
    }
    counts = Counter(word for words in cells.values() for word in words if len(word) > 2)
    foreign = sum(count for word, count in counts.items() if word not in MONTHS)
    if not _FEWEST_MONTHS <= len(counts) <= _MOST_WORDS or foreign < 0.05 * len(cells):
        return texts

    def explained(language: _Language) -> int:
        return sum(count for word, count in counts.items() if word in language.months)

    most = max(map(explained, _languages()))
    best = [language for language in _languages() if explained(language) == most]
    readings = [{word: each.months[word] for word in counts if word in each.months} for each in best]
    months = readings[0]
    disputed = any(reading.get(word, month) != month for reading in readings for word, month in months.items())
    if disputed or 2 * most <= len(cells) or len({*months.values()}) < _FEWEST_MONTHS:
        return texts
    all_words = {word for words in cells.values() for word in words}
    language = max(best, key=lambda each: len(each.fillers & all_words))
    months = language.months | _own_spellings([word for word in counts if word not in language.fillers], language)
    return [_translated(text, months, language.fillers) if text in cells else text for text in texts]


def _quarters(texts: Sequence[str]) -> list[str] | None:
    """The texts with their quarters spelt like "2018 q1", if they have another language's word for one."""
    found = {text: parts for text in texts if (parts := _as_quarter(text))} if len(texts) <= _MOST_QUARTERS else {}
    numbers, words = {number for _, number, _ in found.values()}, {word for _, _, word in found.values()}
    if len(words) != 1 or len(numbers) < _FEWEST_MONTHS or 2 * len(found) < len(texts):
        return None
    word, names = words.pop(), {name for language in _languages() for name in language.quarters}
    if word not in names and not (len(word) > 2 and any(name.startswith(word) for name in names)):
        return None
    return ["{} q{}".format(*found[text]) if text in found else text for text in texts]


def _as_quarter(text: str) -> tuple[str, int, str] | None:
    """The year, the number and the longest word of a text like "1. Quartal 2018" or "2018 IV trim."."""
    if len(text) >= 60 or not (year := _YEAR.search(text)):
        return None
    rest = _plain(text.replace(year[0], " ", 1))
    numerals, words = _NUMERAL.findall(rest), _words(_NUMERAL.sub(" ", rest))
    is_quarter = len(numerals) == 1 and numerals[0] in _NUMERALS and words and not parse_period(text, "ymd")
    return (year[1], _NUMERALS[numerals[0]], max(words, key=len)) if is_quarter else None


def _own_spellings(words: list[str], language: _Language) -> dict[str, int]:
    """Spellings that the locale lacks, such as "Mrz" and "Jänner", for the months that no other word names."""
    named = {language.months[word] for word in words if word in language.months}
    absent = {name: month for name, month in language.months.items() if month not in named}
    found = {
        word: {month for name, month in absent.items() if word[:3] == name[:3] or abbreviates(word, name)}
        for word in words
        if word not in language.months and len(word) < 8
    }
    return {word: months.pop() for word, months in found.items() if len(months) == 1}


def _translated(text: str, months: dict[str, int], fillers: frozenset[str]) -> str:
    named = [word for word in _words(text) if word in months]
    if not named:
        return text
    month = next((word for word in named if word not in fillers), named[-1])
    # The Spanish "mar" is both Tuesday and March, so the month is the last such word.
    start = [match.start() for match in _WORD.finditer(_plain(text)) if match[0] == month][-1]

    def english(match: re.Match[str]) -> str:
        return MONTH_NAMES[months[month] - 1] if match.start() == start else "" if match[0] in fillers else match[0]

    return _WORD.sub(english, _plain(text)).strip(" ,.")


def unit_in_any_language(header: str) -> str | None:
    """The span of time that a header such as "Monat" or "Semaine" names."""
    found = Counter(unit for language in _languages() if (unit := language.units.get(_plain(header))))
    return found.most_common(1)[0][0] if found else None


def abbreviates(short: str, word: str) -> bool:
    """Whether `short` is `word` with some letters left out, but not the first: "mnth" for "month"."""
    letters = iter(word)
    return len(short) > 1 and short[0] == word[0] and all(letter in letters for letter in short)


@cache
def _languages() -> list[_Language]:
    """English, and then every language that is official in some country."""
    from babel import Locale, localedata
    from babel.core import get_global

    official = {
        code
        for spoken in get_global("territory_languages").values()
        for code, use in spoken.items()
        if use.get("official_status") in ("official", "de_facto_official") and localedata.exists(code)
    }
    return [_language(Locale.parse(code)) for code in ("en", *sorted(official))]


def _language(locale: Locale) -> _Language:
    from babel.units import format_unit

    forms = [(context, width) for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    names = {
        (max(words, key=len), int(month))
        for context, width in forms
        for month, name in locale.months[context][width].items()
        if (words := _words(name))
    }
    weekdays = [name for context, width in forms for name in locale.days[context][width].values()]
    quarters = [locale.quarters[context][width][2] for context, width in forms]
    literals = re.findall("'([^']+)'", locale.date_formats["long"].pattern)
    units = {" ".join(_words(format_unit(1, f"duration-{unit}", locale=locale))): unit for unit in UNITS}
    return _Language(
        _unambiguous({(name[:size], month) for name, month in names for size in (3, 4)}) | MONTHS | _unambiguous(names),
        frozenset(_words(" ".join(weekdays + literals))),
        units,
        frozenset(max(words, key=len) for name in quarters if (words := _words(_NUMERAL.sub(" ", name.lower())))),
    )


def _unambiguous(names: set[tuple[str, int]]) -> dict[str, int]:
    counts = Counter(name for name, _ in names)
    return {name: month for name, month in names if counts[name] == 1}


def _words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    """In lower case and without accents, which exports often drop."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u0131", "i"))
    return "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))
