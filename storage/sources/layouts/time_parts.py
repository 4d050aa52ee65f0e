"""Columns that hold a part of the time: a year, a month, a week or a time of day. None is an id or a series."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from lstmsweep.objectives import Floats, Ints

from ..formats.columns import converted
from ..parsing.clocks import LOOSE_CLOCK
from ..parsing.headers import POSITION_NAMES, TIME_NAMES, YEAR, first_month
from ..parsing.languages import UNITS, abbreviates, in_english
from ..parsing.periods import MONTHS, WEEKDAY
from ..records import Times
from .table import Table

_MARKED = {"month": r"m\d\d?", "quarter": r"(q|qtr|quarter|t) ?[1-4]", "week": r"(w|wk|kw|week) ?\d\d?"}
_MARKED |= {"period": r"(p|period) ?\d\d?", "weekday": WEEKDAY}
_ACRONYMS = {"he": "hour ending", "kw": "week", "doy": "day of year"}
_JUDGED_ROWS = 2000


def part_names(table: Table, column: int) -> list[str]:
    """A column's labels, without the `.0` that a program leaves on a year or a month."""
    return [name.removesuffix(".0") for name in table.labels(column).names]


def holds_years(table: Table, column: int) -> bool:
    if table.kinds[column] != "number" or not all(
        YEAR.fullmatch(text.removesuffix(".0")) for text in table.sample(column)
    ):
        return False
    return all(YEAR.fullmatch(name) for name in part_names(table, column) if name)


def whole_numbers(table: Table, column: int) -> Ints | None:
    """The number of each of a column's labels, if all are whole and small."""
    if not all(re.fullmatch(r"\d{1,4}(\.0)?", text) for text in table.sample(column)):
        return None
    names = part_names(table, column)
    return np.array(names, dtype=np.int64) if all(re.fullmatch(r"[0-9]{1,4}", name) for name in names) else None


def named_unit(key: str) -> str | None:
    """The span of time that an English header names: "month", "mnth", "fiscal week" or "hour ending"."""
    words = _ACRONYMS.get(key, key).split()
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


def may_be_clock(table: Table, column: int) -> bool:
    return all(LOOSE_CLOCK.fullmatch(text) or re.fullmatch(r"\d{1,4}(\.0)?", text) for text in table.sample(column))


def counts_up(table: Table, column: int) -> bool:
    """Whether most rows hold one more than the row before."""
    numbers = converted(table.columns[column][:_JUDGED_ROWS], pa.float64())
    return numbers is not None and bool(2 * np.sum(np.diff(np.asarray(numbers)) == 1) > len(numbers))


def repeats_the_time(table: Table, columns: list[int], times: Times) -> set[int]:
    """Those columns of numbers that only say again what the times say, such as a year beside a date."""
    stamps = times.stamps[times.codes[:_JUDGED_ROWS]]
    parts = _parts_of(stamps) if times.dated else {}

    def repeats(column: int) -> bool:
        cells, key = converted(table.columns[column][:_JUDGED_ROWS], pa.float64()), table.keys[column]
        if cells is None or cells.null_count:
            return key in TIME_NAMES - POSITION_NAMES
        numbers: Floats = np.asarray(cells, dtype=np.float64)
        whole = bool((np.isfinite(numbers) & (numbers == np.round(numbers))).all())
        if key in POSITION_NAMES:  # "T" may be a temperature, so it must also count.
            return whole and (counts_up(table, column) or _rises(numbers[np.argsort(stamps)]))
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
    if abs(numbers[0] - part[0]) > 1 and name != "weekday":
        return False
    shift = numbers - part
    if name == "weekday" and numbers.min() >= 0 and numbers.max() <= 7:  # A week may start on any day.
        shift = (shift - shift[0]) % 7
    return bool((shift == shift[0]).all() and abs(shift[0]) <= 1 and np.ptp(part) > 1 and len(part) > len(set(part)))
