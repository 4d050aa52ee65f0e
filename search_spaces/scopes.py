"""The scopes: which series share a network, and all else that depends on that."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Scope:
    key: Callable[[str, str], str]
    """From a series' id and category, the name of the network that it belongs to."""
    most_networks: int
    reads_categories: bool = False
    """Whether a network has the series' category among its inputs."""
    keyed_by_category: bool = False
    """Whether `key` depends on the category, so that a saved model must remember each series' category."""
    lanes: int = 1
    """How many networks one compiled program runs side by side. One small network alone would leave a core idle."""
    batches_per_epoch: int | None = 50
    """How many batches of randomly drawn windows make an epoch. With None, it has as many windows as the data."""
    most_generated: float = 1
    """The largest share of those windows that may be of generated series."""
    uses_per_window: int = 3
    """How often a window is trained on once it is cut. Cutting one takes as long as training on it."""

    # The default search space.
    batch_size: int = 64
    epochs: tuple[int, ...] = ()
    """Without any, they follow the size of the data."""


SCOPES = {
    "global": Scope(key=lambda name, category: "all", most_networks=1, reads_categories=True),
    "category": Scope(key=lambda name, category: category, most_networks=1000, keyed_by_category=True),
    "series": Scope(
        key=lambda name, category: name,
        most_networks=20_000,
        lanes=16,
        batches_per_epoch=None,
        most_generated=0.85,
        uses_per_window=1,
        batch_size=16,
        epochs=(5, 10, 20),
    ),
}
