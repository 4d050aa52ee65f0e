"""Each row's time, from one column or from several that spell it together."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Calendar

from ..options import Reading
from ..parsing.cell_kinds import CLOCK
from ..parsing.headers import TOTAL, YEAR_NAMES
from ..parsing.languages import in_english
from ..parsing.times import read_times
from ..records import Times
from .table import Table
from .time_parts import clock_texts, holds_years, named_unit, spelt_unit, whole_numbers

_MARKERS = {"quarter": "Q", "week": "W", "period": "P"}
_WHOLE_YEAR = re.compile(rf"m13|q0?5|annual.*|year|{TOTAL.pattern}.*", re.IGNORECASE)
"""How statistics offices label a year's own figure among its months."""


def times_in(table: Table, columns: list[int], reading: Reading, known: Calendar | None = None) -> Times:
    """`known` is the times' calendar, where another file has settled it."""
    cells = table.columns[columns[0]]
    if len(columns) > 1:
        parts = zip(columns, _spellings(table, columns), strict=True)
        texts = [pa.array(names, pa.string()).take(table.labels(column).codes) for column, names in parts]
        cells = pa.chunked_array([pc.utf8_trim_whitespace(pc.binary_join_element_wise(*texts, ""))])
    return read_times(cells, table.keys[columns[0]], reading.date_order, lambda row: table.place(row, columns), known)


def _spellings(table: Table, columns: list[int]) -> list[Sequence[str]]:
    """Each column's labels, respelt so that side by side they make a time like `2024-1-31 18:00`."""
    names = [list(table.labels(column).names) for column in columns]
    spelt: list[Sequence[str]]
    if holds_years(table, columns[0]) or table.keys[columns[0]] in YEAR_NAMES:
        days = [[f"-{day}" for day in each] for each in names[2:3]]
        spelt = [names[0], _parts_of_a_year(table, columns[1], bool(days)), *days]
    else:  # A date, or parts that end with the year.
        width = next((place + 1 for place, column in enumerate(columns) if holds_years(table, column)), 1)
        spelt = [[" " + re.sub(r"[ T]00:00:00(\.0*)?$", "", name) for name in each] for each in names[:width]]
    clock = names[len(spelt) :]
    if len(clock) == 1 and not _has_zones(clock[0]):
        clock = [clock_texts(table, columns[-1]) or clock[0]]
    hours = [[f" {hour}" for hour in each] for each in clock[:1]]
    return [*spelt, *hours, *([f":{number:0>2}" for number in each] for each in clock[1:])]


def _has_zones(clocks: list[str]) -> bool:
    """The `-05:00` of `18:00-05:00` is a zone if it hardly varies. Otherwise it is the end of an interval."""
    matches = [re.fullmatch(CLOCK, clock.lower()) for clock in clocks]
    return 0 < len({match["zone"] for match in matches if match and match["zone"]}) <= 2


def _parts_of_a_year(table: Table, column: int, has_days: bool) -> Sequence[str]:
    names, numbers = list(table.labels(column).names), whole_numbers(table, column)
    unit = spelt_unit(table, column) or named_unit(table.keys[column])
    if unit is None and numbers is not None and not has_days:
        largest = int(numbers.max())
        unit = {4: "quarter", 13: "period"}.get(largest, "month" if largest <= 12 else "week")

    def spelt(name: str) -> str:
        if _WHOLE_YEAR.fullmatch(name):
            return ""
        number = re.fullmatch(r"\D*(\d\d?)", name)
        return f"-{_MARKERS.get(unit or '', '')}{number[1]}" if number else f"-{name}"

    return [spelt(name) for name in in_english(names, bare=True)]
