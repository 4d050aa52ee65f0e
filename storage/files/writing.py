"""Tables on their way out: a panel as a long frame, and any frame as a CSV."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lstmsweep.objectives import Panel, Regressor

from ..atomic import replacing
from .cells import FORMULA, as_text, distinct
from .frames import to_arrow

_BATCH_CELLS = 1_000_000


def panel_frame(panel: Panel) -> pd.DataFrame:
    """The panel as `unique_id,category,ds,y` and its regressors, with NaN for a gap."""
    columns = {
        "unique_id": np.repeat(panel.ids, panel.lengths),
        "category": np.repeat(panel.categories, panel.lengths),
        "ds": panel.calendar.labels(panel.ticks),
        "y": panel.values,
    }
    for regressor in panel.regressors:
        columns[f"{regressor.name}_regressor" if regressor.name in columns else regressor.name] = _cells(regressor)
    return pd.DataFrame(columns)


def _cells(regressor: Regressor) -> NDArray[Any]:
    if not regressor.labels:
        return regressor.values
    return np.array([*regressor.labels, np.nan], dtype=object)[np.nan_to_num(regressor.values, nan=-1).astype(np.int64)]


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Replace `path` with the frame as a CSV. Floats read back bit for bit, NaN is empty, and no text is a formula."""
    header = _spelt(pa.chunked_array([[str(name) for name in frame.columns]], pa.string()))
    rows = 1 + _BATCH_CELLS // len(frame.columns)
    with replacing(Path(path)) as temporary, temporary.open("wb") as file:
        file.write(f"{','.join(header.to_pylist())}\n".encode())
        for start in range(0, len(frame), rows):
            cells = [_spelt(to_arrow(column)) for _, column in frame.iloc[start : start + rows].items()]
            lines = pa.chunked_array(pc.binary_join_element_wise(*cells, ",")).combine_chunks()
            file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer())
            file.write(b"\n")


def _spelt(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.type != pa.string():
        return as_text(cells)
    texts, codes = distinct(cells)
    number = pc.match_substring_regex(texts, r"^-\d+(\.\d+)?$")
    texts = pc.if_else(number, texts, pc.replace_substring_regex(texts, f"^({FORMULA})", r"'\1"))
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pa.chunked_array([pc.if_else(pc.match_substring_regex(texts, '[",;\t\r\n]'), in_quotes, texts).take(codes)])
