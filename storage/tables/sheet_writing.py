"""A frame as an Excel workbook of one sheet."""

import math
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from lstmsweep.search_spaces import InputError

from ..atomic import replacing
from ..sources.formats.columns import to_arrow
from ..sources.limits import SHEET_CHARACTERS, SHEET_COLUMNS, SHEET_ROWS

_FIRST_DAY = pd.Timestamp("1900-03-01")
"""Spreadsheets have no dates before 1900, and disagree about those of its first two months."""
_BATCH_ROWS = 10_000
_COLUMN_WIDTH = 19


class _Exact(float):
    """A number that is written in full. XlsxWriter would keep 16 digits, and some need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self)


def write_workbook(frame: pd.DataFrame, path: Path) -> None:
    _check_size(frame, path)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook,
    ):
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(frame.columns) - 1, _COLUMN_WIDTH)  # A date in a narrow column shows as ####.
        styles = [_date_style(workbook, column) for _, column in frame.items()]
        for column, name in enumerate(frame.columns):
            _write_cell(sheet, 0, column, str(name), None)
        for start in range(0, len(frame), _BATCH_ROWS):
            columns = [to_arrow(column).to_pylist() for _, column in frame.iloc[start : start + _BATCH_ROWS].items()]
            for row, cells in enumerate(zip(*columns, strict=True), start + 1):
                for column, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell, styles[column])


def _check_size(frame: pd.DataFrame, path: Path) -> None:
    def check(size: int, limit: int, what: str) -> None:
        if size > limit:
            raise InputError(
                f"{path.name} would have {size:,} {what}, and a workbook's limit is {limit:,}. "
                "End the name in .csv or .parquet instead."
            )

    check(len(frame) + 1, SHEET_ROWS, "rows")
    check(len(frame.columns), SHEET_COLUMNS, "columns")
    texts = [column.unique() for _, column in frame.items() if column.dtype.kind == "O"]
    longest = max(len(str(text)) for each in [frame.columns, *texts] for text in each)
    check(longest, SHEET_CHARACTERS, "characters in one cell")


def _date_style(workbook: Any, column: pd.Series[Any]) -> Any:
    """How a column's dates are shown. None where it has none, or some that a sheet can hold only as text."""
    if column.dtype.kind != "M" or column.dt.tz is not None or column.min() < _FIRST_DAY:
        return None
    has_clock = (column > column.dt.normalize()).any()
    return workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if has_clock else "yyyy-mm-dd"})


def _write_cell(sheet: Any, row: int, column: int, cell: object, date_style: Any) -> None:
    if isinstance(cell, int | float) and math.isfinite(cell):
        sheet.write_number(row, column, _Exact(cell))
    elif isinstance(cell, datetime) and date_style:
        sheet.write_datetime(row, column, cell, date_style)
    elif isinstance(cell, datetime):
        sheet.write_string(row, column, cell.isoformat().removesuffix("T00:00:00"))
    elif isinstance(cell, str) and cell.startswith("<r>"):  # In one piece, XlsxWriter takes this for its own XML.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    elif cell:
        sheet.write_string(row, column, str(cell))
