"""What every layout comes down to: one record for each value, in any order."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lstmsweep.objectives import Calendar, Flags, Floats, Ints, Regressor, Texts

from .dataset import Dataset, IdColumns
from .precedent import Precedent

Facts = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Labels:
    names: Texts
    """Sorted."""
    codes: Ints
    """Each record's index into `names`."""

    @classmethod
    def constant(cls, name: str, size: int) -> Labels:
        return cls(np.array([name], dtype=object), np.zeros(size, dtype=np.int64))

    def at(self, index: Ints) -> Labels:
        return replace(self, codes=self.codes[index])

    def followed_by(self, other: Labels) -> Labels:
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
    offsets: Ints | None = None
    """Where the stamps were converted to UTC, the seconds by which the local clock is ahead of each."""
    calendar: Calendar | None = None
    """The calendar, where the spelling of the times settles it."""
    summaries: Flags | None = None
    """Which stamps stand for a longer period than the others, such as a year among months."""
    order: str | None = None
    """The order of day and month, where the dates could have had another."""
    zone: str = ""
    """The name of the time zone, where the source states one."""

    @classmethod
    def in_order(cls, size: int) -> Times:
        return cls(np.arange(size) + 1, np.arange(size), dated=False)

    @classmethod
    def on(cls, calendar: Calendar, ticks: Ints) -> Times:
        distinct, codes = np.unique(ticks, return_inverse=True)
        return cls(calendar.stamps(distinct), codes, calendar.dated)

    def at(self, index: Ints) -> Times:
        return replace(self, codes=self.codes[index])

    @property
    def ranks(self) -> Ints:
        """Each record's place among the different stamps. Two spellings of a time have two codes, but one rank."""
        return np.unique(self.stamps, return_inverse=True)[1][self.codes]

    def moved(self, stamps: Ints, codes: Ints) -> Times:
        """Other stamps in place of these, from the same source."""
        return Times(stamps, codes, self.dated, self.facts, self.zoned, order=self.order)

    def local(self) -> Times:
        """The times as the local clock showed them."""
        return self if self.offsets is None else self.moved(self.stamps + self.offsets, self.codes)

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
    habits: dict[str, Any] = field(default_factory=dict)
    """What the source showed of how such files are written."""
    id_columns: IdColumns | None = None
    precedent: Precedent | None = None
    """How the data of the model was read, if these records are for one."""
    when_closed: Records | None = None
    """Those that were set aside, because their step is otherwise closed."""
    second_pass: Records | None = None
    """Those that were set aside, because their hour had come before."""

    def id_of(self, record: int) -> str:
        return str(self.ids.names[self.ids.codes[record]])

    def noting(self, heading: str, text: str) -> Records:
        """With one more line for `check` to show."""
        return replace(self, facts=(*self.facts, (heading, text)))

    def valued_stamps(self) -> Ints:
        """The different stamps that have a value, in order."""
        missing, times = np.isnan(self.values), self.times
        return ascending(
            times.stamps[present(times.codes[~missing] if missing.any() else times.codes, len(times.stamps))]
        )

    def only(self, kept: Flags) -> Records:
        return self if kept.all() else self.at(np.flatnonzero(kept))

    def at(self, index: Ints) -> Records:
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


def determines(keys: Ints, codes: Ints) -> bool:
    """Whether all records with the same key have the same code."""
    of_key = np.zeros(keys.max() + 1, dtype=np.int64)
    of_key[keys] = codes
    return bool((of_key[keys] == codes).all())


def commonest(numbers: Ints) -> int:
    distinct, counts = np.unique(numbers, return_counts=True)
    return int(distinct[np.argmax(counts)])


def extents(owners: Ints, ticks: Ints, size: int) -> tuple[Ints, Ints]:
    """The first and the last tick of each of `size` owners. For one without ticks, the first lies after the last."""
    firsts, lasts = np.full(size, 2**61), np.full(size, -(2**61))
    np.minimum.at(firsts, owners, ticks)
    np.maximum.at(lasts, owners, ticks)
    return firsts, lasts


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
