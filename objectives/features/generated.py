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


class Generated:
    """Some generated series, and their history under each transform that has been asked for."""

    def __init__(self, panel: Panel, encoding: Encoding, horizon: int) -> None:
        self._panel, self._encoding, self._horizon, self._scales = panel, encoding, horizon, Scales.fit(panel)
        self._histories: dict[str, History] = {}

    @staticmethod
    def like(training: Panel, encoding: Encoding, horizon: int) -> Generated:
        """Series with the panel's seasons, about as long as its longer ones. They borrow only its regressors."""
        seasons, encoding = seasons_of(training.calendar), replace(encoding, shared_season=())
        enough = max(60, 8 * horizon, 12 * min(seasons, default=1), 4 * max(seasons, default=1))
        longer = np.flatnonzero(training.lengths >= max(1, np.median(training.lengths)))
        if not encoding.columns:
            # Rounding the length lets a study's blocks share their series, which take as long to make as a network.
            length = max(_SHORTEST, 2 ** int(np.ceil(np.log2(np.median(training.lengths[longer])))))
            return _without_regressors(training.calendar, min(length, enough), encoding, horizon)
        random = np.random.default_rng(_SEED)
        lenders = random.choice(longer, _count(min(enough, int(training.lengths.max())), len(encoding.columns)))
        lengths = np.minimum(training.lengths[lenders], enough)
        borrowed = ranges(training.offsets[lenders + 1] - lengths, lengths)
        regressors = tuple(replace(each, values=each.values[borrowed]) for each in training.regressors)
        return _filled(replace(_blank(training.calendar, lengths), regressors=regressors), encoding, horizon, random)

    def history(self, transform: str) -> History:
        if transform not in self._histories:
            panel = self._panel
            history = History(panel, panel.lengths, self._horizon, self._encoding, self._scales, transform)
            self._histories[transform] = history
        return self._histories[transform]


@lru_cache(maxsize=2)
def _without_regressors(calendar: Calendar, length: int, encoding: Encoding, horizon: int) -> Generated:
    return _filled(_blank(calendar, np.full(_count(length), length)), encoding, horizon, np.random.default_rng(_SEED))


def _count(length: int, columns: int = 0) -> int:
    count = min(_VALUES // length, _MOST_SERIES)
    return max(count * _FEW_COLUMNS // max(columns, _FEW_COLUMNS), _FEWEST_SERIES)


def _blank(calendar: Calendar, lengths: Ints) -> Panel:
    """A network is told neither the category nor the dates of a generated series, so any will do."""
    names, offsets = np.full(len(lengths), ALL, object), offsets_of(lengths)
    return Panel(names, names, np.zeros(offsets[-1]), offsets, np.zeros_like(lengths), calendar)


def _filled(blank: Panel, encoding: Encoding, horizon: int, random: np.random.Generator) -> Generated:
    seasons = seasons_of(blank.calendar)
    known = [column.values(blank) for column in encoding.columns if column.known]
    values = [
        simulated_series(int(length), seasons, horizon, [each[first : first + length] for each in known], random)
        for first, length in zip(blank.offsets, blank.lengths, strict=False)
    ]
    return Generated(replace(blank, values=np.concatenate(values)), encoding, horizon)
