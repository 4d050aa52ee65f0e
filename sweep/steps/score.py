"""A past forecast beside what then happened, and beside the naive forecasts from the same cutoff."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lstmsweep.objectives import (
    Block,
    Field,
    Floats,
    Ints,
    Panel,
    Points,
    Scorecard,
    baseline_forecasts,
    default_metric,
    scores_by_series,
)
from lstmsweep.reports import Miss, Scored, some_of
from lstmsweep.search_spaces import InputError, point_metric
from lstmsweep.storage import ForecastRows

from .matching import matched_rows, placed, refuse_other_actuals

_WORST_SHOWN = 10
_MOST_POINTS = 50_000_000


def scored(file: ForecastRows, panel: Panel, metric: str | None) -> Scored:
    """Without a column of cutoffs, each series was forecast once, from the step before its first time in the file."""
    if file.cutoffs is None:
        file = replace(file, cutoffs=pd.Series(file.ticks).groupby(file.series).transform("min").to_numpy() - 1)
    block = _block(file, panel)
    points = Points.of(block)
    rows = matched_rows(points, file)
    refuse_other_actuals(points, file, rows)
    forecasts = {name: placed(values, rows) for name, values in file.methods.items()}
    shared = np.all([np.isfinite(each) for each in forecasts.values()], axis=0)
    if not shared.any():
        raise _nothing_to_score(file, panel)
    points = replace(points, actuals=np.where(shared, points.actuals, np.nan))

    has_history = bool((block.origins > 0).all())
    yardsticks = ("naive", "seasonal_naive")[: has_history * (1 + (panel.season > 1))]
    naive = {name: baseline_forecasts(name, block)[0] for name in yardsticks if name not in forecasts}
    metric = point_metric(metric or (default_metric(block)[0] if has_history else "wape"))
    pairs = [(name, other) for name in forecasts for other in naive]
    kept = shared.any(axis=1)
    field = Field(points.take(kept), {name: each[kept] for name, each in (forecasts | naive).items()})
    card = Scorecard.of(metric, field, pairs)
    if not card.scores[main := next(iter(forecasts))]:
        raise InputError(f"{metric} has nothing to divide by on these series. Use --metric mae.")
    coverage = {name: _coverage(points, rows, columns) for name, columns in file.bounds.items() if name in forecasts}
    return Scored(
        file.source, card, int(shared.sum()), len(file.series), coverage, _worst(metric, field, main), file.unknown_ids
    )


def _block(file: ForecastRows, panel: Panel) -> Block:
    """An origin for each series and cutoff that has an actual after it. One before the data starts has no history."""
    assert file.cutoffs is not None
    origins, leads = file.cutoffs + 1 - panel.starts[file.series], file.ticks - file.cutoffs
    if (leads < 1).any():
        raise InputError(f"{file.source} has a forecast of a time that is not after its cutoff. Correct the cutoffs.")
    arrived = (origins >= 0) & (origins + leads <= panel.lengths[file.series])
    if not arrived.any():
        raise _nothing_to_score(file, panel)
    series, origins = np.unique([file.series[arrived], origins[arrived]], axis=1)
    horizon = int(leads[arrived].max())
    if len(series) * horizon > _MOST_POINTS:
        raise InputError(
            f"{file.source} spans {len(series) * horizon:,} forecast points; the limit is {_MOST_POINTS:,}."
        )
    starts = panel.lengths.copy()
    np.minimum.at(starts, series, origins)
    return Block(panel, starts, series, origins, horizon)


def _nothing_to_score(file: ForecastRows, panel: Panel) -> InputError:
    if not len(file.series):
        return InputError(f"The data has none of the series of {file.source}, such as {some_of(file.unknown_ids)}.")
    first, last, end = panel.calendar.labels(np.array([file.ticks.min(), file.ticks.max(), panel.ticks.max()]))
    return InputError(
        f"{file.source} forecasts {first} to {last}, and the data, which ends at {end}, has no actual to score it on. "
        "Give the data with its history, and with the values that have come in since."
    )


def _coverage(points: Points, rows: Ints, bounds: dict[str, Floats]) -> dict[str, float]:
    """By level, the percentage of the actuals inside the interval."""
    actuals, shares = points.actuals, {}
    for level in (name[3:] for name in bounds if name.startswith("lo-") and f"hi-{name[3:]}" in bounds):
        low, high = (placed(bounds[f"{side}-{level}"], rows) for side in ("lo", "hi"))
        if (bounded := ~np.isnan(actuals + low + high)).any():
            shares[level] = float(100 * ((low <= actuals) & (actuals <= high))[bounded].mean())
    return dict(sorted(shares.items(), key=lambda item: float(item[0])))


def _worst(metric: str, field: Field, method: str) -> list[Miss]:
    points, forecast = field.points, field.forecasts[method]
    scores = scores_by_series(metric, points, forecast)
    misses = []
    for series in np.argsort(-scores, kind="stable")[: min(_WORST_SHOWN, np.sum(~np.isnan(scores)))]:
        cells = (points.owners == series)[:, None] & ~np.isnan(points.actuals)
        totals = float(forecast[cells].sum()), float(points.actuals[cells].sum())
        misses.append(Miss(points.panel.ids[series], float(scores[series]), *totals))
    return misses
