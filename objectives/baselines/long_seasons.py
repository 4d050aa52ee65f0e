"""A baseline for long seasons, such as a year of weeks or a week of hours: MSTL, and a smoothed level beneath it."""

import numpy as np

from ..data.arrays import Floats
from ..data.blocks import Block
from .statistical import gaps_filled

_DAYS = (24, 48, 96)
_SEASONS_READ = 6
_SMOOTHINGS = (1.0, 0.5, 0.25, 0.1, 0.04, 0.015, 0.005)
_CHECKED_STEPS = 6


def seasons_of(season: int) -> tuple[int, ...]:
    """The season and, if it is a day of hours or of parts of an hour, the week."""
    return (season, 7 * season) if season in _DAYS else (season,)


def mstl(block: Block) -> Floats:
    """Each origin decomposes its own last six seasons. NaN where a series has not seen a season twice."""
    panel, values = block.panel, gaps_filled(block.panel)
    seasons, forecasts = seasons_of(panel.season), np.full((len(block), block.horizon), np.nan)
    for row, (series, origin) in enumerate(zip(block.series, block.origins, strict=True)):
        history = values[panel.offsets[series] :][max(0, origin - _SEASONS_READ * seasons[-1]) : origin]
        history = history[~np.isnan(history)]
        if seen := [each for each in seasons if 1 < each < len(history) / 2]:
            forecasts[row] = _forecast(history, seen, block.horizon)
    return forecasts


def _forecast(history: Floats, seasons: list[int], horizon: int) -> Floats:
    from statsmodels.tsa.seasonal import MSTL  # It takes a second, so only the workers that need it import it.

    # One pass, with the slow curves worked out at every few values only, is 30 times as fast as the default.
    jump = 1 + seasons[0] // 4
    options = {"seasonal_deg": 0, "inner_iter": 1, "trend_jump": jump, "low_pass_jump": jump}
    patterns = MSTL(history, periods=seasons, iterate=1, stl_kwargs=options).fit().seasonal.reshape(len(history), -1)
    ahead = [patterns[np.arange(horizon) % season - season, place] for place, season in enumerate(seasons)]
    return np.asarray(_level(history - patterns.sum(axis=1), horizon) + sum(ahead))


def _level(values: Floats, horizon: int) -> float:
    """Exponential smoothing, at the rate that has forecast these values best over the whole horizon."""
    from scipy.signal import lfilter

    levels = np.array([lfilter([rate], [1, rate - 1], values - values[0]) + values[0] for rate in _SMOOTHINGS])
    steps = np.linspace(1, min(horizon, len(values) // 2), _CHECKED_STEPS).astype(np.int64)
    errors = sum(np.abs(levels[:, :-step] - values[step:]).mean(axis=1) for step in steps)
    return float(levels[np.argmin(errors), -1])
