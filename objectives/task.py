"""What all the jobs on one block share: the block, and whatever is fitted to the values before it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lstmsweep.search_spaces import SCALINGS, SCOPES, Network, Scope, derived_seed

from .baselines.catalogue import baseline_forecasts
from .data.arrays import Ints
from .data.blocks import Block
from .data.protocol import StudyProtocol
from .features.encoding import Encoding
from .features.history import History
from .features.layout import Layout
from .features.recipe_1 import recipe_1_layout
from .features.scales import Scales
from .networks.fitted import FittedNetwork
from .scoring.dominance import dominant_series
from .scoring.forecast import Forecast
from .scoring.points import Points

if TYPE_CHECKING:
    from .networks.forecasting import Forecaster
    from .networks.training import Learner

_MOST_SEARCH_ORIGINS = 4096
_MOST_VALUES_KEPT_TWICE = 2_000_000
"""Histories take about 80 bytes a value. Those of a larger panel are kept for one transform at a time."""


@dataclass(frozen=True, eq=False)
class Task:
    """A block to forecast. It is sent to each worker once, and keeps what jobs work out from it."""

    name: str
    block: Block
    protocol: StudyProtocol
    _histories: dict[Hashable, dict[bool, History]] = field(default_factory=dict, repr=False)

    @property
    def scope(self) -> Scope:
        return SCOPES[self.protocol.scope]

    @cached_property
    def groups(self) -> dict[str, Ints]:
        return self.block.panel.groups(self.scope)

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding.fit(self.block.training, self.scope.reads_categories)

    @cached_property
    def scales(self) -> Scales:
        return Scales.fit(self.block.training)

    def layout(self, network: Network) -> Layout:
        """What a network reads if it is trained now. This is where the recipe chooses its inputs."""
        season = self.block.panel.season
        return recipe_1_layout(SCALINGS[network.scaling], network.window, season, self.protocol.outputs)

    def learner(self, network: Network, regressors: bool = True) -> "Learner":
        """What trains a network. It is handed only the values before the block."""
        from .networks.training import Learner

        layout, encoding = self.layout(network), self.encoding if regressors else replace(self.encoding, columns=())
        return Learner(network, layout, self.scope, self._history(layout, encoding, self.scales, whole=False))

    def forecaster(self, network: FittedNetwork) -> "Forecaster":
        """What forecasts with a network, from the true history before each origin."""
        from .networks.forecasting import Forecaster

        history = self._history(network.layout, network.encoding, network.scales, whole=True)
        return Forecaster(network, history, self.groups, self.scope.lanes)

    @cached_property
    def search_block(self) -> Block:
        """What the search scores: the block, or for a large one a seeded sample of its origins from every category.

        A series that dominates the seasonal naive forecast's score is left out, or it would pick the finalists alone.
        """
        naive = Forecast(baseline_forecasts("seasonal_naive", self.block)[0])
        dominant = dominant_series(self.protocol.metric, Points.of(self.block), [naive])
        block = self.block.take(np.flatnonzero(~np.isin(self.block.series, list(dominant))))
        order = np.random.default_rng(derived_seed(self.protocol.seed)).permutation(len(block))
        firsts = np.unique(block.panel.category_codes[1][block.series[order]], return_index=True)[1]
        return block.take(np.union1d(order[:_MOST_SEARCH_ORIGINS], order[firsts]))

    def _history(self, layout: Layout, encoding: Encoding, scales: Scales, whole: bool) -> History:
        """The history of the `whole` panel, or of the values before the block alone."""
        key = layout.transform, encoding, scales.digest
        if key not in self._histories and len(self.block.panel.values) > _MOST_VALUES_KEPT_TWICE:
            self._histories.clear()
        histories = self._histories.setdefault(key, {})
        if whole not in histories:
            panel = self.block.panel if whole else self.block.training
            histories[whole] = History(panel, encoding, scales.over(self.scales), layout.transform)
        return histories[whole]
