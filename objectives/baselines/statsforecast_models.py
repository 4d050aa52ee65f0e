"""The models of statsforecast that baselines use."""

from statsforecast.ets import ets_f
from statsforecast.models import IMAPA, MSTL, AutoARIMA, AutoCES, AutoETS, DynamicOptimizedTheta

from ..data.arrays import Floats

__all__ = ["IMAPA", "AutoARIMA", "AutoCES", "DynamicOptimizedTheta", "LongSeasons", "QuickETS"]


class QuickETS(AutoETS):  # type: ignore[misc]
    """The same forecasts in 70% of the time. By default every fit also tracks errors 3 steps ahead, and uses none."""

    def fit(self, y: Floats) -> None:
        self.model_ = ets_f(y, self.season_length, nmse=1)


class LongSeasons(MSTL):  # type: ignore[misc]
    """MSTL, on those of the seasons that a series has seen twice."""

    def __init__(self, seasons: tuple[int, ...]) -> None:
        # As R does, the slow curves are worked out at every few values only, and joined by straight lines.
        jump = 1 + min(seasons) // 10
        super().__init__(list(seasons), AutoETS(model="ZZN"), {"trend_jump": jump, "low_pass_jump": jump})

    def fit(self, y: Floats) -> None:
        self.season_length: list[int] = [each for each in self.season_length if 2 * each < len(y)]
        if not self.season_length:
            raise ValueError("the series is too short for its season")
        super().fit(y)
