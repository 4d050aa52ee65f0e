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
    date_order: str | None = None
    """`dmy`, `mdy` or `ymd`, for dates that can be read in more than one way."""
    decimal: str | None = None
    """`point` or `comma`, for numbers that can be read in more than one way."""
    missing: tuple[str, ...] = ()
    """Marks for a missing value besides the usual ones, such as -999."""
    absent: str | None = None
    """`gap` or `zero`: what a date without a row means."""
    encoding: str | None = None
    """The encoding of a text file that is not in UTF-8, UTF-16 or Windows-1252."""

    @property
    def keeps_part(self) -> bool:
        return bool(self.category or self.series or self.exclude or self.start or self.end)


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
