"""The window that a network reads, with its centre and scale. Scaling is done in float64, before JAX's float32.

Saved models refer to the names in `FRAMES`, so a name never changes its meaning.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..data.arrays import Floats, ratio
from .history import Context


class Window:
    """The values that end `shift` steps after each origin of a context. Only a recursive network shifts its window.

    `behind` and `ahead` are the columns of the context's timelines that it covers, and that are forecast from it.
    """

    def __init__(self, context: Context, frame: str, patch: int, steps: int, shift: int) -> None:
        self.context, self.patch, self.steps, self.shift = context, patch, steps, shift
        self.length, self.season, self.past = context.window, context.history.panel.season, context.summaries
        self.behind = slice(shift, shift + self.length)
        self.ahead = slice(self.behind.stop, self.behind.stop + steps)
        self.values = context.values[:, self.behind]
        self.centre, self.scale = FRAMES[frame](self)
        self.shrink = ratio(np.ones(1), self.scale, 0)
        """1 / scale. After a flat history the scale is 0, and so is this."""

    @cached_property
    def changes(self) -> Floats:
        changes = np.full_like(self.values, np.nan)
        np.subtract(self.values[:, 1:], self.values[:, :-1], out=changes[:, 1:])
        return changes

    @cached_property
    def scaled(self) -> Floats:
        return (self.values - self.centre) * self.shrink

    def last_season_mean(self, rows: Floats, otherwise: Floats | float = 0) -> Floats:
        return row_means(rows[:, -self.season :], otherwise)

    def patches(self, rows: Floats) -> Floats:
        """Rows as long as the window, cut into what each LSTM step reads: 1 2 3 4 5 becomes (0 1) (2 3) (4 5)."""
        short = -self.length % self.patch
        return (np.pad(rows, [(0, 0), (short, 0)]) if short else rows).reshape(len(rows), -1, self.patch)

    def season_ago(self, rows: Floats) -> Floats:
        """For each step ahead, the rows' latest value at the same place in the season, or 0 if they are too short."""
        positions = self.length - self.season + np.arange(self.steps) % self.season
        return np.where(positions >= 0, rows[:, positions.clip(0)], 0)

    def profile(self, name: str, columns: slice) -> Floats:
        """One of the context's seasonal profiles, scaled, and repeated over these columns of the timeline."""
        places = (np.arange(columns.start, columns.stop) - self.length) % self.season
        return np.asarray((self.context.profiles[name] * self.shrink).take(places, axis=1))


def row_means(rows: Floats, otherwise: Floats | float = 0) -> Floats:
    """The mean of each row, skipping gaps, as a column. A row of gaps gets `otherwise`."""
    seen = ~np.isnan(rows)
    counts = seen.sum(axis=1, keepdims=True)
    return np.where(counts > 0, np.where(seen, rows, 0).sum(axis=1, keepdims=True) / counts.clip(1), otherwise)


def _by_window(window: Window) -> tuple[Floats, Floats]:
    """The last season's mean, and three typical changes: 2.5 of the window's own, and 0.5 of the whole past's."""
    centre, volatility = window.last_season_mean(window.values, window.past["last"]), window.past["volatility"]
    return centre, 2.5 * row_means(np.abs(window.changes), volatility) + 0.5 * volatility


def _by_history(window: Window) -> tuple[Floats, Floats]:
    """The last season's mean, and three typical changes of the whole past."""
    return window.last_season_mean(window.values, window.past["last"]), 3 * window.past["volatility"]


def _by_bounds(window: Window) -> tuple[Floats, Floats]:
    """The series' lowest training value becomes 0, and its highest 1."""
    history, series = window.context.history, window.context.series[:, None]
    bounds = (history.scales.columns[name][series] for name in ("lowest", "highest"))
    low, high = (history.transform.applied(bound, series) for bound in bounds)
    return low, high - low


FRAMES: dict[str, Callable[[Window], tuple[Floats, Floats]]] = {
    "window": _by_window,
    "history": _by_history,
    "bounds": _by_bounds,
}
"""The ways to give each window a centre and a scale. A network reads `(value - centre) / scale`."""
