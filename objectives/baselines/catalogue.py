"""Forecasts that need no network. A new baseline is one entry in `BASELINES`."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.arrays import Floats, Ints
from ..data.blocks import Block
from ..data.panel import Panel
from ..features.running_statistics import lagged, latest, running_mean, trailing_mean
from ..scoring.metrics import is_intermittent
from .linear import linear

_MOST_ETS_SERIES, _MOST_ETS_VALUES = 5000, 200_000
"""ETS takes twenty times as long as Theta, so past either of these it must be asked for."""
_RECENT_VALUES = 600
_LONGEST_FITTED_SEASON = 24
_LOCAL_CHANGES = 3


@dataclass(frozen=True)
class Baseline:
    forecast: Callable[[Block], Floats]
    """Forecasts as (origins, horizon). NaN marks where it has none."""
    by_default: Callable[[Panel], bool] = lambda training: True
    fitted: bool = False
    """Whether it fits a model to each series, which is slow enough to share out between workers."""
    yardstick: bool = False
    """Whether it is only there to be compared with, and is never recommended."""


def baseline_forecasts(name: str, block: Block) -> tuple[Floats, int]:
    """The forecasts, and the number of series on which the seasonal naive or naive forecast had to stand in."""
    forecasts = np.array(np.broadcast_to(BASELINES[name].forecast(block), (len(block), block.horizon)))
    failed = ~np.isfinite(forecasts)
    if failed.any():
        simpler = _seasonal_naive(block)
        forecasts[failed] = np.where(np.isnan(simpler), _naive(block), simpler)[failed]
    return np.maximum(forecasts, block.floors), len(np.unique(block.series[failed.any(axis=1)]))


def default_baselines(training: Panel) -> list[str]:
    return [name for name, baseline in BASELINES.items() if baseline.by_default(training)]


def _at_origins(block: Block, running: Floats) -> Floats:
    return block.panel.lookup(running, block.series, block.origins - 1)


def _naive(block: Block) -> Floats:
    return _at_origins(block, latest(block.panel.values, block.panel.offsets))


def _same_place(block: Block, running: Floats, origins: Ints) -> Floats:
    """For each forecast point, the running value at its place in the last season before `origins`."""
    season = block.panel.season
    positions = origins[:, None] - season + (block.positions - origins[:, None]) % season
    return block.panel.lookup(running, block.series[:, None], positions)[..., 0]


def _seasonal_naive(block: Block) -> Floats:
    return _same_place(block, latest(block.panel.values, block.panel.offsets, block.panel.season), block.origins)


def _seasonal_mean(block: Block) -> Floats:
    """The mean of each place in the season, over the values before the block."""
    panel = block.panel
    return _same_place(block, running_mean(panel.values, panel.offsets, panel.season), block.starts[block.series])


def _recent_mean(block: Block) -> Floats:
    """The mean of the last season or the last horizon, whichever is longer, and of at least three values."""
    panel = block.panel
    return _at_origins(block, trailing_mean(panel.values, panel.offsets, max(panel.season, block.horizon, 3)))


def _drift(block: Block) -> Floats:
    """The seasonal naive forecast, rising by the mean of the last three changes from one season to the next."""
    panel = block.panel
    changes = panel.values - lagged(panel.values, panel.offsets, panel.season)
    change = _at_origins(block, trailing_mean(changes, panel.offsets, _LOCAL_CHANGES))
    return _seasonal_naive(block) + change * (np.arange(block.horizon) // panel.season + 1)


def _statsforecast(model_name: str, seasons_up_to: float | None) -> Callable[[Block], Floats]:
    """Fit once on a series' recent values before the block, then roll forward through its origins."""

    def forecast(block: Block) -> Floats:
        from .statsforecast_models import model_named

        panel = block.panel
        season = (
            {} if seasons_up_to is None else {"season_length": panel.season if panel.season <= seasons_up_to else 1}
        )
        filled = latest(panel.values, panel.offsets, panel.season)
        filled = np.where(np.isnan(filled), latest(panel.values, panel.offsets), filled)
        recent = max(_RECENT_VALUES, 4 * panel.season)

        def before(series: int, position: int) -> Floats:
            # A model's initial states belong to the first value it was fitted on. So its history starts there, and
            # only when that has grown long, whole seasons later.
            first = max(0, block.starts[series] - recent)
            first += max(0, position - first - 3 * recent) // panel.season * panel.season
            values = filled[panel.offsets[series] :][first:position]
            return values[~np.isnan(values)]

        forecasts = np.full((len(block), block.horizon), np.nan)
        indices, firsts = np.unique(block.series, return_index=True)
        for series, rows in zip(indices, np.split(np.arange(len(block)), firsts[1:]), strict=True):
            model = model_named(model_name, **season)
            histories = [before(series, origin) for origin in block.origins[rows]]
            forecasts[rows] = _rolled(model, before(series, block.starts[series]), histories, block.horizon)
        return forecasts

    return forecast


def _rolled(model: Any, training: Floats, histories: list[Floats], horizon: int) -> Floats:
    # The optimisers' tolerances suit values near 1, not 1e-9 or 1e12. A power of two rescales without rounding.
    unit = 2.0 ** (np.frexp(np.abs(training).max(initial=0))[1] - 10)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            model.fit(training / unit)
            roll = getattr(model, "forward", model.forecast)
            found = [
                model.predict(horizon) if np.array_equal(history, training) else roll(history / unit, horizon)
                for history in histories
            ]
            return np.array([each["mean"] * unit for each in found])
    except Exception:  # statsforecast raises many kinds, plain Exception among them, on series it cannot fit.
        return np.full((len(histories), horizon), np.nan)


def _suits_ets(training: Panel) -> bool:
    return (
        len(training) <= _MOST_ETS_SERIES and int(training.lengths.clip(max=_RECENT_VALUES).sum()) <= _MOST_ETS_VALUES
    )


def _suits_ces(training: Panel) -> bool:
    """Complex exponential smoothing improves the blend only where there is no season."""
    return training.season == 1 and _suits_ets(training)


BASELINES = {
    "naive": Baseline(_naive),
    "seasonal_naive": Baseline(_seasonal_naive),
    "seasonal_mean": Baseline(_seasonal_mean),
    "recent_mean": Baseline(_recent_mean),
    "drift": Baseline(_drift),
    "theta": Baseline(_statsforecast("DynamicOptimizedTheta", np.inf), fitted=True),
    "ets": Baseline(_statsforecast("AutoETS", _LONGEST_FITTED_SEASON), _suits_ets, fitted=True),
    "ces": Baseline(_statsforecast("AutoCES", _LONGEST_FITTED_SEASON), _suits_ces, fitted=True),
    "arima": Baseline(_statsforecast("AutoARIMA", _LONGEST_FITTED_SEASON), lambda training: False, fitted=True),
    "imapa": Baseline(_statsforecast("IMAPA", None), is_intermittent, fitted=True),
    "zero": Baseline(lambda block: np.zeros(1), is_intermittent, yardstick=True),
    "linear": Baseline(linear, lambda training: bool(training.regressors), fitted=True),
}
