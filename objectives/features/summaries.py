"""At each position of a panel, summaries of its series up to there. Saved models rely on what each one means."""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, lagged, ranges, ratio, row_medians
from ..data.panel import Panel
from .running_statistics import in_parts, latest, running_mean, trailing_mean, typical_size

_LARGEST_CHANGE = 20
"""In summaries, a change counts for at most this many typical ones."""
_MEDIAN_SEASONS = 5


@dataclass(frozen=True)
class Trend:
    """Arrays laid out like the panel's values."""

    last: Floats
    level: Floats
    """The mean of the last short season."""
    means: Floats
    """Means that forget over two horizons, over eight, and never, as (positions, 3)."""
    drift: Floats
    """The mean change from one value to the next."""
    volatility: Floats
    """The mean size of those changes."""

    @classmethod
    def of(cls, panel: Panel, season: int, horizon: int) -> Trend:
        return cls(*in_parts(panel.offsets, lambda part: _trend(panel.values[part.cut], part.offsets, season, horizon)))


def _trend(values: Floats, offsets: Ints, season: int, horizon: int) -> list[Floats]:
    last = latest(values, offsets)
    changes = values - lagged(last, offsets, 1)
    limit = _LARGEST_CHANGE * np.nan_to_num(typical_size(changes, offsets))
    changes = changes.clip(-limit, limit)
    level = latest(trailing_mean(values, offsets, season), offsets) if season > 1 else last
    span = max(season, horizon, 4)
    means = np.column_stack([running_mean(last, offsets, decay=1 - 1 / (spans * span)) for spans in (2, 8, np.inf)])
    drift, volatility = (np.nan_to_num(running_mean(each, offsets)) for each in (changes, np.abs(changes)))
    return [last, level, means, drift, volatility]


@dataclass(frozen=True)
class Profiles:
    """At each position, how far a value at its place in one season tends to lie from that season's mean.

    The first season takes its own mean, so nothing here may be read before that season is over.
    """

    season: int
    smoothing: int
    """How many neighbouring places `smooth` is the mean of."""
    values: Floats
    """The latest value at this place."""
    main: Float32s
    smooth: Float32s
    anomalies: Float32s
    """How far the values have lately been from the season's mean plus the profile."""
    others: Float32s
    """A fast mean, a slow mean and the median, each less `main`, and the usual size of a miss, as (positions, 4)."""
    proportional: Float32s
    """As a share of `size`."""
    size: Float32s
    """The mean size of the last season's values."""
    trust: Float32s
    """From 0 to 1: how much of the change that `main` foretold has come about."""
    miss: Float32s
    """The recent size of the one-step error of a forecast that follows `main`."""

    @classmethod
    def of(cls, panel: Panel, season: int, smoothing: int) -> Profiles:
        values = panel.values
        arrays = in_parts(panel.offsets, lambda part: _profiles(values[part.cut], part.offsets, season, smoothing))
        return cls(season, smoothing, latest(values, panel.offsets, season), *arrays)


def _profiles(values: Floats, offsets: Ints, season: int, smoothing: int) -> list[Float32s]:
    found = deviations(values, offsets, season)
    fast, middle, slow = (running_mean(found, offsets, season, decay) for decay in (0.55, 0.85, 0.98))
    median = _same_place_median(found, offsets, season)
    main = np.nan_to_num((middle + slow + median) / 3)
    size = np.nan_to_num(latest(trailing_mean(np.abs(values), offsets, season), offsets))
    proportional = running_mean(ratio(found, size).clip(-season, season), offsets, season, 0.75)
    expected = lagged(main, offsets, season)
    misses = running_mean(np.abs(found - expected), offsets, season, 0.85)
    others = np.stack([fast - main, slow - main, median - main, misses], axis=1, dtype=np.float32)

    foretold, came = expected - lagged(expected, offsets, 1), values - lagged(values, offsets, 1)
    memory = 1 - 1 / (6 * season + 50)
    agreed, claimed = (running_mean(foretold * each, offsets, decay=memory) for each in (came, foretold))
    trust = np.nan_to_num(ratio(agreed, claimed), nan=0.5).clip(0, 1)
    miss = running_mean(np.abs(came - foretold), offsets, decay=1 - 1 / (2 * smoothing + 12))
    smooth = trailing_mean(main, offsets, smoothing)
    anomalies = running_mean(found - expected, offsets, decay=1 - 1 / smoothing)
    arrays = (main, smooth, anomalies, others, proportional, size, trust, miss)
    return [np.nan_to_num(each.astype(np.float32), copy=False) for each in arrays]


def deviations(values: Floats, offsets: Ints, season: int) -> Floats:
    """Each value less the mean of the season that it ends, or of the first season if it lies in that one."""
    level, firsts = trailing_mean(values, offsets, season), np.minimum(np.diff(offsets), season)
    level[ranges(offsets[:-1], firsts)] = level[np.repeat(offsets[:-1] + firsts - 1, firsts)]
    return values - level


def _same_place_median(values: Floats, offsets: Ints, season: int) -> Floats:
    return row_medians(np.column_stack([lagged(values, offsets, season * back) for back in range(_MEDIAN_SEASONS)]))
