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

    def smape_weights(self, centre: Floats, scale: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """What an error of one scaled unit adds to sMAPE, as a factor for each window and one for each target.

        sMAPE divides by the sizes of the actual and the forecast. The centre stands in for the forecast.
        """
        level = ratio(centre, scale, 0)
        of_window = 1 / (2 * np.abs(level) + 1)
        return of_window, 1 / (of_window * (np.abs(targets + level) + np.abs(level) + 0.1))


class Logarithm(Transform):
    """`asinh(value / unit)`, under which steady growth in percent is a straight line.

    The unit is a quarter of the series' smallest size. From there up asinh is as good as a logarithm, and unlike one
    it still takes a later zero or negative value.
    """

    def applied(self, values: Floats, series: Ints) -> Floats:
        return np.asarray(np.arcsinh(values / self._units(series)))

    def undone(self, forecasts: Floats, series: Ints, window: Floats) -> Floats:
        limit = np.fmax.reduce(np.abs(window), axis=1, keepdims=True) + np.log(_MOST_GROWTH)
        logs = np.where(np.isinf(forecasts), np.nan, forecasts).clip(-limit, limit)
        return np.asarray(np.sinh(logs) * self._units(series))

    def slope(self, values: Floats, series: Ints) -> Floats:
        return np.asarray(np.cosh(values) * self._units(series))

    # A difference of logs is relative already, so the next three have nothing to divide by.

    def season_sizes(self, panel: Panel) -> Floats:
        return np.ones(len(panel.values))

    def relative_scale(self, centre: Floats, scale: Floats) -> Floats:
        return scale

    def smape_weights(self, centre: Floats, scale: Floats, targets: Floats) -> tuple[Floats, Floats]:
        return scale, np.ones(1)

    def _units(self, series: Ints) -> Floats:
        return np.nan_to_num(self._scales["smallest_size"][series] / 4, nan=1)


TRANSFORMS: dict[str, type[Transform]] = {"none": Transform, "log": Logarithm}
