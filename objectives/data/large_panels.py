"""A panel of very many series is trained on a sample of them, and forecast a part at a time.

A history takes 100 to 230 bytes a value, and a network draws far fewer windows than such a sample holds.
"""

from collections.abc import Iterable

import numpy as np

from .arrays import Ints
from .blocks import Block
from .panel import Panel

_MOST_WHOLE_VALUES = 3_000_000
_VALUES_PER_PART = 1_000_000
_FEWEST_SERIES = 2000


def sampled_series(panel: Panel, groups: Iterable[Ints]) -> Ints:
    """The series to train on: evenly spaced ones of each network's group, or all of them unless the panel is large."""
    if len(panel.values) <= _MOST_WHOLE_VALUES:
        return np.arange(len(panel))
    spacing = -(-len(panel.values) // _VALUES_PER_PART)
    return np.sort(np.concatenate([each[:: max(1, min(spacing, len(each) // _FEWEST_SERIES))] for each in groups]))


def parts_of(block: Block) -> list[Ints]:
    """The series that have an origin in the block, in parts of neighbours."""
    series = np.unique(block.series)
    parts = np.cumsum(block.panel.lengths[series]) // _VALUES_PER_PART
    return np.split(series, np.flatnonzero(np.diff(parts)) + 1)
