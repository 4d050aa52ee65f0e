"""Recognise how a table lays out its series."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from lstmsweep.objectives import Calendar, Flags, Ints

from ..options import Reading
from ..parsing.clocks import LOOSE_CLOCK, clock_seconds
from ..parsing.headers import (
    ID_NAMES,
    TIME_NAMES,
    YEAR_NAMES,
    dated_columns,
    first_month,
    numbered_columns,
)
from ..parsing.periods import DAY
from ..parsing.times import read_times
from ..phrases import listed
from ..records import Times, ascending
from .column_roles import Named, find_values
from .id_columns import find_ids, ids_in, times_repeat
from .row_times import times_in
from .table import Table
from .time_columns import find_time
from .time_parts import holds_years, months_named


@dataclass(frozen=True)
class Layout:
    """Where a table keeps what. Its records are the cells of the value columns, one column after the other."""

    table: Table
    """Without any rows that only sum up others."""
    name: str
    values: list[int]
    times: Times
    """One for each record."""
    time_columns: list[int]
    id_columns: list[int]
    """Empty where the value columns' names are the ids."""
    single_id: str | None = None


def recognise(table: Table, named: Named, reading: Reading) -> Layout:
    return across(table, named, reading) or _time_rows(table, named, reading)


def across(table: Table, named: Named, reading: Reading) -> Layout | None:
    """The layout of a table whose times run across its header."""
    layouts = (special(table, named, reading) for special in (_year_rows, _day_rows, _series_rows))
    return next(filter(None, layouts), None)


def _time_rows(table: Table, named: Named, reading: Reading) -> Layout:
    """A row for each time: a long table, one series, or a column for each series."""
    time = find_time(table, named, reading)
    free = [column for column in named.free if column not in time]
    times = times_in(table, time, reading) if time else Times.in_order(len(table))
    if times.summaries is not None:
        return _without_summaries(table, named, reading, times.summaries[times.codes])
    ids = find_ids(table, named, free, times, in_order=not time)
    free = [column for column in free if column not in ids]
    several = bool(ids) and len(ids_in(table, ids).names) > 1
    stated = bool(named.ids or table.with_key(ids, ID_NAMES))
    values = find_values(table, named, free, times, single=several or stated or bool(named.regressors))
    if len(values) > 1:
        if not named.without_ids:
            _check_series_columns(table, values, times, bool(time))
        return Layout(
            table, "a column per series", values, times.at(np.tile(np.arange(len(table)), len(values))), time, []
        )
    if several and not time:
        codes = ids_in(table, ids).codes
        order, counts = np.argsort(codes, kind="stable"), np.bincount(codes)
        positions = np.empty_like(codes)
        positions[order] = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
        times = times.at(positions)
    return Layout(table, "long, a row per series and time" if several else "one series", values, times, time, ids)


def _without_summaries(table: Table, named: Named, reading: Reading, summaries: Flags) -> Layout:
    """The layout of the rows with the shortest periods, where years or quarters stand among them."""
    layout = _time_rows(table.only(~summaries), named, reading)
    facts = [("longer periods", f"{np.count_nonzero(summaries):,} rows left out")]
    ids = layout.id_columns
    if lost := ids and sorted({*ids_in(table, ids).names} - {*ids_in(layout.table, ids).names}):
        facts.append(("series with only longer periods", listed(lost)))
    return replace(layout, table=replace(layout.table, facts=(*table.facts, *facts)))


def _check_series_columns(table: Table, values: list[int], times: Times, timed: bool) -> None:
    if times_repeat(times):
        raise table.error(
            f"the times repeat, and {table.listed(values)} all hold numbers. "
            "Name the column that tells the series apart with --id-column, or the one to forecast with --value-column."
        )
    if not timed and len(values) > len(table):
        raise table.error(
            "there are no dates or ids, and more columns than rows. If each row is a series, name the column of its id "
            "with --id-column. If each column is, add a column of times."
        )


