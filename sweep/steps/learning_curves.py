"""How each architecture trains at the winner's other settings."""

import numpy as np

from lstmsweep.objectives import Cost, CurveJob, Finalist, LearningCurve
from lstmsweep.search_spaces import Network, Space

from ..execution.scheduler import Failure, Runner

_CURVE_POINTS = 20
_SETTLED_WITHIN = 0.01


def siblings(network: Network, space: Space) -> dict[str, Network]:
    """The network in each architecture of the space."""
    depth = max(space.values["depth"][0], Network.depth)
    return {architecture: network.rebuilt(architecture, depth) for architecture in space.values["architecture"]}


def learning_curves(runner: Runner, space: Space, best: Finalist) -> dict[str, LearningCurve]:
    longest = space.values["epochs"][-1]
    epochs = tuple(sorted({max(1, round(longest * point / _CURVE_POINTS)) for point in range(1, _CURVE_POINTS + 1)}))
    jobs = {
        name: CurveJob(network, epochs, best.seeds[0]) for name, network in siblings(best.config.network, space).items()
    }
    runner.finish("learning curves", list(jobs.values()))
    curves = {}
    for name, job in jobs.items():
        outcome = runner.outcome(job)
        if isinstance(outcome, Failure) or not np.isfinite([outcome["training"], outcome["validation"]]).all():
            continue
        training, validation = outcome["training"], outcome["validation"]
        unsettled = np.flatnonzero(np.abs(validation - validation[-1]) > _SETTLED_WITHIN * validation[-1])
        settled = epochs[unsettled[-1] + 1 if len(unsettled) else 0]
        curves[name] = LearningCurve(
            epochs, tuple(training.tolist()), tuple(validation.tolist()), settled, Cost.of(outcome)
        )
    return curves
