"""The values that known regressors take after the data ends."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lstmsweep.objectives import Ints, Panel, ranges

from .assembly.calendar_fit import ticks_on
from .assembly.gathering import combined
from .assembly.repeated_rows import without_repeats
from .files import read_table
from .layouts.column_roles import Named, named_columns
from .layouts.id_columns import ids_in
from .layouts.regressors import read_regressor
from .layouts.row_times import times_in
from .layouts.table import Table
from .layouts.time_columns import find_time
from .options import Reading
from .parsing.headers import ID_NAMES
from .phrases import quoted
from .records import Labels, Records, present


def read_future(source: str | Path | pd.DataFrame, reading: Reading, panel: Panel, lengths: Ints) -> Panel:
    """`panel.resized(lengths)`, with the known regressors past each series' end read from a long table.

    Rows for other series and times are passed over. An empty cell is a gap; an absent row is an error.
    """
    resized, known = panel.resized(lengths), [regressor for regressor in panel.regressors if regressor.known]
    if not known:
        return resized
    table = read_table(source, replace(reading, sheet=None))  # --sheet names a sheet of the data, not of this file.
    names = tuple(regressor.name for regressor in known)
    reading = replace(reading, value_column=None, category_column=None, regressors=names, past_regressors=())
    named = named_columns(table, reading)
    time = find_time(table, replace(named, value=list(named.regressors)), reading)
    if not time:
        raise table.error("there is no column of times. Add one named ds, or name it with --time-column.")
    times = times_in(table, time, reading, panel.calendar)
    if times.dated != panel.calendar.dated:
        raise table.error(f"{table.listed(time)} holds dates, but the data has none. Give positions instead.")
    columns = zip(named.regressors, known, strict=True)
    regressors = tuple(read_regressor(table, column, True, reading, like) for column, like in columns)
    ids = _ids(table, named, time, panel)
    records = Records(table.source, table.where, ids, times, np.zeros(len(table)), regressors=regressors)
    if reading.every or reading.combine:
        records = combined(records, panel.calendar, "last")

    owners = pd.Index(panel.ids).get_indexer(pd.Index(ids.names))[records.ids.codes]
    records, owners = records.only(owners >= 0), owners[owners >= 0]
    steps = ticks_on(panel.calendar, records) - panel.starts[owners]
    ahead = (steps >= panel.lengths[owners]) & (steps < lengths[owners])
    records, slots = without_repeats(records.only(ahead), panel.calendar, (resized.offsets[owners] + steps)[ahead])

    needed = ranges(resized.offsets[:-1] + panel.lengths, np.maximum(lengths - panel.lengths, 0))
    if (absent := needed[~present(slots, len(resized.values))[needed]]).size:
        owner = resized.owners[absent[0]]
        time_label = panel.calendar.labels(resized.ticks[absent[:1]])[0]
        lack = f"no row for {time_label}" if owner in owners else f"no rows; they must start at {time_label}"
        raise table.error(
            f"series {quoted(panel.ids[owner])} has {lack}. Add a row for each series and each step of the horizon."
        )
    read = dict(zip(names, records.regressors, strict=True))
    filled = []
    for regressor in resized.regressors:
        if regressor.known:
            regressor.values[slots] = read[regressor.name].values
        filled.append(replace(regressor, labels=read[regressor.name].labels) if regressor.known else regressor)
    return replace(resized, regressors=tuple(filled))


def _ids(table: Table, named: Named, time: list[int], panel: Panel) -> Labels:
    """Each row's id, from the column that holds the panel's ids."""
    free, wanted = [column for column in named.free if column not in time], set(panel.ids)
    shared = {column: len(wanted.intersection(table.labels(column).names)) for column in free}
    likeliest = sorted((column for column in free if shared[column]), key=shared.__getitem__, reverse=True)
    if columns := named.ids or table.with_key(likeliest, ID_NAMES)[:1] or likeliest[:1]:
        return ids_in(table, columns)
    if columns := table.with_key(free, {"unique id"}):
        return ids_in(table, columns)
    if len(panel) > 1:
        raise table.error(
            f"no column holds the ids of the series, such as {quoted(panel.ids[0])}. Add one named unique_id."
        )
    return Labels.constant(panel.ids[0], len(table))
