"""Whether rows cover the first and the last of the steps that they are gathered into.

A month of daily rows that stops on the 29th is incomplete. A month of order lines may just have had no order on its
last two days. So a step is incomplete if the silence at its edge is longer than the silences elsewhere in the file.
"""

from dataclasses import dataclass

import numpy as np

from lstmsweep.objectives import Calendar, Ints

from ..parsing.frequency import infer_calendar
from ..parsing.periods import DAY
from ..records import Records, ascending, extents


@dataclass(frozen=True)
class Coverage:
    steps: Calendar
    rows: Calendar
    """The finer calendar that the rows lie on. Silences are counted in its ticks."""
    regular: bool
    """Whether each series has about one row for each of its times, as a meter has and order lines have not."""

    @classmethod
    def of(cls, records: Records, steps: Calendar) -> Coverage:
        stamps, ranks = np.unique(records.times.stamps[records.times.codes], return_inverse=True)
        rows = records.calendar or (infer_calendar(stamps, dated=True) if len(stamps) > 1 else steps)
        if rows.locate(stamps)[1].any():
            rows = Calendar.every(1 if (stamps % DAY).any() else DAY, "second")
        firsts, lasts = extents(records.ids.codes, ranks, len(records.ids.names))
        taken = len(ascending(records.ids.codes * len(stamps) + ranks))
        one_each = 0.9 * np.maximum(lasts - firsts + 1, 0).sum() <= taken and len(ranks) <= 1.25 * taken
        return cls(steps, rows, bool(one_each and len(stamps) >= 0.2 * np.ptp(rows.locate(stamps)[0])))

    def row_ticks(self, steps: Ints) -> tuple[Ints, Ints]:
        """The first and the last tick of the rows' calendar in each step."""
        return self.rows.first_from(self.steps.stamps(steps)), self.rows.first_from(self.steps.stamps(steps + 1)) - 1

    def whole_steps(self, stamps: Ints, earliest: Ints, latest: Ints) -> tuple[Ints, Ints]:
        """The first and the last complete step of series with these earliest and latest stamps.

        `stamps` are the different times of the whole file, in order.
        """
        firsts, lasts = self.steps.locate(earliest)[0], self.steps.locate(latest)[0]
        ticks, steps = self.rows.locate(stamps)[0], self.steps.locate(stamps)[0]
        new_step = np.diff(steps) > 0
        if new_step.all():  # With one time in each step, there is nothing to be a part of.
            return firsts, lasts
        opens, closes = self.row_ticks(steps)
        inner = np.diff(ticks)[~new_step] - 1
        lead = _longest_usual((ticks - opens)[1:][new_step], inner)
        trail = _longest_usual((closes - ticks)[:-1][new_step], inner)
        starts_late = self.rows.locate(earliest)[0] - self.row_ticks(firsts)[0] > lead
        ends_early = self.row_ticks(lasts)[1] - self.rows.locate(latest)[0] > trail
        return firsts + starts_late, lasts - ends_early


def _longest_usual(at_edges: Ints, inner: Ints) -> float:
    """The longest silence that a complete step may have at its edge. Quantiles keep an outage from counting."""
    by_chance = min(float(inner.max()), 2 * float(np.quantile(inner, 0.95)))
    if not at_edges.size:
        return by_chance
    typical, long = np.quantile(at_edges, [0.5, 0.9], method="lower")
    return float(max(typical + by_chance, long))
