"""Tables on their way out: a panel as a long frame, and any frame in the format of a file's name."""

import io
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lstmsweep.objectives import Panel, Regressor
from lstmsweep.search_spaces import InputError

from ..atomic import replacing
from ..sources.dataset import Dataset
from ..sources.formats.columns import as_text, distinct, to_arrow
from ..sources.formats.suffixes import OTHER_FORMATS, PARQUET, WORKBOOKS
from ..sources.parsing.labels import FORMULA
from .forecasts import with_dates, write_parquet

_BATCH_CELLS = 1_000_000


def clean_frame(dataset: Dataset) -> pd.DataFrame:
    """The panel's rows, and in their places those that were read but are in none of its steps."""
    frame = panel_frame(dataset.panel)
    aside = [(dataset.when_closed, False), (dataset.second_pass, True)]
    if not (extra := [panel_frame(panel, again) for panel, again in aside if panel]):
        return frame
    frame = pd.concat([frame, *extra], ignore_index=True)
    keys = with_dates(frame[["unique_id", "ds"]], dataset.panel.calendar.zone)
    return frame.loc[keys.sort_values(["unique_id", "ds"]).index].reset_index(drop=True)


def panel_frame(panel: Panel, again: bool = False) -> pd.DataFrame:
    """The panel as `unique_id,category,ds,y` and its regressors, with NaN for a gap. `again` is as for its labels."""
    ticks = panel.ticks
    columns = {
        "unique_id": np.repeat(panel.ids, panel.lengths),
        "category": np.repeat(panel.categories, panel.lengths),
        "ds": panel.calendar.labels(ticks, again),
        "y": panel.values,
    }
    for regressor in panel.regressors:
        columns[f"{regressor.name}_regressor" if regressor.name in columns else regressor.name] = _cells(regressor)
    frame, skipped = pd.DataFrame(columns), panel.calendar.skips(ticks)
    return frame[~skipped].reset_index(drop=True) if skipped.any() else frame


def _cells(regressor: Regressor) -> NDArray[Any]:
    if not regressor.labels:
        return regressor.values
    codes = np.nan_to_num(regressor.values, nan=-1).astype(np.int64)
    return np.asarray(np.array([*regressor.labels, np.nan], dtype=object)[codes])


def check_table_name(path: str | Path) -> None:
    """Refuse a name that promises a format which `write_table` does not write."""
    suffix = Path(path).suffix.lower()
    if suffix != ".xlsx" and suffix in (*WORKBOOKS, *OTHER_FORMATS, ".tsf"):
        raise InputError(
            f"{Path(path).name}: {suffix} files are not written. End the name in .csv, .tsv, .parquet or .xlsx."
        )


def write_table(frame: pd.DataFrame, path: str | Path, zone: str = "") -> None:
    """Replace `path` with the frame, as TSV, Parquet or a workbook if its name says so, and otherwise as CSV.

    Floats read back bit for bit, NaN is empty, and no text is a formula. `zone` is that of the times, if any.
    """
    check_table_name(path)
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in PARQUET:
        write_parquet(with_dates(frame, zone), path)
    elif suffix == ".xlsx":
        from .sheet_writing import write_workbook  # Every study writes CSV, and need not load XlsxWriter.

        ids = list(frame)[: list(frame).index("ds")] if "ds" in frame else []  # A sheet would round a long number.
        write_workbook(with_dates(frame, zone).astype(dict.fromkeys(ids, str)), path)
    else:
        with replacing(path) as temporary, temporary.open("wb") as file:
            _write_delimited(frame, file, "\t" if suffix == ".tsv" else ",")


def csv_text(frame: pd.DataFrame) -> str:
    """What `write_table` would put in a CSV file."""
    buffer = io.BytesIO()
    _write_delimited(frame, buffer, ",")
    return buffer.getvalue().decode()


def _write_delimited(frame: pd.DataFrame, file: BinaryIO, separator: str) -> None:
    header = _spelt(pa.chunked_array([[str(name) for name in frame.columns]], pa.string()))
    rows = 1 + _BATCH_CELLS // len(frame.columns)
    file.write(f"{separator.join(header.to_pylist())}\n".encode())
    for start in range(0, len(frame), rows):
        cells = [_spelt(to_arrow(column)) for _, column in frame.iloc[start : start + rows].items()]
        lines = pa.chunked_array(pc.binary_join_element_wise(*cells, separator)).combine_chunks()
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
