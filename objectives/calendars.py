"""The regular grid of time that a panel's values lie on. A tick is one step of that grid."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from .arrays import Ints


@dataclass(frozen=True)
class Calendar:
    name: str
    season: int

    @classmethod
    def undated(cls, season: int = 1, name: str = "undated") -> "Calendar":
        return cls(name, season)

    @property
    def dated(self) -> bool:
        return False

    def labels(self, ticks: Ints) -> NDArray[Any]:
        """The `ds` of each tick: an ISO date as text, or a 1-based position where the data has no dates."""
        return ticks + 1

    def cycles(self, ticks: Ints) -> dict[int, Ints]:
        """Each tick's place (from 0) in the day, the week and the year, by the number of places in that cycle."""
        return {}
