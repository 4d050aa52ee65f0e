"""Turn a table into one record for each value, and say how it was read."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from lstmsweep.objectives import Calendar, Floats
from lstmsweep.search_spaces import matching

from ..formats.columns import as_text, is_blank
from ..options import Reading
from ..parsing.headers import (
    HORIZON_NAMES,
    TOTAL,
)
from ..parsing.labels import labels_of
from ..parsing.numbers import Numbers, read_numbers
from ..phrases import listed, quoted
from ..records import Facts, Labels, Records, present
from .column_roles import Named, find_category, named_columns
from .habits import habits_of, refuse_stand_in, with_habits
from .id_columns import id_parts, ids_in
from .recognition import Layout, recognise
from .regressors import may_be_regressor, read_regressor
from .table import Table


def to_records(table: Table, reading: Reading, habits: Mapping[str, Any] | None = None) -> Records:
    """`habits` are those of an earlier file of this kind."""
    table, reading = with_habits(table, reading, habits or {})
    named = named_columns(table, reading)
    layout = recognise(table, named, reading)
    refuse_stand_in(layout, reading, habits or {})
    table, size, width = layout.table, len(layout.table), len(layout.values)
    if named.regressors and width > 1:
        raise table.error(
            f"regressors need a long table or one series, and this has {layout.name}. "
            "Rearrange it with a row for each series and time."
        )

    def tiled(labels: Labels) -> Labels:
        return labels if width == 1 else replace(labels, codes=np.tile(labels.codes, width))

    def where(record: int) -> str:
        column = f", column {quoted(table.names[layout.values[record // size]])}" if width > 1 else ""
        return table.where(record % size) + column

    used = {*layout.values, *layout.time_columns, *layout.id_columns}
    free = [column for column in named.free if column not in used]
    if layout.id_columns:
        row_ids = ids_in(table, layout.id_columns)
        ids = tiled(row_ids)
    else:
        row_ids = Labels.constant("", size)
        names = labels_of(pa.chunked_array([[layout.single_id or table.names[column] for column in layout.values]]))
        ids = replace(names, codes=np.repeat(names.codes, size))
    category = find_category(table, named, free, row_ids)
    unused = [column for column in free if column not in category]
    values, spelling, decimal = _values(table, layout.values, reading)
    records = Records(
        table.source,
        where,
        ids,
        layout.times,
        values,
        tiled(table.labels(category[0])) if category else None,
        tuple(read_regressor(table, column, known, reading) for column, known in named.regressors.items()),
        calendar=layout.times.calendar,
        facts=_facts(table, layout, named, category, unused) + spelling,
        habits=habits_of(layout, category, unused, decimal),
        id_columns=id_parts(table, layout.id_columns, row_ids) if layout.id_columns else None,
    )
    if reading.absent == "zero":
        if not layout.time_columns and layout.name != "a row per series":
            raise table.error("no column holds times, so no step is absent. Give --time-column, or leave out --absent.")
        records = _without_blanks(records, table, layout.values)
    if layout.name == "a column per series" and not named.value:
        records = _without_total(records, [table.names[column] for column in layout.values], values, reading)
    return _with_stated_protocol(records, table, free) if width > 1 and layout.id_columns else records


def _without_blanks(records: Records, table: Table, columns: list[int]) -> Records:
    """A pivot table leaves a cell blank where a long table has no row. A series of blanks stays, to be named."""
    if len(columns) == 1:
        return records
    filled = ~np.concatenate([np.asarray(is_blank(table.columns[column])) for column in columns])
    ids = records.ids
    return records.only(filled | ~present(ids.codes[filled], len(ids.names))[ids.codes])


def _without_total(records: Records, names: list[str], values: Floats, reading: Reading) -> Records:
    """Leave out a column that is called a total and is the sum of the others, unless --series asks for it."""
    columns = values.reshape(len(names), -1)
    for name, column in zip(names, columns, strict=True):
        words = re.split(r"[\W_]+", name.lower())
        if len(names) > 2 and any(TOTAL.fullmatch(word) or word in ("all", "overall") for word in words):
            seen = ~np.isnan(column)
            parts = np.nansum(columns[:, seen], axis=0) - column[seen]
            is_sum = seen.any() and np.mean(np.isclose(parts, column[seen], rtol=0.02)) >= 0.8  # Parts are rounded.
            if is_sum and not matching(reading.series, name):
                kept = records.only((records.ids.names != name)[records.ids.codes])
                return kept.noting("total", f"{quoted(name)} is the sum of the other columns, and is left out")
    return records


def _values(table: Table, columns: list[int], reading: Reading) -> Numbers:
    """All value columns as one, so that any cell can settle the decimal mark of all."""
    parts = [table.columns[column] for column in columns]
    if len({part.type for part in parts}) > 1:
        numeric = all(pa.types.is_integer(part.type) or pa.types.is_floating(part.type) for part in parts)
        parts = [part.cast(pa.float64(), safe=False) if numeric else as_text(part) for part in parts]
    cells = pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
    size = len(table)
    return read_numbers(
        cells,
        reading,
        table.separator,
        lambda cell: table.place(cell % size, [columns[cell // size]]),
        table.usual_decimal,
    )


def _with_stated_protocol(records: Records, table: Table, free: list[int]) -> Records:
    """Competitions give each series' horizon, and the month or quarter that it starts in, beside its values."""
    for column in table.with_key(free, HORIZON_NAMES):
        stated = table.labels(column).names
        if len(stated) == 1 and stated[0].isdecimal() and int(stated[0]) > 0:
            records = replace(records, horizon=int(stated[0]), facts=(*records.facts, ("horizon", stated[0])))
    for span, months in (("year", 12), ("quarter", 3), ("month", 1)):
        if not records.times.dated and table.with_key(free, {f"start {span}", f"starting {span}"}):
            dated = Calendar.every(months, "month")
            records = replace(records, calendar=Calendar.undated(dated.season, dated.name))
    return records


def _facts(table: Table, layout: Layout, named: Named, category: list[int], unused: list[int]) -> Facts:
    values = [table.names[column] for column in layout.values]
    candidates = [column for column in unused if len(values) == 1 and may_be_regressor(table, column)]
    facts = (
        ("layout", layout.name),
        ("id column", table.listed(layout.id_columns)),
        ("time column", table.listed(layout.time_columns)),
        ("value column", listed(values)) if len(values) == 1 else ("value columns", _span(values)),
        ("category column", table.listed(category)),
        ("regressors", table.listed([column for column, known in named.regressors.items() if known])),
        ("past regressors", table.listed([column for column, known in named.regressors.items() if not known])),
        ("columns not used", table.listed(unused)),
        ("could be --regressors", table.listed(candidates)),
    )
    return tuple(fact for fact in facts if fact[1]) + table.facts


def _span(names: list[str]) -> str:
    return listed(names) if len(names) <= 6 else f"{quoted(names[0])} to {quoted(names[-1])} ({len(names):,} columns)"
