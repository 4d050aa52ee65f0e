"""Which columns the options name, and which hold the categories and the values."""

from dataclasses import dataclass

from lstmsweep.search_spaces import matching

from ..options import Reading
from ..parsing.headers import (
    CATEGORY_NAMES,
    ID_NAMES,
    VALUE_HINTS,
    VALUE_NAMES,
)
from ..phrases import listed
from ..records import Labels, Times, determines
from .table import Table
from .time_parts import repeats_the_time


@dataclass(frozen=True)
class Named:
    """The columns that options name."""

    ids: list[int]
    time: list[int]
    value: list[int]
    category: list[int]
    regressors: dict[int, bool]
    """Whether each is known over the horizon."""
    free: list[int]
    """The other columns that hold anything, but for row numbers."""
    without_ids: bool = False
    """Whether `--id-column none` says that no column tells series apart."""


def named_columns(table: Table, reading: Reading) -> Named:
    without_ids = (reading.id_column or "").strip().lower() == "none" and not matching(table.names, "none")
    ids = [] if without_ids else table.find_all(reading.id_column, "--id-column")
    time = table.find_all(reading.time_column, "--time-column")
    value = table.find_all(reading.value_column, "--value-column")
    category = [] if reading.category_column is None else [table.find(reading.category_column, "--category-column")]
    known = [table.find(name, "--regressors") for name in reading.regressors]
    past = [table.find(name, "--past-regressors") for name in reading.past_regressors]
    taken = time + value + known + past + list({*ids, *category})
    if twice := {column for column in taken if taken.count(column) > 1}:
        raise table.error(f"the options name {table.listed(twice)} twice. Give each column one role.")
    free = [
        column
        for column, kind in enumerate(table.kinds)
        if column not in taken and (kind != "empty" or table.headers[column]) and not _numbers_rows(table, column)
    ]
    return Named(ids, time, value, category, {column: column in known for column in known + past}, free, without_ids)


def _numbers_rows(table: Table, column: int) -> bool:
    """Whether this is the nameless index that pandas and R write in front of a table."""
    nameless = table.keys[column] in ("", "unnamed 0") and column == 0 and any(table.headers[1:])
    if not nameless or table.kinds[column] != "number":
        return False
    names = table.labels(column).names
    return all(map(str.isdecimal, names[:100])) and ("0" in names or "1" in names)


def find_category(table: Table, named: Named, free: list[int], ids: Labels) -> list[int]:
    """The column of categories. Unless an option names it, it must hold one label for each series."""
    if named.category:
        return named.category
    for column in table.with_key(free, CATEGORY_NAMES):
        surely = table.keys[column] == "category" and ids.names[0]
        if surely or determines(ids.codes, table.labels(column).codes):
            return [column]
    return []


def find_values(table: Table, named: Named, free: list[int], times: Times, single: bool) -> list[int]:
    """The columns of values: one if `single`, and otherwise one for each series."""
    numbers = [column for column in free if table.kinds[column] == "number"]
    if len(numbers) > 1 and not named.value:
        others = [
            column for column in numbers if table.keys[column] not in ID_NAMES and table.keys[column][-3:] != " id"
        ]
        copies = repeats_the_time(table, others, times)
        numbers = [column for column in others if column not in copies] or numbers
    if not single and not named.value and table.with_key(numbers, {"x"}):
        return numbers  # Beside "x", "y" is a name like any other.
    values = named.value or table.with_key(free, {"y"}) or table.with_key(free, VALUE_NAMES)
    if not values and not numbers:
        raise table.error(
            f"there is no column of numbers to forecast among {listed(table.names)}. Name one with --value-column."
        )
    if not single and not values and len(numbers) > 1:
        return sorted(numbers + [column for column in free if table.kinds[column] == "empty"])
    values = values or [column for column in numbers if VALUE_HINTS & {*table.keys[column].split()}] or numbers
    if single and len(values) > 1:
        raise table.error(f"{table.listed(values)} all hold numbers. Choose the one to forecast with --value-column.")
    return values
