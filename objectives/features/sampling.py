"""Which windows a network trains on, and how each is varied."""

from typing import NamedTuple

import numpy as np

from ..data.arrays import Flags, Ints
from .history import History

_STEPS_PER_WINDOW = 8
"""A window is trained on this many steps of its horizon, so a long horizon costs no more than a short one."""
_RECENCY, _GENERATED_RECENCY = 1.5, 0.7
"""1 would draw origins evenly. At 1.5, the last tenth of a series gets a fifth of the draws."""
_FLIPPED = 0.3
_DISGUISED = 0.2
"""The share of upright windows that are told no category, calendar or regressor, as a new series may not be."""


class Draw(NamedTuple):
    """A row for each window."""

    series: Ints
    origins: Ints
    steps: Ints
    flipped: Flags
    """Turned upside down, as a column."""
    own: Flags
    """The user's own, with all its inputs, as a column."""


class Sampler:
    """Draws windows from these series at equal odds, so that a long one counts for no more than a short one."""

    def __init__(self, history: History, series: Ints, *, real: bool, recursive: bool, flips: bool) -> None:
        self._origins, runs = history.usable_origins
        self._series = series[runs[series + 1] > runs[series]]
        self._ends, self._counts = runs[self._series + 1], runs[self._series + 1] - runs[self._series]
        self._horizon, self._real, self._recursive, self._flips = history.horizon, real, recursive, flips
        self.windows = int(self._counts.sum())

    def draw(self, size: int, random: np.random.Generator) -> Draw:
        chosen = random.integers(max(1, len(self._series)), size=size)
        back = random.random(size) ** (_RECENCY if self._real else _GENERATED_RECENCY) * self._counts[chosen]
        origins = self._origins[self._ends[chosen] - 1 - back.astype(np.int64)]
        flipped = (random.random((size, 1)) < _FLIPPED) & self._flips
        own = (random.random((size, 1)) >= _DISGUISED) & ~flipped & self._real
        return Draw(self._series[chosen], origins, self._steps(size, random), flipped, own)

    def _steps(self, size: int, random: np.random.Generator) -> Ints:
        """One step from each equal part of the horizon.

        A recursive network forecasts with its first step alone, so half are that one. The rest teach it its intervals.
        """
        count = min(self._horizon, _STEPS_PER_WINDOW)
        firsts = count // 2 if self._recursive else 0
        parts = count - firsts
        steps = np.zeros((size, count), np.int64)
        steps[:, firsts:] = (np.arange(parts) + random.random((size, parts))) * self._horizon / parts
        return steps