def _series_rows(table: Table, named: Named, reading: Reading) -> Layout | None:
    """A row for each series, with dates or positions across."""
    if named.time or named.value:
        return None
    dated = [column for column in dated_columns(table.headers) if column in named.free]
    across = dated or [column for column in numbered_columns(table.headers) if column in named.free]
    if not any(table.headers) and table.kinds[0] == "text" and {*table.kinds[1:]} <= {"number", "empty"}:
        across = named.free if len(table.labels(0).names) == len(table) and len(table.columns) > 2 else []
    if not dated and across and table.kinds[across[0]] == "text":
        across = across[1:]
    if len(across) < 2:
        return None
    taken = set(across)
    free = [column for column in named.free if column not in taken]
    digits = not dated or table.headers[dated[0]].isdigit()
    timed = any(table.kinds[column] != "text" for column in table.with_key(free, TIME_NAMES))
    if digits and (timed or (free and table.kinds[free[0]] == "date")):
        return None
    ids = find_ids(table, named, free, None)
    if not ids and dated and free and len(table.labels(free[0]).names) == len(table):
        ids = free[:1]
    if not dated and not (ids and len(ids_in(table, ids).names) * 2 > len(table)):
        return None
    if not ids and len(table) > 1:
        raise table.error("dates run across, but no column names the rows. Add one, or name it with --id-column.")
    times = Times.in_order(len(across))
    if dated:
        headers = pa.chunked_array([[table.headers[column] for column in across]])
        times = read_times(
            headers,
            "",
            reading.date_order,
            lambda cell: f"{table.source}: header {across[cell] + 1}",
            None,
            table.usual_order,
        )
        if times.summaries is not None:
            shortest = np.flatnonzero(~times.summaries[times.codes])
            across = [across[place] for place in shortest]
            times = Times(times.stamps[times.codes[shortest]], np.arange(len(shortest)), True, times.facts)
    times = times.at(np.repeat(np.arange(len(across)), len(table)))
    down: list[str] = list(table.labels(ids[0]).names) if dated and len(ids) == 1 else []
    if 3 <= len(down) <= 12 and all(months := months_named(down)):
        rows = np.array(months)[table.labels(ids[0]).codes]
        times = _months_later(times, np.tile(rows, len(across)) - 1)
        return Layout(table, "a column per year", across, times, ids, [], "y")
    return Layout(table, "a row per series", across, times, [], ids, "y")


def _year_rows(table: Table, named: Named, reading: Reading) -> Layout | None:
    """A row for each year, with months or quarters across."""
    may_have_years = len(table.headers) <= 40 and "date" not in table.kinds
    headed = months_named(table.headers) if may_have_years else [first_month(header) for header in table.headers]
    months = {column: month for column in named.free if (month := headed[column])}
    numbered = numbered_columns(table.headers)
    years = named.time or table.with_key(named.free, YEAR_NAMES)
    if not months and years and len(numbered) in (4, 12) and re.fullmatch("m?0?1", table.keys[numbered[0]]):
        months = {column: index * 12 // len(numbered) + 1 for index, column in enumerate(numbered)}
    steps = np.diff(list(months.values()))
    # A few columns such as Jan, May and June may be people's names, unless the months are evenly spaced.
    if len(months) < 3 or (len(months) < 6 and np.ptp(steps % 12)) or named.value or table.kinds[0] == "date":
        return None
    free = [column for column in named.free if column not in months]
    years = years or [column for column in free if holds_years(table, column)]
    if not years:
        if not find_time(table, named, reading):
            raise table.error(
                "months or quarters run across, but no column holds the year. Name it with --time-column."
            )
        return None
    if np.sum(steps < 0) == 1 and (steps % 12 == steps[0] % 12).all():
        raise table.error(
            f"the columns run from {table.listed([min(months)])} into the next year, so a row's year is unclear. "
            "Start them at January, or head each with its month and year."
        )
    times = times_in(table, years[:1], reading, Calendar.every(12, "month"))
    ids = find_ids(table, named, [column for column in free if column != years[0]], times)
    times = _months_later(
        times.at(np.tile(np.arange(len(table)), len(months))), np.repeat(list(months.values()), len(table)) - 1
    )
    return Layout(table, "a row per year", list(months), times, years[:1], ids, "y")


def _day_rows(table: Table, named: Named, reading: Reading) -> Layout | None:
    """A row for each day, with the hours across."""
    across = [column for column in named.free if LOOSE_CLOCK.fullmatch(table.headers[column].lower())]
    seconds = clock_seconds([table.headers[column] for column in across]) if len(across) in (24, 48, 96) else None
    if seconds is None or named.value or (np.diff(seconds) != DAY // len(across)).any():
        return None
    others = replace(named, free=[column for column in named.free if column not in across], value=across)
    time = find_time(table, others, reading)
    if not time or not (days := times_in(table, time, reading)).dated or (days.stamps % DAY).any():
        return None
    if DAY not in np.diff(ascending(days.stamps)):
        return None
    ids = find_ids(table, named, [column for column in others.free if column not in time], days)
    stamps = (seconds[:, None] + days.stamps).ravel()
    codes = (np.arange(len(across))[:, None] * len(days.stamps) + days.codes).ravel()
    return Layout(table, "a row per day", across, days.moved(stamps, codes), time, ids, "y")


def _months_later(years: Times, months: Ints) -> Times:
    monthly = Calendar.every(1, "month")
    return Times.on(monthly, monthly.locate(years.stamps)[0][years.codes] + months)
