"""Series that have stopped, such as a product that was withdrawn a year ago."""

import numpy as np

from ..data.arrays import Flags, Floats, Ints
from ..data.panel import Panel
from .running_statistics import in_parts
from .seasons import seasons_of

_SHORTEST_STOP = 4
_TIMES_ANY_PAUSE = 3


def has_stopped(panel: Panel) -> Flags:
    """At each position, whether zeros have followed other values for a whole season, and far longer than ever before.

    Of two seasons it takes the longer, so an off-season is no stop. Nor is a pause between rare sales.
    """
    least = max((_SHORTEST_STOP, *seasons_of(panel.calendar)))
    return in_parts(panel.offsets, lambda part: [_stopped(panel.values[part.cut], part.offsets, least)])[0]


def _stopped(values: Floats, offsets: Ints, least: int) -> Flags:
    firsts = np.repeat(offsets[:-1], np.diff(offsets))
    active, zeros = np.abs(values) > 0, np.append(0, np.cumsum(values == 0))
    counts = np.append(0, np.cumsum(active))
    run_starts = np.maximum(np.maximum.accumulate(np.where(active, np.arange(1, len(values) + 1), 0)), firsts)
    runs, active_so_far = zeros[1:] - zeros[run_starts], counts[1:] - counts[firsts]
    # A pause is a run of zeros between two other values. Adding `firsts` starts the maximum afresh in each series.
    pauses = np.where(active & (active_so_far > 1), np.roll(runs, 1), 0)
    longest = np.maximum.accumulate(pauses + firsts) - firsts
    return np.asarray((runs >= least) & (runs > _TIMES_ANY_PAUSE * longest) & (active_so_far >= least))
