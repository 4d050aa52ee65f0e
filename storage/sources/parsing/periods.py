"""The ways to spell a day or a longer period: `2024-01-31`, `31/01/24`, `Jan-98`, `1970 Q1`, `2024-W05`."""

import re
from calendar import isleap
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from lstmsweep.objectives import Flags, Ints

from .weeks import week_starts

DAY = 86_400
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {name[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 4, 9)}

WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?"

_NOISE = re.compile(rf"\b{WEEKDAY}\b|(?<=\d)(st|nd|rd|th|er)\b|\[yr\d{{4}}\]")
_SHORT_WEEKDAY = re.compile(r"^[^\W\d]{2,3}\.?,? +(?=\d\d?[./]\d\d?[./]\d)")
"""In any language, before a date in digits."""
_COMPACT = re.compile(r"^x?([12]\d{3})(\d\d)(\d\d)?$")
_DAY_OF_YEAR = re.compile(r"([12][0-9]{3})-d0*([1-9][0-9]{0,2})")
_TOKEN = re.compile(r"[0-9]+|[a-z]+|[^-\s/.,'_年月日년월일]")
_MARKERS = {"q": "Q", "qtr": "Q", "quarter": "Q", "w": "W", "wk": "W", "week": "W", "h": "H", "s": "H", "m": ""}
_MARKERS |= {"t": "T", "kw": "W", "p": "P", "period": "P"}
_PREFIXES = ("x", "y", "fy", "yr")
# A shape has Y for four digits, N for one or two, M for a month's name, and the markers. It gives the meaning of each
# of its numbers: year, month, day, quarter, half, week or fiscal period.
_SHAPES = {
    **dict.fromkeys(("YN", "YM"), "ym"),
    **dict.fromkeys(("NY", "MY", "MN"), "my"),
    **dict.fromkeys(("YNN", "YMN"), "ymd"),
    **dict.fromkeys(("NMY", "NMN"), "dmy"),
    **dict.fromkeys(("MNY", "MNN"), "mdy"),
    **dict.fromkeys(("QNY", "QNN", "NQY", "NQN"), "qy"),
    **{"Y": "y", "YQN": "yq", "YNQ": "yq", "YHN": "yh", "HNY": "hy", "YWN": "yw", "WNY": "wy"},
    **{"YTN": "yq", "TNY": "qy", "YPN": "yp", "PNY": "py"},
}
_MONTHS_IN = {"m": 1, "p": 1, "q": 3, "h": 6}


class Period(NamedTuple):
    """A period, by its first day and its length. A year below 100 has no century yet."""

    year: int
    month: int
    day: int
    length: int
    unit: Literal["D", "M"]


@lru_cache(maxsize=4096)
def parse_period(text: str, order: str) -> Period | None:
    """The period that `text` spells. `order` matters only where the spelling leaves it open."""
    if (counted := _DAY_OF_YEAR.fullmatch(text)) and int(counted[2]) <= 365 + isleap(int(counted[1])):
        day = date(int(counted[1]), 1, 1) + timedelta(int(counted[2]) - 1)
        return Period(day.year, day.month, day.day, 1, "D")
    shape, numbers = _shape(text)
    open_order = shape == "NNN" or (shape == "NNY" and order != "ymd")
    digits = dict(zip(order if open_order else _SHAPES.get(shape, ""), numbers, strict=False))
    if len(digits.get("y", "")) < 2:
        return None
    fields = {key: int(number) for key, number in digits.items()}
    year = fields["y"]
    try:
        if "w" in fields:
            monday = date.fromisocalendar(year, fields["w"], 1)
            return Period(monday.year, monday.month, monday.day, 7, "D")
        part, months = next(((fields[key], size) for key, size in _MONTHS_IN.items() if key in fields), (1, 12))
        first = date(year if year >= 100 else year + 2000, (part - 1) * months + 1, fields.get("d", 1))
    except ValueError:
        return None
    return Period(year, first.month, first.day, 1, "D") if "d" in fields else Period(year, first.month, 1, months, "M")


