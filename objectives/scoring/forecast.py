"""What a method says about a block: a point forecast and, where it has them, a mean and quantiles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lstmsweep.search_spaces import METRICS

from ..data.arrays import Flags, Floats, Ints
from ..data.protocol import PROBABILITIES

DEFAULT_LEVELS = (80.0, 95.0)


@dataclass(frozen=True, eq=False)
class Forecast:
    """Every array has a row for each origin, and a column for each step of the horizon."""

    point: Floats
    """The value that the study's metric rewards: the median for MASE, and the mean for RMSE."""
    mean: Floats | None = None
    """The expected value, which is the one to add up. None where it is not known apart from the point."""
    quantiles: dict[float, Floats] = field(default_factory=dict)
    """By ascending probability: 0.1 and 0.9 bound the 80% interval."""
    members: tuple[Floats, ...] = ()
    """The point forecasts of the networks that it combines. Their spread shows how much is owed to the seeds."""
    fallbacks: int = 0
    """The number of series on which the method failed, and a naive forecast stands in."""

    @classmethod
    def of_networks(cls, points: Sequence[Floats], offsets: Sequence[Floats] = ()) -> Forecast:
        """The median of some networks' forecasts, which shrugs off one that went astray.

        `offsets` has, for each network, how far its quantiles and then its mean lie from its point, on a last axis.
        """

        def median(column: int) -> Floats:
            values = [_offset(point, each[..., column]) for point, each in zip(points, offsets, strict=True)]
            return np.asarray(np.median(values, axis=0))

        if not offsets:
            return cls(np.median(points, axis=0), members=tuple(points))
        quantiles = {probability: median(column) for column, probability in enumerate(PROBABILITIES)}
        return cls(np.median(points, axis=0), median(-1), quantiles, tuple(points))

    @classmethod
    def stacked(cls, parts: Sequence[Forecast]) -> Forecast:
        """The rows of several blocks' forecasts, one after another."""
        means = [each.mean for each in parts if each.mean is not None]
        return cls(
            np.concatenate([each.point for each in parts]),
            np.concatenate(means) if means else None,
            {key: np.concatenate([each.quantiles[key] for each in parts]) for key in parts[0].quantiles},
            fallbacks=max(each.fallbacks for each in parts),
        )

    @property
    def expected(self) -> Floats:
        """The mean, or else the point."""
        return self.point if self.mean is None else self.mean

    def take(self, rows: Ints | Flags | slice) -> Forecast:
        """The forecasts from these origins alone."""
        return self._mapped(lambda array: array[rows])

    def scored_by(self, metric: str) -> Forecast:
        """With only the quantiles that this metric scores, and no mean. The rest would take most of its memory."""
        kept = METRICS[metric].quantiles if self.quantiles else ()
        return replace(self, mean=None, quantiles={probability: self.quantile(probability) for probability in kept})

    def at_step(self, step: int) -> Forecast:
        return self._mapped(lambda array: array[:, [step]])

    def quantile(self, probability: float) -> Floats:
        """Without quantiles, it is the point. Between and beyond them it is linear in the log of the odds."""
        if not self.quantiles or probability in self.quantiles:
            return self.quantiles.get(probability, self.point)
        known = list(self.quantiles)
        above = int(np.clip(np.searchsorted(known, probability), 1, len(known) - 1))
        low, high = known[above - 1], known[above]
        share = (_log_odds(probability) - _log_odds(low)) / (_log_odds(high) - _log_odds(low))
        return np.asarray(self.quantiles[low] + share * (self.quantiles[high] - self.quantiles[low]))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        low, high = interval_probabilities(level)
        return self.quantile(low), self.quantile(high)

    def columns(self, levels: Iterable[float]) -> dict[str, Floats]:
        """What follows the point in a table: `mean`, and then `lo-80` and `hi-80` for each level, narrowest first."""
        columns = {} if self.mean is None else {"mean": self.mean}
        for level in sorted(set(levels)):
            columns[f"lo-{level:g}"], columns[f"hi-{level:g}"] = self.interval(level)
        return columns

    def _mapped(self, function: Callable[[Floats], Floats]) -> Forecast:
        return Forecast(
            function(self.point),
            None if self.mean is None else function(self.mean),
            {probability: function(each) for probability, each in self.quantiles.items()},
            tuple(map(function, self.members)),
            self.fallbacks,
        )


def interval_probabilities(level: float) -> tuple[float, float]:
    """The quantiles that bound an interval: 0.1 and 0.9 for a level of 80."""
    return (100 - level) / 200, (100 + level) / 200


def _offset(point: Floats, offset: Floats) -> Floats:
    """Offsets have 32 bits, to save memory, so one that leads to zero misses it by a rounding error."""
    value = point + offset
    return np.where(np.abs(value) <= 1e-6 * np.abs(point), 0, value)


def _log_odds(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))
