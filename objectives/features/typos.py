"""Values that are wildly out of line, which no summary or scale may see."""

import numpy as np

from ..data.arrays import Flags, Floats, Ints, lagged, offsets_of, ranges
from ..data.panel import Panel
from .running_statistics import in_parts, latest, running_sum, typical_size

OPENING = 12
"""A series' first values have no past to be judged by, so they are judged by the rest of this many."""
_SUDDEN, _HUGE = 12, 5
"""A spike is this many typical changes from its neighbours, and this many times their size, or as many times less."""


def without_typos(panel: Panel, fitted: Ints) -> Floats:
    """The values, with the median of three in place of each spike. Only the first `fitted` may judge an earlier one.

    A spike is kept if it repeats one a season before, or once the series has had two. After a change of level the
    median has moved by the second value, so only the first is lost.
    """
    openings = np.minimum(fitted, panel.lengths).clip(0, OPENING)
    return in_parts(
        panel.offsets, lambda part: [_mended(panel.values[part.cut], part.offsets, openings[part.series], panel.season)]
    )[0]


def _mended(values: Floats, offsets: Ints, openings: Ints, season: int) -> Floats:
    medians, peaks, dips = _spikes(values, offsets)
    spikes = peaks | dips

    # Only peaks are judged backwards: a series that starts near zero has been launched, and not mistyped.
    backwards = ranges(offsets[:-1], openings)[::-1]
    early_medians, early, _ = _spikes(values[backwards], offsets_of(openings[::-1]))
    spikes[backwards[early]], medians[backwards[early]] = True, early_medians[early]

    counts = spikes.astype(np.float64)
    repeated = (running_sum(counts, offsets) > 2) | (lagged(counts, offsets, season) > 0)
    return np.where(spikes & ~repeated, medians, values)


def _spikes(values: Floats, offsets: Ints) -> tuple[Floats, Flags, Flags]:
    """The median of each value and the two before it; which values lie far above that, and which far below."""
    filled = latest(values, offsets)
    before, earlier = lagged(filled, offsets, 1), lagged(filled, offsets, 2)
    medians = np.clip(values, np.minimum(before, earlier), np.maximum(before, earlier))
    sudden = np.abs(values - medians) > _SUDDEN * typical_size(values - before, offsets)
    huge = np.abs(values) > _HUGE * np.maximum(np.abs(medians), typical_size(values, offsets))
    return medians, sudden & huge, sudden & (np.abs(values) < np.abs(medians) / _HUGE)
