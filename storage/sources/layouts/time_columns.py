"""Which column holds the times, or which columns spell them together."""

import re

import numpy as np

from lstmsweep.search_spaces import InputError

from ..options import Reading
from ..parsing.frequency import fullness
from ..parsing.headers import DATE_NAMES, ID_HINT, ID_NAMES, TIME_NAMES, VALUE_NAMES, YEAR_NAMES
from ..parsing.periods import counted_periods, first_days
from ..phrases import quoted
from .column_roles import Named
from .row_times import times_in
from .split_times import id_like, with_parts
from .table import Table
from .time_parts import counts_up, holds_years, named_unit, part_names

_LEADING_COLUMNS = 50
"""Times without a telling header are looked for only in this many columns."""


def find_time(table: Table, named: Named, reading: Reading) -> list[int]:
    """The column of times, or those that spell one together. Empty where the rows have no time."""
    if named.time:
        return named.time
    free = [column for column in named.free if table.kinds[column] != "empty"]
    if dates := _date_column(table, free):
        return with_parts(table, named, reading, dates, "day") if _lacks_a_clock(table, dates[0]) else dates
    years = table.with_key(free, YEAR_NAMES)[:1] or _unnamed_years(table, named, free)
    parts = with_parts(table, named, reading, years, "year") if years else []
    if len(parts) > 1 or table.with_key(years, YEAR_NAMES):
        return parts
    counted = [column for column in table.with_key(free, TIME_NAMES) if _may_count(table, named, column)]
    if len(counted) > 1:
        raise table.error(f"{table.listed(counted)} may each be the time. Choose with --time-column.")
    if counted:
        return counted if len(free) > 1 or named.value else []
    if years and len(table.labels(years[0]).names) > 1:
        return years
    return _unusual_times(table, named, free, reading)


def _date_column(table: Table, free: list[int]) -> list[int]:
    dates = [column for column in free if table.kinds[column] == "date" and table.keys[column] not in ID_NAMES]
    dates = table.with_key(free, {"ds"}) or table.with_key(free, DATE_NAMES) or dates
    if len(dates) > 1:
        dates = [column for column in dates if table.kinds[column] == "date"] or dates
        dates = [column for column in dates if len(table.labels(column).names) > 1] or dates
        dates = table.with_key(dates, TIME_NAMES) or dates
    if len(dates) > 1:
        raise table.error(f"{table.listed(dates)} all hold dates. Choose one with --time-column.")
    return dates


def _lacks_a_clock(table: Table, column: int) -> bool:
    clocks = (re.search(r"\d+[:h]\d\d", text) for text in table.sample(column))
    return all(clock[0] in ("00:00", "0:00") for clock in clocks if clock)


def _unnamed_years(table: Table, named: Named, free: list[int]) -> list[int]:
    """A column of years that follow each other, beside one of values. Values may lie near 2000 too, but unevenly."""
    numbers = [column for column in free if table.kinds[column] == "number"]
    for column in numbers[:_LEADING_COLUMNS] if len(numbers) > 1 or named.value else ():
        if not ID_HINT.fullmatch(key := table.keys[column]) and key not in VALUE_NAMES and holds_years(table, column):
            years = np.array([int(name) for name in part_names(table, column) if name])
            close = np.ptp(years) < 2 * len(years) and column == free[0]
            if close or len(set(np.diff(years))) <= 1 or named_unit(key) == "year":
                return [column]
    return []


def _may_count(table: Table, named: Named, column: int) -> bool:
    """A column called "T" may hold temperatures, and then it is not the time."""
    if table.keys[column] != "t" or table.kinds[column] != "number":
        return True
    if not all(re.fullmatch(r"-?\d+(\.0*)?", text) for text in table.sample(column)):
        return False
    labels = table.labels(column)
    # Positions that repeat do so for another series, equally often, or in rows that follow each other.
    in_runs = np.count_nonzero(np.diff(labels.codes)) < len(labels.names)
    return bool(
        id_like(table, named, [column]) or np.ptp(np.bincount(labels.codes)) <= 1 or in_runs or counts_up(table, column)
    )


def _unusual_times(table: Table, named: Named, free: list[int], reading: Reading) -> list[int]:
    """A column that reads as times only as a whole, like `202401` or `1-01`. One that merely looks so is refused."""
    for column in free[:_LEADING_COLUMNS]:
        if ID_HINT.fullmatch(table.keys[column]) or table.keys[column] in VALUE_NAMES:
            continue
        if table.kinds[column] != "text":
            if (len(free) > 1 or named.value) and _digits_are_dates(table, column, reading):
                return [column]
            continue
        names = list(table.labels(column).names)
        if counted_periods(names) or first_days(names, "ymd")[1].all():
            return [column]
        dated = [name for name in names if re.search(r"(?<!\d)(19|20)\d\d(?!\d)|^\d\d?[-/.]\d\d?$", name)]
        may_be_ids = 1.5 * len(names) < len(table) and not id_like(table, named, [column])
        if len(dated) >= max(4, 0.9 * len(names)) and not may_be_ids and reading.season is None:
            raise table.error(
                f"{table.listed([column])} looks like a column of times, but {quoted(dated[0])} is not understood. "
                "Write dates like 2024-01-31. Or give --season, to read the rows in their order and without dates."
            )
    return []


def _digits_are_dates(table: Table, column: int, reading: Reading) -> bool:
    """Whether numbers like 202401 or 2024.083 fill a calendar, as values hardly would, or are headed like dates."""
    headed = table.keys[column].rpartition(" ")[2] in DATE_NAMES and " to " not in table.keys[column]
    digits = r"\d{5,}(\.\d+)?" if headed else r"(19|20)\d\d(\.\d+|(\d\d){0,4})"
    if not all(re.fullmatch(digits, text) for text in table.sample(column)):
        return False
    try:
        times = times_in(table, [column], reading)
    except InputError:
        return False
    return times.dated and len(times.stamps) >= 6 and (headed or fullness(times.stamps) >= 0.8)
