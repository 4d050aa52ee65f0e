"""Whether two forecasts of one block differ by more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstmsweep.search_spaces import METRICS

from ..data.arrays import Floats, Ints
from ..data.blocks import Block
from .metrics import finished, score, totals

ERROR_RATE = 0.05
"""How often a comparison may call two equal methods different."""
_ENOUGH_SERIES = 20
_MOST_PERIODS = 20
_FEWEST_UNITS = 4


@dataclass(frozen=True)
class Comparison:
    difference: float
    """The first method's score minus the second's, so below zero favours the first."""
    margin: float | None
    """Half the width of the interval around it. None where there is too little data to have one."""
    units: int
    unit: str
    """What was counted as independent evidence: "series" or "periods"."""

    @property
    def better(self) -> bool:
        return self.margin is not None and self.difference < -self.margin

    @property
    def worse(self) -> bool:
        return self.margin is not None and self.difference > self.margin


def combined(forecasts: Sequence[Floats]) -> Floats:
    """Several networks' forecasts as one. The median shrugs off a member that went astray."""
    return np.median(forecasts, axis=0)


def compare(
    metric: str,
    block: Block,
    first: Sequence[Floats],
    second: Sequence[Floats],
    *,
    tests: int = 1,
    pooled: bool = False,
) -> Comparison:
    """A paired t interval for two methods, each given as its forecasts under one or more seeds.

    A method's score is the mean over its seeds, or with `pooled` the score of their combined forecast. Either way the
    spread between seeds widens the interval, as does the number of `tests` made together (Bonferroni).
    """
    from scipy.special import stdtrit  # Slow to import, and reading results back never needs it.

    groups, unit = _units(block)
    size = int(groups.max()) + 1
    scores, influences, parts = [], [], []
    for seeds in (first, second):
        each = [
            _influence(metric, block, forecast, groups, size) for forecast in ([combined(seeds)] if pooled else seeds)
        ]
        scores.append(np.mean([value for value, _ in each]))
        influences.append(np.mean([influence for _, influence in each], axis=0))
        if len(seeds) > 1:
            spread = np.var([score(metric, block, forecast) for forecast in seeds], ddof=1)
            parts.append((float(spread) / len(seeds), len(seeds) - 1))
    differences = influences[0] - influences[1]
    differences = differences[~np.isnan(differences)]
    difference, units = float(scores[0] - scores[1]), len(differences)
    if units < _FEWEST_UNITS:
        return Comparison(difference if units else 0.0, None, units, unit)
    parts.append((float(np.sum(differences**2)) * units / (units - 1), units - 1))
    variance = sum(part for part, _ in parts)
    if variance == 0:
        return Comparison(difference, 0.0, units, unit)
    freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in parts)  # Welch and Satterthwaite
    return Comparison(
        difference, float(stdtrit(freedom, 1 - ERROR_RATE / 2 / tests)) * math.sqrt(variance), units, unit
    )


def _units(block: Block) -> tuple[Ints, str]:
    """Series are the independent units. Where they are few, periods of at least a horizon are, if there are more."""
    series, by_series = np.unique(block.series, return_inverse=True)
    elapsed = block.origins - block.starts[block.series]
    length = max(block.horizon, math.ceil((elapsed.max() + 1) / _MOST_PERIODS))
    periods, by_period = np.unique(elapsed // length, return_inverse=True)
    if len(series) < _ENOUGH_SERIES and len(periods) > len(series):
        return by_period[:, None], "periods"
    return by_series[:, None], "series"


def _influence(metric: str, block: Block, forecasts: Floats, groups: Ints, size: int) -> tuple[float, Floats]:
    """The score, and how far each unit pulls it (the delta method). NaN for a unit with nothing scored."""
    top, bottom = totals(metric, block, forecasts, groups, size)
    if not bottom.any():
        return np.nan, np.full(size, np.nan)
    value = float(finished(metric, top.sum(keepdims=True), bottom.sum(keepdims=True))[0])
    pulls = (top - bottom * top.sum() / bottom.sum()) / bottom.sum()
    if METRICS[metric].root == "total" and value > 0:
        pulls /= 2 * value
    return value, np.where((bottom > 0) | (top > 0), pulls, np.nan)
