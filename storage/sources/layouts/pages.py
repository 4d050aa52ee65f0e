"""The table of a source: which separator splits its text, and which of its sheets holds the data."""

import math
import re
from pathlib import Path

import pandas as pd

from lstmsweep.search_spaces import InputError, matching

from ..formats.delimited import SEPARATORS, DelimitedText
from ..formats.frames import named_cells
from ..formats.workbooks import read_workbook
from ..parsing.cell_kinds import kind_of
from ..parsing.labels import names_of
from ..phrases import listed, quoted
from .table import Table
from .table_bounds import cut_table, find_top

_NOTE_ROWS = 3
"""A sheet with no more rows than this is passed over, where another has a table."""


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    headers, columns = named_cells(frame, source)
    return Table(source, names_of(headers), columns, lambda row: f"row {row + 1}", typed=True)


def text_table(path: Path, encoding: str | None) -> Table:
    text = DelimitedText(path, encoding)
    page = text.page(min(SEPARATORS, key=lambda separator: _untidiness(text.sample(separator))))
    top = find_top(page.head)
    if top is None:
        found = f"It starts with {quoted(text.start.strip()[:60])}" if text.start.strip() else "It is empty"
        raise InputError(
            f"{path.name} has no rows of numbers. {found}. "
            "Save the table with commas, semicolons or tabs between its cells."
        )
    return cut_table(page, top)


def _untidiness(rows: list[list[str]] | None) -> tuple[float, int]:
    """The right separator leaves the least text outside numbers and dates, and then gives rows of one width."""
    if rows is None:
        return math.inf, 0
    return sum(len(cell) for row in rows for cell in row if _is_loose(cell)), len({len(row) for row in rows})


def _is_loose(cell: str) -> bool:
    """Whether a cell is text, or a date only by chance, like `2024-01,5`."""
    return kind_of(cell) == "text" or (kind_of(cell) == "date" and re.match(r"[^:]*,(\S| \d{1,2}$)", cell) is not None)


def workbook_table(path: Path, wanted: str | None, usual: str | None = None) -> Table:
    """`usual` is the sheet to take where several hold data."""
    book = read_workbook(path, wanted)
    tops = {name: top for name, page in book.pages.items() if (top := find_top(page.head))}
    for stray in book.strays:
        if not tops or stray.filled_rows > _NOTE_ROWS:
            raise stray.error(path, avoidable=bool(tops))
    # A sheet of notes may hold a date or a number too, but not under a header.
    headed = [name for name, top in tops.items() if top.header is not None and len(book.pages[name].head) > _NOTE_ROWS]
    found = matching(tops, usual or "") or headed or list(tops)
    if not found:
        raise InputError(
            f"{path.name} has no rows of numbers in {listed(book.pages)}. Its sheets are {listed(book.names)}."
        )
    if len(found) > 1:
        raise InputError(f"{path.name} has data in the sheets {listed(found)}. Choose one with --sheet.")
    return cut_table(book.pages[found[0]], tops[found[0]])
