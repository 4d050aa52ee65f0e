"""What to recommend: the weights of the ensemble and the baselines in a blend."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from ..baselines.catalogue import BASELINES
from ..baselines.pretrained import CHRONOS
from ..data.arrays import Floats
from ..data.sparsity import is_intermittent
from ..scoring.metrics import score
from ..scoring.points import Points
from .results import ENSEMBLE

_POOR_BEYOND = 0.15
"""A method gets no weight if its score is worse than the best by more than this share."""
_PARTS = 10
_MOST_TRUST, _PRIOR_PERIODS = 0.6, 0.5
"""Fitted weights suit their own periods better than the next one, so they never decide alone."""
_LEAST_VOLUME = 0.5
"""On intermittent data, the share of the actual total that a baseline must forecast to be recommended."""


def blend_weights(metric: str, folds: Points, ensemble: Floats, baselines: Mapping[str, Floats]) -> dict[str, float]:
    """The weight of each method that has one, largest first, from their point forecasts of the folds.

    They lie between a fixed blend and the one that did best on the folds, nearer the first the fewer the periods.
    """
    forecasts = _not_poor(metric, folds, {ENSEMBLE: ensemble} | _fit_to_plan_on(folds, baselines))
    fitted = _fitted_weights(metric, folds, forecasts)
    trusted = [name for name in (ENSEMBLE, CHRONOS) if name in forecasts] or list(forecasts)
    trust = _MOST_TRUST * folds.independent_periods / (folds.independent_periods + _PRIOR_PERIODS)
    weights = {}
    for name in forecasts:
        fixed = 1 / len(trusted) if name in trusted else 0
        weights[name] = fixed + trust * (fitted.get(name, 0) - fixed)
    return {name: weights[name] for name in sorted(weights, key=lambda name: -weights[name]) if weights[name]}


def _not_poor(metric: str, folds: Points, forecasts: Mapping[str, Floats]) -> dict[str, Floats]:
    scores = {name: score(metric, folds, each) for name, each in forecasts.items()}
    limit = min(scores.values()) * (1 + _POOR_BEYOND)
    return {name: each for name, each in forecasts.items() if not scores[name] > limit}


def _fitted_weights(metric: str, folds: Points, forecasts: Mapping[str, Floats]) -> dict[str, float]:
    """Hands out equal parts, each to the method that makes the mean so far best (Caruana et al., 2004)."""
    if len(forecasts) == 1:
        return dict.fromkeys(forecasts, 1.0)
    parts, total = Counter[str](), np.zeros(folds.actuals.shape)
    for count in range(1, _PARTS + 1):
        scores = {name: score(metric, folds, (total + each) / count) for name, each in forecasts.items()}
        best = min(scores, key=scores.__getitem__)
        parts[best] += 1
        total += forecasts[best]
    return {name: each / _PARTS for name, each in parts.items()}


def _fit_to_plan_on(folds: Points, baselines: Mapping[str, Floats]) -> dict[str, Floats]:
    """Where most values are zero, a forecast of next to nothing scores well, and would halve the blend's total."""
    forecasts = {name: each for name, each in baselines.items() if not BASELINES[name].yardstick}
    if not is_intermittent(folds.panel):
        return forecasts
    scored = ~np.isnan(folds.actuals)
    volumes = {name: np.abs(each[scored]).sum() for name, each in forecasts.items()}
    # After a surge that no baseline foresaw, the one that came closest sets the bar.
    reachable = min(np.abs(folds.actuals[scored]).sum(), max(volumes.values()))
    return {name: each for name, each in forecasts.items() if volumes[name] >= _LEAST_VOLUME * reachable}
