"""The values that a network reads at some origins, and the steps that it forecasts from them.

Steps count from the origin: with a window of 8 and a horizon of 3, the steps -8 to -1 are read, and 0 to 2 forecast.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.arrays import Float32s, Floats, Ints
from .history import History

_ONE = np.float32(1)


@dataclass(frozen=True, eq=False)
class Window(ABC):
    """Every array has a row for each origin. Each kind of window has its own centre and scale.

    Each part is worked out when a named input first asks for it, so a network pays only for the inputs that it reads.
    """

    history: History
    series: Ints
    origins: Ints
    length: int
    patch: int
    steps: Ints
    """The steps to forecast, as (origins, steps), or as one row for all."""
    shift: int = 0
    """How many steps a recursive network has gone past the origin. Its window moves on, and its summaries stay."""
    fed: Floats | None = None
    """The window that has moved on, which ends with the network's own forecasts."""
    signs: Float32s | np.float32 = _ONE
    """In training, a column with -1 for each window that is turned upside down."""
    own: Float32s | np.float32 = _ONE
    """In training, a column with 0 for each window that is told no category, calendar or regressor."""

    @property
    @abstractmethod
    def centre(self) -> Floats: ...

    @property
    @abstractmethod
    def scale(self) -> Floats:
        """A network reads `(value - centre) / scale`. The centre is taken off in float64, before JAX's float32."""

    @property
    @abstractmethod
    def values(self) -> Floats:
        """The window, transformed but not yet scaled. NaN is a gap."""

    @property
    @abstractmethod
    def last(self) -> Floats:
        """The latest value that is no gap."""

    @cached_property
    def now(self) -> Ints:
        """Where the last step before the origin lies in the panel's flat arrays, as a column."""
        return (self.history.source.offsets[self.series] + self.origins - 1)[:, None]

    @cached_property
    def behind(self) -> Ints:
        """The window's steps, as one row."""
        return np.arange(self.shift - self.length, self.shift)[None]

    @cached_property
    def leads(self) -> Float32s:
        """How far each step lies past the window, from 1."""
        return (self.steps - self.shift + 1).astype(np.float32)

    def at(self, array: Floats, steps: Ints) -> Floats:
        """An array's values at these steps; NaN outside the series."""
        found, positions = array.take(self.now + 1 + steps, axis=0, mode="clip"), self.origins[:, None] + steps
        found[(positions < 0) | (positions >= self.history.source.lengths[self.series, None])] = np.nan
        return found

    def if_own(self, features: Floats) -> Floats:
        """These features of (origins, positions, features), as zeros in the windows that are not to be told them."""
        return features * np.atleast_3d(self.own)

    def calendar(self, steps: Ints) -> Float32s:
        """The calendar's inputs at these steps, as (origins, steps, inputs)."""
        panel = self.history.source
        return self.history.encoding.calendar_inputs(panel, (panel.starts[self.series] + self.origins)[:, None] + steps)

    def category(self) -> Float32s:
        """The flags of each series' category, as (origins, 1, flags)."""
        return self.history.encoding.category_inputs(self.history.categories[self.series])[:, None]

    def bounds(self, lowest: str, highest: str) -> tuple[Floats, Floats]:
        """Two columns of the series' scales, transformed."""
        history, series = self.history, self.series[:, None]
        low, high = (history.scales.columns[name][series] for name in (lowest, highest))
        return history.transform.applied(low, series), history.transform.applied(high, series)

    def patches(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Rows as long as the window, cut into what each LSTM step reads: 1 2 3 4 5 becomes (0 1) (2 3) (4 5)."""
        short = -self.length % self.patch
        padded = np.pad(rows, [(0, 0), (short, 0)]) if short else rows
        return padded.reshape(len(rows), padded.shape[1] // self.patch, self.patch)


type Features = list[NDArray[Any]]
"""Arrays of (origins, positions, features). The positions are the window's patches or the steps ahead.

An array without the last axis is one feature, and one with a single position holds for them all. NaN is read as zero.
"""


class NamedInputs(dict[str, Callable[[Any], Features]]):
    """Functions of a window, by name. A saved model lists the ones that it reads, so a name never changes its meaning.

    To improve an input, add a function with a new name, and leave the old one for the models that were trained on it.
    """

    def add[Input: Callable[[Any], Features]](self, function: Input) -> Input:
        self[function.__name__] = function
        return function


def row_means(rows: Floats, otherwise: Floats | float = 0) -> Floats:
    """The mean of each row, skipping gaps, as a column. A row of gaps gets `otherwise`."""
    seen = ~np.isnan(rows)
    counts = seen.sum(axis=1, keepdims=True)
    return np.where(counts > 0, np.where(seen, rows, 0).sum(axis=1, keepdims=True) / counts.clip(1), otherwise)
