"""How to read a source of series, and what the reading found."""

from dataclasses import dataclass

from lstmsweep.objectives import Panel


@dataclass(frozen=True)
class Reading:
    """The `reading` and `keeping` options of the command line."""

    id_column: str | None = None
    time_column: str | None = None
    value_column: str | None = None
    category_column: str | None = None
    regressors: tuple[str, ...] = ()
    past_regressors: tuple[str, ...] = ()
    sheet: str | None = None
    season: int | None = None
    category: tuple[str, ...] = ()
    series: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    start: str | None = None
    end: str | None = None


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
