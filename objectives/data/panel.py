"""Series of one frequency, as one flat array plus offsets, so that one long series pads no other.

The series (5, 6) and (7, 8, 9) have the values 5, 6, 7, 8, 9 and the offsets 0, 2, 5. A position counts from the start
of its own series. A tick counts the calendar's steps, so values of the same date have the same tick.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lstmsweep.search_spaces import Scope

from .arrays import Floats, Ints, Texts, offsets_of, ranges
from .calendars import Calendar

ALL = "all"
"""The category that stands for every series, and the category of each series in data that has none."""


@dataclass(frozen=True, eq=False)
class Regressor:
    name: str
    known: bool
    """Whether its values are known over the horizon, and not only up to the origin."""
    values: Floats
    """One for each of the panel's values; NaN is a gap. Where there are `labels`, an index into them."""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Panel:
    ids: Texts
    """Sorted, so that the order of a file's rows changes no result."""
    categories: Texts
    values: Floats
    """Every series, end to end, one value a tick. NaN is a gap."""
    offsets: Ints
    starts: Ints
    """The calendar's tick of each series' first value."""
    calendar: Calendar
    regressors: tuple[Regressor, ...] = ()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def season(self) -> int:
        return self.calendar.season

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The index of the series that each value belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def ticks(self) -> Ints:
        """The tick of each value."""
        return ranges(self.starts, self.lengths)

    def series(self, index: int) -> Floats:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    @cached_property
    def category_codes(self) -> tuple[list[str], Ints]:
        """The sorted categories, and each series' index among them."""
        names = sorted(set(self.categories))
        return names, np.searchsorted(np.array(names, dtype=object), self.categories)

    def groups(self, scope: Scope) -> dict[str, Ints]:
        """The series of each of the scope's networks, by the network's key: "all", a category or an id."""
        groups: dict[str, list[int]] = {}
        for index, key in enumerate(map(scope.key, self.ids, self.categories, strict=True)):
            groups.setdefault(key, []).append(index)
        return {key: np.array(series) for key, series in groups.items()}

    def lookup(self, values: Floats, series: Ints, firsts: Ints, width: int = 1) -> Floats:
        """For each series and first position, a row of `width` from `values`, which is laid out like the panel's own.

        What lies outside the series is NaN: from (7, 8, 9), a row of 3 from position -1 is NaN, 7, 8.
        """
        series, firsts, steps = series[..., None], firsts[..., None], np.arange(width)
        rows = values.take(self.offsets[series] + firsts + steps, mode="clip")
        rows[(steps < -firsts) | (steps >= self.lengths[series] - firsts)] = np.nan
        return rows

    def extremes(self, values: Floats) -> tuple[Floats, Floats]:
        """From an array laid out like this panel's values, each series' smallest and largest; NaN if it has none."""
        padded, firsts = np.append(values, np.nan), self.offsets[:-1]
        low, high = (np.where(self.lengths > 0, each.reduceat(padded, firsts), np.nan) for each in (np.fmin, np.fmax))
        return low, high

    def take(self, indices: Ints) -> Panel:
        """The series at these ascending indices."""
        return self._gather(indices, self.lengths[indices])

    def resized(self, lengths: Ints) -> Panel:
        """Every series cut, or extended with gaps, to its new length. The copy holds nothing that was cut."""
        return self._gather(np.arange(len(self)), lengths)

    def _gather(self, indices: Ints, lengths: Ints) -> Panel:
        offsets, kept = offsets_of(lengths), np.minimum(lengths, self.lengths[indices])
        source, target = ranges(self.offsets[indices], kept), ranges(offsets[:-1], kept)

        def gathered(values: Floats) -> Floats:
            copy = np.full(offsets[-1], np.nan)
            copy[target] = values[source]
            return copy

        return Panel(
            self.ids[indices],
            self.categories[indices],
            gathered(self.values),
            offsets,
            self.starts[indices],
            self.calendar,
            tuple(replace(regressor, values=gathered(regressor.values)) for regressor in self.regressors),
        )
