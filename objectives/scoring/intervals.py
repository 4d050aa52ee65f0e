"""Prediction intervals from the networks' quantiles, widened or narrowed by how often they held on the folds."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Floats, ratio
from ..data.blocks import Block
from .forecast import Forecast, interval_probabilities
from .points import Points

_LEVELS = (50.0, 80.0, 95.0)
_PRIOR_PERIODS = 1.0
_PRIOR_MISSES = 3.0
"""The networks' own widths count for as much as this many periods, and this many values outside the interval."""
_LEAST_FACTOR, _MOST_FACTOR = 0.25, 4.0


@dataclass(frozen=True)
class Calibration:
    factors: tuple[float, ...]
    """For the levels 50, 80 and 95, what each bound's distance from the median is multiplied by."""

    @classmethod
    def fit(cls, folds: Points, forecast: Forecast) -> Calibration:
        """The factors that would have given each interval its level, drawn toward 1 as far as the evidence is thin."""
        scored, median = ~np.isnan(folds.actuals), forecast.quantile(0.5)
        errors, periods = (folds.actuals - median)[scored], folds.independent_periods
        # Steps from one origin err together, so a horizon counts for its square root.
        count = len(np.unique(folds.owners)) * periods * np.sqrt(len(folds.steps))
        logs, widening = [], 0.0
        for level in _LEVELS:
            low, high = ((bound - median)[scored] for bound in forecast.interval(level))
            needed = np.where(errors == 0, 0, ratio(errors, np.where(errors > 0, high, low), np.inf))
            factor = np.quantile(np.abs(needed).clip(_LEAST_FACTOR, _MOST_FACTOR), level / 100)
            misses = count * (1 - level / 100)
            trust = misses / (misses + _PRIOR_MISSES)
            # A wide interval is missed too rarely to be measured on little data. It then follows the narrower one.
            widening = trust * float(np.log(factor)) + (1 - trust) * widening
            logs.append(widening * periods / (periods + _PRIOR_PERIODS))
        return cls(tuple(np.exp(logs).tolist()))

    def with_intervals(self, block: Block, forecast: Forecast, levels: tuple[float, ...]) -> Forecast:
        """The forecast with the bounds of each level, and its median. The intervals are nested, and hold the point."""
        median, quantiles = forecast.quantile(0.5), dict[float, Floats]()
        for level, factor in zip(_LEVELS, self.factors, strict=True):
            for probability in interval_probabilities(level):
                # A bound of exactly zero holds the steps without a sale. Just above zero, it would miss them all.
                bound = forecast.quantile(probability)
                quantiles[probability] = np.where(bound == 0, 0, median + factor * (bound - median))
        ordered = np.sort([median, *quantiles.values()], axis=0)
        corrected = replace(forecast, quantiles=dict(zip(sorted([0.5, *quantiles]), ordered, strict=True)))
        bounds = {0.5: np.maximum(corrected.quantile(0.5), block.floors)}
        for level in levels:
            low, high = interval_probabilities(level)
            bounds[low] = np.maximum(np.minimum(corrected.quantile(low), forecast.point), block.floors)
            bounds[high] = np.maximum(corrected.quantile(high), forecast.point)
        return replace(forecast, quantiles=dict(sorted(bounds.items())))
