"""Which series each network of a scope trains on, and which of their windows make an epoch."""

from functools import cached_property

import numpy as np

from ..data.arrays import Ints, ranges
from ..data.panel import ALL, Panel
from .history import History

BATCHES_PER_EPOCH = 50


def scope_groups(panel: Panel, scope: str) -> dict[str, Ints]:
    """The series of each network, by its key: "all", a category or an id."""
    if scope == "global":
        return {ALL: np.arange(len(panel))}
    if scope == "series":
        return dict(zip(panel.ids, np.arange(len(panel))[:, None], strict=True))
    categories, codes = panel.category_codes
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(categories, members, strict=True))


class Sampler:
    """Draws the (series, origins) of one network's epochs."""

    def __init__(self, history: History, series: Ints, random: np.random.Generator) -> None:
        self._origins, runs = history.usable_origins
        self._series = series[runs[series + 1] > runs[series]]
        self._firsts, self._counts = runs[self._series], runs[self._series + 1] - runs[self._series]
        self._random = random
        self.windows = int(self._counts.sum())

    def one_pass(self) -> tuple[Ints, Ints]:
        """Every window of a single series, shuffled."""
        series, origins = self.every_window
        return series, self._random.permutation(origins)

    @cached_property
    def every_window(self) -> tuple[Ints, Ints]:
        """In the order of the panel."""
        return np.repeat(self._series, self._counts), self._origins[ranges(self._firsts, self._counts)]

    def draw(self, size: int) -> tuple[Ints, Ints]:
        """Series at equal odds, whatever their lengths, and an origin in each."""
        if not len(self._series):
            return self._series, self._series
        chosen = self._random.integers(len(self._series), size=size)
        places = self._random.integers(self._counts[chosen])
        return self._series[chosen], self._origins[self._firsts[chosen] + places]
