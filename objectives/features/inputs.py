"""The named inputs. A saved model lists the ones that it reads, so a name never changes its meaning.

To improve an input, add a function with a new name, and leave the old one for the models that were trained on it.

Each function gives a list of arrays of (origins, positions, features). The positions are the window's patches or the
steps ahead. An array without the last axis is one feature, and one with a single position holds for them all.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..data.arrays import Floats
from .windows import Window, row_means

Features: TypeAlias = list[NDArray[Any]]
INPUTS: dict[str, Callable[[Window], Features]] = {}


def _named(function: Callable[[Window], Features]) -> Callable[[Window], Features]:
    INPUTS[function.__name__] = function
    return function


# The window, a patch at a time


@_named
def values(window: Window) -> Features:
    """The scaled values, and a flag for each that is no gap."""
    return [window.patches(window.scaled), window.patches(~np.isnan(window.values))]


@_named
def changes(window: Window) -> Features:
    return [window.patches(window.changes * window.shrink)]


@_named
def profile_behind(window: Window) -> Features:
    return [window.patches(window.profile("recent", window.behind))]


@_named
def regressors_behind(window: Window) -> Features:
    """Each regressor's values, and a flag for each that is a gap."""
    timelines = [timeline[:, window.behind] for timeline in window.context.regressors]
    return [window.patches(rows) for timeline in timelines for rows in (timeline, np.isnan(timeline))]


@_named
def calendar_behind(window: Window) -> Features:
    """The calendar at the last value of each patch."""
    return [window.context.calendar(np.arange(window.behind.stop - 1, window.behind.start - 1, -window.patch)[::-1])]


# One number for each origin. The constants bring its usual values to between about -1 and 1.


@_named
def drift(window: Window) -> Features:
    """The mean change over the whole past."""
    return [window.past["drift"] * window.shrink * 3]


@_named
def pull(window: Window) -> Features:
    """How far the mean of the whole past lies from the window's centre."""
    return [way_to_mean(window)[0] / 3]


@_named
def volatility(window: Window) -> Features:
    """The size of the whole past's changes against the window's scale."""
    return [window.past["volatility"] * window.shrink * 3 - 1]


@_named
def age(window: Window) -> Features:
    """The length of the history."""
    return [np.log(window.context.origins[:, None].astype(np.float64) + window.shift) / 2 - 1.5]


@_named
def relative_scale(window: Window) -> Features:
    """The window's scale against its level, which tells a calm series from a wild one."""
    return [np.log(window.context.history.transform.relative_scale(window.centre, window.scale) + 1e-3) / 2 + 1]


@_named
def regressor_means_ahead(window: Window) -> Features:
    return [row_means(timeline[:, window.ahead]) for timeline in _known_regressors(window)]


@_named
def category(window: Window) -> Features:
    history = window.context.history
    return [history.encoding.category_inputs(history.categories[window.context.series])[:, None]]


# Guides: simple paths over the steps ahead. The network decides how much of each to add to its forecast.


@_named
def drift_ahead(window: Window) -> Features:
    """A straight line at the whole past's mean change."""
    return [window.past["drift"] * window.shrink * np.arange(1, window.steps + 1)]


@_named
def way_to_mean(window: Window) -> Features:
    """A jump to the mean of the whole past, by at most three times the scale."""
    return [((window.past["mean"] - window.centre) * window.shrink).clip(-3, 3)]


@_named
def profiles_ahead(window: Window) -> Features:
    return [window.profile(name, window.ahead) for name in ("usual", "recent")]


@_named
def season_ago(window: Window) -> Features:
    """The last season, repeated."""
    return [window.season_ago(window.scaled)]


@_named
def regressors_ahead(window: Window) -> Features:
    """For each known regressor: how far it will be from its last season's mean, how far it was, and its value."""
    guides: Features = []
    for timeline in _known_regressors(window):
        behind, ahead = timeline[:, window.behind], timeline[:, window.ahead]
        usual = window.last_season_mean(behind)
        guides += [ahead - usual, window.season_ago(behind - usual), ahead]
    return guides


@_named
def calendar_ahead(window: Window) -> Features:
    return [window.context.calendar(np.arange(window.ahead.start, window.ahead.stop))]


def _known_regressors(window: Window) -> list[Floats]:
    columns = window.context.history.encoding.columns
    return [timeline for column, timeline in zip(columns, window.context.regressors, strict=True) if column.known]
