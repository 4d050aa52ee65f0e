"""One forecast from the networks' and some baselines', under given weights."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..data.arrays import Floats, ratio
from .forecast import Forecast

_PLAUSIBLE_LEVEL = 95
_ASTRAY = 0.25
"""A baseline that lies outside that interval by this share of its width has no say left."""


def blended(shares: Iterable[tuple[Forecast, float]]) -> Forecast:
    """The weighted mean of some forecasts. The first is that of the networks, even if they have no weight.

    Its quantiles are the weighted mean of those that have any, moved by as much as the others move the mean. A
    quantile of exactly zero, as of rare sales, stays there.
    """
    shares = list(shares)
    networks = shares[0][0]
    if not networks.quantiles:  # A model of format 1.
        return Forecast(_weighted_mean([(each.point, weight) for each, weight in shares]))
    shares = [(each if each.quantiles else _kept_plausible(each, networks), weight) for each, weight in shares]
    point = _weighted_mean([(each.point, weight) for each, weight in shares])
    mean = _weighted_mean([(each.expected, weight) for each, weight in shares])
    shapes = [(each, weight) for each, weight in shares if each.quantiles and weight] or [(networks, 1.0)]
    shift = mean - _weighted_mean([(each.expected, weight) for each, weight in shapes])
    moved = np.empty((len(networks.quantiles), *point.shape))
    for place, probability in enumerate(networks.quantiles):
        quantile = _weighted_mean([(each.quantile(probability), weight) for each, weight in shapes])
        moved[place] = np.where(quantile == 0, 0, quantile + shift)
    moved.sort(axis=0)
    return Forecast(point, mean, dict(zip(networks.quantiles, moved, strict=True)))


def _kept_plausible(baseline: Forecast, networks: Forecast) -> Forecast:
    """The baseline, giving way to the networks at each origin where its average lies outside their interval.

    A mean of all past years never forgets a typo or an old level, however well it does on the other series.
    """
    low, high, level = (
        each.mean(axis=1, keepdims=True) for each in (*networks.interval(_PLAUSIBLE_LEVEL), baseline.point)
    )
    outside = np.maximum(low - level, level - high).clip(0)
    given_up = np.where(outside > 0, ratio(outside, _ASTRAY * (high - low), 1).clip(0, 1), 0)
    point, mean = (baseline.point + given_up * (each - baseline.point) for each in (networks.point, networks.expected))
    return Forecast(point, mean)


def _weighted_mean(shares: Sequence[tuple[Floats, float]]) -> Floats:
    total = sum(weight for _, weight in shares)
    return np.asarray(sum(weight / total * values for values, weight in shares))
