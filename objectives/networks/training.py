"""Train the networks of one config on a panel, and forecast with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from lstmsweep.search_spaces import METRICS, Network, derived_seed

from ..data.arrays import Flags, Float32s, Floats, Ints, ranges
from ..data.blocks import Block
from ..data.protocol import StudyProtocol
from ..features.examples import KeptExamples, examples_at
from ..features.framing import Framing
from ..features.history import History
from ..features.sampling import BATCHES_PER_EPOCH, Sampler, scope_groups
from ..features.windows import Inputs
from .batching import Batcher
from .keras_model import Shape, initial_weights
from .programs import Rates, State, forecaster, trainer

SERIES_LANES = 16
"""How many per-series networks one program runs side by side."""
_WINDOWS_PER_CALL, _WINDOWS_PER_LANE = 3200, 64
_FORECASTS_PER_CALL = 256
_CALLS_PER_CUT = 8
_VALUES_PER_CUT = 1_200_000
"""Long windows and horizons are cut fewer at a time, which bounds a worker's memory."""
_MOST_INPUTS_KEPT = 12_000_000
"""The most numbers that windows prepared ahead may hold: 48 MB."""


@dataclass(frozen=True)
class Trained:
    """Some of a config's networks: at most one program's lanes."""

    keys: list[str]
    weights: Float32s
    """As (epochs values, networks, weights)."""
    batches: Floats
    """How many batches each network takes in one epoch."""


