"""The windows that a network trains on, each with its targets."""

from typing import NamedTuple

import numpy as np

from ..data.arrays import Floats, Ints, ratio
from .history import Context, History
from .layout import Inputs, Layout


class Examples(NamedTuple):
    inputs: Inputs
    targets: Floats
    """The scaled values that follow each window. NaN is a gap."""


def examples_at(layout: Layout, history: History, series: Ints, origins: Ints) -> Examples:
    inputs = layout.inputs(Context(history, series, origins, layout.window, layout.steps))
    actuals = history.panel.lookup(history.panel.values, series, origins, layout.steps)
    return Examples(inputs, ratio(actuals - inputs.centre, inputs.scale))


class KeptExamples:
    """A faster `examples_at` for windows that are drawn again and again: it prepares each once, and then looks it up.

    `series` and `origins` list them all, in the order of the panel. They are prepared `at_once` at a time.
    """

    def __init__(self, layout: Layout, history: History, series: Ints, origins: Ints, at_once: int) -> None:
        self._offsets, self._layers = history.panel.offsets, [each.layer for each in layout.graph_inputs]
        self._places = self._offsets[series] + origins
        cuts = [slice(first, first + at_once) for first in range(0, len(series), at_once)]
        parts = [examples_at(layout, history, series[cut], origins[cut]) for cut in cuts]
        flat = [(*inputs.arrays.values(), inputs.centre, inputs.scale, targets) for inputs, targets in parts]
        self._arrays = [np.concatenate(arrays) for arrays in zip(*flat, strict=True)]

    def __call__(self, series: Ints, origins: Ints) -> Examples:
        rows = np.searchsorted(self._places, self._offsets[series] + origins)
        *arrays, centre, scale, targets = (array.take(rows, axis=0) for array in self._arrays)
        return Examples(Inputs(dict(zip(self._layers, arrays, strict=True)), centre, scale), targets)
