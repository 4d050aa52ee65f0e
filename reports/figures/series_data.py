"""The numbers behind the series view: as many series as one page can hold, each with its history and forecasts."""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lstmsweep.objectives import ALL, DEFAULT_LEVELS, ENSEMBLE, RECOMMENDED, Block, Floats, Ints, Panel
from lstmsweep.storage import Results

from ..tables.series import series_metric, worst_first
from ..wording.text import natural, printable

MOST_BYTES = 9_000_000
"""Of series in one page. With Plotly and the rest, the page stays under 15 MB."""
MOST_PAST_VALUES, MOST_FORECAST_VALUES = 3000, 600
WORST_KEPT = 200
"""Where not every series fits, these many of the worst come before the sample."""
_FEWEST_RECENT_VALUES, _ENOUGH_RECENT_VALUES = 6, 100
_DIGITS = 6


class Series(NamedTuple):
    """It goes into the page as an array, in this order."""

    id: str
    category: str
    start: int
    """The tick of its first value here."""
    actuals: list[float | None]
    past: int
    """How many of the actuals precede the forecasts."""
    recent: int
    """How many of those are drawn at first, so that the forecasts get a fair share of the width."""
    forecasts: list[list[float | None]]
    """One list for each of the view's columns."""
    scores: list[float | None]


@dataclass(frozen=True)
class SeriesView:
    series: list[Series]
    """The first is the one to show first."""
    total: int
    """How many series there are, shown or not."""
    dates: dict[int, str]
    """The `ds` of each tick."""
    columns: list[str]
    """The main forecast, any others, and the bounds of its intervals."""
    score_headings: list[str]
    score_title: str = ""

    @property
    def data(self) -> dict[str, Any]:
        """For the page's script, with the series in the order of their names."""
        return vars(self) | {
            "series": sorted(self.series, key=lambda each: natural(each.id)),
            "first": self.series[0].id,
        }


