"""Columns that hold a part of the time: a year, a month, a week or a time of day. None is an id or a series."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from lstmsweep.objectives import Floats, Ints

from ..formats.columns import converted
from ..parsing.headers import POSITION_NAMES, TIME_NAMES, YEAR, first_month
from ..parsing.languages import UNITS, abbreviates, in_english
from ..parsing.periods import MONTHS, WEEKDAY
from ..records import Times
from .table import Table

_MARKED = {"month": r"m\d\d?", "quarter": r"(q|qtr|quarter|t) ?[1-4]", "week": r"(w|wk|kw|week) ?\d\d?"}
_MARKED |= {"period": r"(p|period) ?\d\d?", "weekday": WEEKDAY}
_CLOCK = re.compile(
    r"(?:he? ?)?(\d\d?)(?: ?[:h.,-] ?(\d\d)(?:[:m.-](\d\d)s?)?)? ?(?:([ap])\.?m\.?|[a-z]{1,5})?( ?(-|–|to) ?\d.*)?"
)
"""Such as 18h00, 18.00.00, 6 PM, 18 Uhr, H18 and 18:00-19:00."""
_JUDGED_ROWS = 2000


def holds_years(table: Table, column: int) -> bool:
    if table.kinds[column] != "number" or not all(map(YEAR.fullmatch, table.sample(column))):
        return False
    return all(map(YEAR.fullmatch, table.labels(column).names))


def whole_numbers(table: Table, column: int) -> Ints | None:
    """The number of each of a column's labels, if all are whole and small."""
    if not all(re.fullmatch(r"\d{1,4}", text) for text in table.sample(column)):
        return None
    names = table.labels(column).names
    return names.astype(np.int64) if all(re.fullmatch(r"[0-9]{1,4}", name) for name in names) else None


def named_unit(key: str) -> str | None:
    """The span of time that an English header names: "month", "mnth", "fiscal week" or "hour ending"."""
    words = key.split()
    if "weekday" in words or words[-2:] == ["of", "week"]:
        return "weekday"
    named = [word for word in words if word in (*UNITS, "period")]
    short = [unit for unit in UNITS if abbreviates(key, unit)]
    return next(iter(named + short), None)


def spelt_unit(table: Table, column: int) -> str | None:
    """The span of time that a column's own words name, as "March", "Q1" and "W05" do."""
    if table.kinds[column] != "text" or not 3 < len(names := table.labels(column).names) <= 60:
        return None
    for unit, pattern in _MARKED.items():
        if sum(re.fullmatch(pattern, name.lower()) is not None for name in names) >= max(4, len(names) - 1):
            return unit
    months = {MONTHS.get(name.lower().strip(".")) for name in in_english(list(names), bare=len(names) >= 12)}
    return "month" if len(months - {None}) >= 6 else None


def months_named(names: Sequence[str]) -> list[int | None]:
    """The month in which each of these months or quarters begins, in any language."""
    english = [first_month(name) for name in names]
    may_be_foreign = len(names) >= 12 or any(english)
    return [first_month(name) for name in in_english(names, bare=True)] if may_be_foreign else english


def clock_texts(table: Table, column: int) -> list[str] | None:
    """A column's labels as times of day like 18:00:00, if all can be read so."""
    numbers = whole_numbers(table, column)
    if numbers is not None:
        seconds = _numbered_times(numbers)
    else:
        matches = [_CLOCK.fullmatch(name.lower()) for name in table.labels(column).names]
        seconds = np.array([_seconds(match) if match else -1 for match in matches])
        if not (seconds % 3600).any() and not any(match and match[2] for match in matches):
            seconds = _numbered_times(seconds // 3600)
    if seconds.min() < 0 or seconds.max() > 24 * 3600:
        return None
    return [f"{each // 3600}:{each // 60 % 60:02}:{each % 60:02}" for each in seconds]


def may_be_clock(table: Table, column: int) -> bool:
    return all(_CLOCK.fullmatch(text) or re.fullmatch(r"\d{3,4}", text) for text in table.sample(column))


def _numbered_times(numbers: Ints) -> Ints:
    """Seconds since midnight, from hours, from digits like 1830, or from the day's numbered half or quarter hours."""
    if numbers.min() == 1 and numbers.max() in (24, 48, 96):  # Number 1 is the one that begins at midnight.
        return np.asarray((numbers - 1) * (24 * 3600 // numbers.max()))
    if numbers.max() <= 24:
        return numbers * 3600
    return np.where((numbers % 100 < 60) & (numbers.max() >= 100), numbers // 100 * 3600 + numbers % 100 * 60, -1)


def _seconds(match: re.Match[str]) -> int:
    hour, minute, second = (int(digits or 0) for digits in match.groups()[:3])
    if match[4]:
        hour = hour % 12 + 12 * (match[4] == "p")
    return hour * 3600 + minute * 60 + second if max(minute, second) < 60 else -1


def repeats_the_time(table: Table, columns: list[int], times: Times) -> set[int]:
    """Those columns of numbers that only say again what the times say, such as a year beside a date."""
    stamps = times.stamps[times.codes[:_JUDGED_ROWS]]
    parts = _parts_of(stamps) if times.dated else {}

    def repeats(column: int) -> bool:
        cells, key = converted(table.columns[column][:_JUDGED_ROWS], pa.float64()), table.keys[column]
        if cells is None or cells.null_count:
            return key in TIME_NAMES - POSITION_NAMES
        numbers: Floats = np.asarray(cells, dtype=np.float64)
        whole = bool((numbers % 1 == 0).all())
        if key in POSITION_NAMES:  # "T" may be a temperature, so it must also count.
            return whole and (np.mean(np.diff(numbers) == 1) >= 0.8 or _rises(numbers[np.argsort(stamps)]))
        if whole and (key in TIME_NAMES or key in ("weekday", "day of week")):
            return True
        if not whole:
            return "year" in parts and _same_part(np.floor(numbers), "year", parts["year"])
        return any(_same_part(numbers, name, part) for name, part in parts.items())

    return set(filter(repeats, columns))


def _rises(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool(steps.size and steps.min() >= 0 and steps.max() > 0)


def _parts_of(stamps: Ints) -> dict[str, Ints]:
    dates = pd.DatetimeIndex(stamps.astype("datetime64[s]"))
    names = ("year", "quarter", "month", "day", "dayofyear", "weekday", "hour")
    parts = {name: np.asarray(getattr(dates, name), dtype=np.int64) for name in names}
    year_month = parts["year"] * 100 + parts["month"]
    week = dates.isocalendar().week.to_numpy(np.int64)
    return parts | {"week": week, "year month": year_month, "year day": year_month * 100 + parts["day"]}


def _same_part(numbers: Floats, name: str, part: Ints) -> bool:
    if name.startswith("year"):
        return bool((numbers == part).all())
    # A series may count 1, 2, 3 from January on, so a cycle is believed only once it has started again.
    shift = numbers - part
    if name == "weekday" and numbers.min() >= 0 and numbers.max() <= 7:  # A week may start on any day.
        shift = (shift - shift[0]) % 7
    return bool(np.ptp(shift) == 0 and abs(shift[0]) <= 1 and np.ptp(part) > 1 and len(part) > len(set(part)))
