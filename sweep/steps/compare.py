"""A study beside other forecasts, on the points that all of them cover."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import ENSEMBLE, RECOMMENDED, Field, Flags, Floats, Points, Scorecard
from lstmsweep.reports import Compared, some_of
from lstmsweep.search_spaces import InputError, point_metric
from lstmsweep.storage import ForecastRows, Reading, Results, read_forecasts, read_parquet

from .matching import matched_rows, placed, refuse_other_actuals

_LEAST_SHARE = 0.2
"""Of the times in the test block, the share that the other forecasts must cover."""


def own_forecasts(results: Results, block: str, names: Mapping[str, str], onto: Results) -> ForecastRows:
    """Some methods of a tested study, under new names, as if they were a file to set beside the study `onto`."""
    table = read_parquet(results.folder.forecasts_file(block), ["unique_id", "ds", "cutoff", "y", *names])
    table = table.drop_duplicates(["unique_id", "ds", "cutoff"], keep="last")  # Folds that overlap can share an origin.
    found = read_forecasts(table, Reading(), onto.panel, f'the study "{results.summary.name}"')
    return replace(found, methods={names[name]: each for name, each in found.methods.items()})


def compared(
    results: Results, on_test: Sequence[ForecastRows], on_folds: Sequence[ForecastRows], series: Flags
) -> Compared:
    """The other forecasts are given for the test block and for the folds. Only the marked `series` are scored."""
    summary, selection = results.summary, results.summary.selection
    assert selection
    ours = {name: name for name in (RECOMMENDED, ENSEMBLE, selection.best_baseline)}
    test = Points.of(results.split.test)
    test = test.take(series[test.owners])
    judged = _shared(test, [own_forecasts(results, "test", ours, results), *on_test])
    if _count_times(judged.points) < max(1, _LEAST_SHARE * _count_times(test)):
        raise InputError(_too_few(test, judged.points, on_test))

    folds = Points.of(*results.folds)
    earlier = _shared(
        folds.take(series[folds.owners]), [own_forecasts(results, "validation", ours, results), *on_folds]
    )
    rivals = [name for file in on_test for name in file.methods]
    pairs = [(name, rival) for name in (RECOMMENDED, ENSEMBLE) for rival in rivals]
    shared, tested, in_folds = [int(np.sum(~np.isnan(each.actuals))) for each in (judged.points, test, earlier.points)]
    card = Scorecard.of(point_metric(summary.protocol.metric), judged, pairs, earlier if in_folds else None)
    baselines = tuple(name for name in summary.plan.baselines if name in (*selection.weights, *ours))
    return Compared(summary.name, card, shared, tested, in_folds, baselines)


def _shared(points: Points, files: Sequence[ForecastRows]) -> Field:
    """The points that every method of every file has a forecast of."""
    forecasts: dict[str, Floats] = {}
    for file in files:
        rows = matched_rows(points, file)
        refuse_other_actuals(points, file, rows)
        forecasts |= {name: placed(values, rows) for name, values in file.methods.items()}
    shared = np.all([np.isfinite(each) for each in forecasts.values()], axis=0)
    kept = shared.any(axis=1)
    points = replace(points, actuals=np.where(shared, points.actuals, np.nan)).take(kept)
    return Field(points, {name: each[kept] for name, each in forecasts.items()})


def _count_times(points: Points) -> int:
    """The different pairs of series and time, which overlapping origins forecast more than once."""
    rows, steps = np.nonzero(~np.isnan(points.actuals))
    return len(np.unique(points.panel.offsets[points.owners[rows]] + points.origins[rows] + steps))


def _too_few(test: Points, shared: Points, files: Sequence[ForecastRows]) -> str:
    panel = test.panel
    cutoffs = panel.calendar.labels(np.unique(panel.starts[test.owners] + test.origins - 1)).astype(str).tolist()
    unknown = [name for file in files for name in file.unknown_ids]
    return (
        f"Too few points match: {_count_times(shared):,} of the test block's {_count_times(test):,} have a forecast in "
        f"{some_of([file.source for file in files])}, and {_LEAST_SHARE:.0%} must. The study forecasts "
        f"{len(test.steps)} steps from the cutoffs {some_of(cutoffs)}."
        + (f" It has no series {some_of(unknown)}." if unknown else "")
        + " To compare on a part of the series, give --series or --category."
    )
