"""Where the filled cells of a workbook's sheets lie, found without loading the sheets."""

import re
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import olefile

Cells = Iterator[tuple[int, int]]
"""Rows and columns, counted from 0."""

_CHUNK_BYTES = 1 << 22
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>\s*<(?!/)""")
_BINARY_ROW, _BINARY_SHEET, _BINARY_CELLS = 0, 156, range(2, 12)
_OLD_SHEET, _OLD_END, _OLD_PASSWORD, _OLD_RUN = 0x85, 0x0A, 0x2F, 0xBD
_OLD_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
"""The kinds of record in `.xlsb` and `.xls` files, as [MS-XLSB] and [MS-XLS] number them."""
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def sheets_of(path: Path) -> Iterator[tuple[str, Cells]]:
    """Each sheet's name, and its cells, which must be used before the next sheet is asked for."""
    suffix = path.suffix.lower()
    if suffix == ".xls":
        with olefile.OleFileIO(str(path)) as container:
            yield from _old_sheets(container.openstream("Workbook").read())
    else:
        with ZipFile(path) as archive:
            yield from _open_document_sheets(archive) if suffix == ".ods" else _excel_sheets(archive, suffix == ".xlsb")


def _excel_sheets(archive: ZipFile, binary: bool) -> Iterator[tuple[str, Cells]]:
    """The sheets of an `.xlsx` or `.xlsm` file, or of a binary `.xlsb` one. Each is scanned only on demand."""
    book = "workbook.bin" if binary else "workbook.xml"
    links = ElementTree.fromstring(archive.read(f"xl/_rels/{book}.rels"))
    parts = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", ""))).lstrip("/") for link in links}

    def cells(link: str) -> Cells:
        with archive.open(parts[link]) as file:
            yield from _binary_cells(file) if binary else _xml_cells(file)

    with archive.open(f"xl/{book}") as file:
        for name, link in _binary_sheets(file) if binary else _xml_sheets(file):
            yield name, cells(link)


def _xml_sheets(file: IO[bytes]) -> Iterator[tuple[str, str]]:
    for sheet in ElementTree.parse(file).iterfind("{*}sheets/{*}sheet"):
        yield from ((sheet.attrib["name"], link) for key, link in sheet.items() if key.endswith("}id"))


def _xml_cells(file: IO[bytes]) -> Cells:
    """A pattern finds them several times faster than an XML parser."""
    rest = b""
    while chunk := file.read(_CHUNK_BYTES):
        text = rest + chunk
        yield from ((int(row) - 1, _column_number(letters)) for letters, row in _FILLED_CELL.findall(text))
        rest = text[-1000:]  # A cell may straddle two chunks.


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _binary_sheets(file: IO[bytes]) -> Iterator[tuple[str, str]]:
    for kind, data in _binary_records(file):
        if kind == _BINARY_SHEET:  # Eight bytes, and then two texts, each after its length.
            link_end = 12 + 2 * struct.unpack_from("<I", data, 8)[0]
            yield data[link_end + 4 :].decode("utf-16-le"), data[12:link_end].decode("utf-16-le")


def _binary_cells(file: IO[bytes]) -> Cells:
    row = 0
    for kind, data in _binary_records(file):
        if kind == _BINARY_ROW:
            row = struct.unpack_from("<I", data)[0]
        elif kind in _BINARY_CELLS:
            yield row, struct.unpack_from("<I", data)[0]


def _binary_records(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each record has its kind and its size in front, at seven bits a byte."""

    def number() -> int | None:
        value = 0
        for shift in range(0, 28, 7):
            if not (byte := file.read(1)):
                return None
            value |= (byte[0] & 0x7F) << shift
            if byte[0] < 0x80:
                break
        return value

    while (kind := number()) is not None:
        yield kind, file.read(number() or 0)


def _old_sheets(stream: bytes) -> Iterator[tuple[str, Cells]]:
    """The sheets of an `.xls` file."""
    for kind, data in _old_records(stream, 0):
        if kind == _OLD_PASSWORD:
            return
        if kind == _OLD_SHEET:
            start, wide = struct.unpack_from("<I3xB", data)
            yield data[8:].decode("utf-16-le" if wide else "latin-1"), _old_cells(stream, start)


def _old_cells(stream: bytes, start: int) -> Cells:
    for kind, data in _old_records(stream, start):
        if kind in _OLD_CELLS or kind == _OLD_RUN:
            row, first = struct.unpack_from("<HH", data)
            count = len(data) // 6 - 1 if kind == _OLD_RUN else 1
            yield from ((row, column) for column in range(first, first + count))


def _old_records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    while True:
        kind, size = struct.unpack_from("<HH", stream, start)
        if kind == _OLD_END:
            return
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size


def _open_document_sheets(archive: ZipFile) -> Iterator[tuple[str, Cells]]:
    """The sheets of an `.ods` file. Of a run of equal cells, only the first and the last are given."""
    cells: list[tuple[int, int]] = []
    row = 0
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{_TABLE}table-row":
                height, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                for cell in element:
                    width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if cell.get(_VALUE_TYPE):
                        cells += {(row, column), (row + height - 1, column + width - 1)}
                    column += width
                row += height
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield element.get(f"{_TABLE}name", ""), iter(cells)
                cells, row = [], 0
