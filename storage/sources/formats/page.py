"""The cells of a text file or a sheet, before anyone knows which of them are titles, headers or data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from ..records import Facts

HEAD_ROWS = 200
"""How many rows are looked at to find the header, and how many may be footers."""

Row = Sequence[str]


class Body(NamedTuple):
    columns: Sequence[pa.ChunkedArray]
    where: Callable[[int], str]
    """A row's place in the source, such as "line 14"."""


@dataclass(frozen=True, eq=False)
class Page:
    source: str
    head: Sequence[Row]
    """The first `HEAD_ROWS` rows."""
    body_from: Callable[[int], Body]
    """Reads the page from one of those rows to its end."""
    separator: str | None = None
    """What separates the cells of a text file. None for a sheet."""
    facts: Facts = ()
