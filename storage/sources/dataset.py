"""What the reading of a source found."""

from dataclasses import dataclass

from lstmsweep.objectives import Panel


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
