"""Whether a file looks like a till's export, which has no row for a step without a sale.

Read with gaps, such a file is forecast several times too high. Its mark is many separate breaks in series that never
reach zero. An outage is one break however long it lasts, and a closed day is none.
"""

import numpy as np

from lstmsweep.objectives import Flags, Floats, Ints, Panel
from lstmsweep.search_spaces import InputError

from ..phrases import quoted
from ..records import present

_FEWEST_BREAKS = 5
_BREAKS_PER_ROW = 0.1
"""In all series together. Public holidays come to about 0.04."""
_BREAKS_PER_ROW_OF_ONE = 0.3
"""In one rare seller, whose few rows count for little among steady ones."""
_IRREGULAR = 0.4
"""The share of steps with a row, below which scattered rows are refused."""


def refuse_till(source: str, panel: Panel, slots: Ints) -> None:
    """Ask for --absent if absent steps may be zeros. `slots` are the places in the panel that have a row."""
    if len(slots) == len(panel.values) or (panel.values <= 0).any():
        return
    has_row, owners = present(slots, len(panel.values)), panel.owners
    is_open = has_row | ~_closed(panel, has_row)
    row, owner = has_row[is_open], owners[is_open]
    # A series ends on a row, so no break crosses into the next one.
    breaks = np.bincount(owner[:-1][row[:-1] & ~row[1:]], minlength=len(panel)) * ~_measured(panel)
    rows = np.bincount(owners[has_row])
    together = breaks.sum() >= max(_FEWEST_BREAKS, _BREAKS_PER_ROW * rows.sum())
    if together or (breaks >= np.maximum(2 * _FEWEST_BREAKS, _BREAKS_PER_ROW_OF_ONE * rows)).any():
        series = int(np.argmax(breaks))
        example = panel.calendar.labels(panel.ticks[is_open & ~has_row & (owners == series)][:1])[0]
        raise InputError(
            f"{source}: {len(has_row) - len(slots):,} of {len(has_row):,} {panel.calendar.name} steps have no row, "
            f"such as {example} in series {quoted(panel.ids[series])}, and no value is zero. If a step without a row "
            "means that nothing was sold or counted, give --absent zero. If its value is unknown, give --absent gap. "
            "For longer steps, give --every and --combine."
        )


def refuse_irregular(source: str, panel: Panel, slots: Ints) -> None:
    """Ask for --every if the rows are scattered so thinly that the calendar cannot be theirs."""
    if not panel.calendar.dated or len(slots) < 8 or len(slots) >= _IRREGULAR * len(panel.values):
        return
    if np.mean(np.diff(np.sort(slots)) == 1) < 0.5:  # Long outages and closed nights leave the rows side by side.
        raise InputError(
            f"{source}: the times are irregular. Only {len(slots):,} of {len(panel.values):,} {panel.calendar.name} "
            "steps have a row, and no longer step has one each. Gather the rows into steps, as with --every month "
            "--combine mean. Or say what a step without a row means, with --absent zero or --absent gap."
        )


def _closed(panel: Panel, has_row: Flags) -> Flags:
    """The steps that several series all lack, and the hours, weekdays and months that a series seldom has."""
    owners = panel.owners
    ticks, codes = np.unique(panel.ticks, return_inverse=True)
    closed = ((np.bincount(codes) > 1) & (np.bincount(codes, has_row) == 0))[codes]
    usual = np.bincount(owners, has_row) / panel.lengths
    for size, places in panel.calendar.cycles(ticks).items():
        groups = owners * size + places[codes]
        steps, rows = np.bincount(groups)[groups], np.bincount(groups, has_row)[groups]
        closed |= (steps >= 3) & (rows < 0.2 * usual[owners] * steps)
    return np.asarray(closed)


def _measured(panel: Panel) -> Flags:
    """The series that read like measurements: finer than money or weights, or moving smoothly, or far from zero."""
    seen = ~np.isnan(panel.values)
    owners, values = panel.owners[seen], panel.values[seen]

    def mean(numbers: Floats | Flags) -> Floats:
        return np.asarray(np.bincount(owners, numbers) / np.bincount(owners), dtype=np.float64)

    with np.errstate(all="ignore"):
        fine = mean(~np.isclose(values, values.round(3), rtol=2e-7, atol=0)) > 0.5
        values = values / mean(values)[owners]
        variance = mean((values - 1) ** 2)
    changes = np.where(np.diff(owners, prepend=-1) == 0, np.diff(values, prepend=0), 0)
    # Independent values change by twice their variance, in the mean square.
    smooth = (mean(changes**2) < 0.7 * variance) & (np.bincount(owners) >= 10)
    varied = mean(changes != 0) > 0.5  # A rare seller is steady too, at one piece each time.
    return np.asarray(fine | (varied & (smooth | (variance < 0.15**2))))
