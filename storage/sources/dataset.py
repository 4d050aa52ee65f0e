"""What the reading of a source found."""

from dataclasses import dataclass, field
from typing import Any

from lstmsweep.objectives import Panel, Texts


@dataclass(frozen=True, eq=False)
class IdColumns:
    """The columns that the ids were made of."""

    ids: Texts
    """Sorted."""
    parts: dict[str, Texts]
    """By each column's name, its cell for each id."""
    texts: frozenset[str] = frozenset()
    """The columns that a frame or a Parquet file held as text, so that "12" in them is no number."""


@dataclass(frozen=True)
class Dataset:
    name: str
    """The built-in data set's name, or the file's stem."""
    panel: Panel
    horizon: int | None = None
    """The horizon, where the source states one."""
    own_ends: bool = False
    """Whether each series is scored at its own end by default, as competitions do."""
    facts: tuple[tuple[str, str], ...] = ()
    """How the source was read, as (heading, text) lines: layout, columns, columns not used."""
    reading: dict[str, Any] = field(default_factory=dict)
    """How to read the next file of this kind."""
    id_columns: IdColumns | None = None
    when_closed: Panel | None = None
    """The values in steps that are otherwise closed, each as a series of one value."""
    second_pass: Panel | None = None
    """Likewise, those in the second pass of an hour that comes twice."""
