"""What is known of a series at an origin: its recent values, and running summaries of everything before them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Float32s, Floats, Ints
from ..data.blocks import naive_errors
from ..data.panel import Panel
from .encoding import Encoding
from .log_scale import LogScale
from .running_statistics import lagged, latest, running_mean
from .summaries import running_summaries


@dataclass(frozen=True)
class Context:
    """One row for each origin. Timelines run over the window and then the horizon."""

    values: Floats
    """A timeline, all gaps from the origin on."""
    last: Floats
    mean: Floats
    drift: Floats
    volatility: Floats
    age: Floats
    profiles: list[Floats]
    """The usual deviations over the coming season: in all history, and in proportion to the recent level."""
    regressors: list[Floats]
    """A standardised timeline for each of the encoding's columns."""
    category: Float32s
    calendar: Callable[[Ints], Float32s]
    """The calendar's inputs at these places of the timeline."""
    logged: bool


class History:
    """A panel with its running summaries. None of them looks ahead, so any position can serve as an origin."""

    def __init__(self, panel: Panel, encoding: Encoding, log: LogScale | None = None) -> None:
        self.source, self.encoding, self.log = panel, encoding, log
        self.panel = panel = log.applied(panel) if log else panel
        self._last = latest(panel.values, panel.offsets)
        self._summaries = running_summaries(panel, logged=log is not None)
        self._categories = encoding.category_codes(panel)
        self._regressors = [column.values(panel) for column in encoding.columns]
        self._moments = [
            (running_mean(each, panel.offsets), running_mean(each**2, panel.offsets)) for each in self._regressors
        ]

    @cached_property
    def usable_origins(self) -> tuple[Ints, Ints]:
        """Every origin that has some change before it and a value right after it, and where each series' run starts."""
        panel = self.panel
        flat = np.flatnonzero(~np.isnan(panel.values) & (lagged(self._summaries["volatility"], panel.offsets, 1) > 0))
        runs = np.searchsorted(flat, panel.offsets)
        return flat - np.repeat(panel.offsets[:-1], np.diff(runs)), runs

    @cached_property
    def naive_errors(self) -> dict[int, Floats]:
        """The scales of MASE and RMSSE, in the series' own units."""
        return naive_errors(self.source)

    def at(self, series: Ints, origins: Ints, window: int, horizon: int) -> Context:
        panel, before = self.panel, self.panel.offsets[series] + origins - 1
        first_ticks = (panel.starts[series] + origins - window)[:, None]

        def timeline(values: Floats, known: bool = False) -> Floats:
            rows = panel.lookup(values, series, origins - window, window + horizon)
            if not known:
                rows[:, window:] = np.nan
            return rows

        def now(summary: Floats) -> Floats:
            return np.nan_to_num(summary[before, None].astype(np.float64))

        regressors: list[Floats] = []
        for column, values, moments in zip(self.encoding.columns, self._regressors, self._moments, strict=True):
            mean, square = map(now, moments)
            spread = np.sqrt(np.maximum(square - mean**2, 1e-10 * square))
            spread = np.where((spread > 1e-4 * np.abs(mean)) & (not column.flag), spread, np.maximum(np.abs(mean), 1))
            regressors.append((timeline(values, column.known) - mean) / spread)

        profiles: list[Floats] = []
        if panel.season > 1:
            for name, size in (("usual", np.ones(1)), ("recent", now(self._summaries["size"]))):
                profile = panel.lookup(self._summaries[name], series, origins - panel.season, panel.season)
                profile = np.where(np.isfinite(profile), profile, 0) * size
                profiles.append(profile - profile.mean(axis=1, keepdims=True))

        return Context(
            values=timeline(panel.values),
            last=now(self._last),
            mean=now(self._summaries["mean"]),
            drift=now(self._summaries["drift"]),
            volatility=now(self._summaries["volatility"]),
            age=origins[:, None].astype(np.float64),
            profiles=profiles,
            regressors=regressors,
            category=self.encoding.category_inputs(self._categories[series]),
            calendar=lambda places: self.encoding.calendar_inputs(panel, first_ticks + places),
            logged=self.log is not None,
        )
