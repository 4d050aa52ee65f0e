"""What was read as written, but may not be what was meant."""

import numpy as np

from lstmsweep.objectives import Panel, Texts

from ..phrases import listed
from ..records import Facts
from .look_alikes import look_alikes


def doubts(panel: Panel) -> Facts:
    found = (
        ("ids that differ only in spelling, kept apart", _look_alikes(panel.ids)),
        (
            "categories that differ only in spelling, kept apart",
            _look_alikes(np.array(sorted({*panel.categories}), dtype=object)),
        ),
        (f"series with steps longer than {panel.calendar.name}, read with gaps", _slower(panel)),
    )
    return tuple((heading, listed(names)) for heading, names in found if len(names))


def _look_alikes(names: Texts) -> list[str]:
    return [names[index] for group in look_alikes(names) for index in group]


def _slower(panel: Panel) -> list[str]:
    """The series with many values, no two of them on neighbouring ticks."""
    seen = ~np.isnan(panel.values)
    if seen.all():
        return []
    neighboured = np.append(seen[:-1] & seen[1:], False)
    neighboured[panel.offsets[1:] - 1] = False
    starts = panel.offsets[:-1]
    counts = np.add.reduceat(seen, starts, dtype=np.int64)
    return list(panel.ids[(counts >= 8) & ~np.logical_or.reduceat(neighboured, starts)])
