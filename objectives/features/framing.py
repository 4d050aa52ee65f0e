"""How one network sees one history: its windows under its scaling."""

from functools import cached_property

import numpy as np

from lstmsweep.search_spaces import Network

from ..data.arrays import Floats, Ints
from .history import Context, History
from .windows import Inputs, Windows


class Framing:
    """The first `fitted` values of each series set its min–max scale."""

    def __init__(self, network: Network, outputs: int, history: History, fitted: Ints) -> None:
        self.window, self.outputs, self.history = network.window, outputs, history
        self._scaling, self._fitted = network.scaling, fitted
        self._windows = Windows(network.window, history.panel.season, outputs, history.encoding)

    def inputs(self, context: Context, series: Ints, shift: int = 0) -> Inputs:
        if self._scaling != "minmax":
            return self._windows.inputs(context, shift)
        low, high = self._bounds
        return self._windows.inputs(context, shift, (low[series, None], high[series, None]))

    def restored(self, forecasts: Floats, context: Context, series: Ints) -> Floats:
        """Forecasts in their series' own units."""
        if not self.history.log:
            return forecasts
        window = np.hstack([context.last, context.values[:, : self.window]])
        return self.history.log.undone(forecasts, series, window)

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        fitted = self.history.panel.resized(self._fitted)
        return fitted.extremes(fitted.values)
