"""Baselines that fit one of statsforecast's models to each series, and roll it forward through the series' origins."""

import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from ..data.arrays import Floats
from ..data.blocks import Block
from ..data.panel import Panel
from ..features.running_statistics import latest

RECENT_VALUES = 600
"""A model is fitted on this many of a series' latest values, or on four seasons if those are more."""
_ATTEMPTS = 3


def gaps_filled(panel: Panel) -> Floats:
    """The values with each gap filled from the season before, or else from the value before."""
    filled = latest(panel.values, panel.offsets, panel.season)
    return np.where(np.isnan(filled), latest(panel.values, panel.offsets), filled)


def fitted(model: Callable[[ModuleType, int], Any]) -> Callable[[Block], Floats]:
    """A baseline's forecast function. `model` makes a new model from `statsforecast_models` and the season."""

    def forecast(block: Block) -> Floats:
        from . import statsforecast_models  # It takes over a second, so only the workers that fit a model import it.

        panel, filled = block.panel, gaps_filled(block.panel)
        recent = max(RECENT_VALUES, 4 * panel.season)

        def before(series: int, position: int) -> Floats:
            # A model's initial states belong to the first value that it was fitted on, so every history starts there.
            # Once a history has grown long, its start moves on by whole seasons.
            first = max(0, block.starts[series] - recent)
            first += max(0, position - first - 3 * recent) // panel.season * panel.season
            values = filled[panel.offsets[series] :][first:position]
            return values[~np.isnan(values)]

        forecasts = np.full((len(block), block.horizon), np.nan)
        indices, firsts = np.unique(block.series, return_index=True)
        for series, rows in zip(indices.tolist(), np.split(np.arange(len(block)), firsts[1:]), strict=True):
            histories = [before(series, origin) for origin in block.origins[rows].tolist()]
            # A history that is too short to fit at the block's start may be long enough at a later origin.
            for first in np.unique(np.linspace(0, len(rows) - 1, _ATTEMPTS).astype(np.int64)):
                training = histories[first] if first else before(series, int(block.starts[series]))
                found = _rolled(model(statsforecast_models, panel.season), training, histories[first:], block.horizon)
                forecasts[rows[first:]] = found
                if np.isfinite(found).any():
                    break
        return forecasts

    return forecast


def _rolled(model: Any, training: Floats, histories: list[Floats], horizon: int) -> Floats:
    # The optimisers' tolerances suit values near 1, not 1e-9 or 1e12. A power of two rescales without rounding.
    unit = 2.0 ** (np.frexp(np.abs(training).max(initial=0))[1] - 10)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            model.fit(training / unit)
            roll = getattr(model, "forward", model.forecast)
            found = [
                model.predict(horizon) if np.array_equal(history, training) else roll(history / unit, horizon)
                for history in histories
            ]
            return np.array([each["mean"] * unit for each in found])
    except Exception:  # statsforecast raises many kinds, plain Exception among them, on series it cannot fit.
        return np.full((len(histories), horizon), np.nan)