def _shape(text: str) -> tuple[str, list[str]]:
    shape, numbers = "", []
    plain = _NOISE.sub("", _SHORT_WEEKDAY.sub("", text.strip().lower()))
    for token in _TOKEN.findall(_COMPACT.sub(r"\1-\2-\3", plain)):
        if re.fullmatch(r"[0-9]{1,2}|[12][0-9]{3}", token):
            shape += "Y" if len(token) == 4 else "N"
            numbers.append(token)
        elif token in MONTHS:
            shape += "M"
            numbers.append(str(MONTHS[token]))
        elif token in _MARKERS:
            shape += _MARKERS[token]
        elif shape or token not in _PREFIXES:
            return "", []
    return shape, numbers


def first_days(texts: Sequence[str], order: str) -> tuple[Ints, Flags]:
    """The stamp at which each text's period begins, and whether the text spells one."""
    if len(texts) > 1 and all(_spans_two_years(text) for text in texts):
        texts = [text[:4] for text in texts]
    if weeks := _years_and_weeks(texts):
        return week_starts(*weeks) * DAY, np.ones(len(texts), dtype=bool)
    periods = [parse_period(text, order) for text in texts]
    years, months, days = np.array([period[:3] if period else (1970, 1, 1) for period in periods]).reshape(-1, 3).T
    starts = ((_with_centuries(years) - 1970) * 12 + months - 1).astype("datetime64[M]").astype("datetime64[D]")
    return (starts.astype(np.int64) + days - 1) * DAY, np.array([period is not None for period in periods])


def summaries(texts: Sequence[str]) -> Flags | None:
    """Where years or quarters stand among shorter periods, which texts they are."""
    months = []
    for text in texts:
        if (period := parse_period(text, "ymd")) is None or period.unit != "M":
            return None
        months.append(period.length)
    longer = np.array(months) > min(months)
    return longer if longer.any() and np.count_nonzero(~longer) >= 4 else None


def counted_periods(texts: Sequence[str]) -> tuple[Ints, int] | None:
    """For years counted from 1, as in `1-01` to `3-12`: each text's position from 1, and the months in a period."""
    years, months, lengths = [], [], set()
    for text in texts:
        match = re.fullmatch(r"(?:y|yr|year)? ?(\d\d?)\W*((?<=\W)\d\d?|[a-z]+ ?\d?\d?)", text.strip().lower())
        period = match and parse_period(f"2000 {match[2]}", "ymd")
        if not match or not period or period.unit != "M":
            return None
        years.append(int(match[1]))
        months.append(period.month)
        lengths.add(period.length)
    if len(lengths) != 1 or min(years) != 1 or max(years) == 1:
        return None
    positions = ((np.array(years) - 1) * 12 + np.array(months) - 1) // (length := lengths.pop()) + 1
    # The days of one year, `1-Jan` to `31-Dec`, fit too, but for the months that have no 31st.
    is_year_of_days = length == 1 and max(years) == 31
    return (positions, length) if len(set(positions)) >= 0.8 * positions.max() and not is_year_of_days else None


def _years_and_weeks(texts: Sequence[str]) -> tuple[Ints, Ints] | None:
    """The two numbers of each text, if all are weeks: `2014-W53`, `2014-53`, or one of 13 periods of four weeks."""
    pairs, markers = [], set()
    for text in texts:
        shape, numbers = _shape(text)
        if shape not in ("YN", "YWN", "WNY", "YPN", "PNY"):
            return None
        pairs.append([int(number) for number in sorted(numbers, key=len, reverse=True)])
        markers.add(shape.strip("YN"))
    years, counts = np.array(pairs).T
    if markers == {"P"} and counts.max() == 13:
        return years, 4 * counts - 3
    many_weeks = len(set(counts[counts > 13])) >= 5  # One such number among months is a slip.
    return (years, counts) if counts.max() <= 54 and (markers == {"W"} or (markers == {""} and many_weeks)) else None


def _spans_two_years(text: str) -> bool:
    """Whether `text` can be a fiscal year, such as 2019/20."""
    match = re.fullmatch(r"([0-9]{4})[-/](?:[0-9]{2})?([0-9]{2})", text)
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])


def _with_centuries(years: Ints) -> Ints:
    """Two-digit years as one unbroken stretch that ends between 1950 and 2049."""
    short = np.unique(years[years < 100])
    if not short.size:
        return years
    last = short[np.argmax(np.diff(short, append=short[0] + 100))]
    return np.where(years < 100, last + (2000 if last < 50 else 1900) - (last - years) % 100, years)
