"""A method is anything that gives forecasts: some networks, a baseline, or a blend of other methods.

It says which jobs it needs, and makes its forecast from their results. So a study treats all of them alike.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from lstmsweep.search_spaces import Config

from .baselines.catalogue import BASELINES
from .baselines.pretrained import CHRONOS, chunks
from .data.blocks import Block
from .data.protocol import PROBABILITIES
from .jobs import Arrays, BaselineJob, ChronosJob, Job, NetworkJob
from .model_jobs import PredictJob
from .scoring.blending import blended
from .scoring.forecast import Forecast
from .selection.results import Member

type ResultOf = Callable[[Job], Arrays]

_JOBS_PER_FITTED_BASELINE = 32
_VALUES_PER_SIMPLE_JOB = 2_000_000


@dataclass(frozen=True)
class Method(ABC):
    name: str
    """Its column in a table of forecasts, and its key in the summary."""

    @abstractmethod
    def jobs(self, block: Block) -> list[Job]: ...

    @abstractmethod
    def forecast(self, block: Block, result_of: ResultOf) -> Forecast: ...

    @property
    def rolls(self) -> bool:
        """Whether it is fitted once, before the first fold, and rolled forward through the others."""
        return False

    def in_fold(self, fold: int) -> Method:
        """The method as it is run on this fold, counted from 0."""
        return self


@dataclass(frozen=True)
class Networks(Method):
    """The median of some networks, each trained on the values before the block."""

    members: tuple[Member, ...]
    regressors: bool = True

    def jobs(self, block: Block) -> list[Job]:
        return [
            NetworkJob(each.config.network, (each.config.epochs,), each.seed, self.regressors) for each in self.members
        ]

    def forecast(self, block: Block, result_of: ResultOf) -> Forecast:
        return _median_of([result_of(job) for job in self.jobs(block)])

    def in_fold(self, fold: int) -> Method:
        """Each config under one of its seeds. So three folds cost no more training than one block under three seeds."""
        seeds: dict[Config, list[Member]] = {}
        for member in self.members:
            seeds.setdefault(member.config, []).append(member)
        return replace(self, members=tuple(each[fold % len(each)] for each in seeds.values()))


@dataclass(frozen=True, eq=False)
class SavedNetworks(Method):
    """The median of a saved model's networks."""

    predictions: tuple[PredictJob, ...]

    def jobs(self, block: Block) -> list[Job]:
        return list(self.predictions)

    def forecast(self, block: Block, result_of: ResultOf) -> Forecast:
        return _median_of([result_of(job) for job in self.predictions])


@dataclass(frozen=True)
class BaselineMethod(Method):
    """A baseline that gives point forecasts alone."""

    @property
    def rolls(self) -> bool:
        return BASELINES[self.name].fitted

    def jobs(self, block: Block) -> list[Job]:
        """The series are shared out in parts that do not depend on the number of workers."""
        scored, values = np.unique(block.series), len(block.panel.values)
        count = _JOBS_PER_FITTED_BASELINE if self.rolls else 1 + values // _VALUES_PER_SIMPLE_JOB
        parts = np.array_split(scored, min(count, len(scored)))
        return [BaselineJob(self.name, int(part[0]), int(part[-1]) + 1) for part in parts]

    def forecast(self, block: Block, result_of: ResultOf) -> Forecast:
        parts = [result_of(job) for job in self.jobs(block)]
        fallbacks = sum(int(part["fallbacks"]) for part in parts)
        return Forecast(np.concatenate([part["forecasts"] for part in parts]), fallbacks=fallbacks)


@dataclass(frozen=True)
class Chronos(Method):
    """The pretrained baseline, which gives a mean and quantiles of its own."""

    @property
    def rolls(self) -> bool:
        return True

    def jobs(self, block: Block) -> list[Job]:
        return [ChronosJob(first, stop) for first, stop in chunks(block)]

    def forecast(self, block: Block, result_of: ResultOf) -> Forecast:
        parts = [result_of(job) for job in self.jobs(block)]
        point, mean, failed = (np.concatenate([part[key] for part in parts]) for key in ("forecasts", "mean", "failed"))
        quantiles = dict(zip(PROBABILITIES, np.concatenate([part["quantiles"] for part in parts], axis=1), strict=True))
        return Forecast(point, mean, quantiles, fallbacks=len(np.unique(block.series[failed])))


def baseline_method(name: str) -> Method:
    """The entry of `BASELINES` with this name."""
    return Chronos(name) if name == CHRONOS else BaselineMethod(name)


@dataclass(frozen=True)
class Blend(Method):
    shares: tuple[tuple[Method, float], ...]
    """Each method with its weight. The weights add up to 1."""

    @classmethod
    def of(cls, name: str, networks: Method | None, weights: Mapping[str, float]) -> Blend:
        """The networks and the baselines under these weights. The networks give the quantiles, even with no weight."""
        first = [(networks, weights.get(networks.name, 0.0))] if networks else []
        return cls(name, (*first, *((baseline_method(key), each) for key, each in weights.items() if key in BASELINES)))

    def jobs(self, block: Block) -> list[Job]:
        return [job for method, _ in self.shares for job in method.jobs(block)]

    def forecast(self, block: Block, result_of: ResultOf) -> Forecast:
        return blended((method.forecast(block, result_of), weight) for method, weight in self.shares)


def _median_of(results: list[Arrays]) -> Forecast:
    """Each result has one snapshot. The graphs of format 1 give no quantiles, and so no offsets."""
    offsets = [each["offsets"][0] for each in results if "offsets" in each]
    return Forecast.of_networks([each["forecasts"][0] for each in results], offsets)
