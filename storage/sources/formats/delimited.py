"""Text files with commas, semicolons, tabs or bars between their cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lstmsweep.search_spaces import InputError

from ..layouts.table import Table
from ..layouts.table_bounds import HEAD_ROWS, columns_of, cut_table, find_top
from ..limits import check_width
from ..parsing.cell_kinds import kind_of
from ..phrases import quoted
from .decoding import read_text

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 1 << 23
_LINE_END = r"\r\n?|\n"


def read_delimited(path: Path, encoding: str | None) -> Table:
    text, facts = read_text(path, encoding)
    start = text[:_HEAD_CHARACTERS]
    try:
        separator = min(_SEPARATORS, key=lambda separator: _untidiness(start, separator))
        if _rows(start, separator, 5) != _rows(start, separator, 5, skip_spaces=True):
            text = re.sub(f'(?<=[{separator}]) +"', '"', text)  # Arrow sees a quote only at the start of a cell.
            start = text[:_HEAD_CHARACTERS]
        head = _rows(start, separator, HEAD_ROWS)
        check_width(path.name, max(map(len, head), default=0))
        top = find_top(head)
        if top is None:
            found = f"It starts with {quoted(start.strip()[:60])}" if start.strip() else "It is empty"
            raise InputError(
                f"{path.name} has no rows of numbers. {found}. "
                "Save the table with commas, semicolons or tabs between its cells."
            )
        above = top.body + sum(len(re.findall(_LINE_END, cell)) for row in head[: top.body] for cell in row)
        widths = Counter(len(row) for row in head[top.body :] if row)
        body = pa.py_buffer(text.encode())[len("".join(islice(_lines(start), above)).encode()) :]
        unbalanced = '"' in text and text.count('"') % 2 == 1
        del text
        columns = _columns(path.name, body, separator, max(widths, key=widths.__getitem__, default=1))
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(
            f"{path.name} cannot be split into cells: {quoted(error)}. Close any open quote, or save it again as CSV."
        ) from None

    def where(row: int) -> str:
        breaks = sum(pc.sum(pc.count_substring_regex(cells[:row], _LINE_END)).as_py() or 0 for cells in columns)
        return f"line {above + row + breaks + 1}"

    last = len(columns[0]) - 1
    if unbalanced and last >= 0 and any(re.search(_LINE_END, cells[last].as_py() or "") for cells in columns):
        raise InputError(f"{path.name}: a quote opens on {where(last)} and never closes. Close it or remove it.")
    table = cut_table(path.name, head, top, columns, where, separator if len(columns) > 1 else "")
    return replace(table, facts=facts + table.facts)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(rf"[^\r\n]+({_LINE_END})?|{_LINE_END}", text))


def _rows(text: str, separator: str, count: int | None = None, skip_spaces: bool = False) -> list[list[str]]:
    return list(islice(csv.reader(_lines(text), delimiter=separator, skipinitialspace=skip_spaces), count))


def _untidiness(text: str, separator: str) -> tuple[float, int]:
    """The right separator leaves the least text outside numbers and dates, and then rows of one width."""
    try:
        rows = [row for row in _rows(text[:100_000], separator, HEAD_ROWS) if row]
    except csv.Error:
        return np.inf, 0
    return sum(len(cell) for row in rows for cell in row if _is_loose(cell)), len({len(row) for row in rows})


def _is_loose(cell: str) -> bool:
    """Whether a cell is text, or a date only by chance, like `2024-01,5`."""
    return kind_of(cell) == "text" or (kind_of(cell) == "date" and re.match(r"[^:]*,(\S| \d{1,2}$)", cell) is not None)


def _columns(source: str, body: pa.Buffer, separator: str, width: int) -> list[pa.ChunkedArray]:
    """Every row as text, empty ones too. Arrow reads the rows of the usual width, and sets the others aside."""
    others: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.number - 1] = row.text
        return "skip"

    if not body.size:
        return columns_of([], width)
    names = [str(column) for column in range(width)]
    columns: list[pa.ChunkedArray] = pyarrow.csv.read_csv(
        body,
        # Only a single thread knows the number of a row.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).columns
    if not others:
        return columns
    rows = [_rows(text, separator)[0] for text in others.values()]
    check_width(source, max(map(len, rows)))
    size, extra = len(columns[0]), columns_of(rows, width)
    columns += [pa.chunked_array([pa.nulls(size, pa.string())])] * (len(extra) - width)
    order = np.insert(np.arange(size), np.array(list(others)) - np.arange(len(others)), size + np.arange(len(others)))
    return [
        pa.chunked_array(usual.chunks + rest.chunks).take(order) for usual, rest in zip(columns, extra, strict=True)
    ]
