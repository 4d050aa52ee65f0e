"""Find the table in a page of cells: below its titles and above its footers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Ints
from lstmsweep.search_spaces import InputError

from ..formats.columns import is_blank
from ..formats.page import HEAD_ROWS, Page, Row
from ..parsing.cell_kinds import Kind, commonest_kind, kind_of
from ..parsing.headers import ROLE_NAMES, TOTAL, YEAR, counts_periods
from ..parsing.labels import names_of
from ..parsing.languages import in_english
from ..phrases import listed
from .table import Table

_JUDGED_COLUMNS = 100
_DATE_COLUMNS = 10


@dataclass(frozen=True)
class Top:
    """The top of a table, as indices of the page's rows."""

    header: int | None
    body: int
    figures: dict[int, Kind]
    """The columns that hold numbers or dates."""

    def fits(self, row: Row) -> list[bool]:
        """For each filled cell in those columns, whether it holds what its column does."""
        cells = [(row[column], kind) for column, kind in self.figures.items() if column < len(row)]
        return [
            kind_of(cell) == kind or (kind == "date" and YEAR.fullmatch(cell.strip()) is not None)
            for cell, kind in cells
            if kind_of(cell) != "empty"
        ]


def find_top(rows: Sequence[Row]) -> Top | None:
    """Where the table starts among a page's first rows. None if they hold no column of numbers or dates."""
    rows = _with_english_months(rows)
    filled = {index: row for index, row in enumerate(rows) if any(cell.strip() for cell in row)}
    lower = list(filled.values())[len(filled) // 2 :]
    top = Top(None, 0, _figures(lower) or _figures(list(filled.values())[1:]))
    if not top.figures:
        return None
    header = _find_header(filled, top)
    below = [index for index in filled if header is None or index > header]
    # A row of units under the header holds no figure.
    body = next((index for index in below if _is_body(filled[index], top, header is not None)), len(rows))
    return Top(header, body, top.figures)


def _with_english_months(rows: Sequence[Row]) -> list[Row]:
    """Otherwise "Mai 2024" would be text below "April 2024", and might be taken for a header."""
    columns = zip_longest(*(row[:_DATE_COLUMNS] for row in rows), fillvalue="")
    starts = zip(*map(in_english, columns), strict=True)
    return [[*start[: len(row)], *row[_DATE_COLUMNS:]] for start, row in zip(starts, rows, strict=False)]


def _figures(rows: Sequence[Row]) -> dict[int, Kind]:
    figures: dict[int, Kind] = {}
    for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
        if (kind := commonest_kind(list(cells))) in ("number", "date"):
            figures[column] = kind
        if len(figures) == _JUDGED_COLUMNS:
            break
    return figures


def _is_body(row: Row, top: Top, under_header: bool) -> bool:
    fits = top.fits(row)
    has_only_an_id = not fits and 0 not in top.figures and any(kind_of(cell) != "empty" for cell in row[:1])
    return any(fits) or (under_header and has_only_an_id)


def _find_header(rows: dict[int, Row], top: Top) -> int | None:
    def named(row: Row) -> list[int]:
        return [column for column in top.figures if column < len(row) and row[column].strip()]

    def is_data(row: Row) -> bool:
        fits = top.fits(row)
        return bool(fits) and all(fits) and (0 not in top.figures or bool(row[0].strip()))

    def may_head(row: Row) -> bool:
        columns, first = named(row), min(top.figures)
        covers = max(top.figures) in columns or 2 * len(columns) > len(top.figures)
        return covers and not is_data(row) and (first not in columns or kind_of(row[first]) != top.figures[first])

    def merit(index: int) -> tuple[int, int, int, int]:
        """The best header has the fewest figures, then the most names that are no units, and then lies lowest."""
        cells = {cell.strip().casefold() for cell in rows[index]} - {""}
        units = sum(cell[0] in "([" for cell in cells)
        return -sum(top.fits(rows[index])), len(cells) + len(cells & ROLE_NAMES) - units, len(cells & ROLE_NAMES), index

    # A header of years or positions looks like a row of data. Only the order of its numbers tells it apart.
    widest = next((index for index, row in rows.items() if 2 * len(named(row)) > len(top.figures)), None)
    if widest is not None and counts_periods([cell.strip() for cell in rows[widest]]):
        return widest
    # Titles may hold a figure too, so the body starts with the first run of several rows of data.
    runs = [list(run) for data, run in groupby(rows, lambda index: is_data(rows[index])) if data]
    enough = min(5, max(map(len, runs), default=0))
    body = next((run[0] for run in runs if len(run) >= enough), max(rows))
    return max((index for index in rows if index < body and may_head(rows[index])), key=merit, default=None)


def cut_table(page: Page, top: Top) -> Table:
    """The page's table, without its titles, footers and empty rows."""
    source, head = page.source, page.head
    columns, where = page.body_from(top.body)
    separator = "" if page.separator and len(columns) == 1 else page.separator
    rows, footers = _without_footers(columns, top)
    if not rows.size:
        raise InputError(f"{source} has no rows of data. It needs a header, and rows of numbers below it.")
    if len(columns) == 1:  # Here an empty row is an empty cell, which is a gap.
        rows = np.arange(rows[-1] + 1)
    unbroken = rows[-1] + 1 == len(rows)
    columns = [cells[: len(rows)] if unbroken else cells.take(rows) for cells in columns]

    header = [] if top.header is None else list(head[top.header])
    for cells in columns[len(header) :] if header else ():
        if (row_index := pc.index(pc.not_equal(pc.utf8_trim_whitespace(cells), ""), True).as_py()) >= 0:
            raise InputError(
                f"{source}: {where(int(rows[row_index]))} has more cells than the header's {len(header)}. "
                "Name every column, and put quotes around a cell that holds the separator."
            )
    titles = [_text_of(row) for index, row in enumerate(head[: top.body]) if index != top.header]
    skipped = [text for text in titles + footers if text]
    headers = names_of((header + [""] * len(columns))[: len(columns)], escaped=separator is not None)
    facts = (("rows skipped", listed(skipped, 4)),) if skipped else ()
    return Table(source, headers, columns, lambda row: where(int(rows[row])), separator, page.facts + facts)


def _filled_rows(columns: Sequence[pa.ChunkedArray]) -> Ints:
    empty = None
    for cells in columns:
        blank = is_blank(cells)
        empty = blank if empty is None else pc.and_(empty, blank)
        if not pc.any(empty).as_py():
            break
    return np.flatnonzero(~np.asarray(empty, dtype=bool))


def _without_footers(columns: Sequence[pa.ChunkedArray], top: Top) -> tuple[Ints, list[str]]:
    """The rows of data, and the text of the rows below them."""
    rows = _filled_rows(columns)
    footers: list[str] = []
    upwards = ([cells[int(index)].as_py() or "" for cells in columns] for index in rows[::-1][:HEAD_ROWS])
    for row, above in pairwise(upwards):
        # Straight below a single column of numbers, text is a bad cell.
        attached = len(columns) == 1 and rows[-1] == rows[-2] + 1 and any(top.fits(above))
        if not _is_total(row, above, top) and (attached or _holds_data(row, top)):
            break
        footers.insert(0, _text_of(row))
        rows = rows[:-1]
    return rows, footers


def _holds_data(row: Row, top: Top) -> bool:
    return any(kind_of(cell) == top.figures.get(column, "number") for column, cell in enumerate(row))


def _is_total(row: Row, above: Row, top: Top) -> bool:
    """A series may be called "Total" too, but then it has a date, or more rows."""
    first = next(column for column, cell in enumerate(row) if cell.strip())
    dates = [cell for column, cell in enumerate(row) if top.figures.get(column) == kind_of(cell) == "date"]
    if first in top.figures or "date" in top.figures.values():
        return not dates and TOTAL.match(row[first].strip()) is not None
    lacks_a_time = any(
        YEAR.match(above[column]) and not row[column].strip() for column in top.figures if column < len(row)
    )
    return (
        (len(top.figures) > 2 or lacks_a_time)
        and row[first] != above[first]
        and TOTAL.fullmatch(row[first].strip()) is not None
    )


def _text_of(row: Row) -> str:
    return " ".join(cell.strip() for cell in row if cell.strip())
