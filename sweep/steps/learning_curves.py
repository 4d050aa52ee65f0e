"""How each architecture trains at the winner's other settings."""

import numpy as np

from lstmsweep.objectives import Arrays, Cost, CurveJob, Finalist, LearningCurve
from lstmsweep.search_spaces import Network, Space

from ..execution.scheduler import Assignment, Failure, Runner

_CURVE_POINTS = 20
_SETTLED_WITHIN = 0.01


def siblings(network: Network, space: Space) -> dict[str, Network]:
    """The network in each architecture of the space."""
    depth = max(space.values["depth"][0], Network.depth)
    return {architecture: network.rebuilt(architecture, depth) for architecture in space.values["architecture"]}


class LearningCurves:
    """The jobs choose nothing, so they can run beside the test's, and fill the time that a worker would wait."""

    def __init__(self, runner: Runner, space: Space, best: Finalist) -> None:
        """`runner` is that of the validation block."""
        longest, points = space.values["epochs"][-1], range(1, _CURVE_POINTS + 1)
        epochs = tuple(sorted({max(1, round(longest * point / _CURVE_POINTS)) for point in points}))
        networks = siblings(best.config.network, space)
        self._runner = runner
        self._jobs = {name: CurveJob(network, epochs, best.seeds[0]) for name, network in networks.items()}

    @property
    def work(self) -> Assignment:
        return self._runner, list(self._jobs.values())

    def finished(self) -> dict[str, LearningCurve]:
        """By architecture, once the `work` has been run. One that failed or diverged is left out."""
        curves = {name: _curve(job.epochs, self._runner.outcome(job)) for name, job in self._jobs.items()}
        return {name: curve for name, curve in curves.items() if curve}


def _curve(epochs: tuple[int, ...], outcome: Arrays | Failure) -> LearningCurve | None:
    if isinstance(outcome, Failure) or not all(np.isfinite(outcome[each]).all() for each in ("training", "validation")):
        return None
    training, validation = outcome["training"], outcome["validation"]
    unsettled = np.flatnonzero(np.abs(validation - validation[-1]) > _SETTLED_WITHIN * validation[-1])
    settled = epochs[unsettled[-1] + 1 if len(unsettled) else 0]
    return LearningCurve(epochs, tuple(training.tolist()), tuple(validation.tolist()), settled, Cost.of(outcome))
