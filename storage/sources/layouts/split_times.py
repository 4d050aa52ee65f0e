"""A time that is split over several columns: which of them follow the year or the date."""

import re
from typing import NoReturn

import numpy as np

from lstmsweep.objectives import Ints

from ..options import Reading
from ..parsing.clocks import clock_seconds
from ..parsing.headers import ID_HINT, TIME_NAMES, VALUE_NAMES
from ..parsing.languages import unit_in_any_language
from ..phrases import quoted
from .column_roles import Named
from .table import Table
from .time_parts import may_be_clock, named_unit, part_names, spelt_unit, whole_numbers

_AFTER = {
    "year": ("month", "week", "period", "quarter"),
    "month": ("day",),
    "day": ("hour",),
    "hour": ("minute",),
}
"""The parts that can follow each part of a time."""
_LARGEST = {"quarter": (4,), "month": (12,), "period": (13,), "week": (52, 53), "day": (31,), "hour": (23, 24, 48, 96)}
"""The largest number in a column of each part, where the data covers a whole cycle."""
_MANY_COLUMNS = 20


def id_like(table: Table, named: Named, taken: list[int]) -> list[int]:
    free = [column for column in named.free if column not in taken]
    return named.ids or [each for each in free if table.kinds[each] == "text" or ID_HINT.fullmatch(table.keys[each])]


def with_parts(table: Table, named: Named, reading: Reading, columns: list[int], unit: str) -> list[int]:
    """These columns, the last of which holds `unit`, and those that hold the finer parts of the time."""
    free = [column for column in named.free if column not in columns and table.kinds[column] != "empty"]
    if len(free) > _MANY_COLUMNS and table.different_rows(columns) == len(table):
        return columns  # Each row has its own time already, and looking through every series would be slow.
    if not named.value:  # The only column of numbers holds the values, whatever they look like.
        numbers = [column for column in free if table.kinds[column] == "number"]
        values = numbers if len(numbers) == 1 else table.with_key(free, VALUE_NAMES)
        free = [column for column in free if column not in values]
    units = {column: _stated_unit(table, column, unit) for column in free}
    following = _AFTER.get(unit, ())
    if unit == "year" and "day" not in units.values():
        following = ("week", *following)  # Without days, weeks are finer than months.
    elif unit == "year" and all(_counts_past_31(table, column) for column in free if units[column] == "day"):
        following = ("day",)

    def is_needed(column: int) -> bool:
        """Whether the times repeat without this column, even within a series."""
        return 1.5 * table.different_rows(columns + id_like(table, named, [*columns, column])) <= len(table)

    for part in following:
        for column in (column for column in free if units[column] == part):
            # A header such as "best month" only mentions a part.
            if len(table.keys[column].split()) < 2 or table.kinds[column] != "number" or is_needed(column):
                is_clock = part == "hour" and whole_numbers(table, column) is None
                return with_parts(table, named, reading, [*columns, column], "clock" if is_clock else part)
    for column in free:
        key = table.keys[column]
        if not ID_HINT.fullmatch(key) and (guess := _guessed_unit(table, column, following)) and is_needed(column):
            sure = guess == "clock" or _is_padded_and_nameless(table, column)
            if sure or key in TIME_NAMES or unit_in_any_language(key):
                return with_parts(table, named, reading, [*columns, column], guess)
            if not reading.combine:
                _refuse_doubt(table, columns, column, guess)
    return columns


def _counts_past_31(table: Table, column: int) -> bool:
    numbers = whole_numbers(table, column)
    return numbers is not None and 31 < float(numbers.max()) <= 366


def _stated_unit(table: Table, column: int, after: str) -> str | None:
    """The part of a time that a column's header or its words say that it holds."""
    if table.kinds[column] == "clock":
        return "hour"
    unit, key = named_unit(table.keys[column]), table.keys[column]
    if after == "year" and not ID_HINT.fullmatch(key) and (spelt := spelt_unit(table, column)):
        return spelt
    if key == "time" or unit == "hour":
        return None if _times_of_day(table, column) is None else "hour"
    return unit if unit and (unit == key or whole_numbers(table, column) is not None) else None


def _guessed_unit(table: Table, column: int, following: tuple[str, ...]) -> str | None:
    """Which of the `following` parts a column could hold, by running through all the numbers of its cycle."""
    if (numbers := whole_numbers(table, column)) is not None and numbers.max() < 100:
        if "month" in following and numbers.max() <= 12 and _is_padded_and_nameless(table, column):
            return "month"
        full = numbers.min() <= 1 and len(set(numbers)) == np.ptp(numbers) + 1
        return next((unit for unit in following if full and numbers.max() in _LARGEST.get(unit, ())), None)
    if "hour" not in following or (seconds := _times_of_day(table, column)) is None:
        return None
    evenly_spaced = len(seconds) > 2 and np.ptp(np.diff(seconds)) == 0
    # Three prices such as 1.50, 2.50 and 3.50 are evenly spaced too, so digits must cover much of the day.
    covering = np.ptp(seconds) >= 8 * 3600 and len(seconds) > 3
    spelt = all(re.search(r"\d[:h]\d|\.\d\d\.|[ap]m", name.lower()) for name in table.labels(column).names)
    return "clock" if spelt or (evenly_spaced and covering) else None


def _times_of_day(table: Table, column: int) -> Ints | None:
    seconds = clock_seconds(part_names(table, column)) if may_be_clock(table, column) else None
    return None if seconds is None else np.unique(seconds)


def _is_padded_and_nameless(table: Table, column: int) -> bool:
    """In a file without a header, numbers like 01 after a year are a part of the date."""
    return not table.headers[column] and any(re.fullmatch("0[0-9]", name) for name in table.labels(column).names)


def _refuse_doubt(table: Table, columns: list[int], column: int, unit: str) -> NoReturn:
    both = quoted(",".join(table.names[each] for each in [*columns, column]))
    raise table.error(
        f"{table.listed([column])} may number the {unit}s, or the series. "
        f"Say which, with --time-column {both} or with --id-column {table.listed([column])}."
    )
