"""The values that known regressors take after the data ends."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstmsweep.objectives import Ints, Panel, ranges

from .assembly.alignment import on_calendar, series_of
from .assembly.calendar_fit import ticks_on
from .assembly.gathering import combined
from .assembly.repeated_rows import without_repeats
from .files import read_table
from .layouts.column_roles import named_columns
from .layouts.habits import with_habits
from .layouts.id_columns import columns_of_ids, ids_in
from .layouts.regressors import read_regressor
from .layouts.row_times import times_in
from .layouts.time_columns import find_time
from .options import Reading
from .phrases import quoted
from .records import Labels, Records, present


def read_future(
    source: str | Path | pd.DataFrame,
    reading: Reading,
    panel: Panel,
    lengths: Ints,
    habits: Mapping[str, Any] | None = None,
    needed: Ints | None = None,
) -> Panel:
    """`panel.resized(lengths)`, with the known regressors past each series' end read from a long table.

    Rows for other series and times are passed over. An empty cell is a gap; an absent row is an error, in all the new
    places of the result or in those that are `needed`. `habits` are those of the model's data.
    """
    resized, known = panel.resized(lengths), [regressor for regressor in panel.regressors if regressor.known]
    if not known:
        return resized
    table = read_table(source, replace(reading, sheet=None))  # --sheet names a sheet of the data, not of this file.
    names = tuple(regressor.name for regressor in known)
    reading = replace(reading, value_column=None, category_column=None, regressors=names, past_regressors=())
    table, reading = with_habits(table, reading, dict(habits or {}, value_column=None, category_column=None))
    named = named_columns(table, reading)
    time = find_time(table, replace(named, value=list(named.regressors)), reading)
    if not time:
        raise table.error("there is no column of times. Add one named ds, or name it with --time-column.")
    times = times_in(table, time, reading, panel.calendar)
    if times.dated != panel.calendar.dated:
        raise table.error(f"{table.listed(time)} holds dates, but the data has none. Give positions instead.")
    columns = zip(named.regressors, known, strict=True)
    regressors = tuple(read_regressor(table, column, True, reading, like) for column, like in columns)
    id_columns = named.ids or columns_of_ids(table, [column for column in named.free if column not in time], panel)
    ids = ids_in(table, id_columns) if id_columns else Labels.constant(panel.ids[0], len(table))
    records = Records(table.source, table.where, ids, times, np.zeros(len(table)), regressors=regressors)
    records, in_steps = on_calendar(records, panel.calendar)
    records = records.only(in_steps)
    if (reading.every or reading.combine) and in_steps.any():
        records = combined(records, panel.calendar, "last")

    owners = series_of(ids.names, panel)[records.ids.codes]
    records, owners = records.only(owners >= 0), owners[owners >= 0]
    steps = ticks_on(panel.calendar, records) - panel.starts[owners]
    ahead = (steps >= panel.lengths[owners]) & (steps < lengths[owners])
    records, slots = without_repeats(records.only(ahead), panel.calendar, (resized.offsets[owners] + steps)[ahead])

    if needed is None:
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
