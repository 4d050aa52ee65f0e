"""Intervals for a forecast that has no quantiles of its own: a baseline's, or that of a model of format 1.

They are symmetric, and their widths come from the errors of all series together. Models of format 1 store them, so
what they compute must not change.
"""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..data.arrays import Floats, lagged, ratio
from ..data.blocks import Block
from ..features.running_statistics import Part, in_parts, latest, running_mean
from .forecast import Forecast, interval_probabilities

_LEVELS = (0.0, *map(float, range(1, 100)), 99.5, 99.9, 100.0)
_VOLATILITY_DECAY = 0.9
_VOLATILITIES = WeakKeyDictionary[Block, Floats]()


@dataclass(frozen=True)
class PooledIntervals:
    """An interval is the forecast ± its series' recent volatility × its step's growth × its level's quantile."""

    growth: tuple[float, ...]
    quantiles: tuple[float, ...]

    @classmethod
    def fit(cls, validation: Block, forecasts: Floats) -> PooledIntervals:
        errors = ratio(np.abs(validation.actuals - forecasts), _volatility(validation))
        seen = ~np.isnan(errors)
        if not errors[seen].any():
            return cls((1.0,) * validation.horizon, (0.0,) * len(_LEVELS))
        growth = _growth(errors)
        # Steps are pooled after their growth is divided out, since a few series give too few errors for each.
        pooled = (errors / growth)[seen]
        shares = np.minimum(np.array(_LEVELS) / 100 * (1 + 1 / len(validation)), 1)  # as in conformal prediction
        return cls(tuple(growth.tolist()), tuple(np.quantile(pooled, shares).tolist()))

    def with_intervals(self, block: Block, forecast: Forecast, levels: tuple[float, ...]) -> Forecast:
        """The forecast with the quantiles that bound an interval of each level."""
        spread, quantiles = _volatility(block) * self.growth, {0.5: forecast.point}
        for level in levels:
            width, (low, high) = spread * np.interp(level, _LEVELS, self.quantiles), interval_probabilities(level)
            quantiles |= {low: np.maximum(forecast.point - width, block.floors), high: forecast.point + width}
        return replace(forecast, quantiles=dict(sorted(quantiles.items())))


def _growth(errors: Floats) -> Floats:
    """How the typical error grows with the step: a power law through each step's mean, with outliers capped."""
    capped = np.minimum(errors, np.quantile(errors[errors > 0], 0.95))
    means = ratio(np.nansum(capped, axis=0), np.sum(~np.isnan(capped), axis=0), 0)
    steps = np.arange(1.0, len(means) + 1)
    power = np.polyfit(np.log(steps[means > 0]), np.log(means[means > 0]), 1)[0] if np.sum(means > 0) > 1 else 0.5
    return np.asarray(steps ** np.clip(power, 0, 1.5))


def _volatility(block: Block) -> Floats:
    if block not in _VOLATILITIES:  # Every baseline asks for it.
        _VOLATILITIES[block] = _recent_changes(block)
    return _VOLATILITIES[block]


def _recent_changes(block: Block) -> Floats:
    """The size of a series' changes before each origin, with the recent ones counting most."""
    panel = block.panel

    def mean_changes(part: Part) -> list[Floats]:
        values, offsets = panel.values[part.cut], part.offsets
        changes = np.abs(values - lagged(latest(values, offsets), offsets, 1))
        return [np.mean([running_mean(changes, offsets, decay=decay) for decay in (_VOLATILITY_DECAY, 1.0)], axis=0)]

    (means,) = in_parts(panel.offsets, mean_changes)
    return np.nan_to_num(panel.lookup(means, block.series, block.origins - 1))
