"""Which of its series' windows a network trains on in each epoch."""

from functools import cached_property

import numpy as np

from ..data.arrays import Ints, ranges
from .history import History


class Sampler:
    """Draws one network's windows, each as a series and an origin.

    An epoch is `draws` windows at random. With None it is every window once, shuffled.
    """

    def __init__(self, history: History, series: Ints, draws: int | None, random: np.random.Generator) -> None:
        self._origins, runs = history.usable_origins
        self._series = series[runs[series + 1] > runs[series]]
        self._firsts, self._counts = runs[self._series], runs[self._series + 1] - runs[self._series]
        self.windows = int(self._counts.sum())
        self._draws, self._random = draws if self.windows else None, random
        self.per_epoch = self._draws or self.windows

    @cached_property
    def every_window(self) -> tuple[Ints, Ints]:
        """In the order of the panel."""
        return np.repeat(self._series, self._counts), self._origins[ranges(self._firsts, self._counts)]

    def epoch(self) -> tuple[Ints, Ints]:
        if self._draws is None:
            (series, origins), order = self.every_window, self._random.permutation(self.windows)
            return series[order], origins[order]
        # A series is drawn first, so that a long one counts for no more than a short one.
        chosen = self._random.integers(len(self._series), size=self._draws)
        places = self._random.integers(self._counts[chosen])
        return self._series[chosen], self._origins[self._firsts[chosen] + places]
