"""Text files with commas, semicolons, tabs or bars between their cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lstmsweep.search_spaces import InputError

from ..limits import check_width
from ..phrases import quoted
from .columns import columns_of
from .decoding import read_as_utf8
from .page import HEAD_ROWS, Body, Page

SEPARATORS = ",;\t|"
_HEAD_BYTES = 1 << 23
_LINE_END = r"\r\n?|\n"


class DelimitedText:
    """A text file whose separator is not known yet."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._data, self._facts = read_as_utf8(path, encoding)
        self.name, self.start = path.name, self._data[:_HEAD_BYTES].decode(errors="ignore")

    def sample(self, separator: str) -> list[list[str]] | None:
        """The first rows as this separator splits them, or None if it cannot."""
        try:
            return [row for row in _rows(self.start[:100_000], separator, HEAD_ROWS) if row]
        except csv.Error:
            return None

    def page(self, separator: str) -> Page:
        start, data = self.start, self._data
        with _splitting(self.name):
            if _rows(start, separator, 5) != _rows(start, separator, 5, skip_spaces=True):
                padded_quote = f'(?<=[{separator}]) +"'  # Arrow sees a quote only at the start of a cell.
                start, data = re.sub(padded_quote, '"', start), re.sub(padded_quote.encode(), b'"', data)
            head = _rows(start, separator, HEAD_ROWS)
        check_width(self.name, max(map(len, head), default=0))

        def body_from(first: int) -> Body:
            lines_above = first + sum(len(re.findall(_LINE_END, cell)) for row in head[:first] for cell in row)
            bytes_above = len("".join(islice(_lines(start), lines_above)).encode())
            widths = Counter(len(row) for row in head[first:] if row)
            width = max(widths, key=widths.__getitem__, default=1)
            with _splitting(self.name):
                columns = _columns(self.name, pa.py_buffer(data)[bytes_above:], separator, width)
            body = Body(columns, partial(_line_of, columns, lines_above))
            if b'"' in data and data.count(b'"') % 2:
                _refuse_open_quote(self.name, body)
            return body

        return Page(self.name, head, body_from, separator, self._facts)


@contextmanager
def _splitting(source: str) -> Iterator[None]:
    try:
        yield
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(
            f"{source} cannot be split into cells: {quoted(error)}. Close any open quote, or save it again as CSV."
        ) from None


def _line_of(columns: list[pa.ChunkedArray], lines_above: int, row: int) -> str:
    breaks = sum(pc.sum(pc.count_substring_regex(cells[:row], _LINE_END)).as_py() or 0 for cells in columns)
    return f"line {lines_above + row + breaks + 1}"


def _refuse_open_quote(source: str, body: Body) -> None:
    """A quote that never closes pulls all later lines into one cell of the last row."""
    last = len(body.columns[0]) - 1
    if last >= 0 and any(re.search(_LINE_END, cells[last].as_py() or "") for cells in body.columns):
        raise InputError(f"{source}: a quote opens on {body.where(last)} and never closes. Close it or remove it.")


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(rf"[^\r\n]+({_LINE_END})?|{_LINE_END}", text))


def _rows(text: str, separator: str, count: int | None = None, skip_spaces: bool = False) -> list[list[str]]:
    return list(islice(csv.reader(_lines(text), delimiter=separator, skipinitialspace=skip_spaces), count))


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
