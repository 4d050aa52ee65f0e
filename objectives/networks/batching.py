"""From samplers to the arrays that a training program takes."""

from collections.abc import Iterator, Sequence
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

    def batches(self, totals: Ints, uses: int = 1) -> Iterator[tuple[Batches, Ints]]:
        """Without end: batches with each lane's total of windows, and how many of its batches each lane fills.

        With room for 64 in batches of 16, a lane of 20 windows fills 2 of 4. New windows are cut after so many `uses`.
        """
        generated = (totals * self.shares).astype(np.int64)
        counts = list(zip(self.sources, (totals - generated, generated), strict=False))
        while True:
            parts = [(sizes, self._examples(source, sizes)) for source, sizes in counts if sizes.any()]
            for _ in range(uses):
                yield self._shuffled(totals, parts)

    def _shuffled(self, totals: Ints, parts: list[tuple[Ints, tuple[Inputs, Targets]]]) -> tuple[Batches, Ints]:
        """Each part has one source's windows, and how many of them are each lane's."""
        network, cells, firsts = self.network, [], np.zeros_like(totals)
        shuffled = [lane * self.room + self.randoms[lane].permutation(total) for lane, total in enumerate(totals)]
        for sizes, _ in parts:
            cuts = zip(shuffled, firsts, firsts + sizes, strict=True)
            cells.append(np.concatenate([each[first:stop] for each, first, stop in cuts]))
            firsts = firsts + sizes

        def batched(*arrays: Float32s) -> Float32s:
            rows = np.zeros((self.lanes * self.room, *arrays[0].shape[1:]), np.float32)
            for places, array in zip(cells, arrays, strict=True):
                rows[places] = array
            return rows.reshape(self.lanes, -1, network.batch_size, *rows.shape[1:])

        inputs, targets = jax.tree.map(batched, *(each for _, each in parts))
        filled = np.pad(-(-totals // network.batch_size), (0, self.lanes - len(totals)))
        noise = np.zeros((self.lanes, self.room // network.batch_size, network.depth, 2), np.uint32)
        for lane, (random, share) in enumerate(zip(self.randoms, self.shares, strict=True)):
            if share >= _SCARCE or (share and not self.sources[0].history.encoding.columns):
                for array in (inputs[layer][lane, : filled[lane]] for layer in ("sequence", "summaries")):
                    array += (random.random(array.shape, np.float32) - 0.5) * (2 * _JITTER)
            noise[lane, : filled[lane]] = random.integers(2**32, size=(filled[lane], network.depth, 2))
        return Batches(inputs, targets, noise), filled

    def _examples(self, source: Source, sizes: Ints) -> tuple[Inputs, Targets]:
        draws = map(Sampler.draw, source.samplers, sizes, self.randoms, strict=True)
        draw = Draw._make(map(np.concatenate, zip(*draws, strict=True)))
        return examples(self.layout, source.history, draw, source.metric, np.repeat(np.arange(len(sizes)), sizes))
