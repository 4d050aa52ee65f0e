"""Train the networks of one config on a history."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lstmsweep.search_spaces import METRICS, Network, Scope, derived_seed

from ..data.arrays import Floats
from ..features.generated import generated_share
from ..features.history import History
from ..features.layout import Layout
from ..features.sampling import Sampler
from .batching import Batcher, Source
from .fitted import FittedNetwork
from .keras_model import Shape, decay_shares, initial_weights
from .programs import Rates, State, trainer, windows_per_cut

_WEIGHT_DECAY = 0.1
_WINDOWS_PER_CALL = 3200
_WINDOWS_PER_LANE = 64
"""What a call takes of each network, where several run side by side."""
_MOST_GENERATED_WITH_PAST_REGRESSORS = 0.5
"""Only real windows teach what a past regressor foretells."""


class Trained(NamedTuple):
    network: FittedNetwork
    batches: Floats
    """For each of its keys, how many batches make one epoch."""


class Learner:
    """Trains a network for each of a scope's groups, on the targets of `history` and of the `generated` series.

    Without generated series it is the plain training of the papers, with no flips or jitter either.
    """

    def __init__(
        self,
        network: Network,
        layout: Layout,
        scope: Scope,
        history: History,
        generated: History | None,
        encoder: str | None = None,
    ) -> None:
        self._network, self._layout, self._scope = network, layout, scope
        self.history, self._generated = history, generated
        self._encoder = encoder
        self._groups = history.source.groups(scope)

    @cached_property
    def shape(self) -> Shape:
        """Any window shows the sizes of the inputs."""
        series, one = np.array([self.history.source.lengths.argmax()]), np.ones(1, np.int64)
        return Shape.of(
            self._network,
            self._layout.inputs(self._layout.window_at(self.history, series, one, one[None])),
            self._encoder,
        )

    def train(self, seed: int, epochs: Sequence[int]) -> Iterator[Trained]:
        """The networks, as many at a time as the scope has lanes, with a snapshot after each of the ascending `epochs`.

        No network depends on which others run beside it.
        """
        keys, lanes = tuple(self._groups), self._scope.lanes
        for first in range(0, len(keys), lanes):
            yield self._train_lanes(keys[first : first + lanes], seed, epochs)

    def batcher(self, keys: Sequence[str], randoms: Sequence[np.random.Generator]) -> Batcher:
        network, history, generated, lanes = self._network, self.history, self._generated, self._scope.lanes
        style = {"recursive": self._layout.steps < history.horizon, "flips": generated is not None}
        samplers = [Sampler(history, self._groups[key], real=True, **style) for key in keys]
        sources, shares = [Source(history, METRICS[network.loss], samplers)], np.zeros(len(keys))
        if generated and (shared := Sampler(generated, np.arange(len(generated.source)), real=False, **style)).windows:
            sources.append(Source(generated, METRICS["mase"], [shared] * len(keys)))
            most = _MOST_GENERATED_WITH_PAST_REGRESSORS if history.encoding.past else self._scope.most_generated
            shares = np.array([min(generated_share(each.windows, history.horizon), most) for each in samplers])
        room = _WINDOWS_PER_LANE if lanes > 1 else min(_WINDOWS_PER_CALL, windows_per_cut(self._layout, history))
        room = max(1, room // network.batch_size) * network.batch_size
        return Batcher(network, self._layout, sources, shares, randoms, lanes, room)

    def _train_lanes(self, keys: tuple[str, ...], seed: int, epochs: Sequence[int]) -> Trained:
        network, history, lanes = self._network, self.history, self._scope.lanes
        program = trainer(self.shape, METRICS[network.loss].power == 2, lanes, network.batch_size)
        randoms = [np.random.default_rng(derived_seed(seed, key)) for key in keys]
        weights = [initial_weights(self.shape, each) for each in randoms]
        state = State.initial(np.pad(weights, [(0, lanes - len(keys)), (0, 0)]))
        decays = np.tile(_WEIGHT_DECAY * decay_shares(self.shape), (lanes, 1))
        rates = Rates(np.full(lanes, network.learning_rate, np.float32), decays)

        batcher, snapshots = self.batcher(keys, randoms), []
        sizes = np.array([each.windows for each in batcher.sources[0].samplers])
        if self._scope.batches_per_epoch:
            sizes = self._scope.batches_per_epoch * network.batch_size * (sizes > 0)
        calls = [tuple((sizes - first).clip(0, batcher.room)) for first in range(0, sizes.max(), batcher.room)]
        streams = {totals: batcher.batches(np.array(totals), self._scope.uses_per_window) for totals in set(calls)}
        for epoch in range(1, epochs[-1] + 1):
            for totals in calls:
                state = program(state, *next(streams[totals]), rates)
            if epoch in epochs:
                snapshots.append(np.asarray(state.average)[: len(keys)])
        fitted = FittedNetwork(self.shape, self._layout, history.encoding, history.scales, keys, np.stack(snapshots))
        return Trained(fitted, np.ceil(sizes / network.batch_size))
