"""Excel and OpenDocument workbooks."""

from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from lstmsweep.search_spaces import InputError

from ..layouts.table import Table
from ..layouts.table_bounds import HEAD_ROWS, columns_of, cut_table, find_top
from ..phrases import listed, quoted
from .stray_cells import same_name, strays_in

_NOTE_ROWS = 3
"""A sheet with no more rows than this is passed over, where another has a table."""


def read_workbook(path: Path, wanted: str | None) -> Table:
    loads_all = path.suffix.lower() in (".xls", ".ods")
    strays = strays_in(path, None if loads_all else wanted)
    if strays and (wanted or loads_all):
        raise strays[0].error(path)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            chosen = names if wanted is None else [_find_sheet(path, names, wanted)]
            loaded = [name for name in chosen if name not in {stray.sheet for stray in strays}]
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in loaded]
    except CalamineError as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook: {quoted(error)}. "
            "Save the table by itself and without a password, and check that the file's ending fits its format."
        ) from None
    tops = [(sheet, top) for sheet in sheets if (top := find_top(_rows(sheet, HEAD_ROWS)))]
    for stray in strays:
        if not tops or stray.filled_rows > _NOTE_ROWS:
            raise stray.error(path, avoidable=bool(tops))
    # A sheet of notes may hold a date or a number too, but not under a header.
    tops = [(sheet, top) for sheet, top in tops if top.header is not None and sheet.height > _NOTE_ROWS] or tops
    if not tops:
        raise InputError(f"{path.name} has no rows of numbers in {listed(chosen)}. Its sheets are {listed(names)}.")
    if len(tops) > 1:
        found = listed([sheet.name for sheet, _ in tops])
        raise InputError(f"{path.name} has data in the sheets {found}. Choose one with --sheet.")
    sheet, top = tops[0]
    rows = _rows(sheet)
    source = f"{path.name}, sheet {quoted(sheet.name)}"
    columns = columns_of(rows[top.body :], len(rows[0]))
    above = top.body + (sheet.start[0] if sheet.start else 0)
    return cut_table(source, rows, top, columns, lambda row: f"row {above + row + 1}")


def _find_sheet(path: Path, names: list[str], wanted: str) -> str:
    for name in names:
        if same_name(name, wanted):
            return name
    raise InputError(f"{path.name} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 30)}.")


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
