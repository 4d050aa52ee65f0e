"""From drawn windows to the arrays that a training program takes, with each target's weight in the loss."""

from collections.abc import Callable

import numpy as np

from lstmsweep.search_spaces import METRICS, Network

from ..data.arrays import Float32s, Floats, Ints, ranges, ratio
from ..features.examples import Examples
from ..features.history import History
from .programs import Batches

_HIDDEN_CATEGORIES = 0.3
"""The share of windows that are not told their category, so that a network also forecasts series without one."""


class Batcher:
    def __init__(
        self, network: Network, history: History, lanes: int, examples_at: Callable[[Ints, Ints], Examples]
    ) -> None:
        self._network, self._history, self._lanes, self._examples_at = network, history, lanes, examples_at

    def batches(
        self, drawn: list[tuple[Ints, Ints]], room: int, randoms: list[np.random.Generator]
    ) -> tuple[Batches, Ints]:
        """Each lane's (series, origins), padded to `room` windows, and how many batches each lane fills."""
        network = self._network
        series, origins = (np.concatenate(each) for each in zip(*drawn, strict=True))
        sizes = np.array([len(each) for each, _ in drawn])
        examples = self._examples_at(series, origins)
        if flags := len(self._history.encoding.categories):
            examples.sequence[randoms[0].random(len(series)) < _HIDDEN_CATEGORIES, :, -flags:] = 0
        targets = np.where(np.isnan(examples.targets), 0, examples.targets)
        arrays = [examples.sequence, examples.guides, targets, self._importance(examples, series, sizes)]
        cells = ranges(np.arange(len(drawn)) * room, sizes)

        def batched(rows: Floats | Float32s) -> Float32s:
            table = rows.astype(np.float32, copy=False)
            if len(rows) < self._lanes * room:
                table = np.zeros((self._lanes * room, *rows.shape[1:]), np.float32)
                table[cells] = rows
            return table.reshape(self._lanes, -1, network.batch_size, *rows.shape[1:])

        counts = np.pad(-(-sizes // network.batch_size), (0, self._lanes - len(drawn)))
        noise = np.zeros((self._lanes, room // network.batch_size, network.depth, 2), np.uint32)
        for lane, random in enumerate(randoms if network.dropout else ()):
            noise[lane, : counts[lane]] = random.integers(2**32, size=(counts[lane], network.depth, 2))
        return Batches._make([*map(batched, arrays), noise]), counts

    def _importance(self, examples: Examples, series: Ints, sizes: Ints) -> Floats:
        """An error in scaled units counts for what it adds to the metric, and a gap for nothing."""
        metric, log = METRICS[self._network.loss], self._history.log
        centre, scale, targets = examples.centre, examples.scale, examples.targets
        skew = np.ones(1)
        if metric.divisor != "point":
            worth = (scale * (log.slope(centre, series) if log else 1)) ** metric.power
        elif log:
            worth = scale  # A difference of logs is a relative error already.
        else:
            # The centre stands in for the forecast in sMAPE's divisor.
            level = ratio(centre, scale, 0)
            worth = 1 / (2 * np.abs(level) + 1)
            skew = 1 / (worth * (np.abs(targets + level) + np.abs(level) + 0.1))
        if metric.divisor == "series":
            worth = np.nan_to_num(ratio(worth, self._history.naive_errors[metric.power][series, None], 0))

        # Dividing by each lane's mean keeps gradients near 1 for data of any size.
        lanes = np.repeat(np.arange(len(sizes)), sizes)
        worth = ratio(worth, ratio(np.bincount(lanes, worth[:, 0], len(sizes)), sizes)[lanes, None], 0)
        # The latest windows have part of their horizon cut off. Each still counts in full: they are the most useful.
        seen = ~np.isnan(targets)
        return np.where(seen, worth * skew * ratio(np.ones(1), seen.mean(axis=1, keepdims=True), 0), 0)
