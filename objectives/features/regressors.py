"""At each position of a panel, summaries of its regressors up to there."""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, lagged
from ..data.panel import Panel
from .encoding import Encoding
from .running_statistics import Part, in_parts, running_mean
from .summaries import Profiles

_SHORTEST_LEVEL = 8
"""Without a season, a surprise is a value's distance from the mean of about this many."""


@dataclass(frozen=True)
class Regressors:
    """Arrays of (positions, columns), in units of each column's spread over all series."""

    values: Float32s
    means: Float32s
    spreads: Float32s
    """The series' own, so far. That of a flag, or of a column that has not varied, is 1."""
    profiles: Float32s
    """The usual deviation at this place in the short season."""
    surprises: Float32s
    """What level and profile did not foretell: of each known column, and last of the series itself."""

    @classmethod
    def of(cls, panel: Panel, encoding: Encoding, short: Profiles | None) -> Regressors:
        return cls(*in_parts(panel.offsets, lambda part: _tables(panel, encoding, short, part), len(encoding.columns)))


def _tables(whole: Panel, encoding: Encoding, short: Profiles | None, part: Part) -> list[Float32s]:
    panel, offsets = whole.take(part.series), part.offsets
    values = [(column.values(panel) - column.mean) / column.spread for column in encoding.columns]
    means = [running_mean(each, offsets) for each in values]
    variances = [running_mean(each**2, offsets) - mean**2 for each, mean in zip(values, means, strict=True)]
    spreads = [
        np.sqrt(np.where((variance > 1e-10) & (not column.flag), variance, 1))
        for variance, column in zip(variances, encoding.columns, strict=True)
    ]
    season, trust = (short.season, lagged(short.trust[part.cut], offsets, 1)) if short else (1, np.zeros(1))
    pairs = [_profile_and_surprise(each, offsets, season, trust) for each in (*values, panel.values)]
    tables = (means, spreads, [profile for profile, _ in pairs[:-1]], [pairs[i][1] for i in (*encoding.known, -1)])
    summaries = (np.nan_to_num(np.stack(each, axis=1, dtype=np.float32)) for each in tables)
    return [np.stack(values, axis=1, dtype=np.float32), *summaries]


def _profile_and_surprise(values: Floats, offsets: Ints, season: int, trust: Floats) -> tuple[Floats, Floats]:
    level = running_mean(values, offsets, decay=1 - 1 / max(season, _SHORTEST_LEVEL))
    surprise = values - lagged(level, offsets, 1)
    if season == 1:
        return np.zeros_like(values), surprise
    profile = np.nan_to_num(running_mean(surprise, offsets, season, 0.85))
    return profile, surprise - trust * np.nan_to_num(lagged(profile, offsets, season))
