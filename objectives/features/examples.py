"""The windows that a network trains on, each with its targets."""

from typing import NamedTuple

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, ratio
from .framing import Framing


class Examples(NamedTuple):
    """A row for each window: its `Inputs`, and the scaled values that follow it."""

    sequence: Float32s
    guides: Float32s
    centre: Floats
    scale: Floats
    targets: Floats
    """NaN is a gap."""


def examples_at(framing: Framing, series: Ints, origins: Ints) -> Examples:
    history, panel = framing.history, framing.history.panel
    inputs = framing.inputs(history.at(series, origins, framing.window, framing.outputs), series)
    targets = ratio(panel.lookup(panel.values, series, origins, framing.outputs) - inputs.centre, inputs.scale)
    return Examples(inputs.sequence, inputs.guides, inputs.centre, inputs.scale, targets)


class KeptExamples:
    """`examples_at` for windows that are drawn again and again: each is prepared once, `at_once` at a time."""

    def __init__(self, framing: Framing, series: Ints, origins: Ints, at_once: int) -> None:
        self._offsets = framing.history.panel.offsets
        self._places = self._offsets[series] + origins
        cuts = [slice(first, first + at_once) for first in range(0, len(series), at_once)]
        parts = [examples_at(framing, series[cut], origins[cut]) for cut in cuts]
        self._arrays = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]

    def __call__(self, series: Ints, origins: Ints) -> Examples:
        rows = np.searchsorted(self._places, self._offsets[series] + origins)
        return Examples._make(array.take(rows, axis=0) for array in self._arrays)
