"""Which column tells the series apart, and which columns only label the rows."""

import numpy as np
import pyarrow as pa

from lstmsweep.objectives import Ints, Panel

from ..dataset import IdColumns
from ..parsing.frequency import infer_calendar
from ..parsing.headers import CATEGORY_NAMES, ID_HINT, ID_NAMES
from ..parsing.labels import labels_of
from ..phrases import quoted
from ..records import Labels, Times, ascending, determines
from .column_roles import Named
from .table import Table
from .time_parts import spelt_unit


def ids_in(table: Table, columns: list[int]) -> Labels:
    """Each row's id. Several columns make one id, with slashes between them."""
    ids = table.labels(columns[0]) if len(columns) == 1 else labels_of(table.joined(columns, "/"))
    if (blank := ids.names == "/" * (len(columns) - 1)).any():
        raise table.error(
            f"{table.where(int(np.argmax(blank[ids.codes])))} has no id in {table.listed(columns)}. "
            "Fill it in on every row, or name other columns with --id-column."
        )
    return ids


def id_parts(table: Table, columns: list[int], ids: Labels) -> IdColumns:
    """Each id's cell in each of the columns that it was made of."""
    texts = frozenset(table.names[each] for each in columns if table.typed and table.columns[each].type == pa.string())
    if len(columns) == 1:
        return IdColumns(ids.names, {table.names[columns[0]]: ids.names}, texts)
    rows = np.zeros(len(ids.names), dtype=np.int64)
    rows[ids.codes] = np.arange(len(table))
    cells = {
        table.names[each]: labels_of(table.columns[each].take(rows), table.separator is not None) for each in columns
    }
    return IdColumns(ids.names, {name: each.names[each.codes] for name, each in cells.items()}, texts)


def columns_of_ids(table: Table, free: list[int], panel: Panel) -> list[int]:
    """The column that holds most of a panel's ids. A panel of one series needs none."""
    if stated := table.with_key(free, {"unique id"}):
        return stated[:1]
    wanted = {name.casefold() for name in panel.ids}

    def shared(column: int) -> int:
        return sum(name.casefold() in wanted for name in table.labels(column).names)

    # Values may equal some ids by chance, so numbers count only if they are headed like ids, or are mostly ids.
    named = [each for each in free if table.kinds[each] == "text" or ID_HINT.fullmatch(table.keys[each])]
    candidates = [each for each in named if shared(each)] or [
        each for each in free if len(panel) > 1 and 2 * shared(each) > min(len(panel), len(table.labels(each).names))
    ]
    if candidates:
        return [max(table.with_key(candidates, ID_NAMES) or candidates, key=shared)]
    if len(panel) > 1:
        raise table.error(
            f"no column holds the ids of the series, such as {quoted(panel.ids[0])}. "
            "Add one named unique_id, or name it with --id-column."
        )
    return []


def times_repeat(times: Times) -> bool:
    """Whether times come again as they do for several series, and not as the odd duplicate."""
    return 1.5 * len(ascending(times.stamps)) <= len(times.codes)


def find_ids(table: Table, named: Named, free: list[int], times: Times | None, in_order: bool = False) -> list[int]:
    """The column that tells series apart, if any. `in_order` says that the times only count the rows."""
    if named.ids or named.without_ids:
        return named.ids
    if stated := table.with_key(free, {"unique id"}):
        return stated[:1]
    repeats = len(table) - (len(ascending(times.stamps)) if times else 0)

    def count(column: int) -> int:
        return len(table.labels(column).names)

    def may_be(column: int) -> bool:
        if table.kinds[column] == "empty" and not table.labels(column).names[-1]:
            return False
        if times and count(column) > 2 and determines(table.labels(column).codes, times.ranks):
            return False  # Each label has a single time, so it numbers the rows or the orders.
        return repeats > 0 or in_order or table.kinds[column] != "number" or count(column) == 1

    hinted = [column for column in free if ID_HINT.fullmatch(table.keys[column]) and may_be(column)]
    if strong := table.with_key(hinted, ID_NAMES):
        return strong[:1]
    texts = [column for column in free if table.kinds[column] == "text" and may_be(column)]
    candidates = sorted({*hinted, *texts})
    if times is not None:
        candidates = [
            column
            for column in candidates
            if count(column) > 1 and _names_series(table, column, times, column in hinted, in_order)
        ]
        if not in_order and not times_repeat(times):
            candidates = [column for column in candidates if column in hinted] or candidates
    varying = [column for column in candidates if count(column) > 1]
    varying = [column for column in varying if table.keys[column] not in CATEGORY_NAMES] or varying
    if len(varying) > 1:
        return [_telling(table, varying, times)]
    constant = [column for column in hinted or texts if count(column) == 1 and table.keys[column] not in CATEGORY_NAMES]
    return varying or constant[:1]


