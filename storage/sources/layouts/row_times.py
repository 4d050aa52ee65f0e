"""Each row's time, from one column or from several that spell it together."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Calendar, Ints

from ..options import Reading
from ..parsing.cell_kinds import CLOCK
from ..parsing.clocks import clock_seconds
from ..parsing.headers import TOTAL, YEAR_NAMES
from ..parsing.languages import in_english
from ..parsing.times import read_times
from ..records import Times
from .table import Table
from .time_parts import holds_years, named_unit, part_names, spelt_unit, whole_numbers

_MARKERS = {"quarter": "Q", "week": "W", "period": "P", "day": "D"}
_WHOLE_YEAR = re.compile(rf"m13|q0?5|annual.*|year|{TOTAL.pattern}.*", re.IGNORECASE)
"""How statistics offices label a year's own figure among its months."""


def times_in(table: Table, columns: list[int], reading: Reading, known: Calendar | None = None) -> Times:
    """`known` is the times' calendar, where another file has settled it."""
    cells = table.columns[columns[0]]
    if len(columns) > 1:
        codes = [_filled_down(table, columns[0]), *(table.labels(column).codes for column in columns[1:])]
        parts = zip(_spellings(table, columns), codes, strict=True)
        texts = [pa.array(names, pa.string()).take(each) for names, each in parts]
        cells = pa.chunked_array([pc.utf8_trim_whitespace(pc.binary_join_element_wise(*texts, ""))])
    return read_times(
        cells,
        table.keys[columns[0]],
        reading.date_order,
        lambda row: table.place(row, columns),
        known,
        table.usual_order,
    )


def _filled_down(table: Table, column: int) -> Ints:
    """A column's codes. A report writes a year or a date only in the first of its rows."""
    labels = table.labels(column)
    if labels.names[0] or np.mean(labels.codes == 0) <= 0.5:
        return labels.codes
    return labels.codes[np.maximum.accumulate(np.where(labels.codes > 0, np.arange(len(table)), 0))]


def _spellings(table: Table, columns: list[int]) -> list[Sequence[str]]:
    """Each column's labels, respelt so that side by side they make a time like `2024-1-31 18:00`."""
    names = [part_names(table, column) for column in columns]
    spelt: list[Sequence[str]]
    if holds_years(table, columns[0]) or table.keys[columns[0]] in YEAR_NAMES:
        unit = _unit_after_year(table, columns[1], len(columns) > 2)
        days = [] if unit == "day" else [[f"-{day}" for day in each] for each in names[2:3]]
        spelt = [names[0], [_part_of_a_year(name, unit) for name in in_english(names[1], bare=True)], *days]
    else:  # A date, or parts that end with the year.
        width = next((place + 1 for place, column in enumerate(columns) if holds_years(table, column)), 1)
        spelt = [[" " + re.sub(r"[ T]00:00:00(\.0*)?$", "", name) for name in each] for each in names[:width]]
    clock = names[len(spelt) :]
    if len(clock) == 1 and not _has_zones(clock[0]):
        seconds = clock_seconds(clock[0])
        clock = clock if seconds is None else [[f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds]]
    hours = [[f" {hour}" for hour in each] for each in clock[:1]]
    return [*spelt, *hours, *([f":{number:0>2}" for number in each] for each in clock[1:])]


def _has_zones(clocks: list[str]) -> bool:
    """The `-05:00` of `18:00-05:00` is a zone if it hardly varies. Otherwise it is the end of an interval."""
    matches = [re.fullmatch(CLOCK, clock.lower()) for clock in clocks]
    return 0 < len({match["zone"] for match in matches if match and match["zone"]}) <= 2


def _unit_after_year(table: Table, column: int, has_days: bool) -> str:
    if unit := spelt_unit(table, column) or named_unit(table.keys[column]):
        return unit
    numbers = whole_numbers(table, column)
    if numbers is None or has_days:
        return "month"
    largest = int(numbers.max())
    return {4: "quarter", 13: "period"}.get(largest, "month" if largest <= 12 else "week" if largest <= 54 else "day")


def _part_of_a_year(name: str, unit: str) -> str:
    if _WHOLE_YEAR.fullmatch(name):
        return ""
    number = re.fullmatch(r"\D*(\d{1,3})", name)
    return f"-{_MARKERS.get(unit, '')}{number[1]}" if number else f"-{name}"
