"""Which column holds the times, or which columns spell them together."""

import re
from typing import NoReturn

import numpy as np

from ..options import Reading
from ..parsing.headers import DATE_NAMES, ID_HINT, ID_NAMES, POSITION_NAMES, TIME_NAMES, VALUE_NAMES, YEAR_NAMES
from ..parsing.languages import unit_in_any_language
from ..parsing.periods import counted_periods, first_days
from ..phrases import quoted
from .column_roles import Named
from .table import Table
from .time_parts import clock_texts, holds_years, may_be_clock, named_unit, spelt_unit, whole_numbers

_AFTER = {
    "year": ("month", "week", "period", "quarter"),
    "month": ("day",),
    "day": ("hour",),
    "hour": ("minute",),
}
"""The parts that can follow each part of a time."""
_LARGEST = {"quarter": (4,), "month": (12,), "period": (13,), "week": (52, 53), "day": (31,), "hour": (23, 24, 48, 96)}
"""The largest number in a column of each part, where the data covers a whole cycle."""


def find_time(table: Table, named: Named, reading: Reading) -> list[int]:
    """The column of times, or those that spell one together. Empty where the rows have no time."""
    if named.time:
        return named.time
    free = [column for column in named.free if table.kinds[column] != "empty"]
    if dates := _date_column(table, free):
        return _with_parts(table, named, reading, dates, "day") if _lacks_a_clock(table, dates[0]) else dates
    years = table.with_key(free, YEAR_NAMES)[:1] or _unnamed_years(table, named, free)
    parts = _with_parts(table, named, reading, years, "year") if years else []
    if len(parts) > 1 or table.with_key(years, YEAR_NAMES):
        return parts
    counted = [column for column in table.with_key(free, TIME_NAMES) if _may_count(table, named, column)]
    if len(counted) > 1:
        raise table.error(f"{table.listed(counted)} may each be the time. Choose with --time-column.")
    if counted:
        return counted if len(free) > 1 or named.value else []
    return years or _unusual_times(table, free, reading)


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
    for column in numbers if len(numbers) > 1 or named.value else ():
        if not ID_HINT.fullmatch(key := table.keys[column]) and key not in VALUE_NAMES and holds_years(table, column):
            years = table.labels(column).names.astype(int)
            close = np.ptp(years) < 2 * len(years) and column == free[0]
            if close or len(set(np.diff(years))) == 1 or named_unit(key) == "year":
                return [column]
    return []


def _may_count(table: Table, named: Named, column: int) -> bool:
    """A column called "T" may hold temperatures. Positions are whole, and repeat only for several series."""
    if table.keys[column] not in POSITION_NAMES or table.kinds[column] != "number":
        return True
    if not all(re.fullmatch(r"-?\d+(\.0*)?", text) for text in table.sample(column)):
        return False
    return bool(_id_like(table, named, [column])) or len(table.labels(column).names) >= 0.75 * len(table)


def _id_like(table: Table, named: Named, taken: list[int]) -> list[int]:
    free = [column for column in named.free if column not in taken]
    return named.ids or [each for each in free if table.kinds[each] == "text" or ID_HINT.fullmatch(table.keys[each])]


def _with_parts(table: Table, named: Named, reading: Reading, columns: list[int], unit: str) -> list[int]:
    """These columns, the last of which holds `unit`, and those that hold the finer parts of the time."""
    free = [column for column in named.free if column not in columns and table.kinds[column] != "empty"]
    if not named.value:  # The only column of numbers holds the values, whatever they look like.
        numbers = [column for column in free if table.kinds[column] == "number"]
        values = numbers if len(numbers) == 1 else table.with_key(free, VALUE_NAMES)
        free = [column for column in free if column not in values]
    units = {column: _stated_unit(table, column, unit) for column in free}
    following = _AFTER.get(unit, ())
    if unit == "year" and "day" not in units.values():
        following = ("week", *following)  # Without days, weeks are finer than months.
    for part in following:
        if found := [column for column in free if units[column] == part]:
            is_clock = part == "hour" and whole_numbers(table, found[0]) is None
            return _with_parts(table, named, reading, columns + found[:1], "clock" if is_clock else part)
    for column in free:
        if not ID_HINT.fullmatch(table.keys[column]) and (guess := _guessed_unit(table, column, following)):
            if table.different_rows(columns + _id_like(table, named, [*columns, column])) > len(table) / 1.5:
                break  # The times hardly repeat, so they lack nothing.
            sure = guess == "clock" or _is_padded_and_nameless(table, column)
            if sure or table.keys[column] in TIME_NAMES or unit_in_any_language(table.keys[column]):
                return _with_parts(table, named, reading, [*columns, column], guess)
            if not reading.combine:
                _refuse_doubt(table, columns, column, guess)
    return columns


