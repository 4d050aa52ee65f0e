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
        """The batches of each lane's drawn (series, origins), and how many of its batches each lane fills.

        Every lane is padded to `room` windows. With room for 64 in batches of 16, a lane of 20 windows fills 2 of 4.
        """
        network = self._network
        series, origins = (np.concatenate(each) for each in zip(*drawn, strict=True))
        sizes = np.array([len(each) for each, _ in drawn])
        examples = self._examples_at(series, origins)
        if flags := len(self._history.encoding.categories):
            # The category's flags are the last features of each step.
            examples.inputs.arrays["sequence"][randoms[0].random(len(series)) < _HIDDEN_CATEGORIES, :, -flags:] = 0
        targets = np.where(np.isnan(examples.targets), 0, examples.targets)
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
        inputs = {layer: batched(array) for layer, array in examples.inputs.arrays.items()}
        return Batches(inputs, batched(targets), batched(self._importance(examples, series, sizes)), noise), counts

    def _importance(self, examples: Examples, series: Ints, sizes: Ints) -> Floats:
        """Each target's weight in the loss: what an error of one scaled unit there adds to the metric. A gap has none.

        Under MAE, a window with a scale of 100 counts ten times as much as one with a scale of 10.
        """
        metric, transform = METRICS[self._network.loss], self._history.transform
        (_, centre, scale), targets = examples
        if metric.divisor == "point":
            worth, skew = transform.smape_weights(centre, scale, targets)
        else:
            worth, skew = (scale * transform.slope(centre, series[:, None])) ** metric.power, np.ones(1)
        if metric.divisor == "series":
            worth = np.nan_to_num(ratio(worth, self._history.naive_errors[metric.power][series, None], 0))

        # Dividing by each lane's mean keeps gradients near 1 for data of any size.
        lanes = np.repeat(np.arange(len(sizes)), sizes)
        worth = ratio(worth, ratio(np.bincount(lanes, worth[:, 0], len(sizes)), sizes)[lanes, None], 0)
        # The latest windows have part of their horizon cut off. Each still counts in full: they are the most useful.
        seen = ~np.isnan(targets)
        return np.where(seen, worth * skew * ratio(np.ones(1), seen.mean(axis=1, keepdims=True), 0), 0)
