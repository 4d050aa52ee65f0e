"""The numbers that are fitted to each series before training. A model saves them beside its weights."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Floats
from ..data.panel import Panel
from .typos import without_typos


@dataclass(frozen=True, eq=False)
class Scales:
    ids: tuple[str, ...]
    columns: dict[str, Floats]
    """By name, a number for each of the `ids`. It is NaN for a series that has no value to fit it to."""

    @classmethod
    def fit(cls, training: Panel) -> Scales:
        """For the values -8, 0, 2 and 5, lowest is -8 and highest 5. Sizes leave out signs and zeros: 2 and 8.

        The columns that start with "mended_" are the same without typos. Only models of format 1 read the others.
        """
        columns = {}
        for prefix, values in (("", training.values), ("mended_", without_typos(training, training.lengths))):
            sizes = np.where(values == 0, np.nan, np.abs(values))
            columns[f"{prefix}lowest"], columns[f"{prefix}highest"] = training.extremes(values)
            columns[f"{prefix}smallest_size"], columns[f"{prefix}largest_size"] = training.extremes(sizes)
        return cls(tuple(training.ids), columns)

    def over(self, fresh: Scales) -> Scales:
        """`fresh`, which was fitted to the data at hand, with our numbers for each series that we know.

        An id alone does not make a series known. One that ran from 200 to 900 and now runs from 0.2 to 0.9 is another
        series, or is in other units, and its old scales would ruin its forecast. So the two ranges must overlap.
        """
        places = {name: place for place, name in enumerate(self.ids)}
        rows = np.array([places.get(name, -1) for name in fresh.ids])
        new, gaps = fresh.columns, np.full(len(self.ids), np.nan)
        # Row -1 picks the NaN that is appended here, and NaN overlaps with nothing.
        old = {name: np.append(self.columns.get(name, gaps), np.nan)[rows] for name in new}
        smallest, largest = "mended_smallest_size", "mended_largest_size"
        known = (old[smallest] <= new[largest]) & (new[smallest] <= old[largest])
        return Scales(fresh.ids, {name: np.where(known & ~np.isnan(old[name]), old[name], new[name]) for name in new})

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal scales, such as the copies that come with each job of one model."""
        numbers = b"".join(column.tobytes() for column in self.columns.values())
        return hashlib.sha256("\0".join(self.ids).encode(errors="replace") + numbers).digest()


NO_SCALES = Scales((), {})
"""To these, every series is new."""
