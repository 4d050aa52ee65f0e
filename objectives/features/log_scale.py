"""The "log" scaling, under which growth in proportion is a straight line and a season in proportion adds."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Floats, Ints
from ..data.panel import Panel

_MOST_GROWTH = 20
"""Undoing a logarithm multiplies an error, so no forecast may pass this many times the size of its window's values."""


@dataclass(frozen=True)
class LogScale:
    """`asinh(value / unit)`: a logarithm for every fitted value, which still takes a later zero or negative one."""

    units: Floats

    @classmethod
    def fit(cls, training: Panel) -> "LogScale":
        smallest, _ = training.extremes(np.where(training.values == 0, np.nan, np.abs(training.values)))
        return cls(np.nan_to_num(smallest / 4, nan=1))

    def applied(self, panel: Panel) -> Panel:
        return replace(panel, values=np.arcsinh(panel.values / np.repeat(self.units, panel.lengths)))

    def undone(self, logs: Floats, series: Ints, window: Floats) -> Floats:
        """Forecasts in their series' own units. `window` holds the logs that each row was forecast from."""
        limit = np.fmax.reduce(np.abs(window), axis=1, keepdims=True) + np.log(_MOST_GROWTH)
        return np.asarray(
            np.sinh(np.where(np.isinf(logs), np.nan, logs).clip(-limit, limit)) * self.units[series, None]
        )

    def slope(self, logs: Floats, series: Ints) -> Floats:
        """How much of its series' own units one unit of the log is worth."""
        return np.asarray(np.cosh(logs) * self.units[series, None])
