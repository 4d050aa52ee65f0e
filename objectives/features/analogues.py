"""Analogues: the earlier days that looked most like the last one, and what followed them.

A "day" is one short season, and ends at the same place in that season as the window does.
"""

import numpy as np

from ..data.arrays import Float32s, ratio, zeroed
from .frames import RobustWindow

_DAYS = 48
_FEWEST_DAYS = 3
_COMPARED_VALUES = 8
_LEVEL_WEIGHT = 0.3
"""Days are compared by their shape. A difference in level, or in the last value, counts for this much beside it."""


def analogue_paths(window: RobustWindow) -> list[Float32s]:
    """For each of two weightings of the days: the way from the base to what followed them, and their last value's miss.

    The first weighting goes by likeness alone. The second prefers the same day of the week or, where the long season
    is a year, recent days.
    """
    history, season = window.history, window.history.season
    lags = season * (np.arange(_DAYS) + -(-history.horizon // season))
    usable = window.origins[:, None] > lags + season
    ends, shrink = (window.now - lags)[..., None], window.shrink[..., None]

    back = np.unique(np.linspace(0, season - 1, _COMPARED_VALUES).astype(np.int64))
    values = history.trend.last
    earlier, latest = (values.take(each - back, mode="clip") for each in (ends, window.now[..., None]))
    differences = (earlier - latest).astype(np.float32) * shrink
    shifts = differences.mean(axis=-1)
    misses = differences[..., 0] - shifts
    distances = differences.var(axis=-1) + _LEVEL_WEIGHT * (shifts**2 + misses**2) + 1e-3
    likeness = zeroed(usable / distances)

    followed = values.take(ends + 1 + window.steps[:, None], mode="clip") - window.centre[..., None]
    followed = zeroed(followed.astype(np.float32) * shrink - shifts[..., None])
    is_weekly = window.long.season <= 7 * season
    preferred = lags % window.long.season == 0 if is_weekly else np.arange(1, _DAYS + 1) ** -0.5
    guides = []
    for odds in (likeness**2, likeness * preferred):
        totals = odds.sum(axis=1, keepdims=True)
        known = (totals > 0) & usable[:, [_FEWEST_DAYS - 1]]
        weights = (ratio(odds, totals, 0) * known).astype(np.float32)
        guides += [(weights[:, None] @ followed)[:, 0] - window.base * known]
        guides += [(weights * zeroed(misses)).sum(axis=1, keepdims=True)]
    return guides
