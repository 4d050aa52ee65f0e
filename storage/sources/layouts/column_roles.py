"""Which columns hold the times, the ids, the categories and the values."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Calendar

from ..formats.columns import as_text
from ..options import Reading
from ..parsing.headers import (
    CATEGORY_NAMES,
    DATE_NAMES,
    ID_HINT,
    ID_NAMES,
    TIME_NAMES,
    VALUE_HINTS,
    VALUE_NAMES,
    YEAR_NAMES,
)
from ..parsing.labels import labels_of
from ..parsing.times import read_times
from ..phrases import listed, quoted
from ..records import Labels, Times, ascending
from .table import Table

_DATE_PARTS = (("month", "day", "hour", "minute"), ("quarter",), ("week",))
_NO_SERIES = ID_NAMES | TIME_NAMES | {"weekday", "day of week"}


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


def named_columns(table: Table, reading: Reading) -> Named:
    ids = table.find_all(reading.id_column, "--id-column")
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
    return Named(ids, time, value, category, {column: column in known for column in known + past}, free)


def _numbers_rows(table: Table, column: int) -> bool:
    """Whether this is the nameless index that pandas and R write in front of a table."""
    nameless = table.keys[column] in ("", "unnamed 0") and column == 0 and any(table.headers[1:])
    if not nameless or table.kinds[column] != "number":
        return False
    names = table.labels(column).names
    return all(map(str.isdecimal, names[:100])) and ("0" in names or "1" in names)


def with_key(table: Table, columns: Iterable[int], keys: Collection[str]) -> list[int]:
    return [column for column in columns if table.keys[column] in keys]


def holds_years(table: Table, column: int) -> bool:
    if table.kinds[column] != "number":
        return False
    return all(re.fullmatch(r"(1[6-9]|2[01])\d\d", name) for name in table.labels(column).names)


def find_time(table: Table, named: Named) -> list[int]:
    """The column of times, or those that spell one together. Empty where the rows have no time."""
    if named.time:
        return named.time
    free = [column for column in named.free if table.kinds[column] != "empty"]
    dates = [column for column in free if table.kinds[column] == "date" and table.keys[column] not in ID_NAMES]
    dates = with_key(table, free, {"ds"}) or with_key(table, free, DATE_NAMES) or dates
    if len(dates) > 1:
        dates = [column for column in dates if table.kinds[column] == "date"] or dates
        dates = [column for column in dates if len(table.labels(column).names) > 1] or dates
        dates = with_key(table, dates, TIME_NAMES) or dates
    if len(dates) > 1:
        raise table.error(f"{table.listed(dates)} all hold dates. Choose one with --time-column.")
    if dates and table.kinds[dates[0]] != "clock":
        clocks = [column for column in free if table.kinds[column] == "clock"] or with_key(table, free, {"hour"})
        return dates + clocks[:1] if clocks and _has_no_clock(table.columns[dates[0]]) else dates
    if years := with_key(table, free, YEAR_NAMES)[:1]:
        return years + _parts_of_a_date(table, free)
    if counted := with_key(table, free, TIME_NAMES):
        if len(counted) > 1:
            raise table.error(f"{table.listed(counted)} may each be the time. Choose with --time-column.")
        return counted if len(free) > 1 or named.value else []
    # Without a telling name, only a first column of years that follow each other is taken for the time.
    if len(free) > 1 and not ID_HINT.fullmatch(table.keys[free[0]]) and holds_years(table, free[0]):
        years = table.labels(free[0]).names.astype(int).tolist()
        one_each = len(years) == len(table) or "text" in table.kinds
        return free[:1] if one_each and years[-1] - years[0] < 2 * len(years) else []
    return []


def _has_no_clock(cells: pa.ChunkedArray) -> bool:
    clocks = pc.extract_regex(as_text(cells[:1000]), r"(?P<clock>\d+:\d\d)").drop_null()
    return all(clock["clock"] in ("00:00", "0:00") for clock in clocks.to_pylist())


def _parts_of_a_date(table: Table, free: list[int]) -> list[int]:
    for keys in _DATE_PARTS:
        parts: list[int] = []
        for key in keys:
            if not (found := with_key(table, free, {key})):
                break
            parts.append(found[0])
        if parts:
            return parts
    return []


def times_in(table: Table, columns: list[int], reading: Reading, known: Calendar | None = None) -> Times:
    """Each row's time, from one column, a date and a time of day, or a year and its parts."""
    cells, key = table.columns[columns[0]], table.keys[columns[0]]
    if len(columns) > 1:
        cells, second = table.joined(columns, "|"), table.keys[columns[1]]
        respellings = [
            (r"[ T]00:00:00(\.0*)?\|", "|"),
            (r"^(\d{4})\|\D*(\d\d?)$", rf"\1-{second[0] if second in ('quarter', 'week') else ''}\2"),
            (r"^(\d{4})\|([^|]*)\|(\d\d?)(\||$)", r"\1-\2-\3\4"),
            (r"\|(\d\d?)\|(\d)$", r" \1:0\2"),
            (r"\|(\d\d?)\|(\d\d)$", r" \1:\2"),
            (r"\|(\d\d?)$", r" \1:00"),
            (r"\|", " "),
        ]
        for pattern, replacement in respellings:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    return read_times(cells, key, reading.date_order, lambda row: table.place(row, columns), known)


