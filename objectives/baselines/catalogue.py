"""Every baseline by name. A new one is one entry in `BASELINES`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Floats
from ..data.blocks import Block
from ..data.panel import Panel
from ..data.sparsity import is_intermittent
from . import simple
from .linear import linear
from .long_seasons import mstl, seasons_of
from .pretrained import CHRONOS
from .statistical import RECENT_VALUES, fitted

_MOST_ETS_SERIES, _MOST_ETS_VALUES = 5000, 200_000
"""ETS takes five times as long as Theta, so past either of these it must be asked for."""
_LONGEST_FITTED_SEASON = 24


@dataclass(frozen=True)
class Baseline:
    forecast: Callable[[Block], Floats] | None
    """Forecasts as (origins, horizon). NaN marks where it has none. The pretrained model has its own job instead."""
    by_default: Callable[[Panel], bool] = lambda training: True
    fitted: bool = False
    """Whether it fits a model to each series, which is slow enough to share out between workers."""
    yardstick: bool = False
    """Whether it is only there to be compared with, and is never recommended."""
    reads_regressors: bool = False


def baseline_forecasts(name: str, block: Block) -> tuple[Floats, int]:
    """The forecasts, and the number of series on which the seasonal naive or naive forecast had to stand in."""
    forecast = BASELINES[name].forecast
    assert forecast, f"{name} needs its weights"
    return with_stand_ins(forecast(block), block)


def with_stand_ins(found: Floats, block: Block) -> tuple[Floats, int]:
    forecasts = np.array(np.broadcast_to(found, (len(block), block.horizon)))
    failed = ~np.isfinite(forecasts)
    if failed.any():
        simpler = simple.seasonal_naive(block)
        forecasts[failed] = np.where(np.isnan(simpler), simple.naive(block), simpler)[failed]
    return np.maximum(forecasts, block.floors), len(np.unique(block.series[failed.any(axis=1)]))


def default_baselines(training: Panel) -> list[str]:
    return [name for name, baseline in BASELINES.items() if baseline.by_default(training)]


def _suits_ets(training: Panel) -> bool:
    return len(training) <= _MOST_ETS_SERIES and int(training.lengths.clip(max=RECENT_VALUES).sum()) <= _MOST_ETS_VALUES


def _suits_ces(training: Panel) -> bool:
    """Complex exponential smoothing improves the blend only where there is no season."""
    return training.season == 1 and _suits_ets(training)


def _suits_mstl(training: Panel) -> bool:
    """Where a typical series has twice seen a season that is too long for the other fitted baselines."""
    seen = [
        each for each in seasons_of(training.season) if 2 * each < np.median(training.lengths[training.lengths > 0])
    ]
    return max(seen, default=0) > _LONGEST_FITTED_SEASON and len(training) <= _MOST_ETS_SERIES


def _if_short(season: int) -> int:
    """These models have a parameter for each place in the season, and so must ignore a long one."""
    return season if season <= _LONGEST_FITTED_SEASON else 1


BASELINES = {
    "naive": Baseline(simple.naive),
    "seasonal_naive": Baseline(simple.seasonal_naive),
    "seasonal_mean": Baseline(simple.seasonal_mean),
    "recent_mean": Baseline(simple.recent_mean),
    "drift": Baseline(simple.drift),
    "theta": Baseline(fitted(lambda models, season: models.DynamicOptimizedTheta(season)), fitted=True),
    "ets": Baseline(fitted(lambda models, season: models.StepwiseETS(_if_short(season))), _suits_ets, fitted=True),
    "auto_ets": Baseline(
        fitted(lambda models, season: models.AutoETS(_if_short(season))), lambda _: False, fitted=True
    ),
    "ces": Baseline(fitted(lambda models, season: models.AutoCES(_if_short(season))), _suits_ces, fitted=True),
    "mstl": Baseline(mstl, _suits_mstl, fitted=True),
    "arima": Baseline(
        fitted(lambda models, season: models.AutoARIMA(season_length=_if_short(season))), lambda _: False, fitted=True
    ),
    "imapa": Baseline(fitted(lambda models, season: models.IMAPA()), is_intermittent, fitted=True),
    "zero": Baseline(lambda block: np.zeros(1), is_intermittent, yardstick=True),
    "linear": Baseline(linear, lambda training: bool(training.regressors), fitted=True, reads_regressors=True),
    CHRONOS: Baseline(None, lambda _: False),
}
