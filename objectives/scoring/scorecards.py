"""Several methods on the same points: each one's score and bias, and how some of them stand against the others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..data.arrays import Floats
from .comparisons import Comparison, Pair, compare
from .dominance import dominant_series
from .forecast import Forecast
from .metrics import scores_by_category
from .points import Points


@dataclass(frozen=True)
class Field:
    """Each method's forecasts of some points, by its name."""

    points: Points
    forecasts: Mapping[str, Floats]

    def pair(self, first: str, second: str) -> Pair:
        return Pair(self.points, Forecast(self.forecasts[first]), Forecast(self.forecasts[second]))


@dataclass(frozen=True)
class Scorecard:
    metric: str
    scores: dict[str, dict[str, float]]
    biases: dict[str, dict[str, float]]
    """Both are by method, and then for "all" and each category."""
    comparisons: dict[tuple[str, str], Comparison]
    """How the first method of each pair fared against the second."""
    dominant: dict[str, float]
    """The ids of the series that hold most of a score, with their shares. They are left out of the comparisons."""

    @classmethod
    def of(
        cls, metric: str, judged: Field, pairs: Iterable[tuple[str, str]], earlier: Field | None = None
    ) -> Scorecard:
        """`earlier` is the same methods on the folds, where they have forecast those too."""
        points, forecasts = judged.points, judged.forecasts
        dominant = dominant_series(metric, points, map(Forecast, forecasts.values()))
        return cls(
            metric,
            scores={name: scores_by_category(metric, points, each) for name, each in forecasts.items()},
            biases={name: scores_by_category("bias", points, each) for name, each in forecasts.items()},
            comparisons={
                pair: compare(metric, judged.pair(*pair), earlier.pair(*pair) if earlier else None) for pair in pairs
            },
            dominant={points.panel.ids[series]: share for series, share in dominant.items()},
        )
