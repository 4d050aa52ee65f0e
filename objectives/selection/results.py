"""What a study finds, as plain values that JSON can hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from lstmsweep.search_spaces import Config

from ..data.blocks import Block
from ..data.panel import ALL
from ..scoring.comparisons import Comparison
from ..scoring.intervals import Calibration
from ..scoring.pooled_intervals import PooledIntervals

type Scores = dict[str, float]
"""A score for "all", then for each category."""

# The names of the methods that a study makes. The other methods are named after a baseline or an architecture.
RECOMMENDED, ENSEMBLE, BEST_CONFIG, NO_REGRESSORS = "recommended", "ensemble", "best_config", "no_regressors"


@dataclass(frozen=True)
class Cost:
    """Of one training run, up to the largest epochs value that it was asked for."""

    training_seconds: float
    compile_seconds: float
    """Zero where the worker already held the program."""
    batches_per_epoch: float
    parameters: int
    peak_memory_mb: float
    """Of the worker's whole process, up to the end of this run."""

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Cost:
        """The cost that a network's job reported."""
        return cls(**{each.name: result[each.name].item() for each in fields(cls)})


@dataclass(frozen=True)
class Trial:
    number: int
    config: Config
    curves: dict[int, Scores]
    """Validation scores for each epochs value that the trial stands for. Empty where the network had diverged."""
    cost: Cost | None = None
    failure: str | None = None

    @property
    def score(self) -> float | None:
        return self.curves.get(self.config.epochs, {}).get(ALL)


@dataclass(frozen=True)
class Entry:
    """A row of a category's leaderboard, at the epochs that are best for that category."""

    trial: int
    config: Config
    score: float


@dataclass(frozen=True)
class Member:
    """One trained network of a forecast."""

    config: Config
    seed: int


@dataclass(frozen=True)
class Finalist:
    trial: int
    config: Config
    seeds: tuple[int, ...]
    """The folds take one each in turn. `best_config` takes all of them on the test block."""
    scores: tuple[float, ...]
    """One for each fold. A study of format 1 has one for each seed, all on the validation block."""
    against_best: Comparison

    @property
    def mean(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def tied(self) -> bool:
        return not self.against_best.worse

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(Member(self.config, seed) for seed in self.seeds)


@dataclass(frozen=True)
class CategoryWinner:
    trial: int
    config: Config
    against_best: Comparison | None
    """On this category's series in the validation block. None where it was not retrained."""


@dataclass(frozen=True)
class LearningCurve:
    """How an architecture trains at the winner's other settings. Both curves are in the study's metric."""

    epochs: tuple[int, ...]
    training: tuple[float, ...]
    validation: tuple[float, ...]
    settled_epoch: int
    """The first epoch from which validation stays within 1% of its value at the last."""
    cost: Cost

    @property
    def settled_batches(self) -> int:
        return round(self.settled_epoch * self.cost.batches_per_epoch)

    @property
    def settled_seconds(self) -> float:
        return self.cost.training_seconds * self.settled_epoch / self.epochs[-1]


@dataclass(frozen=True)
class FoldSpan:
    """Where a fold lies in a series of typical length, as the `ds` of its first cutoff and of its last step."""

    cutoff: str
    end: str

    @classmethod
    def of(cls, block: Block) -> FoldSpan:
        panel, scored = block.panel, np.unique(block.series)
        series = scored[np.argsort(panel.lengths[scored], kind="stable")[len(scored) // 2]]
        ticks = panel.starts[series] + np.array([block.starts[series], panel.lengths[series]]) - 1
        return cls(*map(str, panel.calendar.labels(ticks)))


@dataclass(frozen=True)
class Selection:
    """Every choice, made on the folds alone."""

    finalists: tuple[Finalist, ...]
    """`best_config`, and then the others by their score."""
    members: tuple[Member, ...]
    """Of `ensemble`."""
    recommended: str
    """What `recommended` is: "blend", "ensemble" or a baseline's name."""
    weights: dict[str, float]
    """The share in `recommended` of "ensemble" and of each baseline that has one."""
    best_baseline: str
    category_winners: dict[str, CategoryWinner]
    edges: dict[str, str]
    """The sizes at which `best_config` has the "smallest" or "largest" value of the space."""
    scores: dict[str, Scores]
    """Each method's validation scores: the mean over the folds."""
    folds: tuple[FoldSpan, ...]
    """Earliest first. Empty in a study of format 1."""
    fold_scores: dict[str, tuple[float | None, ...]]
    """Each method's overall score in each fold."""
    dominant: dict[str, float]
    """The ids of the series that were left out of the choices, each with the share of a score that it held."""
    fallbacks: dict[str, int]
    """For each baseline that failed somewhere, the number of series on which a simpler one stood in."""
    calibration: Calibration | PooledIntervals
    """Of `recommended`. Only a study of format 1 has pooled intervals."""
    learning_curves: dict[str, LearningCurve] = field(default_factory=dict)
    """By architecture."""

    @property
    def best(self) -> Finalist:
        return self.finalists[0]


@dataclass(frozen=True)
class Contrast:
    """Two methods compared on the test block."""

    first: str
    second: str
    comparison: Comparison


@dataclass(frozen=True)
class Evaluation:
    """The one look at the test block. Methods are named as the columns of `test_forecasts.csv`."""

    scores: dict[str, Scores]
    """Each method's scores in the study's metric."""
    metrics: dict[str, dict[str, float]]
    """Each method's overall score in every metric that has one."""
    by_step: dict[str, tuple[float | None, ...]]
    """Each method's score at each step of the horizon."""
    up_to_step: dict[str, dict[int, float]]
    """Each method's score over steps 1 to n, for a few n."""
    lstm: Contrast
    """`ensemble` against the baseline that was best on validation."""
    architectures: tuple[Contrast, ...]
    regressors: Contrast | None
    """`best_config` against "no_regressors", the same config without them."""
    coverage: dict[str, float]
    """By level, the percentage of test values inside the interval of `recommended`."""
    points: int
    dominant: dict[str, float]
    """The ids of the series that were left out of `lstm`, each with the share of a score that it held."""
    unscaled_series: int
    """Series that MASE and RMSSE leave out, because their scale is zero."""
    fallbacks: dict[str, int]
