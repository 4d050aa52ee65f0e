"""The scores and the fixed comparisons of the test block."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from lstmsweep.search_spaces import ARCHITECTURES, REPORTED_METRICS

from ..data.arrays import Floats
from ..data.blocks import Block
from ..scoring.comparisons import compare
from ..scoring.intervals import DEFAULT_LEVELS
from ..scoring.metrics import score, score_up_to, scores_by_category, scores_by_step
from .results import Contrast, Evaluation, Selection

NO_REGRESSORS = "no_regressors"
_STEP_SPANS = (4, 6, 8, 12, 15, 18)
"""The spans of steps that M3's tables average over."""


def evaluate(
    metric: str,
    test: Block,
    selection: Selection,
    forecasts: Mapping[str, Floats],
    seeds: Mapping[str, Sequence[Floats]],
    fallbacks: dict[str, int],
) -> Evaluation:
    """`forecasts` has every method, and `seeds` the single networks behind those that are made of networks."""

    def contrast(first: str, second: str, tests: int = 1) -> Contrast:
        sides = [seeds.get(name, [forecasts[name]]) for name in (first, second)]
        return Contrast(first, second, compare(metric, test, *sides, tests=tests, pooled=True))

    def every_metric(forecast: Floats) -> dict[str, float]:
        scores = {name: score(name, test, forecast) for name in REPORTED_METRICS}
        return {name: value for name, value in scores.items() if math.isfinite(value)}

    def by_step(forecast: Floats) -> tuple[float | None, ...]:
        return tuple(None if math.isnan(value) else value for value in scores_by_step(metric, test, forecast).tolist())

    def up_to_step(forecast: Floats) -> dict[int, float]:
        spans = [*(span for span in _STEP_SPANS if span < test.horizon), test.horizon]
        return {span: value for span in spans if not math.isnan(value := score_up_to(metric, test, forecast, span))}

    pairs = list(itertools.combinations([name for name in ARCHITECTURES if name in forecasts], 2))
    scored = ~np.isnan(test.actuals)
    bounds = selection.calibration.bounds(test, forecasts["recommended"], DEFAULT_LEVELS)
    inside = {
        f"{level:g}": (bounds[f"lo-{level:g}"] <= test.actuals) & (test.actuals <= bounds[f"hi-{level:g}"])
        for level in DEFAULT_LEVELS
    }
    return Evaluation(
        scores={name: scores_by_category(metric, test, forecast) for name, forecast in forecasts.items()},
        metrics={name: every_metric(forecast) for name, forecast in forecasts.items()},
        by_step={name: by_step(forecast) for name, forecast in forecasts.items()},
        up_to_step={name: up_to_step(forecast) for name, forecast in forecasts.items()},
        lstm=contrast("ensemble", selection.best_baseline),
        architectures=tuple(contrast(*pair, tests=len(pairs)) for pair in pairs),
        regressors=contrast("best_config", NO_REGRESSORS) if NO_REGRESSORS in forecasts else None,
        coverage={level: float(100 * covered[scored].mean()) for level, covered in inside.items()},
        points=int(scored.sum()),
        unscaled_series=int(np.sum(~(test.naive_errors[1][np.unique(test.series)] > 0))),
        fallbacks=fallbacks,
    )