def ids_in(table: Table, columns: list[int]) -> Labels:
    """Each row's id. Several columns make one id, with slashes between them."""
    ids = table.labels(columns[0]) if len(columns) == 1 else labels_of(table.joined(columns, "/"))
    if (blank := ids.names == "/" * (len(columns) - 1)).any():
        raise table.error(
            f"{table.where(int(np.argmax(blank[ids.codes])))} has no id in {table.listed(columns)}. "
            "Fill it in on every row, or name other columns with --id-column."
        )
    return ids


def times_repeat(times: Times) -> bool:
    """Whether times come again as they do for several series, and not as the odd duplicate."""
    return 1.5 * len(ascending(times.stamps)) <= len(times.codes)


def find_ids(table: Table, named: Named, free: list[int], times: Times | None, any_text: bool = False) -> list[int]:
    """The column that tells series apart, if any. `any_text` takes text for one, even where no time repeats."""
    if stated := named.ids or with_key(table, free, {"unique id"})[:1]:
        return stated
    repeats = len(table) - (len(ascending(times.stamps)) if times else 0)

    def count(column: int) -> int:
        return len(table.labels(column).names)

    def may_be(column: int) -> bool:
        if table.kinds[column] == "empty" and not table.labels(column).names[-1]:
            return False
        if times is not None and 2 < count(column) == len(table):  # It only numbers the rows.
            return False
        return repeats > 0 or any_text or table.kinds[column] != "number" or count(column) == 1

    hinted = [column for column in free if ID_HINT.fullmatch(table.keys[column]) and may_be(column)]
    if strong := with_key(table, hinted, ID_NAMES):
        return strong[:1]
    texts = [column for column in free if table.kinds[column] == "text" and may_be(column)]
    if times is None or any_text or times_repeat(times):
        candidates = sorted({*hinted, *texts})
    else:  # A few short series beside a long one, or a duplicate beside a column of notes.
        few = [column for column in texts if count(column) <= repeats]
        candidates = hinted or [column for column in few if _keys(table, [column], times) == len(table)]
    varying = [column for column in candidates if count(column) > 1]
    varying = [column for column in varying if table.keys[column] not in CATEGORY_NAMES] or varying
    if len(varying) > 1:
        return [_telling(table, varying, times)]
    constant = [column for column in hinted or texts if count(column) == 1 and table.keys[column] not in CATEGORY_NAMES]
    return varying or constant[:1]


def _telling(table: Table, candidates: list[int], times: Times | None) -> int:
    """The one candidate that tells rows apart as well as all of them together."""
    most = _keys(table, candidates, times)
    whole = [column for column in candidates if table.labels(column).names[0]]
    telling = [column for column in whole if _keys(table, [column], times) == most]
    if len(telling) > 1:
        raise table.error(f"{table.listed(telling)} could each name the series. Choose one with --id-column.")
    if not telling:
        raise table.error(
            f"none of {table.listed(candidates)} tells the series apart by itself. Name those that do together, like "
            f"--id-column {quoted(','.join(table.names[column] for column in candidates[:3]))}."
        )
    return telling[0]


def _keys(table: Table, columns: list[int], times: Times | None) -> int:
    """How many different rows these columns and the times make."""
    keys = {str(column): table.labels(column).codes for column in columns} | ({"time": times.codes} if times else {})
    return len(pa.table(keys).group_by(list(keys)).aggregate([]))


def find_category(table: Table, named: Named, free: list[int], ids: Labels) -> list[int]:
    """The column of categories. Unless an option names it, it must hold one label for each series."""
    if named.category:
        return named.category
    for column in with_key(table, free, CATEGORY_NAMES):
        codes, of_series = table.labels(column).codes, np.zeros(len(ids.names), dtype=np.int64)
        of_series[ids.codes] = codes
        if table.keys[column] == "category" or (of_series[ids.codes] == codes).all():
            return [column]
    return []


def find_values(table: Table, named: Named, free: list[int], single: bool) -> list[int]:
    """The columns of values: one if `single`, and otherwise one for each series."""
    numbers = [column for column in free if table.kinds[column] == "number"]
    numbers = [column for column in numbers if table.keys[column] not in _NO_SERIES] or numbers
    if not single and not named.value and with_key(table, numbers, {"x"}):
        return numbers  # Beside "x", "y" is a name like any other.
    values = named.value or with_key(table, free, {"y"}) or with_key(table, free, VALUE_NAMES)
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
