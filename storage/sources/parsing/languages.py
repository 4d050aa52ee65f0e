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

from .periods import MONTH_NAMES, MONTHS

if TYPE_CHECKING:
    from babel import Locale

UNITS = ("year", "quarter", "month", "week", "day", "hour", "minute")
_WORD = re.compile(r"[^\W\d_]+")
_NUMERALS = {"1": 1, "2": 2, "3": 3, "4": 4, "i": 1, "ii": 2, "iii": 3, "iv": 4}
_ORDINAL = r"(?P<number>[1-4]|iv|i{1,3})(?:\.?[a-z°]{0,3})?"
_QUARTERS = (
    re.compile(rf"{_ORDINAL}\.? (?P<word>[^\W\d]{{4,}})\.?,?(?: [a-z]{{2,3}})? (?P<year>[12]\d{{3}})"),
    re.compile(rf"(?P<year>[12]\d{{3}})\W+{_ORDINAL}\.? (?P<word>[^\W\d]{{4,}})\.?"),
    re.compile(rf"(?P<word>[^\W\d]{{4,}})\.? {_ORDINAL}\W+(?P<year>[12]\d{{3}})"),
    re.compile(rf"(?P<year>[12]\d{{3}})\W+(?P<word>[^\W\d]{{4,}})\.? {_ORDINAL}"),
)
"""Such as "1. Quartal 2018", "2018 1er trimestre", "Trimestre IV 2018" and "2018 kwartaal 1"."""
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
    """The texts with their quarters spelt like "2018 q1", if they have any language's word for one."""
    if len(texts) > _MOST_QUARTERS:
        return None
    found = {
        text: match
        for text in texts
        for pattern in _QUARTERS
        if len(text) < 60 and (match := pattern.fullmatch(_plain(text).strip()))
    }
    words = {match["word"] for match in found.values()}
    if len(words) != 1 or 2 * len(found) < len(texts):
        return None
    word = words.pop()
    names = [name for language in _languages() for name, unit in language.units.items() if unit == "quarter"]
    if not any(name.startswith(word) for name in names) or any(word in each.months for each in _languages()):
        return None
    return [f"{each['year']} q{_NUMERALS[each['number']]}" if (each := found.get(text)) else text for text in texts]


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


def _language(locale: "Locale") -> _Language:
    from babel.units import format_unit

    forms = [(context, width) for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    names = {
        (max(words, key=len), int(month))
        for context, width in forms
        for month, name in locale.months[context][width].items()
        if (words := _words(name))
    }
    weekdays = [name for context, width in forms for name in locale.days[context][width].values()]
    literals = re.findall("'([^']+)'", locale.date_formats["long"].pattern)
    units = {" ".join(_words(format_unit(1, f"duration-{unit}", locale=locale))): unit for unit in UNITS}
    return _Language(
        _unambiguous({(name[:size], month) for name, month in names for size in (3, 4)}) | MONTHS | _unambiguous(names),
        frozenset(_words(" ".join(weekdays + literals))),
        units,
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
