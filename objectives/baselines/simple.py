"""Baselines that fit nothing. Each works on all series at once."""

import numpy as np

from ..data.arrays import Floats, Ints, lagged
from ..data.blocks import Block
from ..features.running_statistics import latest, running_mean, trailing_mean

_LOCAL_CHANGES = 3


def _at_origins(block: Block, running: Floats) -> Floats:
    return block.panel.lookup(running, block.series, block.origins - 1)


def naive(block: Block) -> Floats:
    """The last value."""
    return _at_origins(block, latest(block.panel.values, block.panel.offsets))


def _same_place(block: Block, running: Floats, origins: Ints) -> Floats:
    """For each forecast point, the running value at its place in the last season before `origins`."""
    season = block.panel.season
    positions = origins[:, None] - season + (block.positions - origins[:, None]) % season
    return block.panel.lookup(running, block.series[:, None], positions)[..., 0]


def seasonal_naive(block: Block) -> Floats:
    """The last season, repeated."""
    return _same_place(block, latest(block.panel.values, block.panel.offsets, block.panel.season), block.origins)


def seasonal_mean(block: Block) -> Floats:
    """The mean of each place in the season, over the values before the block."""
    panel = block.panel
    return _same_place(block, running_mean(panel.values, panel.offsets, panel.season), block.starts[block.series])


def recent_mean(block: Block) -> Floats:
    """The mean of the last season or the last horizon, whichever is longer, and of at least three values."""
    panel = block.panel
    return _at_origins(block, trailing_mean(panel.values, panel.offsets, max(panel.season, block.horizon, 3)))


def drift(block: Block) -> Floats:
    """The seasonal naive forecast, rising by the mean of the last three changes from one season to the next."""
    panel = block.panel
    changes = panel.values - lagged(panel.values, panel.offsets, panel.season)
    change = _at_origins(block, trailing_mean(changes, panel.offsets, _LOCAL_CHANGES))
    return np.asarray(seasonal_naive(block) + change * (np.arange(block.horizon) // panel.season + 1))
