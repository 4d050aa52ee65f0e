"""What was read as written, but may not be what was meant."""

import re

import numpy as np

from lstmsweep.objectives import Panel, Texts

from ..phrases import listed
from ..records import Facts
from .look_alikes import look_alikes

_MARK = re.compile(r"-9+(\.9+)?|9{3,}(\.9+)?|-\d0*|-(\d)\3{2,}|-32768")
"""Such as -99.9, 9999, -1, -200 and -888."""


def doubts(panel: Panel) -> Facts:
    found = (
        ("ids that differ only in spelling, kept apart", _look_alikes(panel.ids)),
        (
            "categories that differ only in spelling, kept apart",
            _look_alikes(np.array(sorted({*panel.categories}), dtype=object)),
        ),
        (f"series with steps longer than {panel.calendar.name}, read with gaps", _slower(panel)),
        ("values that look like a mark for missing; see --missing", _missing_marks(panel)),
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


def _missing_marks(panel: Panel) -> list[str]:
    """Round extremes of a series that lie far from all its other values, and recur or are spelt in nines."""
    marks = set()
    for sign, reduce in ((-1, np.fmin), (1, np.fmax)):
        extremes = reduce.reduceat(panel.values, panel.offsets[:-1])
        round_ones = [each for each in np.unique(extremes[sign * extremes > 0]) if _MARK.fullmatch(f"{each:.12g}")]
        for series in np.flatnonzero(np.isin(extremes, round_ones))[:1000].tolist():
            values, mark = panel.series(series), extremes[series]
            others = values[~np.isnan(values) & (values != mark)]
            telling = "99" in str(mark) or np.count_nonzero(values == mark) > 1
            if (
                telling
                and others.size > 2
                and abs(mark - reduce.reduce(others)) > min(3 * np.std(others), max(abs(mark) / 2, 50))
            ):
                marks.add(f"{mark:.12g}")
    return sorted(marks)
