"""Array types, and operations on runs of different lengths that lie end to end in one flat array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Float32s = NDArray[np.float32]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type Texts = NDArray[np.object_]


def offsets_of(lengths: Ints) -> Ints:
    """Where each run starts in the flat array, and where the last one ends: lengths 2, 3 give 0, 2, 5."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for every pair, end to end: starts 0, 7 and lengths 2, 3 give 0, 1, 7, 8, 9."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def lagged(values: Floats, offsets: Ints, lag: int) -> Floats:
    """The value `lag` positions earlier in the same run, or NaN."""
    earlier = np.roll(values, lag)
    earlier[ranges(offsets[:-1], np.minimum(np.diff(offsets), lag))] = np.nan
    return earlier


def ratio(top: Floats | Ints, bottom: Floats | Ints, otherwise: float = np.nan) -> Floats:
    """`top / bottom`, and `otherwise` where `bottom` is zero."""
    quotient = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise, np.float64)
    np.divide(top, bottom, out=quotient, where=bottom != 0)
    return quotient


def zeroed(values: Float32s) -> Float32s:
    """Gaps as zeros."""
    return np.where(np.isnan(values), np.float32(0), values)


def row_medians(rows: Floats) -> Floats:
    """The median of each row, skipping gaps; NaN for a row of gaps. `np.nanmedian` is many times slower."""
    ordered, counts, each = np.sort(rows, axis=1), (~np.isnan(rows)).sum(axis=1), np.arange(len(rows))
    return np.asarray((ordered[each, (counts - 1) // 2] + ordered[each, counts // 2]) / 2)


def group_means(groups: Ints, values: Floats, size: int) -> Floats:
    """The mean of each group's values, skipping NaN; NaN for a group that has none."""
    seen = ~np.isnan(values)
    totals = np.bincount(groups[seen], values[seen], size).astype(np.float64)
    return ratio(totals, np.bincount(groups[seen], minlength=size))
