"""What to recommend: the weights of the ensemble and the baselines in a blend."""

from collections.abc import Mapping

import numpy as np

from ..baselines.catalogue import BASELINES
from ..data.sparsity import is_intermittent
from ..scoring.forecast import Forecast
from ..scoring.metrics import score
from ..scoring.points import Points
from .results import ENSEMBLE

_LEAST_VOLUME = 0.5
"""On intermittent data, the share of the actual total that a baseline must forecast to be recommended."""


def blend_weights(
    metric: str, folds: Points, ensemble: Forecast, forecasts: Mapping[str, Forecast]
) -> dict[str, float]:
    """The weight of each method that has one. `forecasts` holds those of the ensemble and of every baseline."""
    names = _fit_to_plan_on(folds, forecasts)
    best = min(names, key=lambda name: score(metric, folds, forecasts[name].point))
    return {ENSEMBLE: 0.5, best: 0.5}


def _fit_to_plan_on(folds: Points, forecasts: Mapping[str, Forecast]) -> list[str]:
    """Where most values are zero, a forecast of next to nothing scores well, and would halve the blend's total."""
    names = [name for name in forecasts if name in BASELINES and not BASELINES[name].yardstick]
    if not is_intermittent(folds.panel):
        return names
    scored = ~np.isnan(folds.actuals)
    volumes = {name: np.abs(forecasts[name].point[scored]).sum() for name in names}
    # After a surge that no baseline foresaw, the one that came closest sets the bar.
    reachable = min(np.abs(folds.actuals[scored]).sum(), max(volumes.values()))
    return [name for name in names if volumes[name] >= _LEAST_VOLUME * reachable]
