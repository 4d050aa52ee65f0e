"""From samplers to the arrays that a training program takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstmsweep.search_spaces import Metric, Network

from ..data.arrays import Float32s, Floats, Ints
from ..features.examples import Targets, examples
from ..features.history import History
from ..features.layout import Inputs, Layout
from ..features.sampling import Draw, Sampler
from .keras_backend import jax
from .programs import Batches

_JITTER = 0.35
"""The most that is added to, or taken from, what the LSTM reads, so that it cannot tell a window by its details."""
_SCARCE = 0.5
"""Jitter also blurs what regressors say, so with them it is added only from this share of generated windows up."""


@dataclass(frozen=True)
class Source:
    """The real series, or the generated ones, with a sampler for each lane that is in use."""

    history: History
    metric: Metric
    samplers: Sequence[Sampler]


@dataclass(frozen=True)
class Batcher:
    """Makes the batches of networks that run side by side. Each lane draws from its own generator alone."""

    network: Network
    layout: Layout
    sources: Sequence[Source]
    """The real series, and then the generated ones if there are any."""
    shares: Floats
    """The share of each lane's windows that is generated."""
    randoms: Sequence[np.random.Generator]
    lanes: int
    room: int
    """How many windows each lane is padded to: a whole number of batches."""

    def batches(self, totals: Ints) -> tuple[Batches, Ints]:
        """Batches with each lane's total of windows, shuffled, and how many of its batches each lane fills.

        With room for 64 in batches of 16, a lane of 20 windows fills 2 of 4.
        """
        network, generated = self.network, (totals * self.shares).astype(np.int64)
        counts = np.stack([totals - generated, generated])
        shuffled = [lane * self.room + self.randoms[lane].permutation(total) for lane, total in enumerate(totals)]
        parts, cells = [], []
        for source, sizes, stops in zip(self.sources, counts, counts.cumsum(axis=0), strict=False):
            if sizes.any():
                parts.append(self._examples(source, sizes))
                cuts = zip(shuffled, stops - sizes, stops, strict=True)
                cells.append(np.concatenate([each[first:stop] for each, first, stop in cuts]))

        def batched(*arrays: Float32s) -> Float32s:
            rows = np.zeros((self.lanes * self.room, *arrays[0].shape[1:]), np.float32)
            for places, array in zip(cells, arrays, strict=True):
                rows[places] = array
            return rows.reshape(self.lanes, -1, network.batch_size, *rows.shape[1:])

        inputs, targets = jax.tree.map(batched, *parts)
        filled = np.pad(-(-totals // network.batch_size), (0, self.lanes - len(totals)))
        noise = np.zeros((self.lanes, self.room // network.batch_size, network.depth, 2), np.uint32)
        for lane, (random, share) in enumerate(zip(self.randoms, self.shares, strict=True)):
            if share >= _SCARCE or (share and not self.sources[0].history.encoding.columns):
                for array in (inputs[layer][lane, : filled[lane]] for layer in ("sequence", "summaries")):
                    array += (random.random(array.shape, np.float32) - 0.5) * (2 * _JITTER)
            noise[lane, : filled[lane]] = random.integers(2**32, size=(filled[lane], network.depth, 2))
        return Batches(inputs, targets, noise), filled

    def _examples(self, source: Source, sizes: Ints) -> tuple[Inputs, Targets]:
        draws = map(Sampler.draw, source.samplers, sizes, self.randoms)
        draw = Draw._make(map(np.concatenate, zip(*draws, strict=True)))
        return examples(self.layout, source.history, draw, source.metric, np.repeat(np.arange(len(sizes)), sizes))
