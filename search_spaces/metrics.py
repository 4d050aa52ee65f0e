"""The metrics, each described by how it treats an error. Scoring and the training loss both follow this table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Metric:
    label: str
    power: Literal[1, 2] = 1
    """Whether errors count by their size or by their square."""
    divisor: Literal["none", "point", "series", "volume"] = "none"
    """What an error is relative to: the sizes of its actual and forecast, its series' seasonal naive error before the
    block, or the sum of all actuals."""
    root: Literal["none", "series", "total"] = "none"
    """Where a square root is taken: of each series' mean, or of the overall mean."""
    signed: bool = False
    quantiles: tuple[float, ...] = ()
    """The quantiles whose losses it averages. Without any, it scores the point forecast."""


METRICS = {
    "smape": Metric("sMAPE", divisor="point"),
    "mase": Metric("MASE", divisor="series"),
    "rmsse": Metric("RMSSE", power=2, divisor="series", root="series"),
    "wape": Metric("WAPE", divisor="volume"),
    "mae": Metric("MAE"),
    "rmse": Metric("RMSE", power=2, root="total"),
    "pinball": Metric("quantile loss", divisor="series", quantiles=(0.1, 0.5, 0.9)),
}
"""Those that can rank a study and train a network."""

REPORTED_METRICS = METRICS | {"mse": Metric("MSE", power=2), "bias": Metric("bias %", divisor="volume", signed=True)}


def point_metric(name: str) -> str:
    """What stands in for a metric where there are only point forecasts. The quantile loss of a median is MASE."""
    return "mase" if METRICS[name].quantiles else name
