"""What every layout comes down to: one record for each value, in any order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lstmsweep.objectives import Calendar, Flags, Floats, Ints, Regressor, Texts

from .dataset import Dataset

Facts = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Labels:
    names: Texts
    """Sorted."""
    codes: Ints
    """Each record's index into `names`."""

    @classmethod
    def constant(cls, name: str, size: int) -> "Labels":
        return cls(np.array([name], dtype=object), np.zeros(size, dtype=np.int64))

    def at(self, index: Ints) -> "Labels":
        return replace(self, codes=self.codes[index])

    def followed_by(self, other: "Labels") -> "Labels":
        """These records and then those of `other`, which has the same names."""
        return replace(self, codes=np.concatenate([self.codes, other.codes]))


@dataclass(frozen=True, eq=False)
class Times:
    stamps: Ints
    """Seconds since 1970, or positions where there are no dates."""
    codes: Ints
    """Each record's index into `stamps`."""
    dated: bool
    facts: Facts = ()
    zoned: bool = False
    """Whether the source gave time zones, so that no hour can come twice."""

    @classmethod
    def in_order(cls, size: int) -> "Times":
        return cls(np.arange(size) + 1, np.arange(size), dated=False)

    @classmethod
    def on(cls, calendar: Calendar, ticks: Ints) -> "Times":
        distinct, codes = np.unique(ticks, return_inverse=True)
        return cls(calendar.stamps(distinct), codes, calendar.dated)

    def at(self, index: Ints) -> "Times":
        return replace(self, codes=self.codes[index])

    def label(self, record: int) -> str:
        stamp = int(self.stamps[self.codes[record]])
        return str(np.datetime64(stamp, "s")).removesuffix("T00:00:00") if self.dated else f"position {stamp}"


@dataclass(frozen=True, eq=False)
class Records:
    source: str
    where: Callable[[int], str]
    """A record's place in the source, such as "line 14"."""
    ids: Labels
    times: Times
    values: Floats
    categories: Labels | None = None
    regressors: tuple[Regressor, ...] = ()
    calendar: Calendar | None = None
    """The calendar, where the source states it."""
    horizon: int | None = None
    own_ends: bool = False
    facts: Facts = ()

    def id_of(self, record: int) -> str:
        return str(self.ids.names[self.ids.codes[record]])

    def only(self, kept: Flags) -> "Records":
        if kept.all():
            return self
        index = np.flatnonzero(kept)
        return replace(
            self,
            where=lambda record: self.where(int(index[record])),
            ids=self.ids.at(index),
            times=self.times.at(index),
            values=self.values[index],
            categories=self.categories.at(index) if self.categories else None,
            regressors=tuple(replace(regressor, values=regressor.values[index]) for regressor in self.regressors),
        )


def ascending(numbers: Ints) -> Ints:
    """`np.unique`, by sorting: its hash table is many times slower on millions of different stamps."""
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][np.diff(ordered) > 0]])


def present(codes: Ints, size: int) -> Flags:
    """Which of `size` codes occur."""
    return np.bincount(codes, minlength=size) > 0


def records_of(dataset: Dataset) -> Records:
    panel, owners = dataset.panel, dataset.panel.owners
    return Records(
        dataset.name,
        lambda record: f"value {record + 1}",
        Labels(panel.ids, owners),
        Times.on(panel.calendar, panel.ticks),
        panel.values,
        Labels(*np.unique(panel.categories, return_inverse=True)).at(owners),
        calendar=panel.calendar,
        horizon=dataset.horizon,
        own_ends=dataset.own_ends,
        facts=dataset.facts,
    )
