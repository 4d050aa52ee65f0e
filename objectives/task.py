"""What all the jobs on one block share: the block, and whatever is fitted to the values before it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lstmsweep.search_spaces import SCALINGS, SCOPES, Network, Scope, derived_seed

from .baselines.catalogue import baseline_forecasts
from .data.arrays import Float32s, Floats, Ints
from .data.blocks import Block
from .data.large_panels import parts_of, sampled_series
from .data.protocol import StudyProtocol
from .externals import Externals
from .features.encoding import Encoding
from .features.generated import Generated
from .features.history import History
from .features.layout import Layout
from .features.recipe import recipe_layout
from .features.scales import Scales
from .features.shared_season import SharedSeason
from .networks.fitted import FittedNetwork
from .scoring.dominance import dominant_series
from .scoring.forecast import Forecast
from .scoring.points import Points

if TYPE_CHECKING:
    from .networks.forecasting import Forecaster
    from .networks.training import Learner

_MOST_SEARCH_ORIGINS = 4096
_FEWEST_POOLED_SERIES = 10
_MOST_VALUES_KEPT_TWICE = 1_000_000
"""A larger panel's history is kept for one transform at a time."""


@dataclass(frozen=True, eq=False)
class Task:
    """A block to forecast. It is sent to each worker once, and keeps what jobs work out from it."""

    name: str
    block: Block
    protocol: StudyProtocol
    externals: Externals = field(default_factory=Externals, repr=False)
    _histories: dict[Hashable, History] = field(default_factory=dict, repr=False)
    _generated: dict[Encoding, Generated] = field(default_factory=dict, repr=False)

    @property
    def scope(self) -> Scope:
        return SCOPES[self.protocol.scope]

    @cached_property
    def groups(self) -> dict[str, Ints]:
        return self.block.panel.groups(self.scope)

    @cached_property
    def encoding(self) -> Encoding:
        pooled = len(self.block.panel) >= _FEWEST_POOLED_SERIES * len(self.groups)
        training = self.block.training
        encoding = Encoding.fit(training, self.scope.reads_categories, pooled)
        # Where each series has its own end, one's training values could give away another's block.
        shares = len(self.groups) == 1 and self.protocol.ends != "own"
        shared = SharedSeason.of(training) if shares else None
        return replace(encoding, shared_season=shared.latest) if shared else encoding

    @cached_property
    def scales(self) -> Scales:
        return Scales.fit(self.block.training)

    def layout(self, network: Network, encoding: Encoding | None = None) -> Layout:
        """What a network reads if it is trained now."""
        block = self.block
        return recipe_layout(
            network, encoding or self.encoding, block.panel.calendar, block.horizon, self.protocol.outputs
        )

    @property
    def sample(self) -> Task:
        """The task of the series that networks are trained on. Unless they are very many, that is this one."""
        return self._sample or self

    def learner(self, network: Network, regressors: bool = True) -> Learner:
        """What trains a network on the values before the block."""
        from .networks.training import Learner

        encoding = self.encoding if regressors else replace(self.encoding, columns=())
        layout, sample = self.layout(network, encoding), self.sample
        generated = sample._generated_history(layout, encoding) if SCALINGS[network.scaling].summaries else None
        history = sample._history(layout, encoding, sample.scales)
        return Learner(network, layout, self.scope, history, generated, self.externals.encoder(network))

    def fill(self, network: FittedNetwork, block: Block, forecasts: Floats, offsets: Float32s | None = None) -> None:
        """Forecast some origins of this task's series, each from its true history: see `Forecaster.fill`."""
        if self._sample is None:
            self._forecaster(network).fill(block, forecasts, offsets)
            return
        for series in parts_of(block):
            part, rows = block.of_series(series), slice(*np.searchsorted(block.series, [series[0], series[-1] + 1]))
            tables = (forecasts[:, rows], None if offsets is None else offsets[:, rows])
            self._of(part)._forecaster(network).fill(part, *tables)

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

    @cached_property
    def _sample(self) -> Task | None:
        series = sampled_series(self.block.panel, self.groups.values())
        return self._of(self.block.of_series(series)) if len(series) < len(self.block.panel) else None

    def _of(self, block: Block) -> Task:
        return Task(self.name, block, self.protocol, self.externals)

    def _forecaster(self, network: FittedNetwork) -> Forecaster:
        from .networks.forecasting import Forecaster

        history = self._history(network.layout, network.encoding, network.scales)
        return Forecaster(network, history, self.groups, self.scope.lanes)

    def _history(self, layout: Layout, encoding: Encoding, scales: Scales) -> History:
        block, key = self.block, (layout.transform, encoding, scales.digest)
        if key not in self._histories:
            if len(block.panel.values) > _MOST_VALUES_KEPT_TWICE:
                self._histories.clear()
            scales = scales.over(self.scales)
            self._histories[key] = History(block.panel, block.starts, block.horizon, encoding, scales, layout.transform)
        return self._histories[key]

    def _generated_history(self, layout: Layout, encoding: Encoding) -> History:
        if encoding not in self._generated:
            self._generated[encoding] = Generated.like(self.block.training, encoding, self.block.horizon)
        return self._generated[encoding].history(layout.transform)
