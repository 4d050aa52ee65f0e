"""Train the networks of one config on a history."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from lstmsweep.search_spaces import METRICS, Network, Scope, derived_seed

from ..data.arrays import Floats, Ints
from ..features.examples import Examples, KeptExamples, examples_at
from ..features.history import Context, History
from ..features.layout import Inputs, Layout
from ..features.sampling import Sampler
from .batching import Batcher
from .fitted import FittedNetwork
from .keras_model import Shape, initial_weights
from .programs import Rates, State, trainer, windows_per_cut

_WINDOWS_PER_CALL = 3200
_WINDOWS_PER_LANE = 64
"""What a call takes of each network, where several run side by side."""
_MOST_INPUTS_KEPT = 12_000_000
"""The most numbers that windows prepared ahead may hold: 48 MB."""


class Trained(NamedTuple):
    network: FittedNetwork
    batches: Floats
    """For each of its keys, how many batches make one epoch."""


class Learner:
    """Trains a network for each of a scope's groups. It may train on every value of `history`."""

    def __init__(self, network: Network, layout: Layout, scope: Scope, history: History) -> None:
        self._network, self._layout, self._scope, self.history = network, layout, scope, history
        self._groups = history.panel.groups(scope)
        self._windows_at_once = min(_WINDOWS_PER_CALL, windows_per_cut(layout))

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self._network, self._one_window)

    def train(self, seed: int, epochs: Sequence[int]) -> Iterator[Trained]:
        """The networks, as many at a time as the scope has lanes, with a snapshot after each of the ascending `epochs`.

        No network depends on which others run beside it.
        """
        keys, lanes = tuple(self._groups), self._scope.lanes
        for first in range(0, len(keys), lanes):
            yield self._train_lanes(keys[first : first + lanes], seed, epochs)

    def _train_lanes(self, keys: tuple[str, ...], seed: int, epochs: Sequence[int]) -> Trained:
        network, history, lanes = self._network, self.history, self._scope.lanes
        # Each network has three random streams of its own: for its windows, its first weights, and its noise.
        for_windows, for_weights, for_noise = (
            [np.random.default_rng([derived_seed(seed, key), stream]) for key in keys] for stream in range(3)
        )
        draws = self._scope.batches_per_epoch and self._scope.batches_per_epoch * network.batch_size
        samplers = [
            Sampler(history, self._groups[key], draws, each) for key, each in zip(keys, for_windows, strict=True)
        ]
        batcher = Batcher(network, history, lanes, self._examples(samplers, epochs[-1]))
        program = trainer(self.shape, METRICS[network.loss].power, lanes, network.batch_size)

        idle = (0, lanes - len(keys))
        state = State.initial(np.pad([initial_weights(self.shape, each) for each in for_weights], [idle, (0, 0)]))
        decays = np.pad([_weight_decay(each.windows) for each in samplers], idle)
        rates = Rates(np.full(lanes, network.learning_rate, np.float32), decays.astype(np.float32))

        room = _WINDOWS_PER_LANE if lanes > 1 else self._windows_at_once
        room = max(1, room // network.batch_size) * network.batch_size
        sizes, snapshots = np.array([each.per_epoch for each in samplers]), []
        for epoch in range(1, epochs[-1] + 1):
            drawn = [each.epoch() for each in samplers]
            for first in range(0, sizes.max(), room):
                part = [(series[first : first + room], origins[first : first + room]) for series, origins in drawn]
                state = program(state, *batcher.batches(part, room, for_noise), rates)
            if epoch in epochs:
                snapshots.append(np.asarray(state.average)[: len(keys)])
        fitted = FittedNetwork(self.shape, self._layout, history.encoding, history.scales, keys, np.stack(snapshots))
        return Trained(fitted, np.ceil(sizes / network.batch_size))

    def _examples(self, samplers: Sequence[Sampler], epochs: int) -> Callable[[Ints, Ints], Examples]:
        """Where examples come from. All are prepared ahead if they fit in memory, and will be drawn more than once."""
        windows, drawn = sum(each.windows for each in samplers), epochs * sum(each.per_epoch for each in samplers)
        fitting = _MOST_INPUTS_KEPT // sum(array.size for array in self._one_window.arrays.values())
        if not 0 < windows < min(drawn, fitting):
            return partial(examples_at, self._layout, self.history)
        series, origins = (np.concatenate(each) for each in zip(*(each.every_window for each in samplers), strict=True))
        return KeptExamples(self._layout, self.history, series, origins, self._windows_at_once)

    @cached_property
    def _one_window(self) -> Inputs:
        """Any window shows the sizes of the inputs."""
        layout, series = self._layout, np.array([self.history.panel.lengths.argmax()])
        return layout.inputs(Context(self.history, series, np.ones(1, np.int64), layout.window, layout.steps))


def _weight_decay(windows: int) -> float:
    """From 2 for up to 750 windows down to 0.1 for 15,000: the fewer, the sooner a network learns them by heart."""
    return min(max(0.1, 1500 / max(windows, 1)), 2)
