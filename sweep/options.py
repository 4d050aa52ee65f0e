"""The options of a study, beyond those for reading its data. Python spells them with `_` for `-`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lstmsweep.search_spaces import (
    ARCHITECTURES,
    DEFAULT_TRIALS,
    METRICS,
    InputError,
    Numbers,
    Options,
    as_given,
    choice,
    comma_list,
    one_of,
    option,
    switch,
)
from lstmsweep.storage import Reading

if TYPE_CHECKING:
    import pandas as pd

type Source = str | Path | pd.DataFrame
type Values = int | str | Sequence[int | str] | None
"""Of one setting of the search space: one value, several, or a comma list."""

MOST_TRIALS = 100_000
JOBS = Numbers(1, 1024)
SAMPLERS = ("tpe", "random", "grid")


def _sampler(flag: str, given: object) -> object:
    if hasattr(given, "sample_independent") and not isinstance(given, type):
        raise InputError(
            "sampler= takes a function that makes the sampler, such as lambda seed: QMCSampler(seed=seed)."
        )
    return given if callable(given) else one_of(SAMPLERS, given, flag)


@dataclass(frozen=True, kw_only=True)
class BudgetOptions(Options):
    """How much work to do, and where. These are all that `resume` takes."""

    trials: int | None = option(
        "Budget",
        "N",
        f"The study's total. Default: {DEFAULT_TRIALS}, or the whole grid.",
        Numbers(1, MOST_TRIALS).parse,
    )
    timeout: float | None = option(
        "Budget", "SECONDS", "End the search then, with the trials there are.", Numbers(0, 10**9, whole=False).parse
    )
    jobs: int | None = option("Budget", "N", "Worker processes. The default and the limit: every core.", JOBS.parse)
    dask: str | None = option("Budget", "ADDRESS", "Run on this Dask cluster.")
    ahead: int | None = option(
        "Budget",
        "N",
        "How many trials TPE proposes before it sees their results. Default: 4.",
        Numbers(1, 10_000).parse,
    )


@dataclass(frozen=True, kw_only=True)
class SplitOptions(Reading):
    """Where the blocks fall. With the reading options, these are all that `check` takes."""

    horizon: int | None = option("Protocol", "N", "How many steps ahead to forecast.", Numbers(1, 10_000).parse)
    test: str | None = option("Protocol", "N|N%", "The length of the test block, at the end of each series.")
    validation: str | None = option("Protocol", "N|N%", "The length of the validation block, before the test block.")
    step: int | None = option(
        "Protocol", "N", "The distance between origins in a block longer than the horizon.", Numbers(1, 10**9).parse
    )
    ends: str | None = option(
        "Protocol", "shared|own", "Count the blocks back from one date for all series, or from each series' own end."
    )


@dataclass(frozen=True, kw_only=True)
class RunOptions(SplitOptions, BudgetOptions):
    name: str | None = option("Options", "NAME", "The study's name. Default: the data set's, or the file's stem.")

    metric: str | None = option(
        "Protocol", "NAME", f"One of {', '.join(METRICS)}. Default: smape if all values are positive.", choice(METRICS)
    )
    folds: int | None = option(
        "Protocol",
        "N",
        "Validation periods for the finalists. Default: 3, as the history allows.",
        Numbers(1, 20).parse,
    )
    scope: str | None = option(
        "Protocol",
        "NAME",
        "Train one network on all series (global, the default), on each category, or on each series.",
    )
    strategy: str | None = option(
        "Protocol", "NAME", "direct (an output for each step, the default) or recursive (one output, fed back)."
    )
    baselines: tuple[str, ...] = option("Protocol", "LIST", "More baselines, such as ets,arima,chronos.", comma_list)
    chronos_folder: str | None = option("Protocol", "DIR", "Read the weights of chronos from here, not from the hub.")
    search_only: bool = option("Protocol", "", "Stop after the leaderboard, and leave the test block unseen.", switch)

    architecture: Values = option(
        "Search space", "LIST", f"Some of {', '.join(ARCHITECTURES)}, or your own module:function.", as_given
    )
    units: Values = option("Search space", "LIST", "LSTM sizes, such as 16,32,64.", as_given)
    window: Values = option("Search space", "LIST", "How many past values a network reads.", as_given)
    epochs: Values = option("Search space", "LIST", "An epoch is 50 batches. One run scores every value.", as_given)
    space: str | Path | Mapping[str, object] | None = option(
        "Search space",
        "SPACE.toml",
        "Lists and ranges, also of learning rate, batch size, dropout, depth, loss and scaling.",
        as_given,
    )
    sampler: str | Callable[[int], Any] | None = option(
        "Search space", "NAME", "tpe (the default), random or grid.", _sampler
    )
    config: str | None = option("Search space", "FILE.json", "Score exactly the configs that `export` printed.")
    seed: int | None = option("Search space", "N", "Default: 0.", Numbers(0, 2**32 - 1).parse)
