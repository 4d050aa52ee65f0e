"""Sources whose columns have types: pandas frames and Parquet files."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from lstmsweep.search_spaces import InputError

from ..limits import MAX_COLUMNS, MAX_STEPS, check_width
from ..phrases import quoted
from .columns import to_arrow


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        metadata = pyarrow.parquet.read_metadata(path)
        rows, columns = metadata.num_rows, metadata.num_columns
        frame = pd.read_parquet(path) if rows <= MAX_STEPS and columns <= MAX_COLUMNS else None
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as Parquet: {quoted(error)}. Export it again.") from None
    check_width(path.name, columns)
    if frame is None:
        raise InputError(f"{path.name} has {rows:,} rows, and the limit is {MAX_STEPS:,}. Save a part of it.")
    return frame


def named_cells(frame: pd.DataFrame, source: str) -> tuple[list[str], list[pa.ChunkedArray]]:
    """A frame's headers and columns, after those levels of its index that do more than count its rows."""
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
    return [_header(name) for name, _ in parts], [_cells(column) for _, column in parts]


def _header(name: object) -> str:
    if isinstance(name, tuple):
        return " ".join(map(_header, name))
    return "" if name is None else str(name.start_time if isinstance(name, pd.Period) else name)


def _cells(column: pd.Series[Any]) -> pa.ChunkedArray:
    cells = to_arrow(column)
    return pc.if_else(pc.equal(cells, ""), None, cells) if cells.type == pa.string() else cells