def _names_series(table: Table, column: int, times: Times, hinted: bool, in_order: bool) -> bool:
    """Whether a column's labels are series. `hinted` says that its header suggests so."""
    codes = table.labels(column).codes
    if in_order:
        return hinted or (not spelt_unit(table, column) and _in_blocks_or_turns(codes))
    if times_repeat(times):
        return not determines(times.ranks, codes)  # A weekday or a holiday is the same for all rows of a time.
    stamps, ranks = np.unique(times.stamps[times.codes], return_inverse=True)
    staggered = times.dated and _staggered(codes, stamps[ranks]) and not spelt_unit(table, column)
    if _labels_one_series(codes, stamps, ranks, times.dated):
        return hinted and staggered
    # What is left is a few short series beside a long one, series on different days, or a column of notes.
    settles_repeats = codes.max() < len(table) - len(stamps) and table.different_rows([column], times) == len(table)
    return hinted or settles_repeats or staggered


def _in_blocks_or_turns(codes: Ints) -> bool:
    """Without times, several series come one after the other, or take turns row by row."""
    intervals = _intervals(codes, np.arange(len(codes)))
    if len(intervals) < 2 or (intervals == 1).all():
        return True
    return bool(np.mean(intervals == 1) < 0.1 and np.mean(np.diff(intervals) == 0) >= 0.7)


def _labels_one_series(codes: Ints, stamps: Ints, ranks: Ints, dated: bool) -> bool:
    """Whether the times form one unbroken series, which these labels would only cut into pieces with gaps."""
    if len(stamps) < 2 or np.mean(np.diff(infer_calendar(stamps, dated).locate(stamps)[0]) == 1) < 0.9:
        return False
    alone = np.bincount(ranks)[ranks] == 1
    rarer = codes != np.argmax(np.bincount(codes))
    return bool((_intervals(codes, ranks) > 1).any() and np.mean(alone[rarer]) > 0.5)


def _staggered(codes: Ints, stamps: Ints) -> bool:
    """Whether each label recurs at even intervals, in turn with the others, like meters read on different days."""
    intervals = _intervals(codes, stamps)
    if len(intervals) < 3 * (codes.max() + 1):
        return False
    typical = np.median(intervals)
    even = np.mean(np.abs(intervals - typical) < typical / 2) >= 0.7
    return bool(even and typical >= 1.5 * np.ptp(stamps) / len(stamps))


def _intervals(codes: Ints, times: Ints) -> Ints:
    """The time from each row to the next one with the same label."""
    order = np.lexsort((times, codes))
    return np.asarray(np.diff(times[order])[np.diff(codes[order]) == 0])


def _telling(table: Table, candidates: list[int], times: Times | None) -> int:
    """The one candidate that tells rows apart as well as all of them together."""
    most = table.different_rows(candidates, times)
    whole = [column for column in candidates if table.labels(column).names[0]]
    telling = [column for column in whole if table.different_rows([column], times) == most]
    if len(telling) > 1:
        raise table.error(f"{table.listed(telling)} could each name the series. Choose one with --id-column.")
    if not telling:
        raise table.error(
            f"none of {table.listed(candidates)} tells the series apart by itself. Name those that do together, like "
            f"--id-column {quoted(','.join(table.names[column] for column in candidates[:3]))}. "
            "If no column does, give --id-column none."
        )
    return telling[0]
