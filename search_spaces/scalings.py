"""The scalings: how a series' values become numbers near 1, which is what a network can learn from.

A scaling only names its parts. Their arithmetic needs NumPy, so it is in `objectives/features`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .metrics import Metric


@dataclass(frozen=True)
class Scaling:
    transform: str
    """What is done to every value first: a name in `TRANSFORMS`."""
    frame: str
    """How each window then gets its centre and scale: a name in `FRAMES`."""
    summaries: bool = True
    """Whether the network reads summaries of the whole past, has guides, and also trains on generated series."""
    suits: Callable[[bool, Metric], bool] = lambda positive, loss: False
    """Whether a default search tries it, given whether all values are positive, and the loss."""


SCALINGS = {
    "window": Scaling("none", "robust_window", suits=lambda positive, loss: True),
    # A network on logs aims at a median, which is not what a squared error rewards.
    "log": Scaling("robust_log", "robust_window", suits=lambda positive, loss: positive and loss.power == 1),
    "minmax": Scaling("none", "robust_bounds", summaries=False),
}
