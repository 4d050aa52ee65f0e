"""The models of statsforecast that baselines use."""

from statsforecast.ets import ets_f
from statsforecast.models import IMAPA, AutoARIMA, AutoCES, AutoETS, DynamicOptimizedTheta

from ..data.arrays import Floats

__all__ = ["IMAPA", "AutoARIMA", "AutoCES", "DynamicOptimizedTheta", "QuickETS"]


class QuickETS(AutoETS):  # type: ignore[misc]
    """The same forecasts in 70% of the time. By default every fit also tracks errors 3 steps ahead, and uses none."""

    def fit(self, y: Floats) -> None:
        self.model_ = ets_f(y, self.season_length, nmse=1)
