"""A file of someone's forecasts: the output of `forecast`, of a library's cross-validation, or a planner's sheet."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lstmsweep.objectives import Floats, Ints, Panel
from lstmsweep.search_spaces import InputError, matching

from .assembly.alignment import on_calendar, series_of
from .assembly.calendar_fit import ticks_on
from .files import read_table
from .formats.columns import as_text
from .layouts.column_roles import named_columns
from .layouts.id_columns import columns_of_ids, ids_in
from .layouts.recognition import across
from .layouts.row_times import times_in
from .layouts.table import Table
from .layouts.table_records import to_records
from .layouts.time_columns import find_time
from .options import Reading
from .parsing.headers import CATEGORY_NAMES, ID_HINT
from .records import Labels, Records

_CUTOFF_NAMES = ("cutoff", "cut off", "origin", "as of")
_ACTUAL_NAMES = ("y", "actual", "actuals", "observed")
_BOUND = re.compile(r"(?:(?P<method>.+)[-_ ])?(?P<side>lo|hi)[-_ ](?P<level>\d+(?:\.\d+)?)", re.IGNORECASE)
"""`lo-80` in our own files, and `AutoETS-lo-80` in those of statsforecast."""


@dataclass(frozen=True, eq=False)
class ForecastRows:
    """Every array has a row for each forecast point. Those of series or steps that the panel lacks are left out."""

    source: str
    series: Ints
    """Each row's series in the panel."""
    ticks: Ints
    cutoffs: Ints | None
    """The last tick that each forecast knew, where the file says."""
    actuals: Floats | None
    methods: dict[str, Floats]
    """NaN is an empty cell."""
    bounds: dict[str, dict[str, Floats]]
    """By method, its columns such as "lo-80"."""
    unknown_ids: list[str]


def read_forecasts(source: str | Path | pd.DataFrame, reading: Reading, panel: Panel, name: str) -> ForecastRows:
    """A long table has a column for each method. Any other layout holds one method, which is called `name`."""
    table = read_table(source, reading)
    if isinstance(source, pd.DataFrame):
        table = replace(table, source=name)
    named = named_columns(table, reading)
    is_wide = len(set(table.names) & set(panel.ids)) >= min(2, len(panel)) and not table.with_key(
        named.free, ["unique id"]
    )
    if (is_wide and len(panel) > 1) or across(table, named, reading):
        records = to_records(table, reading)
        return _rows(records, panel, None, None, {name: records.values}, {})

    cutoff = table.with_key(named.free, _CUTOFF_NAMES)[:1]
    named = replace(named, free=[column for column in named.free if column not in cutoff])
    if not (time := find_time(table, named, reading)):
        raise table.error("there is no column of times. Add one named ds, or name it with --time-column.")
    free = [column for column in named.free if column not in time]
    id_columns = named.ids or columns_of_ids(table, free, panel)
    ids = ids_in(table, id_columns) if id_columns else Labels.constant(panel.ids[0], len(table))
    records = Records(
        table.source, table.where, ids, times_in(table, time, reading, panel.calendar), np.zeros(len(table))
    )
    cutoffs = replace(records, times=times_in(table, cutoff, reading, panel.calendar)) if cutoff else None

    numbers = named.value or [
        column for column in free if column not in id_columns and _may_forecast(table, column, ids)
    ]
    columns = {table.names[column]: table.numbers(column, reading) for column in numbers}
    actual = [table.names[column] for column in table.with_key(numbers, _ACTUAL_NAMES)]
    actuals = columns.pop(actual[0]) if actual and len(columns) > 1 else None
    methods, bounds = _methods_and_bounds(columns)
    if not methods:
        raise table.error(f"there is no column of forecasts among {table.listed(free)}. Name one with --value-column.")
    return _rows(
        records,
        panel,
        cutoffs,
        actuals,
        {name if key in actual else key: each for key, each in methods.items()},
        bounds,
    )


def _may_forecast(table: Table, column: int, ids: Labels) -> bool:
    key = table.keys[column]
    labels_rows = key in (*CATEGORY_NAMES, "fold", "index", "h", "horizon", "step") or ID_HINT.fullmatch(key)
    return table.kinds[column] == "number" and not labels_rows and not _is_part_of_ids(table, column, ids)


def _is_part_of_ids(table: Table, column: int, ids: Labels) -> bool:
    """Whether this is one of the columns that `forecast` writes beside `unique_id`."""
    cells = as_text(table.columns[column][:1000]).to_pylist()
    return all(cell in name.split("/") for cell, name in zip(cells, ids.names[ids.codes[:1000]], strict=True))


def _methods_and_bounds(columns: dict[str, Floats]) -> tuple[dict[str, Floats], dict[str, dict[str, Floats]]]:
    """In our own files, `mean` and the bare bounds belong to the main forecast."""
    main = next((name for usual in ("forecast", "recommended") for name in matching(columns, usual)), None)
    methods = {
        name: each
        for name, each in columns.items()
        if not _BOUND.fullmatch(name) and not (main and name.lower() == "mean")
    }
    bounds: dict[str, dict[str, Floats]] = {}
    for name, values in columns.items():
        if (match := _BOUND.fullmatch(name)) and methods:
            method = match["method"] or main or next(iter(methods))
            bounds.setdefault(method, {})[f"{match['side'].lower()}-{float(match['level']):g}"] = values
    return methods, bounds


def _rows(
    records: Records,
    panel: Panel,
    cutoffs: Records | None,
    actuals: Floats | None,
    methods: dict[str, Floats],
    bounds: dict[str, dict[str, Floats]],
) -> ForecastRows:
    if records.times.dated != panel.calendar.dated:
        have, want = ("dates", "positions") if records.times.dated else ("positions", "dates")
        raise InputError(f"{records.source} gives its times as {have}, and the data has {want}. Give {want} in both.")
    names = records.ids.names  # One series on each side is the same under any name.
    places = np.zeros(1, np.int64) if len(names) == len(panel) == 1 else series_of(names, panel)
    records, in_steps = on_calendar(records, panel.calendar)
    cutoffs = cutoffs and on_calendar(cutoffs, panel.calendar)[0]
    series = places[records.ids.codes]
    kept = (series >= 0) & in_steps
    return ForecastRows(
        source=records.source,
        series=series[kept],
        ticks=ticks_on(panel.calendar, records.only(kept)),
        cutoffs=panel.calendar.locate(cutoffs.times.stamps)[0][cutoffs.times.codes[kept]] if cutoffs else None,
        actuals=None if actuals is None else actuals[kept],
        methods={name: each[kept] for name, each in methods.items()},
        bounds={name: {key: each[kept] for key, each in columns.items()} for name, columns in bounds.items()},
        unknown_ids=records.ids.names[places < 0].tolist(),
    )
