"""The options of the Python API, which are the command line's with `_` for `-`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from lstmsweep.search_spaces import InputError, Numbers

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | Path | pd.DataFrame"
Names: TypeAlias = str | Sequence[str]
Sizes: TypeAlias = int | str | Sequence[int]

SAMPLERS = ("tpe", "random", "grid")
MOST_TRIALS = 100_000
NUMBERS = {
    "trials": Numbers(1, MOST_TRIALS),
    "timeout": Numbers(0, 10**9, whole=False),
    "jobs": Numbers(1, 1024),
    "ahead": Numbers(1, 10_000),
    "seed": Numbers(0, 2**32 - 1),
    "horizon": Numbers(1, 10_000),
    "step": Numbers(1, 10**9),
    "top": Numbers(1, MOST_TRIALS),
    "trial": Numbers(0, 10**9),
}


class ReadingOptions(TypedDict, total=False):
    id_column: str
    time_column: str
    value_column: str
    category_column: str
    regressors: Names
    past_regressors: Names
    sheet: str
    season: int
    date_order: str
    decimal: str
    missing: Names
    absent: str
    encoding: str
    category: Names
    series: Names
    exclude: Names
    start: str | int
    end: str | int


class BudgetOptions(TypedDict, total=False):
    trials: int
    timeout: float
    jobs: int
    dask: str
    ahead: int


class SplitOptions(ReadingOptions, total=False):
    horizon: int
    test: int | str
    validation: int | str
    step: int
    ends: str


class RunOptions(SplitOptions, BudgetOptions, total=False):
    name: str
    seed: int
    architecture: Names
    units: Sizes
    window: Sizes
    epochs: Sizes
    space: str | Path | Mapping[str, object]
    sampler: str
    config: str | Path
    metric: str
    scope: str
    strategy: str
    baselines: Names
    search_only: bool


def checked(options: Mapping[str, object], valid: Any) -> dict[str, Any]:
    """The options that were given, with their names held to the TypedDict `valid` and their numbers to `NUMBERS`."""
    if unknown := sorted(set(options) - set(valid.__annotations__)):
        raise InputError(f'"{unknown[0]}" is not an option here. Choose from: {", ".join(valid.__annotations__)}.')
    given = {key: value for key, value in options.items() if value is not None}
    return given | {key: NUMBERS[key].parse(flag(key), value) for key, value in given.items() if key in NUMBERS}


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def listed(given: object, commas: bool = True) -> tuple[str, ...]:
    """One value or several as a tuple of texts. With `commas`, a single text may be a comma list."""
    if isinstance(given, str) and commas:
        return tuple(part.strip() for part in given.split(",") if part.strip())
    return tuple(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else (str(given),)
