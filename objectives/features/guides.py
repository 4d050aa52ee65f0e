"""The guides: named ways to differ from the base forecast. The network gives each a weight at each step."""

import numpy as np

from ..data.arrays import Floats, Ints, row_medians, zeroed
from .analogues import analogue_paths
from .frames import RobustWindow
from .windows import Features, NamedInputs

GUIDES = NamedInputs()

# Level and trend


@GUIDES.add
def other_levels(window: RobustWindow) -> Features:
    return [(window.levels[:, [0, 1, 3]] - window.level)[:, None]]


@GUIDES.add
def median_level(window: RobustWindow) -> Features:
    return [row_medians(window.adjusted)[:, None] - window.level]


@GUIDES.add
def ways_to_means(window: RobustWindow) -> Features:
    return [window.to_means[:, None]]


@GUIDES.add
def long_drift(window: RobustWindow) -> Features:
    """A straight line at the whole past's mean change."""
    return [(window.history.trend.drift[window.now] * window.shrink).astype(np.float32) * window.leads]


@GUIDES.add
def recent_drift(window: RobustWindow) -> Features:
    """The level's change over about a horizon, in whole seasons, fading as it goes on."""
    history = window.history
    lag = history.season * -(-history.horizon // history.season)
    return [-window.scaled(window.back(history.trend.level, lag)) * np.tanh(window.leads / lag)]


@GUIDES.add
def fitted_line(window: RobustWindow) -> Features:
    """A line through the adjusted window, with more weight on its end: to its last point, and on along it, fading."""
    times, values = np.arange(1 - window.length, 1, dtype=np.float32), zeroed(window.adjusted)
    weights = (1 - 1 / max(3, window.length / 3)) ** -times * ~np.isnan(window.adjusted)
    weights /= weights.sum(axis=1, keepdims=True) + 1e-9

    def mean(rows: Floats) -> Floats:
        return np.asarray((weights * rows).sum(axis=1, keepdims=True))

    middle, horizon = mean(times), window.history.horizon
    slope = mean((times - middle) * values) / (mean((times - middle) ** 2) + 1)
    return [mean(values) - slope * middle - window.level, slope * horizon * np.tanh(window.leads / horizon)]


@GUIDES.add
def growth(window: RobustWindow) -> Features:
    """A rise in proportion to the level, for what a product's kind says before its history does."""
    whole = window.history.transform.whole(window.centre)
    return [np.minimum(0.5 * whole * window.shrink, 15) * window.leads / window.history.horizon]


# The short season


@GUIDES.add
def main_profile(window: RobustWindow) -> Features:
    """The profile, and the part of it that is in the base."""
    return [window.profile_ahead, window.profile_ahead * window.trust]


@GUIDES.add
def other_profiles(window: RobustWindow) -> Features:
    """A fast mean, a slow mean and the median, against the main profile."""
    return [window.others_ahead[..., :3]]


@GUIDES.add
def proportional_profile(window: RobustWindow) -> Features:
    short = window.short
    shares = window.same_place(short.proportional, short.season, window.steps)
    return [shares * (short.size[window.now] * window.short_shrink) - window.profile_ahead]


@GUIDES.add
def smooth_profile(window: RobustWindow) -> Features:
    short = window.short
    smooth = window.same_place(short.smooth, short.season, window.steps + short.smoothing // 2)
    return [smooth * window.short_shrink - window.profile_ahead]


@GUIDES.add
def short_season_ago(window: RobustWindow) -> Features:
    """The value a season ago; and that, moved by the last value's change over a season."""
    season = window.short.season
    path = window.way_to_season_ago(window.short)
    change = (window.last - window.back(window.history.trend.last, season)).astype(np.float32) * window.shrink
    return [path * window.older_than(season), (path + change) * window.older_than(season + 1)]


@GUIDES.add
def season_level(window: RobustWindow) -> Features:
    """To the mean of the last season."""
    return [-window.level]


# The long season


@GUIDES.add
def long_paths(window: RobustWindow) -> Features:
    """Where the long season leads from the recent level: in detail, in place of the short season, and smoothed."""

    def detailed(steps: Ints) -> Floats:
        return window.long_profile(steps) - window.trust * window.profile(steps)

    return [window.from_here(each) * window.has_long for each in (detailed, window.smooth_long_profile)]


@GUIDES.add
def long_normals(window: RobustWindow) -> Features:
    """To what is normal at this place in the long season, whatever has happened lately: smoothed, and in detail."""
    mean, steps = window.scaled(window.history.long_level[window.now]), window.steps
    smooth = mean + window.smooth_long_profile(steps) - window.level
    detailed = mean + window.long_profile(steps) - window.base + window.effect_ahead
    return [smooth * window.has_long, detailed * window.has_long]


@GUIDES.add
def latest_anomalies(window: RobustWindow) -> Features:
    """How much further the last value, and the last short season, lie from the long profile than the window does."""
    anomalies = zeroed(window.scaled_values - window.effect_behind - window.long_profile(window.behind))
    latest = (anomalies[:, -1:], anomalies[:, -window.history.season :].mean(axis=1, keepdims=True))
    return [(each - window.recent_mean(anomalies)) * window.has_long for each in latest]


@GUIDES.add
def analogues(window: RobustWindow) -> Features:
    return analogue_paths(window)


# The season that all series share


@GUIDES.add
def shared_path(window: RobustWindow) -> Features:
    """Where the shared season leads from here, at this series' size. A lone season stands in for the series' own."""
    history = window.history
    if not history.encoding.shared_season:  # Generated series share none.
        return [np.zeros_like(window.shrink)]

    def effect(steps: Ints) -> Floats:
        shared = history.transform.rise(window.shared_shares(steps), window.short.size[window.now]) * window.shrink
        return shared if len(history.profiles) > 1 else shared - window.trust * window.profile(steps)

    return [window.from_here(effect) * window.own]


# Known regressors


@GUIDES.add
def effects(window: RobustWindow) -> Features:
    """Their effect at the step, a season before it, over the last season and on the last value."""
    season, behind = window.history.season, window.effect_behind
    recent = behind[:, -season:].mean(axis=1, keepdims=True)
    return [window.effect_ahead, window.effect(window.steps % season - season), recent, behind[:, -1:]]


@GUIDES.add
def recent_effect(window: RobustWindow) -> Features:
    """What a regression on the last few seasons alone would add."""
    recent = window.regression(min(max(40, 6 * window.history.season), 300))
    return [window.newly_unusual @ (recent - window.coefficients)]


@GUIDES.add
def regressor_surprises(window: RobustWindow) -> Features:
    """Each column, for an effect that is learnt from all series."""
    history = window.history
    return [window.if_own(window.newly_unusual / history.regressors.spreads[window.now][..., history.encoding.known])]
