"""What a method says about a block."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..data.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Forecast:
    """Every array has a row for each origin, and a column for each step of the horizon."""

    point: Floats
    """The value that the study's metric rewards, such as the median for MASE."""
    quantiles: dict[float, Floats] = field(default_factory=dict)
    """By probability: 0.1 and 0.9 bound the 80% interval. Empty until the forecast has been given intervals."""
    members: tuple[Floats, ...] = ()
    """The point forecasts of the networks that it combines. Their spread shows how much is owed to the seeds."""
    fallbacks: int = 0
    """The number of series on which the method failed, and a naive forecast stands in."""

    @classmethod
    def median_of(cls, members: Sequence[Floats]) -> "Forecast":
        """Several networks' forecasts as one. The median shrugs off a member that went astray."""
        return cls(np.median(members, axis=0), members=tuple(members))

    @classmethod
    def blend_of(cls, shares: Iterable[tuple["Forecast", float]]) -> "Forecast":
        return cls(np.asarray(sum(weight * forecast.point for forecast, weight in shares)))

    @classmethod
    def stacked(cls, parts: Sequence["Forecast"]) -> "Forecast":
        """The rows of several blocks' forecasts, one after another."""
        return cls(np.concatenate([each.point for each in parts]), fallbacks=max(each.fallbacks for each in parts))

    def take(self, rows: Ints | Flags | slice) -> "Forecast":
        """The forecasts from these origins alone."""
        quantiles = {probability: values[rows] for probability, values in self.quantiles.items()}
        return Forecast(self.point[rows], quantiles, tuple(each[rows] for each in self.members), self.fallbacks)

    def interval(self, level: float) -> tuple[Floats, Floats]:
        low, high = interval_probabilities(level)
        return self.quantiles[low], self.quantiles[high]

    def interval_columns(self, levels: Iterable[float]) -> dict[str, Floats]:
        """The columns `lo-80` and `hi-80` of each level, narrowest first."""
        return {
            f"{side}-{level:g}": bound
            for level in sorted(set(levels))
            for side, bound in zip(("lo", "hi"), self.interval(level), strict=True)
        }


def interval_probabilities(level: float) -> tuple[float, float]:
    """The quantiles that bound an interval: 0.1 and 0.9 for a level of 80."""
    return (100 - level) / 200, (100 + level) / 200
