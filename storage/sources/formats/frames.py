"""Sources whose columns have types: pandas frames and Parquet files."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from lstmsweep.search_spaces import InputError

from ..layouts.table import Table
from ..limits import MAX_COLUMNS, MAX_STEPS, check_width
from ..parsing.cell_kinds import names_of
from ..phrases import quoted


def read_parquet(path: Path) -> Table:
    try:
        metadata = pyarrow.parquet.read_metadata(path)
        rows, columns = metadata.num_rows, metadata.num_columns
        frame = pd.read_parquet(path) if rows <= MAX_STEPS and columns <= MAX_COLUMNS else None
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as Parquet: {quoted(error)}. Export it again.") from None
    check_width(path.name, columns)
    if frame is None:
        raise InputError(f"{path.name} has {rows:,} rows, and the limit is {MAX_STEPS:,}. Save a part of it.")
    return read_frame(frame, path.name)


def read_frame(frame: pd.DataFrame, source: str) -> Table:
    """A frame's columns, after those levels of its index that do more than count its rows."""
    if frame.empty:
        raise InputError(f"{source} has no rows of data.")
    check_width(source, len(frame.columns))
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    parts = [
        (level.name, level.to_series())
        for level in levels
        if level.name not in list(frame.columns) and (level.name is not None or level.dtype.kind not in "iu")
    ]
    parts += frame.items()
    headers = names_of([_header(name) for name, _ in parts])
    return Table(source, headers, [_cells(column) for _, column in parts], lambda row: f"row {row + 1}")


def _header(name: object) -> str:
    if isinstance(name, tuple):
        return " ".join(map(_header, name))
    return "" if name is None else str(name.start_time if isinstance(name, pd.Period) else name)


def to_arrow(column: "pd.Series[Any]") -> pa.ChunkedArray:
    """A column as numbers, timestamps or text, with null for whatever is missing."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    try:
        cells = pa.chunked_array(pa.array(column, from_pandas=True))
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        typed = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_timestamp(cells.type)
        return cells if typed else cells.cast(pa.string())
    except (pa.ArrowException, OverflowError):  # Objects of several types, or of one that Arrow cannot spell.
        return pa.chunked_array(
            [pa.array(map(str, column), pa.string(), mask=column.isna().to_numpy(), size=len(column))]
        )


def _cells(column: "pd.Series[Any]") -> pa.ChunkedArray:
    cells = to_arrow(column)
    return pc.if_else(pc.equal(cells, ""), None, cells) if cells.type == pa.string() else cells
