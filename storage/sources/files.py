"""Choose the reader for a file or a frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lstmsweep.search_spaces import InputError

from .assembly.panels import assemble
from .dataset import Dataset
from .formats.compressed import unpacked
from .formats.frames import read_parquet
from .formats.suffixes import OTHER_FORMATS, PARQUET, WORKBOOKS
from .layouts.pages import frame_table, text_table, workbook_table
from .layouts.table import Table
from .layouts.table_records import to_records
from .layouts.tsf import read_tsf
from .limits import MAX_FILE_BYTES
from .m3 import M3_NAMES
from .options import Reading
from .phrases import quoted
from .precedent import Precedent


def read_source(source: str | Path | pd.DataFrame, reading: Reading, precedent: Precedent | None) -> Dataset:
    habits = precedent.reading if precedent else {}
    if not isinstance(source, str | Path):
        name, records = "data", to_records(read_table(source, reading), reading, habits)
    else:
        with _readable(source) as path:
            name = path.stem
            if path.suffix.lower() == ".tsf":
                records = read_tsf(path, reading)
            else:
                records = to_records(_file_table(path, reading, habits.get("sheet")), reading, habits)
    return assemble(name, replace(records, precedent=precedent), reading)


def read_table(source: str | Path | pd.DataFrame, reading: Reading) -> Table:
    if isinstance(source, pd.DataFrame):
        return frame_table(source, "data")
    if not isinstance(source, str | Path):
        raise InputError(f"The data is a {type(source).__name__}. Give a path, an M3 name or a pandas DataFrame.")
    with _readable(source) as path:
        return _file_table(path, reading)


def _file_table(path: Path, reading: Reading, usual_sheet: str | None = None) -> Table:
    suffix = path.suffix.lower()
    if suffix in OTHER_FORMATS:
        raise InputError(f"{path.name}: {suffix} files are not read. Use CSV, TSV, Excel, Parquet or .tsf.")
    if suffix in WORKBOOKS:
        return workbook_table(path, reading.sheet, usual_sheet)
    return frame_table(read_parquet(path), path.name) if suffix in PARQUET else text_table(path, reading.encoding)


@contextmanager
def _readable(source: str | Path) -> Iterator[Path]:
    path = Path(source).expanduser()
    try:
        if not path.exists():
            built_in = "" if path.suffix else f", or use a built-in data set: {', '.join(M3_NAMES)}"
            raise InputError(f"There is no file {quoted(source)}. Check the path{built_in}.")
        if not path.is_file():
            raise InputError(f"{quoted(source)} is not a file. Name one file that holds all the series.")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(f"{path.name} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. Save a part of it.")
        with unpacked(path) as plain:
            yield plain
    except OSError as error:
        raise InputError(f"{quoted(source)} cannot be read: {error.strerror or error}. Check the file.") from None
