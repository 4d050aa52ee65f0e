"""The scores and the fixed comparisons of the test block."""

import itertools
import math
from collections.abc import Mapping

import numpy as np

from lstmsweep.search_spaces import REPORTED_METRICS, architectures_among

from ..data.blocks import Block
from ..scoring.comparisons import Pair, compare
from ..scoring.dominance import dominant_series
from ..scoring.forecast import DEFAULT_LEVELS, Forecast
from ..scoring.metrics import score, score_up_to, scores_by_category, scores_by_step
from ..scoring.points import Points
from .results import BEST_CONFIG, ENSEMBLE, NO_REGRESSORS, RECOMMENDED, Contrast, Evaluation, Selection

_STEP_SPANS = (4, 6, 8, 12, 15, 18)
"""The spans of steps that M3's tables average over."""


def evaluate(
    metric: str, test: Block, selection: Selection, forecasts: Mapping[str, Forecast], folds: Pair | None
) -> Evaluation:
    """`forecasts` has every method's forecast by its name, and that of `recommended` has its intervals.

    `folds` is how the ensemble and the best baseline forecast the folds.
    """
    points = Points.of(test)
    dominant = dominant_series(metric, points, (forecasts[ENSEMBLE], forecasts[selection.best_baseline]))

    def contrast(first: str, second: str, earlier: Pair | None = None, tests: int = 1) -> Contrast:
        judged = Pair(points, forecasts[first], forecasts[second])
        return Contrast(first, second, compare(metric, judged, earlier, tests=tests))

    def every_metric(forecast: Forecast) -> dict[str, float]:
        scores = {name: score(name, test, forecast) for name in REPORTED_METRICS}
        return {name: value for name, value in scores.items() if math.isfinite(value)}

    def by_step(forecast: Forecast) -> tuple[float | None, ...]:
        return tuple(None if math.isnan(value) else value for value in scores_by_step(metric, test, forecast).tolist())

    def up_to_step(forecast: Forecast) -> dict[int, float]:
        spans = [*(span for span in _STEP_SPANS if span < test.horizon), test.horizon]
        return {span: value for span in spans if not math.isnan(value := score_up_to(metric, test, forecast, span))}

    pairs = list(itertools.combinations(architectures_among(forecasts), 2))
    scored = ~np.isnan(test.actuals)
    bounds = {f"{level:g}": forecasts[RECOMMENDED].interval(level) for level in DEFAULT_LEVELS}
    inside = {level: (low <= test.actuals) & (test.actuals <= high) for level, (low, high) in bounds.items()}
    return Evaluation(
        scores={name: scores_by_category(metric, test, forecast) for name, forecast in forecasts.items()},
        metrics={name: every_metric(forecast) for name, forecast in forecasts.items()},
        by_step={name: by_step(forecast) for name, forecast in forecasts.items()},
        up_to_step={name: up_to_step(forecast) for name, forecast in forecasts.items()},
        lstm=contrast(ENSEMBLE, selection.best_baseline, folds),
        architectures=tuple(contrast(*pair, tests=len(pairs)) for pair in pairs),
        regressors=contrast(BEST_CONFIG, NO_REGRESSORS) if NO_REGRESSORS in forecasts else None,
        coverage={level: float(100 * covered[scored].mean()) for level, covered in inside.items()},
        points=int(scored.sum()),
        dominant={test.panel.ids[series]: share for series, share in dominant.items()},
        unscaled_series=int(np.sum(~(test.naive_errors[1][np.unique(test.series)] > 0))),
        fallbacks={name: each.fallbacks for name, each in forecasts.items() if each.fallbacks},
    )
