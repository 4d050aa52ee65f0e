"""Cells far from a sheet's table. A sheet is loaded as one rectangle, which one such cell makes gigabytes large."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import numpy as np

from lstmsweep.search_spaces import InputError, matching

from ..limits import FEW_CELLS, MAX_CELLS_PER_CROSSING, MAX_CELLS_PER_VALUE
from ..phrases import quoted
from .sheet_cells import Cells, sheets_of

_DAMAGE = (BadZipFile, zlib.error, ParseError, struct.error, OSError, EOFError, RuntimeError, KeyError, ValueError)


@dataclass(frozen=True)
class Stray:
    sheet: str
    cell: str
    """Its name, such as CV900000."""
    area: int
    filled_rows: int

    def error(self, path: Path, avoidable: bool = False) -> InputError:
        return InputError(
            f"{path.name}, sheet {quoted(self.sheet)}: cell {self.cell} lies far from the others, and stretches the "
            f"sheet to {self.area:,} cells, nearly all empty. Delete it"
            + (", or choose another sheet with --sheet." if avoidable else ", or save the table by itself.")
        )


def strays_in(path: Path, wanted: str | None) -> list[Stray]:
    """The farthest stray cell of each sheet that has one, or only of the sheet `wanted`."""
    try:
        found = [
            _stray(name, cells) for name, cells in sheets_of(path) if wanted is None or sheets_named([name], wanted)
        ]
    except _DAMAGE:
        return []  # Loading the workbook names its damage better.
    return [stray for stray in found if stray]


def sheets_named(names: list[str], wanted: str) -> list[str]:
    """Spaces around a sheet's name cannot be seen on its tab, so they do not count."""
    found = matching(map(str.strip, names), wanted.strip())
    return [name for name in names if name.strip() in found]


def _stray(sheet: str, cells: Cells) -> Stray | None:
    places = np.fromiter(cells, np.dtype((np.int64, 2)))
    if not len(places):
        return None
    rows, columns = (np.unique(each) for each in places.T)
    area = int(np.ptp(rows) + 1) * int(np.ptp(columns) + 1)
    fair = min(MAX_CELLS_PER_CROSSING * len(rows) * len(columns), MAX_CELLS_PER_VALUE * len(places))
    if area <= max(FEW_CELLS, fair):
        return None
    distances = np.abs(places - np.sort(places, axis=0)[(len(places) - 1) // 2]) / [len(rows), len(columns)]
    row, column = places[distances.sum(axis=1).argmax()].tolist()
    return Stray(sheet, f"{_letters(column)}{row + 1}", area, len(rows))


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
