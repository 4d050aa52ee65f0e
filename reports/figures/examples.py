"""A few series with their forecasts: enough to see how a forecast behaves, however large the panel."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lstmsweep.objectives import (
    DEFAULT_LEVELS,
    ENSEMBLE,
    RECOMMENDED,
    Block,
    Floats,
    Forecast,
    Ints,
    Panel,
    scores_by_series,
)
from lstmsweep.storage import Results

from ..wording.terms import metric_label
from ..wording.text import number

MOST_FORECAST_SERIES = 50
_EACH_KIND = 5
_MOST_POINTS = 300
_FEWEST_PAST_VALUES = 48


@dataclass(frozen=True)
class Example:
    label: str
    dates: list[Any]
    """The `ds` of each value."""
    actuals: Floats
    forecasts: dict[str, Floats]
    """Methods and interval bounds, each as long as `dates`; NaN where nothing was forecast."""


def picks(scores: Floats) -> list[tuple[str, int]]:
    """The typical, best and worst of the series that have a score, each named by its kind and rank."""
    order = np.argsort(scores, kind="stable")[: np.sum(~np.isnan(scores))].tolist()
    count = len(order)
    each = min(_EACH_KIND, count // 3)
    middle = sorted(range(each, count - each), key=lambda rank: abs(rank - (count - 1) / 2))[: 2 * _EACH_KIND - each]
    kinds = {"typical": middle, "best": range(each), "worst": range(count - 1, count - 1 - each, -1)}
    return [
        (f"{kind + ', ' if each else ''}rank {rank + 1:,} of {count:,}" if count > 1 else "", order[rank])
        for kind, ranks in kinds.items()
        for rank in ranks
    ]


def tested_examples(results: Results) -> list[Example]:
    """Series picked by the test score of `recommended`, with its intervals and the best baseline."""
    summary = results.summary
    if not summary.selection or not summary.test:
        return []
    block, bounds = results.split.test, [f"{side}-{level:g}" for level in DEFAULT_LEVELS for side in ("lo", "hi")]
    forecasts = results.test_forecasts([RECOMMENDED, ENSEMBLE, summary.selection.best_baseline, *bounds])
    quantiles = {0.1: forecasts["lo-80"], 0.5: forecasts[RECOMMENDED], 0.9: forecasts["hi-80"]}
    scores = scores_by_series(summary.protocol.metric, block, Forecast(forecasts[RECOMMENDED], quantiles=quantiles))
    examples = []
    for kind, series in picks(scores):
        rows = _consecutive_rows(block, series)
        facts = ", ".join(filter(None, [kind, f"test {metric_label(results)} {number(float(scores[series]))}"]))
        positions = (block.origins[rows, None] + np.arange(block.horizon)).ravel()
        columns = {name: forecast[rows].ravel() for name, forecast in forecasts.items()}
        stop = min(positions[-1] + 1, block.panel.lengths[series])
        examples.append(_example(f"{block.panel.ids[series]} ({facts})", block.panel, series, positions, stop, columns))
    return examples


def future_examples(history: Panel, table: pd.DataFrame) -> list[Example]:
    """Series spread evenly through a table of forecasts, which has one horizon of rows for each series in turn."""
    horizon, columns = len(table) // len(history), table.drop(columns=["unique_id", "ds", "mean"], errors="ignore")
    examples = []
    for series in np.linspace(0, len(history) - 1, min(len(history), MOST_FORECAST_SERIES)).round().astype(int):
        rows = columns.iloc[series * horizon : (series + 1) * horizon]
        positions = history.lengths[series] + np.arange(horizon)
        forecasts = {name: rows[name].to_numpy(np.float64) for name in rows.columns}
        examples.append(_example(str(history.ids[series]), history, series, positions, positions[-1] + 1, forecasts))
    return examples


def _consecutive_rows(block: Block, series: int) -> Ints:
    """The series' latest origins whose horizons do not overlap, so that each date has one forecast."""
    rows = np.flatnonzero(block.series == series)
    kept, last = [rows[-1]], block.origins[rows[-1]]
    for row in rows[::-1]:
        if last - _MOST_POINTS + block.horizon <= block.origins[row] <= block.origins[kept[-1]] - block.horizon:
            kept.append(row)
    return np.array(kept[::-1])


def _example(
    label: str, panel: Panel, series: int, positions: Ints, stop: int, forecasts: dict[str, Floats]
) -> Example:
    past = max(_FEWEST_PAST_VALUES, min(3 * max(panel.season, len(positions)), _MOST_POINTS - len(positions)))
    shown = np.arange(max(0, positions[0] - past), stop)
    inside, laid_out = positions < stop, {name: np.full(len(shown), np.nan) for name in forecasts}
    for name, values in laid_out.items():
        values[positions[inside] - shown[0]] = forecasts[name][inside]
    actuals = panel.lookup(panel.values, np.array([series]), shown[:1], len(shown))[0]
    return Example(label, panel.calendar.labels(panel.starts[series] + shown).tolist(), actuals, laid_out)
