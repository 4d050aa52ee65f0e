"""A layout says, by name, all that lies between a history and a Keras graph. A saved model keeps it in its manifest.

Like those of the inputs, the names in `PACKINGS` and `OUTPUTS` never change their meaning.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.arrays import Float32s, Floats
from .history import Context
from .inputs import INPUTS
from .transforms import TRANSFORMS
from .windows import FRAMES, Window

_LARGEST_INPUT = 10


class Inputs(NamedTuple):
    """Every array has a row for each origin."""

    arrays: dict[str, Float32s]
    """What the graph is called with, by the names of its input layers."""
    centre: Floats
    scale: Floats


@dataclass(frozen=True)
class Group:
    """Named inputs, side by side. Features that are all zero follow them, as far as there are fewer than `width`."""

    names: tuple[str, ...]
    width: int = 0


@dataclass(frozen=True)
class GraphInput:
    layer: str
    """The name of the graph's input layer."""
    packing: str
    groups: tuple[Group, ...]


@dataclass(frozen=True)
class Layout:
    window: int
    patch: int
    """How many of the window's values one LSTM step reads."""
    steps: int
    """How many steps one call of the graph forecasts. If that is less than the horizon, its forecasts are fed back."""
    transform: str
    frame: str
    graph_inputs: tuple[GraphInput, ...]
    output: str

    def inputs(self, context: Context, shift: int = 0) -> Inputs:
        """The inputs of the window that ends `shift` steps after each origin."""
        window = Window(context, self.frame, self.patch, self.steps, shift)
        arrays = {each.layer: PACKINGS[each.packing](window, each.groups) for each in self.graph_inputs}
        return Inputs(arrays, window.centre, window.scale)

    def forecasts(self, inputs: Inputs, outputs: Float32s) -> Floats:
        """What the graph's outputs mean, as (origins, steps). The transform is still to be undone."""
        return OUTPUTS[self.output](inputs, outputs)

    def unknown_names(self) -> list[str]:
        """The names that this release has no function for, because a later one added them."""
        used: list[tuple[str, Mapping[str, object]]]
        used = [(self.transform, TRANSFORMS), (self.frame, FRAMES), (self.output, OUTPUTS)]
        for each in self.graph_inputs:
            used += [(each.packing, PACKINGS), *((name, INPUTS) for group in each.groups for name in group.names)]
        return [name for name, known in used if name not in known]


def _side_by_side(window: Window, groups: tuple[Group, ...], positions: int) -> Float32s:
    """One array of (origins, positions, features), with gaps as zeros and outliers clipped."""
    placed, width = [], 0
    for group in groups:
        least = width + group.width
        for features in (np.atleast_3d(array) for name in group.names for array in INPUTS[name](window)):
            placed.append((width, features))
            width += features.shape[-1]
        width = max(width, least)
    table = np.zeros((len(window.values), positions, width), np.float32)
    for first, features in placed:
        table[..., first : first + features.shape[-1]] = features
    np.copyto(table, 0, where=np.isnan(table))
    return table.clip(-_LARGEST_INPUT, _LARGEST_INPUT, out=table)


PACKINGS: dict[str, Callable[[Window, tuple[Group, ...]], Float32s]] = {
    "per_patch": lambda window, groups: _side_by_side(window, groups, -(-window.length // window.patch)),
    "per_step": lambda window, groups: _side_by_side(window, groups, window.steps),
}
"""The ways to put named inputs into the one array that an input layer takes."""

OUTPUTS: dict[str, Callable[[Inputs, Float32s], Floats]] = {
    "scaled_values": lambda inputs, outputs: inputs.centre + inputs.scale * outputs,
}
"""The ways to read a graph's outputs."""
