"""The ways to centre and scale a window, and the base forecast that a network corrects.

The base is a recent level, plus as much of the seasonal profile as has proved true, plus the regressors' effect.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from ..data.arrays import Flags, Float32s, Floats, Ints, ratio, zeroed
from .summaries import Profiles
from .windows import Window, row_means

_RIDGE_VALUES = 400
_RIDGE_PENALTY = 4
"""As if this many more values had shown no effect."""


class RobustWindow(Window):
    """A window without typos. Arrays of float32 are scaled: less `centre` if they are levels, and over `scale`."""

    # Looking things up

    def same_place(self, array: Floats, season: int, steps: Ints) -> Floats:
        """An array's latest known values at these steps' places in the season. Meaningless before one has passed."""
        return array.take(self.now + 1 - season + steps % season, axis=0, mode="clip")

    def back(self, array: Floats, lag: int) -> Floats:
        """An array's value `lag` steps before the window's last, or else the nearest that is known."""
        return np.asarray(array[self.now - np.clip(lag - self.shift, 0, self.origins[:, None] - 1)])

    def older_than(self, age: int) -> Flags:
        return self.origins[:, None] >= age

    # The window and its scale

    @cached_property
    def values(self) -> Floats:
        return self.at(self.history.mended.values, self.behind) if self.fed is None else self.fed

    @cached_property
    def last(self) -> Floats:
        return self.values[:, -1:] if self.shift else self.history.trend.last[self.now]

    @cached_property
    def centre(self) -> Floats:
        """The mean of the last short season."""
        if self.shift and self.length >= self.history.season:
            return row_means(self.values[:, -self.history.season :], np.nan)
        return np.asarray(np.nan_to_num(self.history.trend.level[self.now]))

    @cached_property
    def scale(self) -> Floats:
        """About three changes: mostly the window's, partly the whole history's. Zero after a flat history."""
        usual = self.history.trend.volatility[self.now]
        changes = np.minimum(np.abs(np.diff(self._centred, axis=1)), 30 * usual.astype(np.float32))
        seen = ~np.isnan(changes)
        own = (zeroed(changes).sum(axis=1, keepdims=True) + usual) / (seen.sum(axis=1, keepdims=True) + 1)
        return np.asarray(2.5 * own + 0.5 * usual)

    @cached_property
    def shrink(self) -> Float32s:
        """1 / scale, or 0 where the scale is 0."""
        return ratio(np.ones(1), self.scale, 0).astype(np.float32)

    def scaled(self, levels: Floats) -> Float32s:
        return (levels - self.centre).astype(np.float32) * self.shrink

    @cached_property
    def scaled_values(self) -> Float32s:
        return self._centred * self.shrink

    @cached_property
    def _centred(self) -> Float32s:
        return (self.values - self.centre).astype(np.float32)

    # Season, regressors and level, which add up to the base forecast

    @property
    def short(self) -> Profiles:
        return self.history.profiles[0]

    @property
    def long(self) -> Profiles:
        return self.history.profiles[1]

    @cached_property
    def short_shrink(self) -> Float32s:
        """`shrink`, or zero where the short season has not passed yet."""
        return self.shrink * self.older_than(self.history.season)

    @cached_property
    def long_shrink(self) -> Float32s:
        return self.shrink * self.older_than(self.long.season + self.history.season)

    @cached_property
    def has_long(self) -> Flags:
        return self.long_shrink > 0

    @cached_property
    def trust(self) -> Float32s:
        if not self.history.profiles:
            return np.zeros_like(self.shrink)
        return self.short.trust[self.now] * self.older_than(self.history.season)

    @cached_property
    def _next_profile(self) -> Float32s:
        season = self.history.season
        profile = self.same_place(self.short.main, season, np.arange(season)[None]) * self.short_shrink
        return np.asarray(profile - profile.mean(axis=1, keepdims=True))

    def profile(self, steps: Ints) -> Float32s:
        """The short season's profile at these steps, around zero."""
        if not self.history.profiles:
            return np.zeros((len(self.series), steps.shape[1]), np.float32)
        profile, season = self._next_profile, self.history.season
        if len(steps) == 1:
            return np.asarray(profile.take(steps[0] % season, axis=1))
        return np.take_along_axis(profile, steps % season, axis=1)

    @cached_property
    def profile_ahead(self) -> Float32s:
        return self.profile(self.steps)

    @cached_property
    def others_ahead(self) -> Float32s:
        return np.asarray(
            self.same_place(self.short.others, self.short.season, self.steps) * self.short_shrink[..., None]
        )

    def long_profile(self, steps: Ints) -> Float32s:
        return np.asarray(self.same_place(self.long.main, self.long.season, steps) * self.long_shrink)

    def smooth_long_profile(self, steps: Ints) -> Float32s:
        """Averaged over the short season around each step."""
        long = self.long
        return np.asarray(self.same_place(long.smooth, long.season, steps + long.smoothing // 2) * self.long_shrink)

    def shared_shares(self, steps: Ints) -> Float32s:
        """The panel's shared season at these steps. An origin before the block gets what was known of it then."""
        history, latest = self.history, np.array(self.history.encoding.shared_season, np.float32)
        origins = (history.source.starts[self.series] + self.origins)[:, None]
        shares = latest[(origins + steps) % len(latest)]
        earlier = self.origins < history.fitted[self.series]
        if earlier.any() and history.shared_season:
            return np.where(earlier[:, None], history.shared_season.known_at(origins, origins + steps), shares)
        return np.asarray(shares)

    @cached_property
    def coefficients(self) -> Float32s:
        return self.regression(min(max(_RIDGE_VALUES, 20 * self.history.season), 4 * _RIDGE_VALUES))

    def regression(self, span: int) -> Float32s:
        """A ridge regression of the last `span` surprises on the known regressors', as (origins, columns, 1)."""
        rows = self.history.regressors.surprises.take(self.now - np.arange(span), axis=0, mode="clip")
        rows[np.arange(span) >= self.origins[:, None]] = 0
        rows[..., -1] *= self.shrink
        products = (rows.transpose(0, 2, 1) @ rows).astype(np.float64)
        gram, columns = products[:, :-1, :-1], np.arange(rows.shape[-1] - 1)
        counts = np.minimum(self.origins, span)[:, None]
        gram[:, columns, columns] = gram[:, columns, columns] * (1 + _RIDGE_PENALTY / counts) + 1e-4
        return np.linalg.solve(gram, products[:, :-1, -1:]).astype(np.float32)

    def unusual(self, steps: Ints) -> Float32s:
        """How far each known regressor lies from its mean and profile, as (origins, steps, columns)."""
        regressors = self.history.regressors
        usual = self.same_place(regressors.profiles, self.history.season, steps) * self.trust[..., None]
        unusual = self.at(regressors.values, steps) - usual - regressors.means[self.now]
        return zeroed(np.asarray(unusual[..., self.history.encoding.known]))

    @cached_property
    def newly_unusual(self) -> Float32s:
        """`unusual` over the steps, less its mean at the end of the window."""
        lately = self.unusual(self.behind[:, -max(self.history.season, 4) :])
        return np.asarray(self.unusual(self.steps) - lately.mean(axis=1, keepdims=True))

    def effect(self, steps: Ints) -> Float32s:
        """What the known regressors add at these steps."""
        if not self.history.encoding.known:
            return np.zeros((len(self.series), steps.shape[1]), np.float32)
        return np.asarray((self.unusual(steps) @ self.coefficients)[..., 0])

    @cached_property
    def effect_ahead(self) -> Float32s:
        return self.effect(self.steps)

    @cached_property
    def effect_behind(self) -> Float32s:
        return self.effect(self.behind)

    @cached_property
    def adjusted(self) -> Float32s:
        """The window without its season and its regressors' effect."""
        return self.scaled_values - self.trust * self.profile(self.behind) - self.effect_behind

    def recent_mean(self, rows: Floats) -> Float32s:
        """The mean of rows as long as the window and without gaps, under the weights of `level`, as a column."""
        kernel = _kernels(self.length)[:, 2:3]
        return np.asarray(rows @ (kernel / kernel.sum()))

    def from_here(self, effect: Callable[[Ints], Floats]) -> Floats:
        """An effect over the steps, less the part of it that is in `level` already."""
        return effect(self.steps) - self.recent_mean(effect(self.behind))

    @cached_property
    def levels(self) -> Float32s:
        """Means of the adjusted window that forget ever more slowly, as (origins, 4)."""
        kernels = _kernels(self.length)
        weights = (~np.isnan(self.adjusted)).astype(np.float32) @ kernels
        return np.asarray(zeroed(self.adjusted) @ kernels / (weights + np.float32(1e-30)))

    @cached_property
    def level(self) -> Float32s:
        """It forgets over a sixth of the window. A network that has learnt little then reverts to a mean."""
        return self.levels[:, 2:3]

    @cached_property
    def to_means(self) -> Float32s:
        """From the level to each of the history's longer means, by at most four times the scale, as (origins, 3)."""
        return (self.scaled(self.history.trend.means[self.now[:, 0]]) - self.level).clip(-4, 4)

    def way_to_season_ago(self, profiles: Profiles) -> Float32s:
        """From the base, without the regressors' effect, to the latest value at each step's place in this season."""
        return (
            self.scaled(self.same_place(profiles.values, profiles.season, self.steps)) - self.base + self.effect_ahead
        )

    @cached_property
    def base(self) -> Float32s:
        """A fair forecast, which the network corrects."""
        return self.level + self.trust * self.profile_ahead + self.effect_ahead


class MinMaxWindow(RobustWindow):
    """The series' lowest training value becomes 0, and its highest 1. The network has no base to correct.

    A series whose training values do not differ gets no scale, and so keeps its last value.
    """

    @cached_property
    def centre(self) -> Floats:
        return np.where(self.scale > 0, self.bounds("mended_lowest", "mended_highest")[0], np.nan_to_num(self.last))

    @cached_property
    def scale(self) -> Floats:
        low, high = self.bounds("mended_lowest", "mended_highest")
        return np.nan_to_num(high - low)

    @cached_property
    def level(self) -> Float32s:
        return np.zeros_like(self.shrink)

    @cached_property
    def base(self) -> Float32s:
        return self.level


@lru_cache
def _kernels(window: int) -> Float32s:
    """The weights of the window's values in each of `RobustWindow.levels`."""
    decays = np.array([0.01, 0.5, 1 - 1 / max(4, window / 6), 1 - 1 / window])
    return np.asarray(np.maximum(decays ** np.arange(window)[::-1, None], 1e-20).astype(np.float32))
