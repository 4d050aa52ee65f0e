"""Forecasts against actuals. Every score is a ratio of two totals, so any grouping of points can be scored."""

import numpy as np

from lstmsweep.search_spaces import REPORTED_METRICS, Metric

from ..data.arrays import Floats, Ints, ratio
from ..data.blocks import Block
from ..data.panel import ALL
from ..data.sparsity import is_intermittent
from .forecast import Forecast
from .points import Points


def default_metric(validation: Block) -> tuple[str, str]:
    """The metric that suits the values before the block, and why, where it is not sMAPE."""
    training = validation.training
    if not (training.values <= 0).any():
        return "smape", ""
    if not (validation.naive_errors[1][validation.series] > 0).any():
        return "rmse", "some values are zero or negative, and no series has a change to scale its errors by"
    if is_intermittent(training):
        return "rmsse", "many values are zero, where sMAPE and MASE reward a forecast of nothing"
    return "mase", "some values are zero or negative, where sMAPE misleads"


def totals(
    name: str, block: Block | Points, forecasts: Forecast | Floats, groups: Ints, size: int
) -> tuple[Floats, Floats]:
    """For each of `size` groups of points, the two totals whose ratio is its score.

    For MAE those are the sum of the errors and their number, and for WAPE the sums of the errors and of the actuals.
    `groups` gives each point's group: as a column to group the origins, or as a row to group the steps.
    """
    metric, actuals = REPORTED_METRICS[name], block.actuals
    scored = ~np.isnan(actuals)
    forecast = forecasts if isinstance(forecasts, Forecast) else Forecast(forecasts)
    if not np.isfinite(forecast.point[scored]).all():
        raise FloatingPointError("a forecast is missing or infinite")
    losses = _losses(metric, actuals, forecast)
    if metric.divisor == "series":
        losses = ratio(losses, block.naive_errors[metric.power][block.series, None])
        scored &= ~np.isnan(losses)
    losses, labels = losses[scored], np.broadcast_to(groups, actuals.shape)[scored]
    weights = np.abs(actuals[scored]) / 100 if metric.divisor == "volume" else np.ones(len(losses))
    if metric.root == "series":
        series = np.broadcast_to(block.series[:, None], actuals.shape)[scored]
        cells, cell = np.unique(series * size + labels, return_inverse=True)
        losses = np.sqrt(np.bincount(cell, losses) / np.bincount(cell))
        labels, weights = cells % size, np.ones(len(cells))
    return np.bincount(labels, losses, size).astype(np.float64), np.bincount(labels, weights, size).astype(np.float64)


def _losses(metric: Metric, actuals: Floats, forecast: Forecast) -> Floats:
    if metric.quantiles:
        errors = {probability: actuals - forecast.quantile(probability) for probability in metric.quantiles}
        # Doubled, so that the loss of the median alone is the absolute error.
        return np.asarray(2 * sum(np.maximum(p * each, (p - 1) * each) for p, each in errors.items()) / len(errors))
    errors_of_point = forecast.point - actuals
    losses = errors_of_point if metric.signed else np.abs(errors_of_point) ** metric.power
    if metric.divisor == "point":
        return ratio(200 * losses, np.abs(actuals) + np.abs(forecast.point), 0)
    return losses


def finished(name: str, numerators: Floats, denominators: Floats) -> Floats:
    """The scores that these totals make. NaN where nothing was scored."""
    means = ratio(numerators, denominators)
    return np.sqrt(means) if REPORTED_METRICS[name].root == "total" else means


def score(name: str, block: Block | Points, forecasts: Forecast | Floats) -> float:
    return float(finished(name, *totals(name, block, forecasts, np.zeros(1, np.int64), 1))[0])


def scores_by_category(name: str, block: Block | Points, forecasts: Forecast | Floats) -> dict[str, float]:
    """The score of "all", then of each category that has a scored point."""
    categories, codes = block.panel.category_codes
    top, bottom = totals(name, block, forecasts, codes[_owners(block), None], len(categories))
    scores = finished(name, np.append(top.sum(), top), np.append(bottom.sum(), bottom))
    return {each: float(value) for each, value in zip([ALL, *categories], scores, strict=True) if not np.isnan(value)}


def scores_by_step(name: str, block: Block, forecasts: Forecast | Floats) -> Floats:
    return finished(name, *totals(name, block, forecasts, np.arange(block.horizon), block.horizon))


def scores_by_series(name: str, block: Block | Points, forecasts: Forecast | Floats) -> Floats:
    return finished(name, *totals(name, block, forecasts, _owners(block)[:, None], len(block.panel)))


def score_up_to(name: str, block: Block, forecasts: Forecast | Floats, steps: int) -> float:
    """The score over the first `steps` steps of the horizon."""
    later = (np.arange(block.horizon) >= steps).astype(np.int64)
    return float(finished(name, *totals(name, block, forecasts, later, 2))[0])


def _owners(block: Block | Points) -> Ints:
    """Each row's series in the panel."""
    return block.owners if isinstance(block, Points) else block.series
