"""Train the networks of one config on a panel, and forecast with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lstmsweep.search_spaces import METRICS, Network, derived_seed

from .arrays import Floats, Ints, Singles, offsets_of, ranges, ratio
from .blocks import Block, naive_errors
from .history import Context, History
from .networks import Shape, initial_weights
from .programs import Batches, Loss, State, forecaster, trainer
from .protocol import Protocol
from .sampling import BATCHES_PER_EPOCH, Sampler, scope_groups
from .windows import Inputs, Windows

SERIES_LANES = 16
"""How many per-series networks one program runs side by side."""
_WINDOWS_A_CALL = 3200
_FORECASTS_A_CALL = 256
_CALLS_A_CUT = 8


@dataclass(frozen=True)
class Trained:
    """Some of a config's networks: at most one program's lanes."""

    keys: list[str]
    weights: Singles
    """As (epochs values, networks, weights)."""
    batches: Floats
    """How many batches each network takes in one epoch."""


class Learner:
    """One network's settings applied to one history, whose first `fitted` values set any per-series scale."""

    def __init__(self, network: Network, protocol: Protocol, history: History, fitted: Ints | None = None) -> None:
        self._network, self._protocol, self.history, self._panel = network, protocol, history, history.panel
        self._fitted = history.panel.lengths if fitted is None else fitted
        self._windows = Windows(network.window, history.panel.season, protocol.outputs, history.encoding)
        self._groups = scope_groups(history.panel, protocol.scope)
        self.lanes = SERIES_LANES if protocol.scope == "series" else 1

    @cached_property
    def shape(self) -> Shape:
        series = np.array([self._panel.lengths.argmax()])
        context = self.history.at(series, np.ones(1, np.int64), self._network.window, self._protocol.outputs)
        return Shape.of(self._network, self._inputs(context, series))

    def train(self, seed: int, epochs: Sequence[int]) -> Iterator[Trained]:
        """The weights after each of the ascending `epochs`. No network depends on which others share its program."""
        for _, keys in self.lane_groups():
            yield self._train_lanes(keys, seed, epochs)

    def lane_groups(self) -> Iterator[tuple[slice, list[str]]]:
        """The scope's networks, as many at a time as share a program: their places and their keys."""
        keys = list(self._groups)
        for first in range(0, len(keys), self.lanes):
            yield slice(first, first + self.lanes), keys[first : first + self.lanes]

    def forecast(self, keys: Sequence[str], weights: Singles, block: Block) -> tuple[Ints, Floats]:
        """The block's rows that these networks cover, and their forecasts as (epochs values, rows, horizon)."""
        bounds = [np.searchsorted(block.series, [self._groups[key], self._groups[key] + 1]) for key in keys]
        rows = [ranges(first, last - first) for first, last in bounds]
        at_once = _FORECASTS_A_CALL // self.lanes
        table, used = _padded(rows, self.lanes, -(-max(map(len, rows)) // at_once) * at_once)
        weights = np.pad(weights, [(0, 0), (0, self.lanes - len(keys)), (0, 0)])
        forecasts = np.empty((len(weights), *table.shape, block.horizon))
        for first in range(0, table.shape[1], at_once * _CALLS_A_CUT):
            part = slice(first, first + at_once * _CALLS_A_CUT)
            some = table[:, part].ravel()
            found = self._forecast(weights, block.series[some], block.origins[some])
            forecasts[:, :, part] = found.reshape(len(weights), self.lanes, -1, block.horizon)
        return table[used], np.maximum(forecasts[:, used], block.floors[table[used]])

    def _train_lanes(self, keys: list[str], seed: int, epochs: Sequence[int]) -> Trained:
        network, metric = self._network, METRICS[self._network.loss]
        program = trainer(self.shape, Loss(metric.power, metric.divisor == "point"), self.lanes, network.batch_size)
        randoms = [np.random.default_rng([derived_seed(seed, key), stream]) for key in keys for stream in range(3)]
        samplers = [
            Sampler(self.history, self._groups[key], each) for key, each in zip(keys, randoms[::3], strict=True)
        ]
        weights = np.stack([initial_weights(self.shape, each) for each in randoms[1::3]])
        state = State.initial(np.pad(weights, [(0, self.lanes - len(keys)), (0, 0)]))
        rates = np.full(self.lanes, network.learning_rate, np.float32)
        at_once = max(1, _WINDOWS_A_CALL // self.lanes // network.batch_size) * network.batch_size
        snapshots = []
        for epoch in range(1, epochs[-1] + 1):
            size = BATCHES_PER_EPOCH * network.batch_size
            drawn = [each.one_pass() if self._protocol.scope == "series" else each.draw(size) for each in samplers]
            sizes = np.array([len(series) for series, _ in drawn])
            for first in range(0, sizes.max(), at_once):
                part = [
                    (series[first : first + at_once], origins[first : first + at_once]) for series, origins in drawn
                ]
                state = program(state, *self.batches(part, at_once, randoms[2::3]), rates)
            if epoch in epochs:
                snapshots.append(np.asarray(state.average)[: len(keys)])
        return Trained(keys, np.stack(snapshots), np.ceil(sizes / network.batch_size))

    def batches(
        self, drawn: list[tuple[Ints, Ints]], room: int, randoms: list[np.random.Generator]
    ) -> tuple[Batches, Ints]:
        """Each lane's windows, padded to `room`, and how many batches each lane fills."""
        network, outputs, metric = self._network, self._protocol.outputs, METRICS[self._network.loss]
        series, origins = (np.concatenate(each) for each in zip(*drawn, strict=True))
        inputs = self._inputs(self.history.at(series, origins, network.window, outputs), series)
        actuals = self._panel.lookup(self._panel.values, series, origins[:, None] + np.arange(outputs))
        targets, level = ratio(actuals - inputs.centre, inputs.scale), ratio(inputs.centre, inputs.scale, 0)
        seen = ~np.isnan(targets)

        # An error in scaled units counts for what it adds to the metric. Dividing by each lane's mean keeps gradients
        # near 1 for data of any size.
        importance = np.ones_like(level) if metric.divisor == "point" else inputs.scale**metric.power
        if metric.divisor == "series":
            importance = np.nan_to_num(ratio(importance, self._naive_errors[metric.power][series, None], 0))
        sizes = np.array([len(each) for each, _ in drawn])
        lanes = np.repeat(np.arange(len(drawn)), sizes)
        typical = importance / (2 * np.abs(level) + 1) if metric.divisor == "point" else importance
        importance = ratio(importance, ratio(np.bincount(lanes, typical[:, 0], len(drawn)), sizes)[lanes, None], 0)

        cells = ranges(np.arange(len(drawn)) * room, sizes)

        def batched(rows: Floats | Singles) -> Singles:
            table = rows.astype(np.float32, copy=False)
            if len(rows) < self.lanes * room:
                table = np.zeros((self.lanes * room, *rows.shape[1:]), np.float32)
                table[cells] = rows
            return table.reshape(self.lanes, -1, network.batch_size, *rows.shape[1:])

        counts = np.pad(-(-sizes // network.batch_size), (0, self.lanes - len(drawn)))
        noise = np.zeros((self.lanes, room // network.batch_size, network.depth, 2), np.uint32)
        for lane, random in enumerate(randoms if network.dropout else ()):
            noise[lane, : counts[lane]] = random.integers(2**32, size=(counts[lane], network.depth, 2))
        arrays = (inputs.sequence, inputs.guides, np.where(seen, targets, 0), importance * seen, level)
        return Batches._make([*map(batched, arrays), noise]), counts

    def _forecast(self, weights: Singles, series: Ints, origins: Ints) -> Floats:
        """Forecasts as (epochs values, origins, horizon). A recursive network reads its own earlier steps."""
        window, horizon = self._network.window, self._protocol.horizon
        context = self.history.at(series, origins, window, horizon)
        first = self._inputs(context, series)
        forecasts = np.empty((len(weights), len(series), horizon))
        for each, forecast in zip(weights, forecasts, strict=True):
            for shift in range(0, horizon, self._protocol.outputs):
                inputs = self._inputs(context, series, shift) if shift else first
                steps = inputs.centre + inputs.scale * self._outputs(each, inputs)
                forecast[:, shift : shift + steps.shape[1]] = steps
                context.values[:, window + shift : window + shift + steps.shape[1]] = steps
        return forecasts

    def _outputs(self, weights: Singles, inputs: Inputs) -> Singles:
        program, size = forecaster(self.shape, self.lanes), _FORECASTS_A_CALL // self.lanes
        sequence, guides = (
            each.reshape(self.lanes, -1, size, *each.shape[1:]) for each in (inputs.sequence, inputs.guides)
        )
        calls = [program(weights, sequence[:, call], guides[:, call]) for call in range(sequence.shape[1])]
        return np.stack([np.asarray(each) for each in calls], axis=1).reshape(-1, self._protocol.outputs)

    def _inputs(self, context: Context, series: Ints, shift: int = 0) -> Inputs:
        if self._network.scaling == "window":
            return self._windows.inputs(context, shift)
        low, high = self._bounds
        return self._windows.inputs(context, shift, (low[series, None], high[series, None]))

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """Each series' smallest and largest fitted value."""
        values, firsts = np.append(self._panel.resized(self._fitted).values, np.nan), offsets_of(self._fitted)[:-1]
        return np.fmin.reduceat(values, firsts), np.fmax.reduceat(values, firsts)

    @cached_property
    def _naive_errors(self) -> dict[int, Floats]:
        return naive_errors(self._panel)


def _padded(rows: list[Ints], lanes: int, width: int) -> tuple[Ints, np.ndarray]:
    """A table with one of `rows` in each lane, padded with row 0, and which of its cells are real."""
    used = np.arange(width) < np.pad([len(each) for each in rows], (0, lanes - len(rows)))[:, None]
    table = np.zeros((lanes, width), np.int64)
    table[used] = np.concatenate(rows)
    return table, used
