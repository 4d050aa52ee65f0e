"""Running statistics of every series in a flat array. Each position sees its own series' past, and nothing else."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.arrays import Floats, Ints, lagged, ranges, ratio

_CELLS_AT_ONCE = 1 << 20
_VALUES_AT_ONCE = 250_000


class Part(NamedTuple):
    """Some neighbouring series of a flat array."""

    series: Ints
    cut: slice
    offsets: Ints
    """Within the cut."""


def in_parts(offsets: Ints, function: Callable[[Part], Sequence[NDArray[Any]]], columns: int = 1) -> list[NDArray[Any]]:
    """Arrays with a row for each value, made by `function` a part at a time, to keep its temporary arrays small.

    The more `columns` it works on, the smaller the parts.
    """
    arrays: list[NDArray[Any]] = []
    edges = np.flatnonzero(np.diff(offsets[:-1] * columns // _VALUES_AT_ONCE)) + 1
    for series in np.split(np.arange(len(offsets) - 1), edges):
        own = offsets[series[0] : series[-1] + 2]
        parts = function(Part(series, slice(own[0], own[-1]), own - own[0]))
        arrays = arrays or [np.empty((offsets[-1], *each.shape[1:]), each.dtype) for each in parts]
        for array, part in zip(arrays, parts, strict=True):
            array[own[0] : own[-1]] = part
    return arrays


def running_sum(values: Floats, offsets: Ints, stride: int = 1, decay: float = 1.0) -> Floats:
    """At each position, the sum of its value and of every `stride`-th one before it, each `decay` times the next.

    The values 1, 2, 3, 4 give 1, 3, 6, 10; with a stride of 2, they give 1, 2, 4, 6; with a decay of 0.5, 1, 2.5, ...
    """
    lengths = np.diff(offsets)
    if len(values) and lengths.min() == lengths.max():  # The values are a table already.
        whole = np.pad(values.reshape(len(lengths), -1).astype(np.float64), [(0, 0), (0, -lengths[0] % stride)])
        padded = accumulated(whole.reshape(len(lengths), -1, stride), decay).reshape(whole.shape)
        return np.asarray(padded[:, : lengths[0]].ravel())
    sums = np.empty(len(values))
    for rows, width in _similar_lengths(lengths):
        width += -width % stride
        flat, cells = ranges(offsets[rows], lengths[rows]), np.arange(width) < lengths[rows, None]
        table = np.zeros((len(rows), width))
        table[cells] = values[flat]
        sums[flat] = accumulated(table.reshape(len(rows), -1, stride), decay).reshape(len(rows), width)[cells]
    return sums


def running_mean(values: Floats, offsets: Ints, stride: int = 1, decay: float = 1.0) -> Floats:
    """The mean that goes with `running_sum`, skipping gaps. NaN until the first value."""
    seen = ~np.isnan(values)
    totals = running_sum(np.where(seen, values, 0), offsets, stride, decay)
    return ratio(totals, running_sum(seen.astype(np.float64), offsets, stride, decay))


def trailing_mean(values: Floats, offsets: Ints, span: int) -> Floats:
    """The mean of the last `span` positions, skipping gaps. NaN where all of them are gaps."""

    def trailing_sum(terms: Floats) -> Floats:
        sums = running_sum(terms, offsets)
        return sums - np.nan_to_num(lagged(sums, offsets, span))

    seen = ~np.isnan(values)
    return ratio(trailing_sum(np.where(seen, values, 0)), trailing_sum(seen.astype(np.float64)))


def typical_size(values: Floats, offsets: Ints) -> Floats:
    """The running geometric mean of the sizes that are not zero, which one wild value hardly moves."""
    sizes = np.abs(values)
    return np.exp(running_mean(np.log(np.where(sizes > 0, sizes, np.nan)), offsets))


def latest(values: Floats, offsets: Ints, stride: int = 1) -> Floats:
    """Each gap filled with the latest value a whole number of strides before it, where there is one."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    indices = np.where(gaps, -1, np.arange(len(values)))
    table = np.pad(indices, (0, -len(values) % stride)).reshape(-1, stride)
    source = np.maximum.accumulate(table).ravel()[: len(values)]
    return np.where(source >= np.repeat(offsets[:-1], np.diff(offsets)), values[source], np.nan)


def accumulated(table: Floats, decay: float) -> Floats:
    """Running sums along the second axis, each term `decay` times the next. The table may be overwritten."""
    if decay == 1:
        return np.cumsum(table, axis=1)
    lag = 1
    while lag < table.shape[1] and (weight := decay**lag):  # Each pass doubles the number of terms in every sum.
        table[:, lag:] += weight * table[:, :-lag]
        lag *= 2
    return table


def _similar_lengths(lengths: Ints) -> Iterator[tuple[Ints, int]]:
    """Groups of series to be summed as the rows of one table, and each table's width.

    The lengths in a group lie between the same two powers of 2, so less than half of its table is padding.
    """
    sizes = np.frexp(lengths)[1]
    for size in np.unique(sizes[lengths > 0]):
        rows = np.flatnonzero(sizes == size)
        width = int(lengths[rows].max())
        for some in np.array_split(rows, min(len(rows), 1 + len(rows) * width // _CELLS_AT_ONCE)):
            yield some, width
