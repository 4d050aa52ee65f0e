"""Where each series' blocks are counted back from.

A study stores its rule and works its split out again when it is opened, so a rule must keep its meaning.
"""

import numpy as np

from .arrays import Flags, Ints
from .panel import Panel

_LATE_STEPS = 6
"""A series that lacks no more than these is late, however short the horizon."""


def default_ends(panel: Panel) -> str:
    """Shared, where most series end on one date. Otherwise own, which a study must first check for a leak."""
    return "shared" if np.mean(panel.starts + panel.lengths == _commonest_end(panel)) > 0.5 else "own"


def shared_ends(panel: Panel) -> str:
    """The rule that gives this panel one end for all series. The commonest end may be that of a single series."""
    return "shared" if _commonest_end(panel) == _end_reached_by_most(panel) else "shared-by-most"


def end_lengths(panel: Panel, ends: str) -> Ints:
    """Each series' length up to where its blocks are counted back from."""
    if ends == "own":
        return panel.lengths
    return (_commonest_end(panel) if ends == "shared" else _end_reached_by_most(panel)) - panel.starts


def block_spans(panel: Panel, ends: str) -> Ints:
    """What a percentage is taken of. Shared ends need one answer for all series: the median length."""
    lengths = end_lengths(panel, ends)
    if ends == "own":
        return lengths
    running = lengths if ends == "shared" else lengths[(lengths > 0) & (lengths <= panel.lengths)]
    return np.full(len(panel), int(np.median(running)))


def has_ended(panel: Panel, horizon: int) -> Flags:
    """Which series have been silent for more than a horizon, and for longer than they have ever paused before.

    The silence is counted up to the latest end that a tenth of the series reach, so that a few strays end no others.
    """
    ends = panel.starts + panel.lengths
    silences = np.quantile(ends, 0.9, method="higher") - ends
    ended = np.asarray(silences > max(horizon, _LATE_STEPS))
    for series in np.flatnonzero(ended).tolist():
        seen = np.flatnonzero(~np.isnan(panel.series(series)))
        ended[series] = silences[series] >= np.diff(seen).max(initial=0)
    return ended


def _commonest_end(panel: Panel) -> int:
    ticks, counts = np.unique(panel.starts + panel.lengths, return_counts=True)
    return int(ticks[counts == counts.max()][-1])


def _end_reached_by_most(panel: Panel) -> int:
    """The latest end at which most series are running, or failing that as many as ever are.

    A series counts in the second half of its life, when it has a history to be forecast from.
    """
    ends = np.sort(panel.starts + panel.lengths)
    halfway = np.sort(panel.starts + panel.lengths // 2)
    running = np.searchsorted(halfway, ends) - np.searchsorted(ends, ends)
    return int(ends[running >= min(len(panel) // 2 + 1, int(running.max()))][-1])
