"""The models of statsforecast that baselines use."""

from typing import Any

from statsforecast.ets import ets_f
from statsforecast.models import IMAPA, AutoARIMA, AutoCES, AutoETS, DynamicOptimizedTheta

from ..data.arrays import Floats

__all__ = ["IMAPA", "AutoARIMA", "AutoCES", "AutoETS", "DynamicOptimizedTheta", "StepwiseETS"]


class StepwiseETS(AutoETS):  # type: ignore[misc]
    """`AutoETS`, in a quarter of its time on seasonal series, and within about 2% of its error.

    That fits nine seasonal models. This picks the kind of error, then whether a trending model gains from a season of
    that kind, and then whether to keep, damp or drop the trend, each by AICc.
    """

    def fit(self, y: Floats) -> None:
        def best(*forms: tuple[str, bool | None]) -> Any:
            # By default every fit also tracks errors 3 steps ahead, and uses none.
            return min((ets_f(y, self.season_length, form, damped, nmse=1) for form, damped in forms), key=_aicc)

        # A seasonal model has a parameter for each place in the season, and up to seven more.
        if self.season_length == 1 or len(y) <= self.season_length + 8:
            self.model_ = best(("ZZN", None))
            return
        error = best(("ZNN", False))["components"][0]
        trending = best((f"{error}AN", False), (f"{error}A{error}", False))
        season = trending["components"][2]
        self.model_ = min(trending, best((f"{error}N{season}", False), (f"{error}A{season}", True)), key=_aicc)


def _aicc(model: dict[str, Any]) -> float:
    return float(model["aicc"])
