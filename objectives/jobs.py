"""The pure jobs that workers perform. Each takes a `Task` and returns a few named arrays.

The coordinator builds these too, so Keras and JAX are imported only once a job is performed.
"""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from lstmsweep.search_spaces import METRICS, Network

from .baselines.catalogue import baseline_forecasts, with_stand_ins
from .baselines.pretrained import CHRONOS, chronos_quantiles, mean_of
from .data.arrays import Ints
from .data.blocks import Block
from .data.protocol import PROBABILITIES
from .scoring.forecast import Forecast
from .scoring.metrics import score, scores_by_category
from .task import Task

type Arrays = dict[str, NDArray[Any]]

_MOST_CURVE_ORIGINS = 1024


class Job(ABC):
    """A piece of work. Results are stored under its `key`."""

    @abstractmethod
    def perform(self, task: Task) -> Arrays: ...

    @property
    def programs(self) -> Hashable:
        """Equal for jobs that are likely to share compiled programs, and so are best done by one worker."""
        return None

    @property
    def alone(self) -> str | None:
        """For a job whose process is too large to have others beside it, what the progress calls it."""
        return None

    def key(self, task: Task) -> str:
        """All that the result depends on, but for the task's block and protocol."""
        return repr(self)


@dataclass(frozen=True)
class NetworkJob(Job):
    """Train a network once, and forecast the block after each of the ascending `epochs`: see `blank_forecasts`."""

    network: Network
    epochs: tuple[int, ...]
    seed: int
    regressors: bool = True

    @property
    def programs(self) -> Hashable:
        return self.network.architecture, self.network.units

    def key(self, task: Task) -> str:
        return repr(self) + (task.externals.encoder(self.network) or "")

    def perform(self, task: Task) -> Arrays:
        (forecasts,), cost = self._forecast(task, [task.block], quantiles=True)
        return forecasts | cost

    def _forecast(self, task: Task, blocks: list[Block], quantiles: bool) -> tuple[list[Arrays], Arrays]:
        from .networks.programs import Program

        started, compiling = time.perf_counter(), Program.compile_seconds
        forecasts = [blank_forecasts(len(self.epochs), block, quantiles) for block in blocks]
        batches, forecasting = [], 0.0
        for trained in task.learner(self.network, self.regressors).train(self.seed, self.epochs):
            # Count the time between these two lines, less any that went into compiling.
            forecasting -= time.perf_counter() - Program.compile_seconds
            for block, table in zip(blocks, forecasts, strict=True):
                task.fill(trained.network, block, **table)
            forecasting += time.perf_counter() - Program.compile_seconds
            batches.append(trained.batches)
        compiling = Program.compile_seconds - compiling
        cost = {
            "training_seconds": time.perf_counter() - started - compiling - forecasting,
            "compile_seconds": compiling,
            "batches_per_epoch": np.concatenate(batches).mean(),
            "parameters": trained.network.weights.shape[-1],
            "peak_memory_mb": _peak_memory() / 1e6,
        }
        return forecasts, {name: np.array(value) for name, value in cost.items()}


@dataclass(frozen=True)
class SearchJob(NetworkJob):
    """A network's validation score for each epochs value and category. It is NaN where the network has diverged."""

    def perform(self, task: Task) -> Arrays:
        block, metric = task.search_block, task.protocol.metric
        (forecasts,), cost = self._forecast(task, [block], bool(METRICS[metric].quantiles))
        categories = list(scores_by_category(metric, block, np.zeros(block.actuals.shape)))
        scores = np.full((len(self.epochs), len(categories)), np.nan)
        for index, forecast in _finite(forecasts):
            scores[index] = list(scores_by_category(metric, block, forecast).values())
        return {"categories": np.array(categories), "scores": scores} | cost


@dataclass(frozen=True)
class CurveJob(NetworkJob):
    """The metric after each epochs value, on the block and on a sample of the windows that were trained on."""

    def perform(self, task: Task) -> Arrays:
        task, metric = task.sample, task.protocol.metric
        origins, runs = task.learner(self.network).history.usable_origins
        rows = _spread(len(origins))
        series = np.searchsorted(runs, rows, side="right") - 1
        seen = replace(task.block, panel=task.block.training, series=series, origins=origins[rows])
        blocks = {"training": seen, "validation": task.block.take(_spread(len(task.block)))}
        forecasts, cost = self._forecast(task, list(blocks.values()), bool(METRICS[metric].quantiles))
        curves = {name: np.full(len(self.epochs), np.nan) for name in blocks}
        for (name, block), table in zip(blocks.items(), forecasts, strict=True):
            for index, forecast in _finite(table):
                curves[name][index] = score(metric, block, forecast)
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


@dataclass(frozen=True)
class ChronosJob(Job):
    """The pretrained model's forecasts from the origins `first` up to `stop`. "quantiles" are at `PROBABILITIES`."""

    first: int
    stop: int

    @property
    def alone(self) -> str:
        return CHRONOS

    def key(self, task: Task) -> str:
        return f"{self!r} {task.externals.chronos and task.externals.chronos.sha256}"

    def perform(self, task: Task) -> Arrays:
        assert task.externals.chronos
        block = task.block.take(np.arange(self.first, self.stop))
        block = block.of_series(np.unique(block.series))
        found = chronos_quantiles(task.externals.chronos, block)
        failed = ~np.isfinite(mean_of(found)).all(axis=1)
        if failed.any():
            found = {probability: with_stand_ins(each, block)[0] for probability, each in found.items()}
        mean, forecast = mean_of(found), Forecast(found[0.5], quantiles=found)
        return {
            "forecasts": mean if METRICS[task.protocol.metric].power == 2 else forecast.point,
            "mean": mean,
            "quantiles": np.array([forecast.quantile(each) for each in PROBABILITIES]),
            "failed": np.asarray(failed),
        }


def blank_forecasts(snapshots: int, block: Block, quantiles: bool) -> Arrays:
    """The arrays that a forecaster fills.

    "forecasts", of (snapshots, origins, horizon), is the point that the network's loss rewards. "offsets" has a further
    axis: each quantile and then the mean, less that point.
    """
    shape = (snapshots, len(block), block.horizon)
    offsets = {"offsets": np.full((*shape, len(PROBABILITIES) + 1), np.nan, np.float32)} if quantiles else {}
    return {"forecasts": np.full(shape, np.nan), **offsets}


def _finite(arrays: Arrays) -> Iterator[tuple[int, Forecast]]:
    """Each snapshot that has not diverged, with its index."""
    for index, point in enumerate(arrays["forecasts"]):
        if all(np.isfinite(each[index]).all() for each in arrays.values()):
            yield index, Forecast.of_networks([point], [arrays["offsets"][index]] if "offsets" in arrays else [])


def _spread(count: int) -> Ints:
    """Some evenly spaced rows out of `count`."""
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_CURVE_ORIGINS)).astype(np.int64))


def _peak_memory() -> float:
    """The most bytes that this worker has held so far."""
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
