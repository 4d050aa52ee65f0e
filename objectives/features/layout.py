"""A layout says, by name, all that lies between a history and a Keras graph. A saved model keeps it in its manifest.

Like those of the inputs, the names in `FRAMES` and `PACKINGS` never change their meaning.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..data.arrays import Float32s, Ints
from .format_1.inputs import FORMAT_1_INPUTS
from .format_1.windows import BoundsWindow, Format1Window, HistoryWindow
from .frames import MinMaxWindow, RobustWindow
from .guides import GUIDES
from .history import History
from .inputs import INPUTS
from .outputs import OUTPUTS, Paths
from .transforms import TRANSFORMS
from .windows import Window

type Inputs = dict[str, Float32s]
"""What a graph is called with, by the names of its input layers. Every array has a row for each origin."""

_NAMED = {**INPUTS, **GUIDES, **FORMAT_1_INPUTS}
FRAMES: dict[str, type[Window]] = {
    "robust_window": RobustWindow,
    "robust_bounds": MinMaxWindow,
    # Of format 1:
    "window": Format1Window,
    "history": HistoryWindow,
    "bounds": BoundsWindow,
}
"""The ways to give each window a centre and a scale."""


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
    """How many steps are forecast from one window. If that is less than the horizon, the forecasts are fed back."""
    transform: str
    frame: str
    graph_inputs: tuple[GraphInput, ...]
    output: str
    point: Literal["median", "mean"] = "median"
    """Which forecast the network's loss rewards, where its graph gives both."""

    @property
    def has_quantiles(self) -> bool:
        return OUTPUTS[self.output].has_quantiles

    def window_at(self, history: History, series: Ints, origins: Ints, steps: Ints) -> Window:
        return FRAMES[self.frame](history, series, origins, self.window, self.patch, steps)

    def inputs(self, window: Window) -> Inputs:
        return {each.layer: PACKINGS[each.packing](window, each.groups) for each in self.graph_inputs}

    def paths(self, window: Window, outputs: Float32s) -> Paths:
        return OUTPUTS[self.output].read(window, outputs)

    def unknown_names(self) -> list[str]:
        """The names that this release has no function for, because a later one added them."""
        used: list[tuple[str, Mapping[str, object]]]
        used = [(self.transform, TRANSFORMS), (self.frame, FRAMES), (self.output, OUTPUTS)]
        for each in self.graph_inputs:
            used += [(each.packing, PACKINGS), *((name, _NAMED) for group in each.groups for name in group.names)]
        return [name for name, known in used if name not in known]


def _side_by_side(window: Window, groups: tuple[Group, ...], positions: int) -> Float32s:
    """One array of (origins, positions, features), with gaps as zeros."""
    placed, width = [], 0
    for group in groups:
        least = width + group.width
        for features in (np.atleast_3d(array) for name in group.names for array in _NAMED[name](window)):
            placed.append((width, features))
            width += features.shape[-1]
        width = max(width, least)
    table = np.zeros((len(window.series), positions, width), np.float32)
    for first, features in placed:
        table[..., first : first + features.shape[-1]] = features
    np.copyto(table, 0, where=np.isnan(table))
    return table


def _patches(window: Window, groups: tuple[Group, ...]) -> Float32s:
    return _side_by_side(window, groups, -(-window.length // window.patch))


def _steps(window: Window, groups: tuple[Group, ...]) -> Float32s:
    return _side_by_side(window, groups, window.steps.shape[1])


PACKINGS: dict[str, Callable[[Window, tuple[Group, ...]], Float32s]] = {
    # asinh is a straight line near zero and a logarithm far from it, so an outlier stays one and swamps nothing.
    "squashed_patches": lambda window, groups: np.arcsinh(_patches(window, groups)).clip(-5, 5),
    "squashed_row": lambda window, groups: np.arcsinh(_side_by_side(window, groups, 1)[:, 0]),
    "signed_steps": lambda window, groups: _steps(window, groups).clip(-200, 200) * np.atleast_3d(window.signs),
    "plain_steps": _steps,
    # Of format 1:
    "per_patch": lambda window, groups: _patches(window, groups).clip(-10, 10),
    "per_step": lambda window, groups: _steps(window, groups).clip(-10, 10),
}
"""The ways to put named inputs into the one array that an input layer takes."""
