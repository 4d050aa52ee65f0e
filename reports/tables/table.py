"""The one table that the terminal, Markdown and the page all show."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from statistics import median

from ..wording.text import number, printable

type Cell = str | int | float | None
type Row = dict[str, Cell]

_NUMBER = re.compile(r"[+-]?[\d,.]+(e[+-]\d+)?")
"""Some numbers come as text, to keep the digits they were given with."""
_DWARFED = 100
"""A column shows all values with the decimals of its median, except those this many times smaller than that."""


@dataclass(frozen=True)
class Column:
    heading: str
    texts: list[str]
    numeric: bool


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Mapping[str, Cell]]
    """Each row's cells by their headings."""
    note: str = ""
    marked: int | None = None
    """The row to draw the eye to."""
    headless: bool = False
    """Whether it lists named facts, which need no headings and no sorting."""
    links_series: bool = False
    """Whether its first column holds ids, which on the page lead to the series view."""

    def __bool__(self) -> bool:
        return bool(self.rows)

    @cached_property
    def columns(self) -> list[Column]:
        """Every column that has a value, as text."""
        headings = dict.fromkeys(heading for row in self.rows for heading in row)
        cells = {heading: [row.get(heading) for row in self.rows] for heading in headings}
        return [_column(heading, each) for heading, each in cells.items() if any(cell is not None for cell in each)]

    @property
    def lines(self) -> list[tuple[str, ...]]:
        """The texts of `columns`, row by row."""
        return list(zip(*(column.texts for column in self.columns), strict=True))


def _column(heading: str, cells: list[Cell]) -> Column:
    typical = median([abs(cell) for cell in cells if isinstance(cell, float)] or [0.0])

    def text(cell: Cell) -> str:
        if isinstance(cell, float):
            return number(cell, typical if not cell or abs(cell) * _DWARFED > typical else None)
        return f"{cell:,}" if isinstance(cell, int) else printable(cell or "")

    texts = [text(cell) for cell in cells]
    # One column has one notation, so that its values can be compared at a glance.
    if any(isinstance(cell, float) and "e" in each for cell, each in zip(cells, texts, strict=True)):
        texts = [f"{cell:.2e}" if isinstance(cell, float) and isfinite(cell) else text(cell) for cell in cells]
    numeric = all(not isinstance(cell, str) or _NUMBER.fullmatch(cell) for cell in cells)
    return Column(printable(heading), texts, numeric)


def facts_table(title: str, facts: Iterable[tuple[str, str]], note: str = "") -> Table:
    return Table(title, [{"what": heading, "value": text} for heading, text in facts], note, headless=True)
