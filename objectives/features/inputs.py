"""The named inputs, apart from the guides. The constants bring their usual values to between about -1 and 1.

What changes sign when a window is turned upside down is multiplied by `signs`. What only the user's own series can
give a meaning to is multiplied by `own`.
"""

import numpy as np

from ..data.arrays import Floats, Ints
from .frames import RobustWindow
from .windows import Features, NamedInputs, row_means

INPUTS = NamedInputs()

# The window, a patch at a time


@INPUTS.add
def values_from_level(window: RobustWindow) -> Features:
    return [window.patches((window.scaled_values - window.level) * window.signs)]


@INPUTS.add
def adjusted_values(window: RobustWindow) -> Features:
    return [window.patches((window.adjusted - window.level) * window.signs)]


@INPUTS.add
def adjusted_changes(window: RobustWindow) -> Features:
    return [window.patches(2 * np.diff(window.adjusted, axis=1, prepend=np.float32(np.nan)) * window.signs)]


@INPUTS.add
def past_regressors(window: RobustWindow) -> Features:
    """Each column that is known only up to the origin."""
    table = _standardised(window, window.behind)
    return [window.patches(table[..., column] * window.own) for column in window.history.encoding.past]


@INPUTS.add
def share_seen(window: RobustWindow) -> Features:
    """The share of each patch that is no gap."""
    seen = window.patches((~np.isnan(window.values)).astype(np.float32))
    return [seen @ np.full((window.patch, 1), 1 / window.patch, np.float32)]


# Summaries: one value for each origin


@INPUTS.add
def robust_drift(window: RobustWindow) -> Features:
    """The mean change over the whole past."""
    return [3 * window.history.trend.drift[window.now] * window.shrink * window.signs]


@INPUTS.add
def pulls(window: RobustWindow) -> Features:
    """From the level to each of the longer means."""
    return [(window.to_means * window.signs)[:, None]]


@INPUTS.add
def calm(window: RobustWindow) -> Features:
    """The whole history's changes against the window's."""
    return [3 * window.history.trend.volatility[window.now] * window.shrink - 1]


@INPUTS.add
def capped_age(window: RobustWindow) -> Features:
    """The length of the history. Past 20 seasons or horizons it would only tell a network the date."""
    most = 20 * max(window.history.season, window.history.horizon)
    return [np.log(np.minimum(window.origins[:, None], most)) / 2 - 1.5]


@INPUTS.add
def unrest(window: RobustWindow) -> Features:
    """The window's scale against its level, which tells a calm series from a wild one."""
    return [np.log(window.history.transform.relative_scale(window.centre, window.scale) + 1e-3) / 2 + 1]


@INPUTS.add
def roughness(window: RobustWindow) -> Features:
    """The size of the adjusted window's changes over 1, 2 and 4 steps, and of its distance from its mean."""
    adjusted = window.adjusted
    moves = [adjusted[:, lag:] - adjusted[:, :-lag] for lag in (1, 2, 4)] + [adjusted - window.levels[:, 3:]]
    sizes = [_log_size(row_means(np.abs(each))) for each in moves]
    return [sizes[0], *(3 * (each - sizes[0]) for each in sizes[1:])]


@INPUTS.add
def zeros(window: RobustWindow) -> Features:
    """The share of zeros in the window, and in its last quarter."""
    found = window.values == 0
    return [each.mean(axis=1, keepdims=True, dtype=np.float32) for each in (found, found[:, -window.length // 4 :])]


@INPUTS.add
def short_record(window: RobustWindow) -> Features:
    """How well the short season has foretold the series."""
    return [2 * window.trust - 1, _log_size(window.short.miss[window.now] * window.short_shrink)]


@INPUTS.add
def long_record(window: RobustWindow) -> Features:
    """Whether a long season has passed, how well it has foretold the series, and how much better than the short one."""
    short, long, now, known = window.short, window.long, window.now, window.has_long
    gain = _log_size(long.miss[now] * window.shrink) - _log_size(short.miss[now] * window.shrink)
    return [known, long.trust[now] * known, 3 * gain * known * window.older_than(long.season + 2 * short.season)]


@INPUTS.add
def track_records(window: RobustWindow) -> Features:
    """How well some simple rules have foretold the series over its whole history."""
    return [window.history.records[window.now]]


@INPUTS.add
def regressor_means(window: RobustWindow) -> Features:
    """Each column's mean in this series against all series, which is how a store's size or a product's kind is read."""
    return [window.if_own(window.history.regressors.means[window.now])]


@INPUTS.add
def is_own(window: RobustWindow) -> Features:
    return [np.ones((1, 1), np.float32) * window.own]


@INPUTS.add
def own_category(window: RobustWindow) -> Features:
    return [window.if_own(window.category())]


# Cues: what the decoder is told of each step, beside its guides


@INPUTS.add
def lead(window: RobustWindow) -> Features:
    ahead, horizon = window.leads, window.history.horizon
    return [2 * ahead / horizon - 1, 2 * np.log(ahead) / np.log(horizon + 1) - 1, 2 / ahead]


@INPUTS.add
def seasonal_lead(window: RobustWindow) -> Features:
    """How near the step's place in the season is to the last value's, and how uncertain that place has been."""
    angle = window.leads * np.float32(2 * np.pi / window.short.season)
    return [np.cos(angle), _log_size(window.others_ahead[..., 3])]


@INPUTS.add
def known_regressors(window: RobustWindow) -> Features:
    return [window.if_own(np.arcsinh(_standardised(window, window.steps)[..., window.history.encoding.known]))]


@INPUTS.add
def own_calendar(window: RobustWindow) -> Features:
    return [window.if_own(window.calendar(window.steps))]


def _standardised(window: RobustWindow, steps: Ints) -> Floats:
    """Every regressor column, by its series' own mean and spread so far."""
    regressors = window.history.regressors
    return (window.at(regressors.values, steps) - regressors.means[window.now]) / regressors.spreads[window.now]


def _log_size(sizes: Floats) -> Floats:
    return np.asarray(np.log(sizes + np.float32(0.01)) / 2 + np.float32(0.6))