class Learner:
    """One network's settings applied to one history, whose first `fitted` values set any per-series scale."""

    def __init__(self, network: Network, protocol: StudyProtocol, history: History, fitted: Ints) -> None:
        self._network, self._protocol, self.history = network, protocol, history
        self._framing = Framing(network, protocol.outputs, history, fitted)
        self._groups = scope_groups(history.panel, protocol.scope)
        self.lanes = SERIES_LANES if protocol.scope == "series" else 1
        self._windows_per_cut = _VALUES_PER_CUT // max(network.window, protocol.outputs)

    @cached_property
    def shape(self) -> Shape:
        series = np.array([self.history.panel.lengths.argmax()])
        context = self.history.at(series, np.ones(1, np.int64), self._network.window, self._protocol.outputs)
        return Shape.of(self._network, self._framing.inputs(context, series))

    def train(self, seed: int, epochs: Sequence[int]) -> Iterator[Trained]:
        """The weights after each of the ascending `epochs`. No network depends on which others share its program."""
        for _, keys in self.lane_groups():
            yield self._train_lanes(keys, seed, epochs)

    def lane_groups(self) -> Iterator[tuple[slice, list[str]]]:
        """The scope's networks, as many at a time as share a program: their places and their keys."""
        keys = list(self._groups)
        for first in range(0, len(keys), self.lanes):
            yield slice(first, first + self.lanes), keys[first : first + self.lanes]

    def forecast(self, keys: Sequence[str], weights: Float32s, block: Block) -> tuple[Ints, Floats]:
        """The block's rows that these networks cover, and their forecasts as (epochs values, rows, horizon)."""
        bounds = [np.searchsorted(block.series, [self._groups[key], self._groups[key] + 1]) for key in keys]
        rows = [ranges(first, last - first) for first, last in bounds]
        at_once = _FORECASTS_PER_CALL // self.lanes
        table, used = _padded(rows, self.lanes, -(-max(map(len, rows)) // at_once) * at_once)
        weights = np.pad(weights, [(0, 0), (0, self.lanes - len(keys)), (0, 0)])
        forecasts = np.empty((len(weights), *table.shape, block.horizon))
        cut = at_once * min(_CALLS_PER_CUT, max(1, self._windows_per_cut // _FORECASTS_PER_CALL))
        for first in range(0, table.shape[1], cut):
            part = slice(first, first + cut)
            some = table[:, part].ravel()
            found = self._forecast(weights, block.series[some], block.origins[some])
            forecasts[:, :, part] = found.reshape(len(weights), self.lanes, -1, block.horizon)
        return table[used], np.maximum(forecasts[:, used], block.floors[table[used]])

    def batcher(self, samplers: Sequence[Sampler], epochs: int) -> Batcher:
        """The windows are all prepared ahead, if they fit and are fewer than will be drawn."""
        network, shape, windows = self._network, self.shape, sum(each.windows for each in samplers)
        drawn = epochs * (windows if self._protocol.scope == "series" else BATCHES_PER_EPOCH * network.batch_size)
        fitting = _MOST_INPUTS_KEPT // (shape.steps * shape.features + shape.outputs * shape.guides)
        if not 0 < windows < min(drawn, fitting):
            return Batcher(network, self.history, self.lanes, partial(examples_at, self._framing))
        series, origins = (np.concatenate(each) for each in zip(*(each.every_window for each in samplers), strict=True))
        kept = KeptExamples(self._framing, series, origins, min(_WINDOWS_PER_CALL, self._windows_per_cut))
        return Batcher(network, self.history, self.lanes, kept)

    def _train_lanes(self, keys: list[str], seed: int, epochs: Sequence[int]) -> Trained:
        network = self._network
        program = trainer(self.shape, METRICS[network.loss].power, self.lanes, network.batch_size)
        randoms = [np.random.default_rng([derived_seed(seed, key), stream]) for key in keys for stream in range(3)]
        samplers = [
            Sampler(self.history, self._groups[key], each) for key, each in zip(keys, randoms[::3], strict=True)
        ]
        weights = np.stack([initial_weights(self.shape, each) for each in randoms[1::3]])
        state = State.initial(np.pad(weights, [(0, self.lanes - len(keys)), (0, 0)]))
        decays = np.pad([_weight_decay(each.windows) for each in samplers], (0, self.lanes - len(keys)))
        rates = Rates(np.full(self.lanes, network.learning_rate, np.float32), decays.astype(np.float32))
        room = _WINDOWS_PER_LANE if self.lanes > 1 else min(_WINDOWS_PER_CALL, self._windows_per_cut)
        at_once = max(1, room // network.batch_size) * network.batch_size
        batcher, size, snapshots = self.batcher(samplers, epochs[-1]), BATCHES_PER_EPOCH * network.batch_size, []
        for epoch in range(1, epochs[-1] + 1):
            drawn = [each.one_pass() if self._protocol.scope == "series" else each.draw(size) for each in samplers]
            sizes = np.array([len(series) for series, _ in drawn])
            for first in range(0, sizes.max(), at_once):
                part = [
                    (series[first : first + at_once], origins[first : first + at_once]) for series, origins in drawn
                ]
                state = program(state, *batcher.batches(part, at_once, randoms[2::3]), rates)
            if epoch in epochs:
                snapshots.append(np.asarray(state.average)[: len(keys)])
        return Trained(keys, np.stack(snapshots), np.ceil(sizes / network.batch_size))

    def _forecast(self, weights: Float32s, series: Ints, origins: Ints) -> Floats:
        """Forecasts as (epochs values, origins, horizon). A recursive network reads its own earlier steps."""
        window, horizon = self._network.window, self._protocol.horizon
        context = self.history.at(series, origins, window, horizon)
        first = self._framing.inputs(context, series)
        forecasts = np.empty((len(weights), len(series), horizon))
        for each, forecast in zip(weights, forecasts, strict=True):
            for shift in range(0, horizon, self._protocol.outputs):
                inputs = self._framing.inputs(context, series, shift) if shift else first
                steps = inputs.centre + inputs.scale * self._outputs(each, inputs)
                forecast[:, shift : shift + steps.shape[1]] = steps
                context.values[:, window + shift : window + shift + steps.shape[1]] = steps
        return self._framing.restored(forecasts, context, series)

    def _outputs(self, weights: Float32s, inputs: Inputs) -> Float32s:
        program, size = forecaster(self.shape, self.lanes), _FORECASTS_PER_CALL // self.lanes
        sequence, guides = (
            each.reshape(self.lanes, -1, size, *each.shape[1:]) for each in (inputs.sequence, inputs.guides)
        )
        calls = [program(weights, sequence[:, call], guides[:, call]) for call in range(sequence.shape[1])]
        return np.stack([np.asarray(each) for each in calls], axis=1).reshape(-1, self._protocol.outputs)


def _weight_decay(windows: int) -> float:
    """The fewer the windows, the sooner a network would learn them by heart."""
    return min(max(0.1, 1500 / max(windows, 1)), 2)


def _padded(rows: list[Ints], lanes: int, width: int) -> tuple[Ints, Flags]:
    """A table with one of `rows` in each lane, padded with row 0, and which of its cells are real."""
    used = np.arange(width) < np.pad([len(each) for each in rows], (0, lanes - len(rows)))[:, None]
    table = np.zeros((lanes, width), np.int64)
    table[used] = np.concatenate(rows)
    return table, used
