"""The season that a panel's series share, such as a shop's Christmas.

After a year or two, one series' own profile is mostly noise. The mean over many series is not. A model saves the latest
season of it, so a series' forecast never depends on which others are forecast with it, and a new series has it too.
"""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, ratio
from ..data.panel import Panel
from .running_statistics import running_sum
from .seasons import seasons_of
from .summaries import deviations
from .typos import without_typos

_MOST_SERIES, _MOST_VALUES = 2000, 2_000_000
"""A sample of this size gives the mean as well as all the series would."""
_FEWEST_SERIES = 10
_DECAY = 0.85
_LOWEST, _HIGHEST = -5, 20


@dataclass(frozen=True)
class SharedSeason:
    """At each tick, how far values at its place in the season had lain above their season's mean, up to that tick.

    It is a share of their size: 0.5 for half as much again. Of two seasons, it is what the long one adds to the short.
    """

    first: int
    """The tick of the first share."""
    season: int
    shares: Float32s

    @classmethod
    def of(cls, training: Panel) -> SharedSeason | None:
        """None unless enough series have been through a whole season."""
        seasons = seasons_of(training.calendar)
        series = np.flatnonzero(training.lengths >= max(seasons, default=np.inf))
        if len(series) < _FEWEST_SERIES:
            return None
        longest = int(training.lengths.max())
        most = max(_FEWEST_SERIES, min(_MOST_SERIES, _MOST_VALUES // longest))
        sample = training.take(series[:: -(-len(series) // most)])
        first = int((sample.starts + sample.lengths).max()) - longest
        values = without_typos(sample, sample.lengths)
        *shorter, shares = (_mean_shares(sample, values, season, first) for season in seasons)
        return cls(first, seasons[-1], np.asarray(shares - sum(shorter), np.float32))

    @property
    def latest(self) -> tuple[float, ...]:
        """The last season's shares, by place. A tick's place is its remainder after division by the season."""
        shares = np.roll(self.shares[-self.season :], self.first + len(self.shares))
        return tuple(round(each, 4) for each in shares.tolist())

    def known_at(self, origins: Ints, ticks: Ints) -> Float32s:
        """For each row of ticks, the last shares at their places before its origin. Zero in the first season."""
        known = (origins - self.first).clip(max=len(self.shares))
        places = known - self.season + (ticks - self.first - known) % self.season
        return np.asarray(self.shares.take(places, mode="clip") * (known >= self.season))


def _mean_shares(panel: Panel, values: Floats, season: int, first: int) -> Floats:
    sizes = np.abs(values) - deviations(np.abs(values), panel.offsets, season)
    shares, ticks = ratio(deviations(values, panel.offsets, season), sizes), panel.ticks - first
    used, offsets = ~np.isnan(shares) & (ticks >= 0), np.array([0, ticks.max() + 1])
    totals, counts = (
        running_sum(np.bincount(ticks[used], each, offsets[-1]), offsets, season, _DECAY)
        for each in (shares[used].clip(_LOWEST, _HIGHEST), np.ones(used.sum()))
    )
    return ratio(totals, counts, 0)
