"""What each method and metric is, in a few plain words. They are shown beside the names, wherever those appear."""

from collections.abc import Iterable

from lstmsweep.objectives import BEST_CONFIG, ENSEMBLE, NO_REGRESSORS, RECOMMENDED
from lstmsweep.search_spaces import REPORTED_METRICS, architectures_among

_METHODS = {
    RECOMMENDED: "the forecast to use, chosen before the test",
    ENSEMBLE: "the LSTM, as the median forecast of the best networks",
    BEST_CONFIG: "the best single way to build and train the network",
    NO_REGRESSORS: "best_config without the regressors",
    "naive": "the last value, repeated",
    "seasonal_naive": "the last season, repeated",
    "seasonal_mean": "the average of past seasons",
    "recent_mean": "the average of the latest values",
    "drift": "the latest values plus their trend",
    "theta": "a smoothed level plus part of the trend",
    "ets": "exponential smoothing of level, trend and season",
    "auto_ets": "exponential smoothing, in the best of all its forms",
    "ces": "a kind of exponential smoothing",
    "mstl": "a trend plus one or more seasons",
    "arima": "a regression on past values and errors",
    "imapa": "smoothing for demand that is often zero",
    "zero": "a forecast of nothing",
    "linear": "a regression on past values and the regressors",
    "chronos": "Chronos-2, a large model that was trained on other series",
}
_ARCHITECTURE = "an architecture, at the other settings of best_config"
_METRICS = {
    "smape": "the average error in percent",
    "mase": "the average error, where 1 is that of repeating the last season in the past",
    "rmsse": "the error with large misses counting more, where 1 is that of repeating the last season in the past",
    "wape": "the total error in percent of the total actual",
    "mae": "the average error in the data's units",
    "rmse": "the error in the data's units, with large misses counting more",
    "mse": "the average squared error",
    "pinball": "how far off the low, middle and high forecasts are, on the scale of MASE",
    "bias": "the total forecast less the total actual, in percent; above zero, a method runs high",
}


def meanings(methods: Iterable[str] = (), metrics: Iterable[str] = ()) -> dict[str, str]:
    """By the name that a reader sees."""
    methods = list(methods)
    every = _METHODS | dict.fromkeys(architectures_among(methods), _ARCHITECTURE)
    known = {name: every[name] for name in methods if name in every}
    return known | {REPORTED_METRICS[name].label: _METRICS[name] for name in metrics if name in _METRICS}


def explained(methods: Iterable[str] = (), metrics: Iterable[str] = ()) -> str:
    """Such as "naive: the last value, repeated. sMAPE: the average error in percent." """
    return " ".join(f"{name}: {meaning}." for name, meaning in meanings(methods, metrics).items())
