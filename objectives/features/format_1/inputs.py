"""The named inputs of format 1."""

import numpy as np

from ..windows import Features, NamedInputs, row_means
from .windows import Format1Window

FORMAT_1_INPUTS = NamedInputs()

# The window, a patch at a time


@FORMAT_1_INPUTS.add
def values(window: Format1Window) -> Features:
    """The scaled values, and a flag for each that is no gap."""
    return [window.patches(window.scaled), window.patches(~np.isnan(window.values))]


@FORMAT_1_INPUTS.add
def changes(window: Format1Window) -> Features:
    return [window.patches(window.changes * window.shrink)]


@FORMAT_1_INPUTS.add
def profile_behind(window: Format1Window) -> Features:
    return [window.patches(window.profile("recent", window.behind))]


@FORMAT_1_INPUTS.add
def regressors_behind(window: Format1Window) -> Features:
    """Each regressor's values, and a flag for each that is a gap."""
    timelines = window.regressors(window.behind)
    return [window.patches(rows) for timeline in timelines for rows in (timeline, np.isnan(timeline))]


@FORMAT_1_INPUTS.add
def calendar_behind(window: Format1Window) -> Features:
    """The calendar at the last value of each patch."""
    return [window.calendar(window.behind[:, :: -window.patch][:, ::-1])]


# One number for each origin. The constants bring its usual values to between about -1 and 1.


@FORMAT_1_INPUTS.add
def drift(window: Format1Window) -> Features:
    """The mean change over the whole past."""
    return [window.past["drift"] * window.shrink * 3]


@FORMAT_1_INPUTS.add
def pull(window: Format1Window) -> Features:
    """How far the mean of the whole past lies from the window's centre."""
    return [way_to_mean(window)[0] / 3]


@FORMAT_1_INPUTS.add
def volatility(window: Format1Window) -> Features:
    """The size of the whole past's changes against the window's scale."""
    return [window.past["volatility"] * window.shrink * 3 - 1]


@FORMAT_1_INPUTS.add
def age(window: Format1Window) -> Features:
    """The length of the history."""
    return [np.log(window.origins[:, None].astype(np.float64) + window.shift) / 2 - 1.5]


@FORMAT_1_INPUTS.add
def relative_scale(window: Format1Window) -> Features:
    """The window's scale against its level, which tells a calm series from a wild one."""
    return [np.log(window.history.transform.relative_scale(window.centre, window.scale) + 1e-3) / 2 + 1]


@FORMAT_1_INPUTS.add
def regressor_means_ahead(window: Format1Window) -> Features:
    return [row_means(rows) for rows in window.regressors(window.steps, known_only=True)]


@FORMAT_1_INPUTS.add
def category(window: Format1Window) -> Features:
    return [window.category()]


# Guides: simple paths over the steps ahead. The network decides how much of each to add to its forecast.


@FORMAT_1_INPUTS.add
def drift_ahead(window: Format1Window) -> Features:
    """A straight line at the whole past's mean change."""
    return [window.past["drift"] * window.shrink * window.leads]


@FORMAT_1_INPUTS.add
def way_to_mean(window: Format1Window) -> Features:
    """A jump to the mean of the whole past, by at most three times the scale."""
    return [((window.past["mean"] - window.centre) * window.shrink).clip(-3, 3)]


@FORMAT_1_INPUTS.add
def profiles_ahead(window: Format1Window) -> Features:
    return [window.profile(name, window.steps) for name in ("usual", "recent")]


@FORMAT_1_INPUTS.add
def season_ago(window: Format1Window) -> Features:
    """The last season, repeated."""
    return [window.season_ago(window.scaled)]


@FORMAT_1_INPUTS.add
def regressors_ahead(window: Format1Window) -> Features:
    """For each known regressor: how far it will be from its last season's mean, how far it was, and its value."""
    guides: Features = []
    timelines = (window.regressors(steps, known_only=True) for steps in (window.behind, window.steps))
    for behind, ahead in zip(*timelines, strict=True):
        usual = window.last_season_mean(behind)
        guides += [ahead - usual, window.season_ago(behind - usual), ahead]
    return guides


@FORMAT_1_INPUTS.add
def calendar_ahead(window: Format1Window) -> Features:
    return [window.calendar(window.steps)]
