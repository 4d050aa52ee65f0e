"""A panel with its running summaries, under one transform."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..data.arrays import Flags, Float32s, Floats, Ints, lagged, ranges
from ..data.blocks import naive_errors
from ..data.panel import Panel
from .encoding import Encoding
from .format_1.summaries import Format1Summaries
from .records import track_records
from .regressors import Regressors
from .running_statistics import latest, running_sum, trailing_mean
from .scales import Scales
from .seasons import seasons_of, short_season
from .shared_season import SharedSeason
from .stops import has_stopped
from .summaries import Profiles, Trend
from .transforms import TRANSFORMS
from .typos import OPENING, without_typos


class History:
    """No summary looks ahead, so any position can serve as an origin, and training and forecasting share one history.

    `source` is the panel in its own units, and `scales` has its series. `fitted` is each series' number of values
    before the block: nothing later is a target, sets a weight or judges an earlier value.
    Each summary is worked out when a named input first asks for it.
    """

    def __init__(
        self, source: Panel, fitted: Ints, horizon: int, encoding: Encoding, scales: Scales, transform: str = "none"
    ) -> None:
        self.source, self.fitted, self.horizon, self.encoding, self.scales = source, fitted, horizon, encoding, scales
        self.transform = TRANSFORMS[transform](scales)
        self.season = short_season(source.calendar)
        self.categories = encoding.category_codes(source)

    @cached_property
    def actuals(self) -> Panel:
        """The panel after the transform."""
        return self._transformed(self.source.values)

    @cached_property
    def mended(self) -> Panel:
        """The same without its typos, which is what a network reads."""
        return self._transformed(without_typos(self.source, self.fitted))

    @cached_property
    def trend(self) -> Trend:
        return Trend.of(self.mended, self.season, self.horizon)

    @cached_property
    def profiles(self) -> list[Profiles]:
        """Of each season, the shorter first."""
        seasons, smoothings = seasons_of(self.source.calendar), (max(3, self.season // 8) | 1, self.season)
        return [Profiles.of(self.mended, *pair) for pair in zip(seasons, smoothings, strict=False)]

    @cached_property
    def long_level(self) -> Floats:
        """The mean of the last long season."""
        values, offsets = self.mended.values, self.source.offsets
        return latest(trailing_mean(values, offsets, self.profiles[-1].season), offsets)

    @cached_property
    def records(self) -> Float32s:
        return track_records(self.trend, self.profiles, self.source.offsets, self.horizon)

    @cached_property
    def regressors(self) -> Regressors:
        return Regressors.of(self.mended, self.encoding, next(iter(self.profiles), None))

    @cached_property
    def stopped(self) -> Flags:
        return has_stopped(self.source)

    @cached_property
    def format_1(self) -> Format1Summaries:
        return Format1Summaries.of(self.actuals, self.encoding, self.transform)

    # For training

    @cached_property
    def targets(self) -> Floats:
        """What a network learns to forecast: the values before the block, spikes included. All later ones are gaps."""
        values = self._transformed(self.source.values).values
        return np.where(self.source.ticks < (self.source.starts + self.fitted)[self.source.owners], values, np.nan)

    @cached_property
    def shared_season(self) -> SharedSeason | None:
        """As it was known at each origin before the block."""
        return SharedSeason.of(self.source.resized(self.fitted))

    @cached_property
    def usable_origins(self) -> tuple[Ints, Ints]:
        """The origins that can be trained on, series after series, and the offset at which each series' origins start.

        Such an origin has a target right after it, and some change before it to give its window a scale.
        """
        panel = self.mended
        usable = ~np.isnan(self.targets) & (lagged(self.trend.volatility, panel.offsets, 1) > 0)
        # A typo in a series' opening may have been found with hindsight, which no origin inside it had.
        opening = ranges(panel.offsets[:-1], panel.lengths.clip(max=OPENING))
        owners = panel.owners[opening]
        with_typos = owners[np.abs(panel.values[opening] - self.targets[opening]) > 0]
        usable[opening[np.isin(owners, with_typos)]] = False
        flat = np.flatnonzero(usable)
        runs = np.searchsorted(flat, panel.offsets)
        return flat - np.repeat(panel.offsets[:-1], np.diff(runs)), runs

    @cached_property
    def never_negative(self) -> Flags:
        return np.asarray(running_sum((self.source.values < 0).astype(np.float64), self.source.offsets) == 0)

    @cached_property
    def naive_errors(self) -> dict[int, Floats]:
        """The scales of MASE and RMSSE, in the series' own units."""
        return naive_errors(self.source.resized(self.fitted))

    def _transformed(self, values: Floats) -> Panel:
        return replace(self.source, values=self.transform.applied(values, self.source.owners))
