"""At each position of a panel, format 1's summaries of its series up to there.

last        the latest value
mean        the mean value
drift       the mean change from one value to the next
volatility  the mean size of those changes
size        what the seasonal swing is in proportion to
usual       at this place in the season, the mean distance of a value from the mean of the season that it ends
recent      the same as a share of `size`, with each season counting 0.8 times as much as the one after it
"""

from dataclasses import dataclass

import numpy as np

from ...data.arrays import Floats, lagged, ratio
from ...data.panel import Panel
from ..encoding import Encoding
from ..running_statistics import in_parts, latest, running_mean, trailing_mean
from ..transforms import Transform

_PROFILE_DECAY = 0.8
_NAMES = ("last", "mean", "drift", "volatility", "size", "usual", "recent")


@dataclass(frozen=True)
class Format1Summaries:
    """Arrays laid out like the panel's values."""

    values: dict[str, Floats]
    """By name. Without a season, the last three are missing."""
    regressors: list[tuple[Floats, Floats, Floats]]
    """For each column of the encoding: its values, their running mean, and the running mean of their squares."""

    @classmethod
    def of(cls, panel: Panel, encoding: Encoding, transform: Transform) -> Format1Summaries:
        offsets, columns = panel.offsets, (column.values(panel) for column in encoding.columns)
        arrays = in_parts(offsets, lambda part: _summaries(panel.take(part.series), transform))
        regressors = [(values, running_mean(values, offsets), running_mean(values**2, offsets)) for values in columns]
        return cls(dict(zip(_NAMES, arrays, strict=False)), regressors)


def _summaries(panel: Panel, transform: Transform) -> list[Floats]:
    values, offsets, season = panel.values, panel.offsets, panel.season
    last = latest(values, offsets)
    changes = values - lagged(last, offsets, 1)
    # float32 would lose changes of 1 around a mean of a billion. The others need no such precision.
    summaries = [last, running_mean(values, offsets)]
    summaries += [running_mean(each, offsets).astype(np.float32) for each in (changes, np.abs(changes))]
    if season == 1:
        return summaries
    deviations = values - trailing_mean(values, offsets, season)
    deviations[np.isnan(lagged(last, offsets, season - 1))] = np.nan
    size = latest(transform.season_sizes(panel), offsets).astype(np.float32)
    usual = running_mean(deviations, offsets, season)
    recent = running_mean(ratio(deviations, size), offsets, season, _PROFILE_DECAY)
    return [*summaries, size, usual.astype(np.float32), recent.astype(np.float32)]
