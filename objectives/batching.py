"""From drawn windows to the arrays that a training program takes, with each target's weight in the loss."""

from functools import cached_property
from typing import TypeAlias

import numpy as np

from lstmsweep.search_spaces import METRICS, Network

from .arrays import Floats, Ints, Singles, ranges, ratio
from .blocks import naive_errors
from .framing import Framing
from .programs import Batches
from .windows import Inputs

_Rows: TypeAlias = list[Floats | Singles]

_HIDDEN_CATEGORIES = 0.3
"""The share of windows that are not told their category, so that a network also forecasts series without one."""


class Batcher:
    def __init__(self, network: Network, framing: Framing, lanes: int) -> None:
        self._network, self._framing, self._lanes = network, framing, lanes
        self._history, self._metric = framing.history, METRICS[network.loss]
        self._kept_places: Ints = np.full(1, -1)
        self._kept: _Rows = []

    def batches(
        self, drawn: list[tuple[Ints, Ints]], room: int, randoms: list[np.random.Generator]
    ) -> tuple[Batches, Ints]:
        """Each lane's (series, origins), padded to `room` windows, and how many batches each lane fills."""
        network = self._network
        series, origins = (np.concatenate(each) for each in zip(*drawn, strict=True))
        sizes = np.array([len(each) for each, _ in drawn])
        arrays = (self._reshuffled if self._lanes > 1 else self._rows)(series, origins, sizes, randoms)
        cells = ranges(np.arange(len(drawn)) * room, sizes)

        def batched(rows: Floats | Singles) -> Singles:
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

    def _rows(self, series: Ints, origins: Ints, sizes: Ints, randoms: list[np.random.Generator]) -> _Rows:
        """The sequence, guides, targets and importance of each window."""
        panel, outputs = self._history.panel, self._framing.outputs
        context = self._history.at(series, origins, self._network.window, outputs)
        if context.category.size:
            context.category[randoms[0].random(len(series)) < _HIDDEN_CATEGORIES] = 0
        inputs = self._framing.inputs(context, series)
        actuals = panel.lookup(panel.values, series, origins[:, None] + np.arange(outputs))
        targets = ratio(actuals - inputs.centre, inputs.scale)
        importance = self._importance(inputs, targets, series, sizes)
        return [inputs.sequence, inputs.guides, np.where(np.isnan(targets), 0, targets), importance]

    def _reshuffled(self, series: Ints, origins: Ints, sizes: Ints, randoms: list[np.random.Generator]) -> _Rows:
        """`_rows`, for short series whose every epoch is the same windows in another order."""
        places = self._history.panel.offsets[series] + origins
        order = places.argsort()
        if not np.array_equal(places[order], self._kept_places):
            self._kept_places, self._kept = places[order], self._rows(series[order], origins[order], sizes, randoms)
        ranks = order.argsort()
        return [each[ranks] for each in self._kept]

    def _importance(self, inputs: Inputs, targets: Floats, series: Ints, sizes: Ints) -> Floats:
        """An error in scaled units counts for what it adds to the metric, and a gap for nothing."""
        metric, log = self._metric, self._history.log
        skew = np.ones(1)
        if metric.divisor != "point":
            worth = (inputs.scale * (log.slope(inputs.centre, series) if log else 1)) ** metric.power
        elif log:
            worth = inputs.scale  # A difference of logs is a relative error already.
        else:
            # The centre stands in for the forecast in sMAPE's divisor.
            level = ratio(inputs.centre, inputs.scale, 0)
            worth = 1 / (2 * np.abs(level) + 1)
            skew = 1 / (worth * (np.abs(targets + level) + np.abs(level) + 0.1))
        if metric.divisor == "series":
            worth = np.nan_to_num(ratio(worth, self._naive_errors[series, None], 0))

        # Dividing by each lane's mean keeps gradients near 1 for data of any size.
        lanes = np.repeat(np.arange(len(sizes)), sizes)
        worth = ratio(worth, ratio(np.bincount(lanes, worth[:, 0], len(sizes)), sizes)[lanes, None], 0)
        # The latest windows have part of their horizon cut off. Each still counts in full: they are the most useful.
        seen = ~np.isnan(targets)
        return np.where(seen, worth * skew * ratio(np.ones(1), seen.mean(axis=1, keepdims=True), 0), 0)

    @cached_property
    def _naive_errors(self) -> Floats:
        return naive_errors(self._history.source)[self._metric.power]
