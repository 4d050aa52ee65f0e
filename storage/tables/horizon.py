"""The rows of a forecast. They are the steps of its horizon, but for clock changes and a series' own closed days."""

from dataclasses import dataclass

import numpy as np

from lstmsweep.objectives import Block, Calendar, Flags, Floats, Ints, wall_offsets

from ..sources.assembly.opening_hours import closed_for_one


@dataclass(frozen=True, eq=False)
class Horizon:
    block: Block
    rows: Ints
    """Each row's origin in the block."""
    steps: Ints
    """How far past its origin each row lies on the calendar, from 0."""
    again: Flags
    """Whether a row is in the second pass of an hour that comes twice."""

    @classmethod
    def of(cls, block: Block, skip_closed: bool = True) -> Horizon:
        panel = block.panel
        firsts = panel.starts[block.series] + block.origins
        distinct, index = np.unique(firsts, return_inverse=True)
        steps, again = _real_steps(panel.calendar, distinct, block.horizon)
        steps, again = steps[index].ravel(), again[index].ravel()
        rows = np.repeat(np.arange(len(block)), block.horizon)
        kept = np.ones(len(rows), dtype=bool)
        if skip_closed:
            kept = ~closed_for_one(block.training, block.series[rows], firsts[rows] + steps)
        return cls(block, rows[kept], steps[kept], again[kept])

    @property
    def series(self) -> Ints:
        return self.block.series[self.rows]

    @property
    def ticks(self) -> Ints:
        return self.block.panel.starts[self.series] + self.block.origins[self.rows] + self.steps

    @property
    def slots(self) -> Ints:
        """The places in the block's panel that the rows are forecasts of."""
        slots = self.block.panel.offsets[self.series] + self.block.origins[self.rows] + self.steps
        return np.asarray(slots[(self.steps < self.block.horizon) & ~self.again])

    def values(self, forecasts: Floats) -> Floats:
        """Each row's number, from (origins, horizon).

        After a skipped hour, the last hour lies past the horizon. It repeats the step a season before, or the last.
        """
        horizon, earlier = self.block.horizon, self.steps - self.block.panel.season
        stand_in = np.where((earlier >= 0) & (earlier < horizon), earlier, horizon - 1)
        return forecasts[self.rows, np.where(self.steps < horizon, self.steps, stand_in)]


def _real_steps(calendar: Calendar, firsts: Ints, horizon: int) -> tuple[Ints, Flags]:
    """From each first tick, the next `horizon` times that really come, and which of them come for the second time."""
    if not calendar.follows_changes:
        return np.tile(np.arange(horizon), (len(firsts), 1)), np.zeros((len(firsts), horizon), dtype=bool)
    width = horizon + 7200 // calendar.step
    ticks = firsts[:, None] + np.arange(width)
    wall, never = calendar.stamps(ticks), np.iinfo(np.int64).max
    first, second = (wall - wall_offsets(calendar.zone, wall, again) for again in (False, True))
    instants = np.hstack([np.where(calendar.skips(ticks), never, first), np.where(second == first, never, second)])
    order = np.argsort(instants, axis=1, kind="stable")[:, :horizon]
    return order % width, order >= width
