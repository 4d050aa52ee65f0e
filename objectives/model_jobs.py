"""The jobs behind a saved model: train and keep the weights; forecast with kept weights."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lstmsweep.search_spaces import Network

from .data.arrays import Float32s
from .jobs import Arrays, Job, Task
from .selection.results import Member


@dataclass(frozen=True)
class FitJob(Job):
    """The weights of each of a member's networks, in the order of `scope_groups`, and the first as a `.keras` file."""

    member: Member

    def perform(self, task: Task) -> Arrays:
        from .networks.keras_model import with_weights

        config = self.member.config
        student = task.student(config.network)
        weights = np.concatenate([each.weights[0] for each in student.train(self.member.seed, [config.epochs])])
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "network.keras")
            with_weights(student.shape, weights[0]).save(path)
            return {"weights": weights, "keras": np.fromfile(path, np.uint8)}


@dataclass(frozen=True, eq=False)
class PredictJob(Job):
    """The block's forecasts from the weights of each of its scope's groups. Its result is never stored."""

    network: Network
    weights: Float32s = field(repr=False)
    places: list[int] = field(repr=False)
    """The row of `weights` for each group. Picking them here would copy a model that may hold thousands."""

    def perform(self, task: Task) -> Arrays:
        forecaster, block = task.forecaster(self.network), task.block
        forecasts = np.full((1, len(block), block.horizon), np.nan)
        for lanes, keys in forecaster.lane_groups():
            rows, forecasts[:, rows] = forecaster.forecast(keys, self.weights[None, self.places[lanes]], block)
        return {"forecasts": forecasts[0]}
