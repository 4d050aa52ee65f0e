"""Whether one forecast's lead over another can be told from luck. Every comparison and interval uses this one rule.

A lead must hold across series, allowing for what they share, and also across periods wherever there are enough.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lstmsweep.search_spaces import METRICS

from ..data.arrays import Flags, Floats, Ints
from .dominance import dominant_series
from .forecast import Forecast
from .metrics import finished, score, totals
from .points import Points, count_independent
from .shared_luck import shared_luck

ERROR_RATE = 0.05
"""How often a comparison may call two equal methods different."""
_ENOUGH_SERIES = 20
_FEWEST_UNITS = 4
_FEWEST_PERIODS_TO_CHECK = 3


@dataclass(frozen=True)
class Comparison:
    difference: float
    """The first method's score minus the second's, so below zero favours the first. Dominant series are left out."""
    margin: float | None
    """Half the width of the interval around it. None where there is too little data to have one."""
    units: int
    unit: str
    """What was counted as evidence first: "series" or "periods"."""
    periods: int = 1
    """How many periods the lead was checked across."""
    standard_error: float | None = None
    leads_in_period: bool = False
    """Whether one method is clearly ahead across the series of this period, be that luck or not."""

    @property
    def better(self) -> bool:
        return self.margin is not None and self.difference < -self.margin

    @property
    def worse(self) -> bool:
        return self.margin is not None and self.difference > self.margin

    @property
    def standing(self) -> str:
        """How the first method fared against the second."""
        if self.margin is None:
            return "too little data"
        return "better" if self.better else "worse" if self.worse else "tied"


class Pair(NamedTuple):
    """Two forecasts of the same points."""

    points: Points
    first: Forecast
    second: Forecast

    def take(self, rows: Ints | Flags) -> Pair:
        return Pair(self.points.take(rows), self.first.take(rows), self.second.take(rows))

    def at_step(self, step: int) -> Pair:
        return Pair(self.points.at_step(step), self.first.at_step(step), self.second.at_step(step))

    def without_dominant(self, metric: str) -> Pair:
        dominant = dominant_series(metric, self.points, (self.first, self.second))
        return self.take(~np.isin(self.points.owners, list(dominant))) if dominant else self


class _Noise(NamedTuple):
    """One source of a difference's variance."""

    variance: float
    freedom: float


def compare(metric: str, judged: Pair, earlier: Pair | None = None, *, tests: int = 1) -> Comparison:
    """The difference in score on the `judged` points, with a margin that a true lead must clear.

    `earlier` is the same two methods on the folds. It can only widen the margin, where the lead did not hold there.
    The number of `tests` that are made together widens it too (Bonferroni).
    """
    judged = judged.without_dominant(metric)
    difference, pulls = _pulls(metric, judged, judged.points.series_units)
    leads, overlaps = _period_leads(metric, judged)
    seeds = [_seed_noise(metric, judged.points, each) for each in (judged.first, judged.second) if each.members[1:]]
    by_series = len(pulls) >= min(_ENOUGH_SERIES, len(leads))
    units, unit = (len(pulls), "series") if by_series else (len(leads), "periods")
    if units < 2:
        return Comparison(difference if units else 0.0, None, units, unit)
    if not by_series:
        error, margin = _interval([_period_noise(leads, overlaps), *seeds], ERROR_RATE / 2 / tests)
        return Comparison(difference, margin if units >= _FEWEST_UNITS else None, units, unit, units, error)

    noises = [_Noise(float(np.sum(pulls**2)) * units / (units - 1), units - 1), *seeds]
    clear = abs(difference) > _interval(noises, ERROR_RATE / 2 / tests)[1]
    luck = _Noise(*shared_luck(metric, judged.points, judged.first, judged.second))
    error, margin = _interval([*noises, luck], ERROR_RATE / 2 / tests)
    if units < _FEWEST_UNITS:
        return Comparison(difference, None, units, unit, standard_error=error)
    if earlier and len(leads) < _FEWEST_UNITS:
        before, before_overlaps = _period_leads(metric, earlier.without_dominant(metric))
        leads, overlaps = np.append(before, leads), _side_by_side(before_overlaps, overlaps)
    if len(leads) < _FEWEST_PERIODS_TO_CHECK:
        return Comparison(difference, margin, units, unit, 1, error, clear)
    # The periods' mean lead must pass a one-sided test. So the margin also grows by what it lacks of this lead.
    period_error, period_margin = _interval([_period_noise(leads, overlaps)], ERROR_RATE / tests)
    shortfall = float(np.sign(difference) * (difference - leads.mean()))
    margin = max(margin, period_margin + shortfall)
    return Comparison(difference, margin, units, unit, len(leads), max(error, period_error), clear)


def _interval(noises: list[_Noise], tail: float) -> tuple[float, float]:
    """The standard error, and the margin that leaves `tail` outside on each side."""
    from scipy.special import stdtrit  # It is slow to import, and most commands never need it.

    variance = sum(each.variance for each in noises)
    if variance == 0:
        return 0.0, 0.0
    freedom = 1 / sum((each.variance / variance) ** 2 / each.freedom for each in noises)  # Welch and Satterthwaite
    return math.sqrt(variance), float(stdtrit(freedom, 1 - tail)) * math.sqrt(variance)


def _pulls(metric: str, pair: Pair, units: Ints) -> tuple[float, Floats]:
    """The difference in score, and how far each unit that has a scored point pulls it (the delta method)."""
    values, pulls, scored = [], [], np.zeros(units.max() + 1, bool)
    for forecast in (pair.first, pair.second):
        top, bottom = totals(metric, pair.points, forecast, units[:, None], len(scored))
        if not bottom.any():
            return 0.0, np.empty(0)
        value = float(finished(metric, top.sum(keepdims=True), bottom.sum(keepdims=True))[0])
        slope = 1 / (2 * value) if METRICS[metric].root == "total" and value > 0 else 1
        values.append(value)
        pulls.append(slope * (top - bottom * top.sum() / bottom.sum()) / bottom.sum())
        scored |= (bottom > 0) | (top > 0)
    return values[0] - values[1], (pulls[0] - pulls[1])[scored]


def _period_leads(metric: str, pair: Pair) -> tuple[Floats, Floats]:
    """The difference in score in each period that has one, and how far those periods overlap."""
    units = pair.points.period_units
    first, second = (
        finished(metric, *totals(metric, pair.points, each, units[:, None], int(units.max()) + 1))
        for each in (pair.first, pair.second)
    )
    scored = ~np.isnan(first - second)
    return (first - second)[scored], pair.points.period_overlaps[np.ix_(scored, scored)]


def _period_noise(leads: Floats, overlaps: Floats) -> _Noise:
    """Periods that overlap are alike, so they vary less than independent ones would, and count for fewer."""
    count = len(leads)
    independent = max(count_independent(overlaps), 1.1)
    variance = float(leads.var()) * independent / (independent - 1)
    return _Noise(variance / independent, max(1.0, count**2 / float(np.sum(overlaps**2)) - 1))


def _seed_noise(metric: str, points: Points, forecast: Forecast) -> _Noise:
    scores = [score(metric, points, each) for each in forecast.members]
    return _Noise(float(np.var(scores, ddof=1)) / len(scores), len(scores) - 1)


def _side_by_side(first: Floats, second: Floats) -> Floats:
    """The overlaps of two sets of periods that share no step."""
    apart = np.zeros((len(first), len(second)))
    return np.block([[first, apart], [apart.T, second]])
