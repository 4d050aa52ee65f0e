"""Generated series, which give a network the prior that a few real ones cannot."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..data.arrays import Ints, offsets_of, ranges
from ..data.calendars import Calendar
from ..data.panel import ALL, Panel
from .encoding import Encoding
from .history import History
from .scales import Scales
from .seasons import seasons_of
from .simulation import simulated_series

_VALUES = 250_000
_FEWEST_SERIES, _MOST_SERIES = 16, 800
_FEW_COLUMNS = 8
"""Each column of regressors takes time and memory, so with more than this there are fewer series."""
_SHORTEST = 16
_HORIZONS_IN_THE_PRIOR = 400
_LEAST_SHARE, _MOST_SHARE = 0.1, 0.97
_SEED = 0
"""The prior is part of the recipe. A network's own seed decides which of its windows are drawn."""


def generated_share(windows: int, horizon: int) -> float:
    """The share of a batch that is generated: nearly all for one short series, and a tenth for a large panel."""
    share = _HORIZONS_IN_THE_PRIOR / (_HORIZONS_IN_THE_PRIOR + windows / horizon)
    return min(max(share, _LEAST_SHARE), _MOST_SHARE)


def generated_history(training: Panel, encoding: Encoding, horizon: int, transform: str) -> History:
    """Series with the panel's seasons, about as long as its longer series. They borrow its regressors, and no value."""
    seasons = seasons_of(training.season)
    enough = max(60, 8 * horizon, 12 * min(seasons, default=1), 4 * max(seasons, default=1))
    longer = np.flatnonzero(training.lengths >= max(1, np.median(training.lengths)))
    if not encoding.columns:
        # Rounding the length lets a study's blocks share their generated series, which take as long as a network.
        length = max(_SHORTEST, 2 ** int(np.ceil(np.log2(np.median(training.lengths[longer])))))
        return _shared_history(training.calendar, min(length, enough), encoding, horizon, transform)
    random = np.random.default_rng(_SEED)
    lenders = random.choice(longer, _count(min(enough, int(training.lengths.max())), len(encoding.columns)))
    lengths = np.minimum(training.lengths[lenders], enough)
    borrowed = ranges(training.offsets[lenders + 1] - lengths, lengths)
    regressors = tuple(replace(each, values=each.values[borrowed]) for each in training.regressors)
    panel = _filled(replace(_blank(training.calendar, lengths), regressors=regressors), encoding, horizon, random)
    return History(panel, lengths, horizon, encoding, Scales.fit(panel), transform)


@lru_cache(maxsize=4)
def _shared_history(calendar: Calendar, length: int, encoding: Encoding, horizon: int, transform: str) -> History:
    panel, scales = _shared_panel(calendar, length, horizon)
    return History(panel, panel.lengths, horizon, encoding, scales, transform)


@lru_cache(maxsize=2)
def _shared_panel(calendar: Calendar, length: int, horizon: int) -> tuple[Panel, Scales]:
    panel = _filled(
        _blank(calendar, np.full(_count(length), length)), Encoding(), horizon, np.random.default_rng(_SEED)
    )
    return panel, Scales.fit(panel)


def _count(length: int, columns: int = 0) -> int:
    count = min(_VALUES // length, _MOST_SERIES)
    return max(count * _FEW_COLUMNS // max(columns, _FEW_COLUMNS), _FEWEST_SERIES)


def _blank(calendar: Calendar, lengths: Ints) -> Panel:
    """A network is told neither the category nor the dates of a generated series, so any will do."""
    names, offsets = np.full(len(lengths), ALL, object), offsets_of(lengths)
    return Panel(names, names, np.zeros(offsets[-1]), offsets, np.zeros_like(lengths), calendar)


def _filled(blank: Panel, encoding: Encoding, horizon: int, random: np.random.Generator) -> Panel:
    seasons, known = seasons_of(blank.season), [column.values(blank) for column in encoding.columns if column.known]
    values = [
        simulated_series(int(length), seasons, horizon, [each[first : first + length] for each in known], random)
        for first, length in zip(blank.offsets, blank.lengths, strict=False)
    ]
    return replace(blank, values=np.concatenate(values))
