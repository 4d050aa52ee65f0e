"""At each position of a panel, summaries of its series up to there. Saved models rely on what each one means.

mean        the mean value
drift       the mean change from one value to the next
volatility  the mean size of those changes
size        what the seasonal swing is in proportion to
usual       at this place in the season, the mean distance of a value from the mean of the season that it ends
recent      the same as a share of `size`, with each season counting 0.8 times as much as the one after it
"""

import numpy as np

from ..data.arrays import Floats, lagged, ratio
from ..data.panel import Panel
from .running_statistics import latest, running_mean, trailing_mean
from .transforms import Transform

_PROFILE_DECAY = 0.8
_VALUES_AT_ONCE = 500_000


def running_summaries(panel: Panel, transform: Transform) -> dict[str, Floats]:
    """Arrays laid out like the panel's values. They are made a part at a time, to keep the temporary ones small."""
    summaries: dict[str, Floats] = {}
    edges = np.flatnonzero(np.diff(panel.offsets[:-1] // _VALUES_AT_ONCE)) + 1
    for series in np.split(np.arange(len(panel)), edges):
        for name, part in _summaries(panel.take(series), transform).items():
            if name not in summaries:
                # float32 would lose changes of 1 around a mean of a billion. The others need no such precision.
                summaries[name] = np.empty(len(panel.values), np.float64 if name == "mean" else np.float32)
            summaries[name][panel.offsets[series[0]] : panel.offsets[series[-1] + 1]] = part
    return summaries


def _summaries(panel: Panel, transform: Transform) -> dict[str, Floats]:
    values, offsets, season = panel.values, panel.offsets, panel.season
    last = latest(values, offsets)
    changes = values - lagged(last, offsets, 1)
    summaries = {
        "mean": running_mean(values, offsets),
        "drift": running_mean(changes, offsets),
        "volatility": running_mean(np.abs(changes), offsets),
    }
    if season == 1:
        return summaries
    deviations = values - trailing_mean(values, offsets, season)
    deviations[np.isnan(lagged(last, offsets, season - 1))] = np.nan
    size = latest(transform.season_sizes(panel), offsets).astype(np.float32)
    return summaries | {
        "size": size,
        "usual": running_mean(deviations, offsets, season),
        "recent": running_mean(ratio(deviations, size), offsets, season, _PROFILE_DECAY),
    }
