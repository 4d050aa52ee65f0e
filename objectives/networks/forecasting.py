"""Forecast a block with a fitted network, be it just trained or loaded from a saved model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data.arrays import Flags, Float32s, Floats, Ints, ranges
from ..data.blocks import Block
from ..features.history import History
from ..features.layout import Inputs
from ..features.windows import Window
from .fitted import FittedNetwork
from .programs import forecaster, windows_per_cut

_ORIGINS_PER_CALL, _POINTS_PER_CALL = 256, 16_384
"""The most over all lanes. Every call is padded to one size, so that one compiled program serves any block."""
_CALLS_PER_CUT = 8


class Forecaster:
    """`groups` has the series of each key, and `lanes` is how many keys are forecast side by side."""

    def __init__(self, network: FittedNetwork, history: History, groups: dict[str, Ints], lanes: int) -> None:
        self._network, self._history, self._groups, self._lanes = network, history, groups, lanes
        self._rows_per_call = max(1, min(_ORIGINS_PER_CALL, _POINTS_PER_CALL // history.horizon) // lanes)

    def fill(self, block: Block, forecasts: Floats, offsets: Float32s | None = None) -> None:
        """Write the rows that the network has weights for into `forecasts`, of (snapshots, origins, horizon).

        `offsets` has a further axis, and takes the distance from the forecast to each quantile and then to the mean.
        """
        keys, lanes = self._network.keys, self._lanes
        places = [place for place, key in enumerate(keys) if key in self._groups]
        calls = windows_per_cut(self._network.layout, self._history) // (lanes * self._rows_per_call)
        cut = self._rows_per_call * min(max(1, calls), _CALLS_PER_CUT)
        for some in (places[first : first + lanes] for first in range(0, len(places), lanes)):
            weights = np.pad(self._network.weights[:, some], [(0, 0), (0, lanes - len(some)), (0, 0)])
            table, used = self._rows_by_lane(block, [keys[place] for place in some])
            for first in range(0, table.shape[1], cut):
                rows, real = table[:, first : first + cut].ravel(), used[:, first : first + cut].ravel()
                for snapshot, found in enumerate(self._forecasts(weights, block.take(rows), offsets is not None)):
                    floored = np.maximum(found[real], block.floors[rows[real], None])
                    forecasts[snapshot, rows[real]] = floored[..., 0]
                    if offsets is not None:
                        offsets[snapshot, rows[real]] = floored[..., 1:] - floored[..., :1]

    def _rows_by_lane(self, block: Block, keys: list[str]) -> tuple[Ints, Flags]:
        """A table with one key's rows of the block in each lane, and which of its cells are real.

        The other cells hold row 0, and fill the table up to all the lanes and a whole number of calls.
        """
        bounds = [np.searchsorted(block.series, [self._groups[key], self._groups[key] + 1]) for key in keys]
        rows = [ranges(first, stop - first) for first, stop in bounds]
        counts = np.pad([len(each) for each in rows], (0, self._lanes - len(rows)))
        used = np.arange(counts.max() + -counts.max() % self._rows_per_call) < counts[:, None]
        table = np.zeros(used.shape, np.int64)
        table[used] = np.concatenate(rows)
        return table, used

    def _forecasts(self, weights: Float32s, block: Block, quantiles: bool) -> Iterator[Floats]:
        """For each snapshot, the point and then any `quantiles` and the mean, as (origins, horizon, columns).

        A recursive network's median is a path that it has fed back. The rest keep their distances from the median.
        """
        layout, horizon = self._network.layout, block.horizon
        steps = np.arange(horizon if layout.has_quantiles else layout.steps)[None]
        window = layout.window_at(self._history, block.series, block.origins, steps)
        inputs, known = layout.inputs(window), np.hstack([window.last, window.values])
        for snapshot in weights:
            median, distances = layout.paths(window, self._outputs(snapshot, inputs))
            if layout.steps < horizon:
                median = self._fed_back(snapshot, window, horizon)
            columns = [median + distances[..., -1] if layout.point == "mean" else median]
            found = np.dstack([*columns, median[..., None] + distances] if quantiles else columns)
            undone = self._history.transform.undone(found.reshape(len(block), -1), block.series[:, None], known)
            yield undone.reshape(found.shape)

    def _fed_back(self, weights: Float32s, first: Window, horizon: int) -> Floats:
        """The median, a step at a time, each read back as if it had happened."""
        layout, length = self._network.layout, first.length
        timeline = np.pad(first.values, [(0, 0), (0, horizon)])
        for shift in range(horizon):
            window = replace(first, steps=np.array([[shift]]), shift=shift, fed=timeline[:, shift : shift + length])
            timeline[:, [length + shift]] = layout.paths(window, self._outputs(weights, layout.inputs(window))).median
        return timeline[:, length:]

    def _outputs(self, weights: Float32s, inputs: Inputs) -> Float32s:
        program, split = forecaster(self._network.graph, self._lanes), (self._lanes, -1, self._rows_per_call)
        arrays = {layer: array.reshape(*split, *array.shape[1:]) for layer, array in inputs.items()}
        calls = [
            program(weights, {layer: array[:, call] for layer, array in arrays.items()})
            for call in range(next(iter(arrays.values())).shape[1])
        ]
        outputs = np.stack([np.asarray(each) for each in calls], axis=1)
        return outputs.reshape(-1, *outputs.shape[3:])
