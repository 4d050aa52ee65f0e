"""What is done to every value of a series before windows are cut from it, and all that follows from that choice.

Saved models refer to the names in `TRANSFORMS`, so a name never changes its meaning.
"""

import numpy as np

from ..data.arrays import Floats, Ints, ratio
from ..data.panel import Panel
from .running_statistics import trailing_mean
from .scales import Scales

_MOST_GROWTH = 20
"""Undoing a logarithm multiplies an error, so no forecast may pass this many times the size of its window's values."""


class Transform:
    """Leaves the values as they are. Each method's `series` says whose values it is given, and broadcasts to them."""

    bend = 0
    """1 if `undone` grows exponentially, so that the mean of the values is not that of their transforms."""

    def __init__(self, scales: Scales) -> None:
        self._scales = scales.columns

    def applied(self, values: Floats, series: Ints) -> Floats:
        return values

    def undone(self, forecasts: Floats, series: Ints, window: Floats) -> Floats:
        """Forecasts in their series' own units. `window` holds the values that each row was forecast from."""
        return forecasts

    def slope(self, values: Floats, series: Ints) -> Floats:
        """How many of the series' own units one transformed unit is worth, near these values."""
        return np.ones(1)

    def season_sizes(self, panel: Panel) -> Floats:
        """At each position, what a seasonal swing grows in proportion to: the mean size of the last season's values."""
        return trailing_mean(np.abs(panel.values), panel.offsets, panel.season)

    def relative_scale(self, centre: Floats, scale: Floats) -> Floats:
        """A window's scale as a share of its level: about 0.05 for changes of 5 around 100."""
        return ratio(scale, np.abs(centre) + scale, 1)

    def whole(self, centre: Floats) -> Floats:
        """What a small change in proportion is a share of: a rise of 1% near 500 is 0.01 times 500."""
        return np.abs(centre)

    def rise(self, shares: Floats, sizes: Floats) -> Floats:
        """What is added to transformed values of these sizes when the values themselves rise by these shares."""
        return shares * sizes


class Logarithm(Transform):
    """`asinh(value / unit)`, under which steady growth in percent is a straight line.

    The unit is a quarter of the series' smallest size. From there up asinh is as good as a logarithm, and unlike one
    it still takes a later zero or negative value.
    """

    bend = 1
    _smallest = "mended_smallest_size"

    def applied(self, values: Floats, series: Ints) -> Floats:
        return np.asarray(np.arcsinh(values / self._units(series)))

    def undone(self, forecasts: Floats, series: Ints, window: Floats) -> Floats:
        limit = np.fmax.reduce(np.abs(window), axis=1, keepdims=True) + np.log(_MOST_GROWTH)
        logs = np.where(np.isinf(forecasts), np.nan, forecasts).clip(-limit, limit)
        return np.asarray(np.sinh(logs) * self._units(series))

    def slope(self, values: Floats, series: Ints) -> Floats:
        return np.asarray(np.cosh(values) * self._units(series))

    # A difference of logs is relative already, so the next four have nothing to divide by.

    def season_sizes(self, panel: Panel) -> Floats:
        return np.ones(len(panel.values))

    def relative_scale(self, centre: Floats, scale: Floats) -> Floats:
        return scale

    def whole(self, centre: Floats) -> Floats:
        return np.ones_like(centre)

    def rise(self, shares: Floats, sizes: Floats) -> Floats:
        return np.log1p(shares.clip(-0.9))

    def _units(self, series: Ints) -> Floats:
        return np.nan_to_num(self._scales[self._smallest][series] / 4, nan=1)


class Format1Logarithm(Logarithm):
    """Even a typo can set its unit."""

    _smallest = "smallest_size"


TRANSFORMS: dict[str, type[Transform]] = {"none": Transform, "robust_log": Logarithm, "log": Format1Logarithm}
