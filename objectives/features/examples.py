"""From drawn windows to a network's inputs and targets, with each target's weight in the loss."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lstmsweep.search_spaces import Metric

from ..data.arrays import Floats, Ints, group_means, ratio
from .frames import RobustWindow
from .history import History
from .layout import Inputs, Layout
from .sampling import Draw

_FAR_BELOW = -1e6
_MEAN_WEIGHT = 0.1
"""How much the mean counts beside the quantiles, where the metric does not reward it."""


class Targets(NamedTuple):
    """A value for each step of each window."""

    values: Any
    """Scaled, and less the base forecast."""
    floors: Any
    """Where zero lies on that scale, after a history that never went below it."""
    quantile_weights: Any
    mean_weights: Any
    """Each weight is zero for a gap or padding."""
    bends: Any
    """Under a logarithm, the scale, and otherwise zero. The mean is then that of `exp(bend * value)`."""


def examples(layout: Layout, history: History, draw: Draw, metric: Metric, lanes: Ints) -> tuple[Inputs, Targets]:
    """`lanes` says which network each window is for."""
    signs, own = np.where(draw.flipped, np.float32(-1), np.float32(1)), draw.own.astype(np.float32)
    window = replace(layout.window_at(history, draw.series, draw.origins, draw.steps), signs=signs, own=own)
    assert isinstance(window, RobustWindow)
    actuals = window.at(history.targets, window.steps)
    seen = ~np.isnan(actuals)
    values = np.where(seen, window.scaled(actuals) - window.base, 0) * signs
    zero = window.scaled(np.zeros(1)) - window.base
    floors = np.where(history.never_negative[window.now] & ~draw.flipped, zero, _FAR_BELOW)

    # The latest windows have part of their horizon cut off. Each still counts in full: they are the most useful.
    shares, worth = seen / seen.mean(axis=1, keepdims=True).clip(0.25), _worth(window, metric)
    weights = _normalised(worth * shares, values, lanes)
    squares = _normalised(worth**2 * shares, values, lanes) if metric.power == 2 else _MEAN_WEIGHT * weights
    bends = window.scale * history.transform.bend
    arrays = np.broadcast_arrays(values, floors, weights, squares, bends)
    return layout.inputs(window), Targets._make(each.astype(np.float32) for each in arrays)


def _worth(window: RobustWindow, metric: Metric) -> Floats:
    """What an error of one scaled unit adds to the metric.

    Under MAE, a window with a scale of 100 counts ten times as much as one with a scale of 10.
    """
    history, series = window.history, window.series[:, None]
    units = window.scale * history.transform.slope(window.centre, series)
    if metric.divisor in ("none", "volume"):
        return units
    scaled = np.nan_to_num(ratio(units, history.naive_errors[metric.power][series] ** (1 / metric.power), 0))
    if metric.divisor == "series":
        return scaled
    # sMAPE's own weights leave smooth series untrained. Halfway to MASE's is better, even by sMAPE.
    return np.sqrt(history.transform.relative_scale(2 * window.centre, window.scale) * scaled)


def _normalised(weights: Floats, values: Floats, lanes: Ints) -> Floats:
    """Weights under which the base forecast's loss is about 1 in each lane, for data of any size."""
    losses = np.mean(weights * np.abs(values).clip(0.01, 10), axis=1)
    return ratio(weights, group_means(lanes, losses, int(lanes.max()) + 1)[lanes, None], 0)
