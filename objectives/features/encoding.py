"""Which regressors, calendar cycles and categories a network reads. A model saves this beside its weights."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Float32s, Floats, Ints
from ..data.calendars import shared_ticks
from ..data.panel import Panel

_MOST_ONE_HOT_PLACES = 7
_MOST_CATEGORIES = 16


@dataclass(frozen=True)
class Column:
    """One number that is read from a regressor.

    A price is one column, and so is a flag of 0 or 1. A regressor with the labels "tv" and "radio" is two flags.
    """

    regressor: str
    known: bool
    flag: bool
    label: str | None = None
    mean: float = 0.0
    spread: float = 1.0
    """Both are of all series' training values, so a store's size says how it compares with the others."""

    def values(self, panel: Panel) -> Floats:
        regressor = next(each for each in panel.regressors if each.name == self.regressor)
        if self.label is None:
            return regressor.values
        code = regressor.labels.index(self.label) if self.label in regressor.labels else -1
        return np.where(np.isnan(regressor.values), np.nan, regressor.values == code)


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...] = ()
    cycles: tuple[int, ...] = ()
    """The length of each cycle of the calendar that is read, such as 7 for the day of the week."""
    categories: tuple[str, ...] = ()
    pooled: bool = True
    """Whether a network has enough series to learn what the calendar and the regressors do to all of them.

    With fewer it would learn the dates by heart. Profiles, and a regression for each series, do that work instead.
    """
    shared_season: tuple[float, ...] = ()
    """`SharedSeason.latest` of the training values, if it is read."""

    @classmethod
    def fit(cls, training: Panel, categories: bool = False, pooled: bool = True) -> Encoding:
        """The encoding of what `training` holds. Its categories are read only if `categories` says so."""
        columns: list[Column] = []
        for each in training.regressors:
            seen = np.unique(each.values[~np.isnan(each.values)])
            if each.labels:
                columns += [
                    Column(each.name, each.known, True, name) for name in sorted(each.labels[int(i)] for i in seen)
                ]
            else:
                columns.append(Column(each.name, each.known, flag=set(seen[:3]) <= {0, 1}))
        for index, column in enumerate(columns):
            mean, spread = mean_and_spread(column.values(training))
            columns[index] = replace(column, mean=mean, spread=spread)
        # A cycle that has not come round twice would only tell a network the date, which it would learn by heart.
        longest = int(training.lengths.argmax())
        places = _places(training, training.starts[longest] + np.arange(training.lengths[longest]))
        cycles = tuple(size for size, place in places.items() if pooled and np.sum(np.diff(place) < 0) >= 2)
        return cls(tuple(columns), cycles, _largest_categories(training) if categories else (), pooled)

    @property
    def known(self) -> list[int]:
        """The columns that are known over the horizon."""
        return [index for index, column in enumerate(self.columns) if column.known]

    @property
    def past(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if not column.known]

    def category_codes(self, panel: Panel) -> Ints:
        """Each series' index among the categories that are read, or -1."""
        names, codes = panel.category_codes
        return np.array([self.categories.index(name) if name in self.categories else -1 for name in names])[codes]

    def category_inputs(self, codes: Ints) -> Float32s:
        """A flag for each category, less their mean: (0.5, -0.5) for the first of two, and (0, 0) if it is unknown."""
        flags = codes[:, None] == np.arange(len(self.categories))
        return np.asarray(flags - flags.any(axis=1, keepdims=True) / max(1, len(self.categories)), np.float32)

    def calendar_inputs(self, panel: Panel, ticks: Ints) -> Float32s:
        """Each tick's place in each cycle, on a new last axis.

        A short cycle, such as a week, has a flag for each place. A longer one has a sine and a cosine.
        """
        if not self.cycles:
            return np.empty((*ticks.shape, 0), np.float32)
        distinct, index = shared_ticks(ticks)
        places, inputs = _places(panel, distinct), []
        for size in self.cycles:
            angles = 2 * np.pi * np.arange(size) / size
            table = np.eye(size) if size <= _MOST_ONE_HOT_PLACES else np.stack([np.sin(angles), np.cos(angles)], axis=1)
            inputs.append(table[places[size]])
        return np.concatenate(inputs, axis=1, dtype=np.float32).take(index, axis=0)


def mean_and_spread(values: Floats) -> tuple[float, float]:
    """A mean, and a standard deviation that is safe to divide by."""
    seen = values[~np.isnan(values)]
    if not len(seen):
        return 0.0, 1.0
    return float(seen.mean()), float(seen.std()) if np.ptp(seen) else 1.0


def _largest_categories(training: Panel) -> tuple[str, ...]:
    names, codes = training.category_codes
    sizes = np.bincount(codes[training.lengths > 0], minlength=len(names))
    largest = np.argsort(-sizes, kind="stable")[:_MOST_CATEGORIES]
    kept = sorted(names[index] for index in largest if sizes[index] > 0)
    return tuple(kept) if len(kept) > 1 else ()


def _places(panel: Panel, ticks: Ints) -> dict[int, Ints]:
    season = {panel.season: ticks % panel.season} if panel.season > 1 else {}
    return season | panel.calendar.cycles(ticks)
