"""The folds: the validation block, and blocks of the same length before it.

With a validation block of 12 steps, and room enough, the three folds start 24, 12 and 0 steps before it. Each is a
`Block` of its own, so it holds nothing after its end. On a short history they lie closer together, or are fewer.
"""

import numpy as np

from .arrays import Ints
from .blocks import Block
from .protocol import StudyProtocol
from .split import Split, earlier_validation

DEFAULT_FOLDS = 3
_LEAST_ROOM, _MOST_ROOM = 0.2, 0.4
"""The share of a typical series' training values that the earlier folds may take."""
_LEAST_SHIFT = 0.25
"""Of the horizon. Folds that lie closer together than this would say nearly the same thing."""


def fold_blocks(split: Split, protocol: StudyProtocol, wanted: int) -> tuple[Block, ...]:
    """Up to `wanted` folds, earliest first. The last one is the validation block."""
    panel, validation = split.panel, split.validation
    scored = np.unique(validation.series)
    training = float(np.median(validation.starts[scored]))
    length = int(np.median((validation.panel.lengths - validation.starts)[scored]))
    # The first fold keeps two seasons to train on, if that leaves any room at all.
    room = float(np.clip(training - 2 * panel.season, _LEAST_ROOM * training, _MOST_ROOM * training))
    least_shift = np.ceil(_LEAST_SHIFT * min(protocol.horizon, length))
    count = min(wanted, 1 + int(room // least_shift))
    shift = min(length, int(room // max(count - 1, 1)))
    earlier = (earlier_validation(panel, protocol, shift * back) for back in range(count - 1, 0, -1))
    return (*filter(None, earlier), validation)


def joined(folds: tuple[Block, ...]) -> tuple[Block, list[Ints]]:
    """One block with the origins of all the folds, and each fold's rows in it.

    It starts where each series' first fold does. So a baseline is fitted once, and rolled through every fold.
    """
    last = folds[-1]
    starts = last.starts.copy()
    for fold in folds[::-1]:
        starts[fold.series] = fold.starts[fold.series]
    width = int(last.panel.lengths.max()) + 1
    keys = [fold.series * width + fold.origins for fold in folds]
    every = np.unique(np.concatenate(keys))
    block = Block(last.panel, starts, every // width, every % width, last.horizon)
    return block, [np.searchsorted(every, each) for each in keys]
