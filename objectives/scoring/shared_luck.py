"""How much of a lead could be one period's luck, shared by series that move together.

If all shops have a good month, the method that happened to forecast higher wins in every shop. That is one piece of
evidence, and not one for each shop. To measure it, the two forecasts are kept as they are, and are scored against the
surprises of earlier periods, which the series had together. The lead then swings from one of these replays to the next.
"""

from dataclasses import replace

import numpy as np

from lstmsweep.search_spaces import METRICS

from ..data.arrays import Floats, Ints, group_means, ratio
from .forecast import Forecast
from .metrics import finished, totals
from .points import Points

_MOST_REPLAYS, _FEWEST_REPLAYS = 24, 3
_MOST_ROWS, _FEWEST_ROWS = 400, 20
_MOST_POINTS = 10_000


def shared_luck(metric: str, points: Points, first: Forecast, second: Forecast) -> tuple[float, float]:
    """The variance that the series' co-movement adds to the first forecast's lead, and its degrees of freedom."""
    count = min(len(first.point), _MOST_ROWS, max(_FEWEST_ROWS, _MOST_POINTS // len(points.steps)))
    rows = np.sort(np.random.default_rng(0).permutation(len(first.point))[:count])
    sample, first, second = points.take(rows), first.take(rows), second.take(rows)
    horizon, units = int(points.steps[-1]) + 1, int(sample.series_units.max()) + 1
    surprises, history = _surprises(sample, horizon)
    if len(surprises) < _FEWEST_REPLAYS or units < 2:
        return 0.0, 1.0

    middle = (first.point + second.point) / 2
    actuals = middle + surprises * _shrinkage(sample, np.abs(sample.actuals - middle), np.abs(surprises))
    leads = _leads(metric, sample, np.where(np.isnan(sample.actuals), np.nan, actuals), first, second)
    # The variance of a sum, less the variances of its terms, is what their covariances add.
    covariance = leads.sum(axis=1).var(ddof=1) - leads.var(axis=0, ddof=1).sum()
    return max(0.0, float(covariance) * units / (units - 1)), max(2.0, min(len(surprises) - 1, 1.5 * history / horizon))


def _surprises(points: Points, horizon: int) -> tuple[Floats, int]:
    """The seasonal naive errors of earlier periods as (replays, rows, steps), and how many steps back they reach."""
    panel, history = points.panel, int(np.median(points.origins))
    season = panel.season if history >= 2 * (panel.season + horizon) else 1
    furthest = min(history - season, _MOST_REPLAYS * horizon)
    shifts = np.unique(np.linspace(horizon, furthest, _MOST_REPLAYS if furthest >= horizon else 0).astype(np.int64))
    origins = (points.origins - shifts[:, None])[..., None]

    def values(positions: Ints) -> Floats:
        return panel.lookup(panel.values, points.owners[:, None], positions)[..., 0]

    return values(origins + points.steps) - values(origins - season + points.steps % season), furthest


def _shrinkage(points: Points, errors: Floats, surprises: Floats) -> float:
    """How large the methods' own errors are beside the naive ones, whose pattern alone is wanted."""
    rows = np.arange(len(errors))[:, None]
    ours, naive = (
        group_means(np.broadcast_to(rows, each.shape).ravel(), each.ravel(), len(rows)) for each in (errors, surprises)
    )
    ratios = ratio(ours, naive)
    return min(1.0, float(np.nanmean(ratios.clip(max=3)))) if np.isfinite(ratios).any() else 1.0


def _leads(metric: str, points: Points, actuals: Floats, first: Forecast, second: Forecast) -> Floats:
    """Each series' part of the difference in score, as (replays, series)."""
    replays, units = len(actuals), int(points.series_units.max()) + 1
    stacked = replace(points, actuals=np.concatenate(actuals), series=np.tile(points.series, replays))
    groups = (np.arange(replays)[:, None] * units + points.series_units).reshape(-1, 1)
    rows, parts, scores = np.tile(np.arange(len(points.owners)), replays), [], []
    for forecast in (first, second):
        found = totals(metric, stacked, forecast.take(rows), groups, replays * units)
        top, bottom = (each.reshape(replays, units) for each in found)
        parts.append(ratio(top, bottom.sum(axis=1, keepdims=True), 0))
        scores.append(np.nan_to_num(finished(metric, top.sum(axis=1), bottom.sum(axis=1))))
    if METRICS[metric].root == "total":  # a - b is (a² - b²) / (a + b).
        return ratio(parts[0] - parts[1], (scores[0] + scores[1])[:, None], 0)
    return parts[0] - parts[1]
