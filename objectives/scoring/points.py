"""The scored points of one block or of several, such as all the folds, as one table."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Flags, Floats, Ints
from ..data.blocks import Block
from ..data.panel import Panel

_MOST_PERIODS_PER_BLOCK = 20


@dataclass(frozen=True, eq=False)
class Points:
    """A row for each origin. Any metric can score them, just as it does a block."""

    actuals: Floats
    series: Ints
    """Each row's index into `naive_errors`. A series has one index in each block, since its scale differs."""
    naive_errors: dict[int, Floats]
    panel: Panel
    owners: Ints
    """Each row's series in `panel`."""
    origins: Ints
    periods: Ints
    """Each row's period: a stretch of at least one horizon, in one block. They are numbered in the order of time."""
    times: Ints
    """Each row's origin, in steps from the start of the last block."""
    steps: Ints
    """Each column's step of the horizon, from 0."""

    @classmethod
    def of(cls, *blocks: Block) -> Points:
        """The blocks are given earliest first, and their rows follow each other."""
        last = blocks[-1]
        owners, origins = (np.concatenate([getattr(each, name) for each in blocks]) for name in ("series", "origins"))
        places = np.repeat(np.arange(len(blocks)), [len(each) for each in blocks])
        return cls(
            actuals=np.concatenate([each.actuals for each in blocks]),
            series=places * len(last.panel) + owners,
            naive_errors={power: np.concatenate([each.naive_errors[power] for each in blocks]) for power in (1, 2)},
            panel=last.panel,
            owners=owners,
            origins=origins,
            periods=places * _MOST_PERIODS_PER_BLOCK + np.concatenate([_periods(each) for each in blocks]),
            times=origins - last.starts[owners],
            steps=np.arange(last.horizon),
        )

    def take(self, rows: Ints | Flags | slice) -> Points:
        names = ("actuals", "series", "owners", "origins", "periods", "times")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def at_step(self, step: int) -> Points:
        return replace(self, actuals=self.actuals[:, [step]], steps=self.steps[[step]])

    @cached_property
    def series_units(self) -> Ints:
        """Each row's series, numbered from 0 without a gap."""
        return np.unique(self.owners, return_inverse=True)[1]

    @cached_property
    def period_units(self) -> Ints:
        """Each row's period, numbered from 0 without a gap."""
        return np.unique(self.periods, return_inverse=True)[1]

    @cached_property
    def period_overlaps(self) -> Floats:
        """For each pair of periods, the share of their steps that they have in common."""
        times = [self.times[self.period_units == unit] for unit in range(self.period_units.max() + 1)]
        first, last = np.array([np.quantile(each, [0.05, 0.95], method="nearest") for each in times]).T
        ends = last + self.steps[-1] + 1
        shared = np.minimum.outer(ends, ends) - np.maximum.outer(first, first)
        return np.asarray(shared.clip(0) / np.sqrt(np.outer(ends - first, ends - first)))

    @property
    def independent_periods(self) -> float:
        return count_independent(self.period_overlaps)


def count_independent(overlaps: Floats) -> float:
    """How many independent periods these are worth: three that do not overlap count for 3, and three alike for 1."""
    return len(overlaps) ** 2 / float(overlaps.sum())


def _periods(block: Block) -> Ints:
    elapsed = block.origins - block.starts[block.series]
    return elapsed // max(block.horizon, -(-(int(elapsed.max()) + 1) // _MOST_PERIODS_PER_BLOCK))