def _stated_unit(table: Table, column: int, after: str) -> str | None:
    """The part of a time that a column's header or its words say that it holds."""
    if table.kinds[column] == "clock":
        return "hour"
    unit, key = named_unit(table.keys[column]), table.keys[column]
    if after == "year" and not ID_HINT.fullmatch(key) and (spelt := spelt_unit(table, column)):
        return spelt
    if key == "time" or unit == "hour":
        return "hour" if may_be_clock(table, column) and clock_texts(table, column) else None
    return unit if unit and (unit == key or whole_numbers(table, column) is not None) else None


def _guessed_unit(table: Table, column: int, following: tuple[str, ...]) -> str | None:
    """Which of the `following` parts a column could hold, by running through all the numbers of its cycle."""
    if (numbers := whole_numbers(table, column)) is not None and numbers.max() < 100:
        if "month" in following and numbers.max() <= 12 and _is_padded_and_nameless(table, column):
            return "month"
        full = numbers.min() <= 1 and len(set(numbers)) == np.ptp(numbers) + 1
        return next((unit for unit in following if full and numbers.max() in _LARGEST.get(unit, ())), None)
    if "hour" not in following or not may_be_clock(table, column) or not (texts := clock_texts(table, column)):
        return None
    seconds = np.unique([np.dot([3600, 60, 1], [int(part) for part in text.split(":")]) for text in texts])
    evenly_spaced = len(seconds) > 2 and np.ptp(np.diff(seconds)) == 0
    # Three prices such as 1.50, 2.50 and 3.50 are evenly spaced too, so digits must cover much of the day.
    covering = np.ptp(seconds) >= 8 * 3600 and len(seconds) > 3
    spelt = all(re.search(r"\d[:h]\d|\.\d\d\.|[ap]m", name.lower()) for name in table.labels(column).names)
    return "clock" if spelt or (evenly_spaced and covering) else None


def _is_padded_and_nameless(table: Table, column: int) -> bool:
    """In a file without a header, numbers like 01 after a year are a part of the date."""
    return not table.headers[column] and any(re.fullmatch("0[0-9]", name) for name in table.labels(column).names)


def _refuse_doubt(table: Table, columns: list[int], column: int, unit: str) -> NoReturn:
    both = quoted(",".join(table.names[each] for each in [*columns, column]))
    raise table.error(
        f"{table.listed([column])} may number the {unit}s, or the series. "
        f"Say which, with --time-column {both} or with --id-column {table.listed([column])}."
    )


def _unusual_times(table: Table, free: list[int], reading: Reading) -> list[int]:
    """A column that reads as times only as a whole, like `1-01` or `2014-53`. One that merely looks so is refused."""
    for column in free:
        if table.kinds[column] != "text" or ID_HINT.fullmatch(table.keys[column]):
            continue
        names = list(table.labels(column).names)
        if counted_periods(names) or first_days(names, "ymd")[1].all():
            return [column]
        dated = [name for name in names if re.search(r"(?<!\d)(19|20)\d\d(?!\d)|^\d\d?[-/.]\d\d?$", name)]
        if len(dated) >= max(4, 0.9 * len(names)) and reading.season is None:
            raise table.error(
                f"{table.listed([column])} looks like a column of times, but {quoted(dated[0])} is not understood. "
                "Write dates like 2024-01-31. Or give --season, to read the rows in their order and without dates."
            )
    return []
