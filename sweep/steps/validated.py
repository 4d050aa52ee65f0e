"""Every method's forecasts of the folds, which all the choices are made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lstmsweep.objectives import (
    DEFAULT_LEVELS,
    ENSEMBLE,
    Block,
    Floats,
    Forecast,
    Pair,
    Points,
    PooledIntervals,
    Scores,
    score,
    scores_by_category,
)
from lstmsweep.search_spaces import METRICS


@dataclass(frozen=True)
class FoldEvidence:
    """What the test takes from the folds."""

    contest: Pair
    """The ensemble against the best baseline."""
    intervals: dict[str, PooledIntervals]
    """Of each baseline, from its errors on the last fold."""


@dataclass(frozen=True)
class Validated:
    """A forecast's rows are those of the first fold, then those of the second, and so on."""

    metric: str
    blocks: tuple[Block, ...]
    points: Points
    forecasts: dict[str, Forecast]
    """By the method's name."""

    def fold_scores(self, forecast: Forecast) -> tuple[float | None, ...]:
        scores = (score(self.metric, block, each) for block, each in self._by_fold(forecast))
        return tuple(None if np.isnan(each) else each for each in scores)

    def mean_scores(self, forecast: Forecast) -> Scores:
        """Overall and by category, the mean over the folds that have a score."""
        folds = [scores_by_category(self.metric, block, each) for block, each in self._by_fold(forecast)]
        return {name: float(np.mean([each[name] for each in folds if name in each])) for name in folds[-1]}

    def pooled_intervals(self, forecast: Forecast) -> PooledIntervals:
        return PooledIntervals.fit(self.blocks[-1], forecast.point[-len(self.blocks[-1]) :])

    def scorable(self, forecast: Forecast) -> Forecast:
        """The forecast, with pooled intervals if the metric needs quantiles and it has none."""
        if forecast.quantiles or not METRICS[self.metric].quantiles:
            return forecast
        intervals = self.pooled_intervals(forecast)
        return Forecast.stacked([intervals.with_intervals(*each, DEFAULT_LEVELS) for each in self._by_fold(forecast)])

    def evidence(self, baselines: Iterable[str], best_baseline: str) -> FoldEvidence:
        return FoldEvidence(
            Pair(self.points, self.forecasts[ENSEMBLE], self.scorable(self.forecasts[best_baseline])),
            {name: self.pooled_intervals(self.forecasts[name]) for name in baselines},
        )

    def tables(self) -> Iterator[tuple[Block, dict[str, Floats]]]:
        """Each fold, with every method's point forecasts of it."""
        for parts in zip(*map(self._by_fold, self.forecasts.values()), strict=True):
            yield parts[0][0], {name: forecast.point for name, (_, forecast) in zip(self.forecasts, parts, strict=True)}

    def _by_fold(self, forecast: Forecast) -> Iterator[tuple[Block, Forecast]]:
        ends = np.cumsum([len(block) for block in self.blocks])
        for block, end in zip(self.blocks, ends, strict=True):
            yield block, forecast.take(slice(end - len(block), end))
