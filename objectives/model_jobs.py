"""The jobs behind a saved model: train and keep the weights; forecast with kept weights."""

import tempfile
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .jobs import Arrays, Job, blank_forecasts
from .networks.fitted import FittedNetwork
from .selection.results import Member
from .task import Task


@dataclass(frozen=True)
class FitJob(Job):
    """Train a member. It gives a row of weights for each of `Task.groups`, and a `.keras` file with the first row."""

    member: Member

    def perform(self, task: Task) -> Arrays:
        from .networks.keras_model import with_weights

        config = self.member.config
        learner = task.learner(config.network)
        trained = learner.train(self.member.seed, [config.epochs])
        weights = np.concatenate([each.network.weights[0] for each in trained])
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "network.keras")
            with_weights(learner.shape, weights[0]).save(path)
            return {"weights": weights, "keras": np.fromfile(path, np.uint8)}


@dataclass(frozen=True, eq=False)
class PredictJob(Job):
    """A saved network's forecasts of the block. They are never stored, so the `repr` need not show the network."""

    network: FittedNetwork = field(repr=False)

    @property
    def programs(self) -> Hashable:
        return self.network.graph

    def perform(self, task: Task) -> Arrays:
        forecasts = blank_forecasts(1, task.block, self.network.layout.has_quantiles)
        task.fill(self.network, task.block, **forecasts)
        return forecasts
