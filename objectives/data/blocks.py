"""A block: the end of every series, to be forecast from rolling origins.

Take a series of 20 values, a block of the last 6 and a horizon of 4. The block starts at 14. It may have the origins
14 and 16: the first forecast knows 14 values and covers the next 4, and the second knows 16 and covers the last 4.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, group_means, lagged
from .panel import Panel


@dataclass(frozen=True, eq=False)
class Block:
    panel: Panel
    """The series up to the block's end. Nothing later is here to be seen."""
    starts: Ints
    """Each series' number of values before the block."""
    series: Ints
    """The series of each origin, ascending."""
    origins: Ints
    """Each origin, as the number of values before it."""
    horizon: int

    def __len__(self) -> int:
        return len(self.origins)

    @classmethod
    def after(cls, panel: Panel, lengths: Ints, horizon: int) -> Block:
        """One forecast of every series, from its first `lengths` values."""
        return cls(panel, lengths, np.arange(len(panel)), lengths, horizon)

    def take(self, rows: Ints) -> Block:
        """The same block with only these origins."""
        return replace(self, series=self.series[rows], origins=self.origins[rows])

    def of_series(self, indices: Ints) -> Block:
        """The block of the series at these ascending indices alone."""
        rows = np.isin(self.series, indices)
        series = np.searchsorted(indices, self.series[rows])
        return Block(self.panel.take(indices), self.starts[indices], series, self.origins[rows], self.horizon)

    @property
    def training(self) -> Panel:
        """All that may be trained on, or fitted to, before this block is forecast."""
        return self.panel.resized(self.starts)

    @property
    def positions(self) -> Ints:
        """The position in its series of each forecast point, as (origins, horizon)."""
        return self.origins[:, None] + np.arange(self.horizon)

    @cached_property
    def actuals(self) -> Floats:
        """The values to forecast, as (origins, horizon). NaN is a gap, or past the end, and is not scored."""
        return self.panel.lookup(self.panel.values, self.series, self.origins, self.horizon)

    @cached_property
    def naive_errors(self) -> dict[int, Floats]:
        """The scale of MASE (power 1) and of RMSSE (power 2) for each series, from its values before the block."""
        return naive_errors(self.training)

    @cached_property
    def floors(self) -> Floats:
        """The lowest allowed forecast at each origin: zero after a history that never went below it."""
        negatives = np.concatenate([[0], np.cumsum(self.panel.values < 0)])
        first = self.panel.offsets[self.series]
        return np.asarray(np.where(negatives[first + self.origins] > negatives[first], -np.inf, 0.0)[:, None])


def naive_errors(panel: Panel) -> dict[int, Floats]:
    """Each series' mean absolute (power 1) and mean squared (power 2) change over one season.

    A series that has no two values a season apart gets its change over one step.
    """
    owners = panel.owners

    def mean_change(lag: int, power: int) -> Floats:
        return group_means(owners, np.abs(panel.values - lagged(panel.values, panel.offsets, lag)) ** power, len(panel))

    seasonal = {power: mean_change(panel.season, power) for power in (1, 2)}
    if not np.isnan(seasonal[1]).any():
        return seasonal
    return {power: np.where(np.isnan(means), mean_change(1, power), means) for power, means in seasonal.items()}
