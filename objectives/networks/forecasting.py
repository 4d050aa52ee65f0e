"""Forecast a block with a fitted network, be it just trained or loaded from a saved model."""

import numpy as np

from ..data.arrays import Flags, Float32s, Floats, Ints, ranges
from ..data.blocks import Block
from ..features.history import Context, History
from ..features.layout import Inputs
from .fitted import FittedNetwork
from .programs import forecaster, windows_per_cut

_FORECASTS_PER_CALL = 256
"""Over all lanes. Every call is padded to this size, so that one compiled program serves any block."""
_CALLS_PER_CUT = 8


class Forecaster:
    """`groups` has the series of each key, and `lanes` is how many keys are forecast side by side."""

    def __init__(self, network: FittedNetwork, history: History, groups: dict[str, Ints], lanes: int) -> None:
        self._network, self._history, self._groups, self._lanes = network, history, groups, lanes
        self._rows_per_call = _FORECASTS_PER_CALL // lanes

    def fill(self, forecasts: Floats, block: Block) -> None:
        """Write the rows that the network has weights for into `forecasts`, of (snapshots, origins, horizon)."""
        keys, lanes = self._network.keys, self._lanes
        places = [place for place, key in enumerate(keys) if key in self._groups]
        calls = min(_CALLS_PER_CUT, max(1, windows_per_cut(self._network.layout) // _FORECASTS_PER_CALL))
        cut = self._rows_per_call * calls
        for some in (places[first : first + lanes] for first in range(0, len(places), lanes)):
            weights = np.pad(self._network.weights[:, some], [(0, 0), (0, lanes - len(some)), (0, 0)])
            table, used = self._rows_by_lane(block, [keys[place] for place in some])
            for first in range(0, table.shape[1], cut):
                rows, real = table[:, first : first + cut].ravel(), used[:, first : first + cut].ravel()
                found = self._forecasts(weights, block.take(rows))
                forecasts[:, rows[real]] = np.maximum(found[:, real], block.floors[rows[real]])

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

    def _forecasts(self, weights: Float32s, block: Block) -> Floats:
        """As (snapshots, origins, horizon). A recursive network reads its own earlier steps."""
        layout = self._network.layout
        context = Context(self._history, block.series, block.origins, layout.window, block.horizon)
        window, ahead = np.split(context.values, [layout.window], axis=1)
        first = layout.inputs(context)
        forecasts = np.empty((len(weights), *ahead.shape))
        for snapshot, forecast in zip(weights, forecasts, strict=True):
            for shift in range(0, block.horizon, layout.steps):
                inputs = layout.inputs(context, shift) if shift else first
                # `ahead` is a view of the context's timeline, so the next window will hold these steps.
                ahead[:, shift : shift + layout.steps] = layout.forecasts(inputs, self._outputs(snapshot, inputs))
            forecast[:] = ahead
        known = np.hstack([context.summaries["last"], window])
        return self._history.transform.undone(forecasts, block.series[:, None], known)

    def _outputs(self, weights: Float32s, inputs: Inputs) -> Float32s:
        program, split = forecaster(self._network.graph, self._lanes), (self._lanes, -1, self._rows_per_call)
        arrays = {layer: array.reshape(*split, *array.shape[1:]) for layer, array in inputs.arrays.items()}
        calls = [
            program(weights, {layer: array[:, call] for layer, array in arrays.items()})
            for call in range(len(inputs.centre) // (self._lanes * self._rows_per_call))
        ]
        outputs = np.stack([np.asarray(each) for each in calls], axis=1)
        return outputs.reshape(-1, *outputs.shape[3:])
