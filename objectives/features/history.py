"""What is known of a series at an origin: its recent values, and running summaries of everything before them.

Each part is worked out when a named input first asks for it, so a network pays only for the inputs that it reads.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, lagged
from ..data.blocks import naive_errors
from ..data.panel import Panel
from .encoding import Encoding
from .running_statistics import latest, running_mean
from .scales import NO_SCALES, Scales
from .summaries import running_summaries
from .transforms import TRANSFORMS


class History:
    """A panel with its running summaries. None of them looks ahead, so any position can serve as an origin.

    `source` is the panel in its own units, and `panel` is the same after the transform. `scales` has their series.
    """

    def __init__(self, source: Panel, encoding: Encoding, scales: Scales = NO_SCALES, transform: str = "none") -> None:
        self.source, self.encoding, self.scales = source, encoding, scales
        self.transform = TRANSFORMS[transform](scales)
        self.panel = replace(source, values=self.transform.applied(source.values, source.owners))
        self.categories = encoding.category_codes(source)

    @cached_property
    def summaries(self) -> dict[str, Floats]:
        last = latest(self.panel.values, self.panel.offsets)
        return running_summaries(self.panel, self.transform) | {"last": last}

    @cached_property
    def regressors(self) -> list[tuple[Floats, Floats, Floats]]:
        """For each column of the encoding: its values, their running mean, and the running mean of their squares."""
        offsets, columns = self.panel.offsets, (column.values(self.panel) for column in self.encoding.columns)
        return [(values, running_mean(values, offsets), running_mean(values**2, offsets)) for values in columns]

    @cached_property
    def usable_origins(self) -> tuple[Ints, Ints]:
        """The origins that can be trained on, series after series, and the offset at which each series' origins start.

        Such an origin has a value right after it, and some change before it to give its window a scale.
        """
        panel = self.panel
        flat = np.flatnonzero(~np.isnan(panel.values) & (lagged(self.summaries["volatility"], panel.offsets, 1) > 0))
        runs = np.searchsorted(flat, panel.offsets)
        return flat - np.repeat(panel.offsets[:-1], np.diff(runs)), runs

    @cached_property
    def naive_errors(self) -> dict[int, Floats]:
        """The scales of MASE and RMSSE, in the series' own units."""
        return naive_errors(self.source)


@dataclass(eq=False)
class Context:
    """What a history knows at some origins. Every array has a row for each origin.

    A timeline runs over the window and then the horizon. With a window of 8 and a horizon of 3, its columns 0 to 7 are
    the past, and 8 to 10 are to be forecast.
    """

    history: History
    series: Ints
    origins: Ints
    window: int
    horizon: int

    @cached_property
    def values(self) -> Floats:
        """A timeline, all gaps from the origin on. A recursive network writes its forecasts there."""
        return self._timeline(self.history.panel.values, known=False)

    @cached_property
    def summaries(self) -> dict[str, Floats]:
        """The last value, and the mean, drift and volatility of the whole past, each as a column."""
        return {name: self._now(self.history.summaries[name]) for name in ("last", "mean", "drift", "volatility")}

    @cached_property
    def profiles(self) -> dict[str, Floats]:
        """How far each step of the coming season tends to lie from the season's mean.

        "usual" is the mean over all history. "recent" favours the last seasons, and grows with the series' level.
        """
        panel, summaries, profiles = self.history.panel, self.history.summaries, {}
        for name, size in (("usual", np.ones(1)), ("recent", self._now(summaries["size"]))):
            profile = panel.lookup(summaries[name], self.series, self.origins - panel.season, panel.season)
            profile = np.where(np.isfinite(profile), profile, 0) * size
            profiles[name] = profile - profile.mean(axis=1, keepdims=True)
        return profiles

    @cached_property
    def regressors(self) -> list[Floats]:
        """A timeline for each column of the encoding, less its mean so far and divided by its standard deviation.

        A flag, or a column that has hardly varied, is divided by the size of its mean instead, or by 1 if that is more.
        """
        timelines: list[Floats] = []
        for column, (values, *moments) in zip(self.history.encoding.columns, self.history.regressors, strict=True):
            mean, square = map(self._now, moments)
            spread = np.sqrt(np.maximum(square - mean**2, 1e-10 * square))
            spread = np.where((spread > 1e-4 * np.abs(mean)) & (not column.flag), spread, np.maximum(np.abs(mean), 1))
            timelines.append((self._timeline(values, column.known) - mean) / spread)
        return timelines

    def calendar(self, columns: Ints) -> Float32s:
        """The calendar's inputs at these columns of the timeline, as (origins, columns, inputs)."""
        panel = self.history.panel
        first_ticks = panel.starts[self.series] + self.origins - self.window
        return self.history.encoding.calendar_inputs(panel, first_ticks[:, None] + columns)

    def _timeline(self, values: Floats, known: bool) -> Floats:
        rows = self.history.panel.lookup(values, self.series, self.origins - self.window, self.window + self.horizon)
        if not known:
            rows[:, self.window :] = np.nan
        return rows

    def _now(self, summary: Floats) -> Floats:
        """A running summary as it stood at the last value before each origin, or 0 if it had none yet."""
        before = self.history.panel.offsets[self.series] + self.origins - 1
        return np.nan_to_num(summary[before, None].astype(np.float64))
