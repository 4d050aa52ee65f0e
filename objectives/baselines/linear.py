"""A linear model on a window and its summaries, so that the LSTM gets no credit for what a regression would do."""

import numpy as np

from lstmsweep.search_spaces import Scaling

from ..data.arrays import Floats, Ints, lagged, ratio
from ..data.blocks import Block
from ..features.encoding import Encoding
from ..features.format_1.layout import format_1_layout
from ..features.format_1.windows import HistoryWindow
from ..features.history import History
from ..features.layout import Inputs, Layout
from ..features.scales import NO_SCALES

_RECENT_ORIGINS = 2000
_PENALTIES = np.logspace(-4, 1, 6)


def linear(block: Block) -> Floats:
    """For each series and step, a ridge regression on the last LSTM step's inputs and that step's guides."""
    forecasts = np.full((len(block), block.horizon), np.nan)
    for series in np.unique(block.series):
        forecasts[block.series == series] = _one_series(block.of_series(series[None]))
    return forecasts


def _one_series(block: Block) -> Floats:
    training, horizon, season = block.training, block.horizon, block.panel.season
    history = History(block.panel, block.starts, horizon, Encoding.fit(training), NO_SCALES)
    layout = format_1_layout(Scaling("none", "history"), max(2 * season, 8), season, horizon)
    volatility = lagged(history.format_1.values["volatility"], block.panel.offsets, 1)[: block.starts[0]]
    origins = np.flatnonzero(~np.isnan(training.values) & (volatility > 0))[-_RECENT_ORIGINS:]
    past, now = (_window(layout, history, each) for each in (origins, block.origins))
    actuals = training.lookup(training.values, np.zeros_like(origins), origins, horizon)
    targets = ratio(actuals - past.centre, past.scale)
    known, asked = layout.inputs(past), layout.inputs(now)
    outputs = np.full((len(block), horizon), np.nan)
    for step in range(horizon):
        if (seen := ~np.isnan(targets[:, step])).sum() > 2:
            outputs[:, step] = _features(asked, step) @ _ridge(_features(known, step)[seen], targets[seen, step])
    return np.asarray(now.centre + now.scale * outputs)


def _window(layout: Layout, history: History, origins: Ints) -> HistoryWindow:
    """Every window is scaled by the mean and volatility of all the training values.

    So a promotion that always adds 10 units adds the same scaled amount in each, and one coefficient can learn it.
    """
    fitted, window = (
        HistoryWindow(history, np.zeros_like(each), each, layout.window, layout.patch, np.arange(layout.steps)[None])
        for each in (history.fitted, origins)
    )
    window.past.update({name: fitted.past[name] for name in ("mean", "volatility")})
    return window


def _features(inputs: Inputs, step: int) -> Floats:
    sequence, guides = inputs["sequence"], inputs["guides"]
    return np.column_stack([np.ones(len(sequence)), sequence[:, -1] / 4, guides[:, step]])


def _ridge(features: Floats, targets: Floats) -> Floats:
    """The coefficients under the penalty that does best on the last quarter of the rows, when fitted to the rest."""

    def solved(rows: slice, penalties: Floats) -> Floats:
        some = features[rows]
        gram = some.T @ some / len(some) + penalties[:, None, None] * np.eye(some.shape[1])
        return np.asarray(np.linalg.solve(gram, some.T @ targets[rows] / len(some)))

    cut = len(targets) * 3 // 4
    errors = np.abs(solved(slice(cut), _PENALTIES) @ features[cut:].T - targets[cut:]).mean(axis=1)
    return np.asarray(solved(slice(None), _PENALTIES[errors.argmin(keepdims=True)])[0])
