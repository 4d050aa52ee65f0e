"""The windows of format 1, and what is known of a series at their origins."""

from functools import cached_property

import numpy as np

from ...data.arrays import Floats, Ints, ratio
from ..windows import Window, row_means


class Format1Window(Window):
    @cached_property
    def centre(self) -> Floats:
        """The last season's mean."""
        return self.last_season_mean(self.values, self.last)

    @cached_property
    def scale(self) -> Floats:
        """Three typical changes: 2.5 of the window's own, and 0.5 of the whole past's."""
        return 2.5 * row_means(np.abs(self.changes), self.past["volatility"]) + 0.5 * self.past["volatility"]

    @cached_property
    def values(self) -> Floats:
        return self.at(self.history.actuals.values, self.behind) if self.fed is None else self.fed

    @property
    def last(self) -> Floats:
        return self.past["last"]

    @property
    def season(self) -> int:
        return self.history.source.season

    @cached_property
    def shrink(self) -> Floats:
        """1 / scale. After a flat history the scale is 0, and so is this."""
        return ratio(np.ones(1), self.scale, 0)

    @cached_property
    def scaled(self) -> Floats:
        return (self.values - self.centre) * self.shrink

    @cached_property
    def changes(self) -> Floats:
        return np.diff(self.values, axis=1, prepend=np.nan)

    @cached_property
    def past(self) -> dict[str, Floats]:
        """The last value, and the mean, drift and volatility of the whole past, each as a column."""
        summaries = self.history.format_1.values
        return {name: self._at_origin(summaries[name]) for name in ("last", "mean", "drift", "volatility")}

    def profile(self, name: str, steps: Ints) -> Floats:
        """How far each of these steps tends to lie from its season's mean, scaled.

        "usual" is the mean over all history. "recent" favours the last seasons, and grows with the series' level.
        """
        summaries = self.history.format_1.values
        profile = self.at(summaries[name], np.arange(-self.season, 0)[None])
        size = self._at_origin(summaries["size"]) if name == "recent" else np.ones(1)
        profile = np.where(np.isfinite(profile), profile, 0) * size
        profile = (profile - profile.mean(axis=1, keepdims=True)) * self.shrink
        return np.asarray(profile.take(steps[0] % self.season, axis=1))

    def regressors(self, steps: Ints, known_only: bool = False) -> list[Floats]:
        """Each column of the encoding at these steps, less its mean so far and divided by its standard deviation.

        A flag, or a column that has hardly varied, is divided by the size of its mean instead, or by 1 if that is more.
        """
        found: list[Floats] = []
        history = self.history
        for column, (values, *moments) in zip(history.encoding.columns, history.format_1.regressors, strict=True):
            if column.known or not known_only:
                mean, square = map(self._at_origin, moments)
                spread = np.sqrt(np.maximum(square - mean**2, 1e-10 * square))
                varies = (spread > 1e-4 * np.abs(mean)) & (not column.flag)
                rows = np.where(column.known | (steps < 0), self.at(values, steps), np.nan)
                found.append((rows - mean) / np.where(varies, spread, np.maximum(np.abs(mean), 1)))
        return found

    def last_season_mean(self, rows: Floats, otherwise: Floats | float = 0) -> Floats:
        return row_means(rows[:, -self.season :], otherwise)

    def season_ago(self, rows: Floats) -> Floats:
        """For each step ahead, the rows' latest value at the same place in the season, or 0 if they are too short."""
        positions = self.length - self.season + (self.steps[0] - self.shift) % self.season
        return np.where(positions >= 0, rows[:, positions.clip(0)], 0)

    def _at_origin(self, summary: Floats) -> Floats:
        """A running summary as it stood at the last value before each origin, or 0 if it had none yet."""
        return np.nan_to_num(summary[self.now].astype(np.float64))


class HistoryWindow(Format1Window):
    @cached_property
    def scale(self) -> Floats:
        """Three typical changes of the whole past."""
        return 3 * self.past["volatility"]


class BoundsWindow(Format1Window):
    """The series' lowest training value becomes 0, and its highest 1."""

    @cached_property
    def centre(self) -> Floats:
        return self.bounds("lowest", "highest")[0]

    @cached_property
    def scale(self) -> Floats:
        return self.bounds("lowest", "highest")[1] - self.centre
