"""A linear model on the inputs that a network reads, so that the LSTM gets no credit for what a regression would do."""

import numpy as np

from lstmsweep.search_spaces import Scaling

from ..data.arrays import Floats, Ints, ratio
from ..data.blocks import Block
from ..features.encoding import Encoding
from ..features.history import Context, History
from ..features.layout import Inputs
from ..features.recipe_1 import recipe_1_layout

_RECENT_ORIGINS = 2000
_PENALTIES = np.logspace(-4, 1, 6)


def linear(block: Block) -> Floats:
    """For each series and step, a ridge regression on the last LSTM step's inputs and that step's guides."""
    forecasts = np.full((len(block), block.horizon), np.nan)
    for series in np.unique(block.series):
        forecasts[block.series == series] = _one_series(block.of_series(series[None]))
    return forecasts


def _one_series(block: Block) -> Floats:
    training, horizon = block.training, block.horizon
    history = History(block.panel, Encoding.fit(training))
    origins = history.usable_origins[0]
    origins = origins[origins < block.starts[0]][-_RECENT_ORIGINS:]
    past, now = _inputs(history, block, origins)
    actuals = training.lookup(training.values, np.zeros_like(origins), origins, horizon)
    targets = ratio(actuals - past.centre, past.scale)
    outputs = np.full((len(block), horizon), np.nan)
    for step in range(horizon):
        if (seen := ~np.isnan(targets[:, step])).sum() > 2:
            outputs[:, step] = _features(now, step) @ _ridge(_features(past, step)[seen], targets[seen, step])
    return np.asarray(now.centre + now.scale * outputs)


def _inputs(history: History, block: Block, trained_on: Ints) -> list[Inputs]:
    """The windows at the origins that are trained on, and at the block's.

    Every window is scaled by the mean and volatility of all the training values. So a promotion that always adds 10
    units adds the same scaled amount in every window, and one coefficient can learn it.
    """
    season = block.panel.season
    layout = recipe_1_layout(Scaling("none", "history"), max(2 * season, 8), season, block.horizon)
    fitted, *contexts = (
        Context(history, np.zeros_like(origins), origins, layout.window, layout.steps)
        for origins in (block.starts, trained_on, block.origins)
    )
    for context in contexts:
        context.summaries.update({name: fitted.summaries[name] for name in ("mean", "volatility")})
    return [layout.inputs(context) for context in contexts]


def _features(inputs: Inputs, step: int) -> Floats:
    sequence, guides = inputs.arrays["sequence"], inputs.arrays["guides"]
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
