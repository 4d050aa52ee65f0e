"""Which regressors and calendar cycles a network reads. This is the only thing that is fitted beside its weights."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .panel import Panel

_MOST_ONE_HOT_PLACES = 7


@dataclass(frozen=True)
class Column:
    """One input made from a regressor: its number, its flag, or whether it has one of its labels."""

    regressor: str
    known: bool
    flag: bool
    label: str | None = None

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
    """The number of places in each cycle of the calendar that is read."""

    @classmethod
    def fit(cls, training: Panel, regressors: bool = True) -> "Encoding":
        columns: list[Column] = []
        for each in training.regressors if regressors else ():
            seen = np.unique(each.values[~np.isnan(each.values)])
            if each.labels:
                columns += [
                    Column(each.name, each.known, True, name) for name in sorted(each.labels[int(i)] for i in seen)
                ]
            else:
                columns.append(Column(each.name, each.known, flag=set(seen[:3]) <= {0, 1}))
        # A cycle that has not come round twice would only tell a network the date, which it would learn by heart.
        longest = int(training.lengths.argmax())
        places = _places(training, training.starts[longest] + np.arange(training.lengths[longest]))
        return cls(tuple(columns), tuple(size for size, place in places.items() if np.sum(np.diff(place) < 0) >= 2))

    def calendar_inputs(self, panel: Panel, ticks: Ints) -> Floats:
        """Each tick's place in each cycle, on a new last axis: a flag for each weekday, a point on a circle for others."""
        places = _places(panel, ticks)
        inputs = [np.empty((*ticks.shape, 0))]
        for size in self.cycles:
            angles = 2 * np.pi * np.arange(size) / size
            table = np.eye(size) if size <= _MOST_ONE_HOT_PLACES else np.stack([np.sin(angles), np.cos(angles)], axis=1)
            inputs.append(table[places[size]])
        return np.concatenate(inputs, axis=-1)


def _places(panel: Panel, ticks: Ints) -> dict[int, Ints]:
    season = {panel.season: ticks % panel.season} if panel.season > 1 else {}
    return season | panel.calendar.cycles(ticks)