def tested_view(results: Results, wanted: Sequence[int] = ()) -> SeriesView | None:
    """The test block. It opens on the first `wanted` series, or on one of median score."""
    if not (selection := results.summary.selection):
        return None
    block, bounds = results.split.test, [f"{side}-{level:g}" for level in DEFAULT_LEVELS for side in ("lo", "hi")]
    columns = [RECOMMENDED, ENSEMBLE, selection.best_baseline, *bounds]
    forecasts, ranked = results.test_forecasts(columns), worst_first(results).tolist()
    table = results.series_scores.select_dtypes("number").rename(columns={"bias": "bias of recommended, in %"})
    scores = table.to_numpy()

    def entry(series: int) -> Series:
        rows = _consecutive_rows(block, series)
        positions = (block.origins[rows, None] + np.arange(block.horizon)).ravel()
        values = np.array([forecasts[name][rows].ravel() for name in columns])
        # A series that was not scored may be cut from the block, and is shown as it was read.
        panel = block.panel if len(rows) else results.panel
        return _series(panel, series, positions, values, int(panel.lengths[series]), scores[series])

    typical = ranked[len(ranked) // 2 :][:1]
    order = [*wanted, *typical, *ranked[:WORST_KEPT], *_shuffled(block.panel)]
    series, dates = _fitting(block.panel, order, entry, at_least=len(set(wanted)))
    return SeriesView(
        series, len(block.panel), dates, columns, list(table.columns), f"Its test {series_metric(results)}"
    )


def future_view(history: Panel, table: pd.DataFrame) -> SeriesView:
    """A table of forecasts, which has one horizon of rows for each series in turn."""
    columns = ["forecast", *(name for name in table.columns if re.fullmatch(r"(lo|hi)-[\d.]+", name))]
    values = table[columns].to_numpy(np.float64).reshape(len(history), -1, len(columns))

    def entry(series: int) -> Series:
        positions = history.lengths[series] + np.arange(values.shape[1])
        return _series(history, series, positions, values[series].T, int(positions[-1]) + 1, np.empty(0))

    first = min(range(len(history)), key=lambda series: natural(str(history.ids[series])))
    series, dates = _fitting(history, [first, *_shuffled(history)], entry)
    return SeriesView(series, len(history), dates, columns, [])


def _shuffled(panel: Panel) -> list[int]:
    return list(map(int, np.random.default_rng(0).permutation(len(panel))))


def _fitting(
    panel: Panel, order: Iterable[int], entry: Callable[[int], Series], at_least: int = 1
) -> tuple[list[Series], dict[int, str]]:
    """The series in this order until the page is full, and their dates."""
    found, ticks, size = list[Series](), set[int](), 0
    date_bytes = len(str(panel.calendar.labels(panel.starts[:1])[0])) + 16
    for series in map(entry, dict.fromkeys(order)):
        ticks.update(range(series.start, series.start + len(series.actuals)))
        size += len(json.dumps(series, separators=(",", ":")))
        if size + date_bytes * len(ticks) > MOST_BYTES and len(found) >= max(at_least, 1):
            break
        found.append(series)
    ordered = sorted(ticks)
    return found, dict(zip(ordered, map(str, panel.calendar.labels(np.array(ordered, np.int64))), strict=True))


def _consecutive_rows(block: Block, series: int) -> Ints:
    """The series' latest origins whose horizons do not overlap, so that each date has one forecast."""
    rows = np.arange(*np.searchsorted(block.series, [series, series + 1]))
    kept = rows[-1:].tolist()
    for row in rows[::-1]:
        earliest = block.origins[kept[0]] + block.horizon - MOST_FORECAST_VALUES
        if earliest <= block.origins[row] <= block.origins[kept[-1]] - block.horizon:
            kept.append(int(row))
    return np.array(kept[::-1], np.int64)


def _series(panel: Panel, series: int, positions: Ints, forecasts: Floats, stop: int, scores: Floats) -> Series:
    """`forecasts` has a row for each column of the view, with its values at the `positions` in the series."""
    begins, stop = (int(positions[0]), min(stop, int(positions[-1]) + 1)) if len(positions) else (stop, stop)
    first, inside = max(0, begins - MOST_PAST_VALUES), positions < stop
    laid_out = np.full((len(forecasts), stop - begins), np.nan)
    laid_out[:, positions[inside] - begins] = forecasts[:, inside]
    actuals = np.full(stop - first, np.nan)
    known = panel.series(series)[first:stop]
    actuals[: len(known)] = known
    ahead, decimals = stop - begins, _decimals(known)
    recent = _recent(ahead, panel.season) if ahead else begins
    return Series(
        printable(panel.ids[series]),
        "" if panel.categories[series] == ALL else printable(panel.categories[series]),
        int(panel.starts[series]) + first,
        _listed(actuals.round(decimals)),
        begins - first,
        min(recent, begins - first),
        [_listed(row) for row in laid_out.round(decimals)],
        [float(f"{score:.4g}") if math.isfinite(score) else None for score in scores.tolist()],
    )


def _recent(ahead: int, season: int) -> int:
    """Twice as much history as forecast, or two seasons. Many forecasts need the width, and show the pattern anyway."""
    usual = max(_FEWEST_RECENT_VALUES, 2 * ahead, min(2 * season, 4 * ahead))
    return min(usual, max(_ENOUGH_RECENT_VALUES, ahead // 2))


def _decimals(values: Floats) -> int:
    """Enough to show the smaller values and their changes. Digits that no eye could place only swell the file."""
    sizes = np.sort(np.abs(values[np.isfinite(values) & (values != 0)]))
    scale = min(sizes[len(sizes) // 2], 10 * (sizes[-1] - sizes[0]) or math.inf) if len(sizes) else 1
    return min(max(0, _DIGITS - 1 - math.floor(math.log10(scale))), 300)


def _listed(values: Floats) -> list[float | None]:
    """JSON has no NaN."""
    listed: list[float | None] = values.tolist()
    for place in np.flatnonzero(~np.isfinite(values)).tolist():
        listed[place] = None
    return listed
