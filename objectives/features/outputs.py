"""What a graph's outputs mean. Saved models refer to the names in `OUTPUTS`, so a name never changes its meaning."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..data.arrays import Float32s, Floats
from ..data.protocol import PROBABILITIES
from .frames import RobustWindow
from .windows import Window

MEDIAN = PROBABILITIES.index(0.5)
_FIRST_GAPS = np.log([0.3, 0.25, 0.25, 0.25, 0.25, 0.3]).astype(np.float32)
_BELOW = (np.arange(len(_FIRST_GAPS))[:, None] < np.arange(len(PROBABILITIES))).astype(np.float32)
_SIDES = _BELOW - _BELOW[:, [MEDIAN]]
"""Which gaps lie between the median and each quantile: -1 below it, 1 above."""
_FLAT_SCALE = 0.1
"""After a history that never changed, intervals are as if its scale were this share of its value, or 1 if that is 0.

A series that has stopped stays at zero, with this share of its intervals.
"""


class Paths(NamedTuple):
    """Forecasts whose transform is still to be undone."""

    median: Floats
    """As (origins, steps)."""
    distances: Floats
    """From there to each quantile and then to the mean, on a last axis. It is empty if the graph gives neither."""


def decoded(outputs: Any) -> tuple[Any, Any, Any]:
    """From NumPy or JAX outputs: the quantiles, their spread, and how many spreads the mean lies above the median.

    The outputs are the guides' sum, the network's own addition to it, that lean, and the log of each gap between
    quantiles. Gaps are positive, so quantiles never cross.
    """
    gaps = outputs.__array_namespace__().exp((outputs[..., 3:] + _FIRST_GAPS).clip(-9, 7))
    median = outputs[..., 0] + 0.3 * outputs[..., 1]
    return median[..., None] + gaps @ _SIDES, gaps[..., 1:-1].sum(axis=-1) / 2 + 0.02, outputs[..., 2]


def _quantiles(window: RobustWindow, outputs: Float32s) -> Paths:
    quantiles, spread, lean = decoded(outputs)
    median, whole = quantiles[..., MEDIAN], window.history.transform.whole(window.centre)
    width = np.where(window.scale == 0, np.where(window.centre == 0, 1, _FLAT_SCALE * whole), window.scale)
    running = ~window.history.stopped[window.now]
    width = np.where(running, width, _FLAT_SCALE * width)
    distances = np.dstack([(quantiles - median[..., None]) * width[..., None], spread * lean * window.scale * running])
    return Paths(np.where(running, window.centre + window.scale * (window.base + median), 0), distances)


def _scaled_values(window: Window, outputs: Float32s) -> Paths:
    return Paths(window.centre + window.scale * outputs, np.empty((*outputs.shape, 0)))


class Output(NamedTuple):
    read: Callable[[Any, Float32s], Paths]
    has_quantiles: bool


OUTPUTS = {"quantiles": Output(_quantiles, True), "scaled_values": Output(_scaled_values, False)}
