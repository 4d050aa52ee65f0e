"""The pure jobs that workers perform. Each takes a `Task` and returns a few named arrays.

The coordinator builds these too, so Keras and JAX are imported only once a job is performed.
"""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import psutil
from numpy.typing import NDArray

from lstmsweep.search_spaces import Network, derived_seed

from .baselines.catalogue import baseline_forecasts
from .data.arrays import Floats, Ints
from .data.blocks import Block
from .data.protocol import StudyProtocol
from .features.encoding import Encoding
from .features.history import History
from .features.log_scale import LogScale
from .scoring.metrics import score, scores_by_category

if TYPE_CHECKING:
    from .networks.training import Learner

Arrays: TypeAlias = dict[str, NDArray[Any]]

_MOST_SEARCH_ORIGINS = 4096
_MOST_CURVE_ORIGINS = 1024
_MOST_VALUES_KEPT_TWICE = 2_000_000
"""Histories take about 80 bytes a value. Those of a larger panel are kept for one scaling at a time."""


@dataclass(frozen=True, eq=False)
class Task:
    """A block to forecast. It is sent to each worker once, and keeps what jobs work out from it."""

    name: str
    block: Block
    protocol: StudyProtocol
    encoding: Encoding | None = None
    """A saved model's. Otherwise it is fitted to the values before the block."""
    _histories: dict[tuple[bool, bool, bool], History] = field(default_factory=dict, repr=False)

    def student(self, network: Network, regressors: bool = True) -> "Learner":
        """The learner that trains. It is handed only the values before the block."""
        from .networks.training import Learner

        return Learner(network, self.protocol, self._history(network, True, regressors), self.block.starts)

    def forecaster(self, network: Network, regressors: bool = True) -> "Learner":
        """The learner that forecasts, from the true history before each origin."""
        from .networks.training import Learner

        return Learner(network, self.protocol, self._history(network, False, regressors), self.block.starts)

    def _history(self, network: Network, cut: bool, regressors: bool) -> History:
        logged = network.scaling == "log"
        if (key := (cut, regressors, logged)) not in self._histories:
            if len(self.block.panel.values) > _MOST_VALUES_KEPT_TWICE:
                for other in [each for each in self._histories if each[1:] != key[1:]]:
                    del self._histories[other]
            training = self.block.training
            encoding = self.encoding or Encoding.fit(training, self.protocol.scope, regressors)
            log = LogScale.fit(training) if logged else None
            self._histories[key] = History(training if cut else self.block.panel, encoding, log)
        return self._histories[key]

    @cached_property
    def search_block(self) -> Block:
        """The block, or for a large one a seeded sample of its origins in which every category stands."""
        block = self.block
        order = np.random.default_rng(derived_seed(self.protocol.seed)).permutation(len(block))
        firsts = np.unique(block.panel.category_codes[1][block.series[order]], return_index=True)[1]
        return block.take(np.union1d(order[:_MOST_SEARCH_ORIGINS], order[firsts]))


class Job(ABC):
    """Its `repr` must say all that its result depends on, apart from the task: results are stored under it."""

    @abstractmethod
    def perform(self, task: Task) -> Arrays: ...

    @property
    def programs(self) -> Hashable:
        """Equal for jobs that are likely to share compiled programs, and so are best done by one worker."""
        return None


@dataclass(frozen=True)
class NetworkJob(Job):
    """Train a network once, and forecast the block after each of the ascending `epochs`."""

    network: Network
    epochs: tuple[int, ...]
    seed: int
    regressors: bool = True

    @property
    def programs(self) -> Hashable:
        return self.network.architecture, self.network.units

    def perform(self, task: Task) -> Arrays:
        (forecasts,), cost = self._forecast(task, [task.block])
        return {"forecasts": forecasts} | cost

    def _forecast(self, task: Task, blocks: list[Block]) -> tuple[list[Floats], Arrays]:
        from .networks.programs import Program

        started, compiling = time.perf_counter(), Program.compile_seconds
        student = task.student(self.network, self.regressors)
        forecaster = task.forecaster(self.network, self.regressors)
        forecasts = [np.full((len(self.epochs), len(block), block.horizon), np.nan) for block in blocks]
        batches, forecasting = [], 0.0
        for trained in student.train(self.seed, self.epochs):
            forecasting -= time.perf_counter() - Program.compile_seconds
            for block, table in zip(blocks, forecasts, strict=True):
                rows, table[:, rows] = forecaster.forecast(trained.keys, trained.weights, block)
            forecasting += time.perf_counter() - Program.compile_seconds
            batches.append(trained.batches)
        compiling = Program.compile_seconds - compiling
        cost = {
            "training_seconds": time.perf_counter() - started - compiling - forecasting,
            "compile_seconds": compiling,
            "batches_per_epoch": np.concatenate(batches).mean(),
            "parameters": trained.weights.shape[-1],
            "peak_memory_mb": _peak_memory() / 1e6,
        }
        return forecasts, {name: np.array(value) for name, value in cost.items()}


@dataclass(frozen=True)
class SearchJob(NetworkJob):
    """A network's validation curves, as scores of (epochs values, categories). NaN where it has diverged."""

    def perform(self, task: Task) -> Arrays:
        block, metric = task.search_block, task.protocol.metric
        (forecasts,), cost = self._forecast(task, [block])
        categories = list(scores_by_category(metric, block, np.zeros(forecasts.shape[1:])))
        scores = np.full((len(forecasts), len(categories)), np.nan)
        for index, forecast in _finite(forecasts):
            scores[index] = list(scores_by_category(metric, block, forecast).values())
        return {"categories": np.array(categories), "scores": scores} | cost


@dataclass(frozen=True)
class CurveJob(NetworkJob):
    """The metric after each epochs value, on the block and on a sample of the windows that were trained on."""

    def perform(self, task: Task) -> Arrays:
        history = task.student(self.network).history
        origins, runs = history.usable_origins
        rows = _spread(len(origins))
        series = np.searchsorted(runs, rows, side="right") - 1
        seen = replace(task.block, panel=history.source, series=series, origins=origins[rows])
        blocks = {"training": seen, "validation": task.block.take(_spread(len(task.block)))}
        forecasts, cost = self._forecast(task, list(blocks.values()))
        curves = {name: np.full(len(self.epochs), np.nan) for name in blocks}
        for (name, block), table in zip(blocks.items(), forecasts, strict=True):
            for index, forecast in _finite(table):
                curves[name][index] = score(task.protocol.metric, block, forecast)
        return curves | cost


@dataclass(frozen=True)
class BaselineJob(Job):
    """A baseline's forecasts of the series from `first` up to `stop`."""

    name: str
    first: int
    stop: int

    def perform(self, task: Task) -> Arrays:
        block = task.block.of_series(np.arange(self.first, self.stop))
        forecasts, fallbacks = baseline_forecasts(self.name, block)
        return {"forecasts": forecasts, "fallbacks": np.array(fallbacks)}


def _finite(forecasts: Floats) -> Iterator[tuple[int, Floats]]:
    return ((index, each) for index, each in enumerate(forecasts) if np.isfinite(each).all())


def _spread(count: int) -> Ints:
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_CURVE_ORIGINS)).astype(np.int64))


def _peak_memory() -> float:
    """The most bytes that this worker has held so far."""
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
