"""Excel and OpenDocument workbooks."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from lstmsweep.search_spaces import InputError

from ..phrases import listed, quoted
from .columns import columns_of
from .page import HEAD_ROWS, Body, Page
from .stray_cells import Stray, sheets_named, strays_in


@dataclass(frozen=True)
class Workbook:
    names: list[str]
    """Of all its sheets."""
    pages: dict[str, Page]
    """The sheets that were loaded."""
    strays: list[Stray]
    """The cells for which other sheets were not."""


def read_workbook(path: Path, wanted: str | None) -> Workbook:
    """Load the sheet `wanted`, or else every sheet that has no stray cell."""
    loads_all = path.suffix.lower() in (".xls", ".ods")
    strays = strays_in(path, None if loads_all else wanted)
    if strays and (wanted or loads_all):
        raise strays[0].error(path)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            chosen = names if wanted is None else sheets_named(names, wanted)[:1]
            loaded = [name for name in chosen if name not in {stray.sheet for stray in strays}]
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in loaded]
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook: {quoted(error)}. "
            "Save the table by itself and without a password, and check that the file's ending fits its format."
        ) from None
    if wanted is not None and not chosen:
        raise InputError(f"{path.name} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 30)}.")
    return Workbook(names, {sheet.name: _page(path, sheet) for sheet in sheets}, strays)


def _page(path: Path, sheet: CalamineSheet) -> Page:
    def body_from(first: int) -> Body:
        rows, above = _rows(sheet), first + (sheet.start[0] if sheet.start else 0)
        return Body(columns_of(rows[first:], len(rows[0])), lambda row: f"row {above + row + 1}")

    return Page(f"{path.name}, sheet {quoted(sheet.name)}", _rows(sheet, HEAD_ROWS), body_from)


def _rows(sheet: CalamineSheet, count: int | None = None) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in sheet.to_python(nrows=count, preserve_errors=True)]


def _text(cell: object) -> str:
    """A cell as the text that reads back to it, so that a sheet and a CSV take one path from here."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else repr(cell)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, CellError) else str(cell)
