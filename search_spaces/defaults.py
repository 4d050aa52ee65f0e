"""A study's defaults, above all the search space that fits a panel's shape."""

import math

from .config import ARCHITECTURES, Network
from .metrics import METRICS
from .scalings import SCALINGS
from .scopes import SCOPES
from .space import Range, Space

DEFAULT_DIRECTORY = "studies"
DEFAULT_TRIALS = 12
_UNITS = (8, 16, 32)
_LONGEST_REPEATED_SEASON = 30
"""Reading a longer season several times over, such as a year of weeks, is slow and no more accurate."""


def default_space(
    *, horizon: int, season: int, length: int, values: int, positive: bool, scope: str, loss: str, grid: bool
) -> Space:
    """`length` is a typical series' training length, and `values` the number that one network is trained on.

    Of two seasons, `season` is the shorter. A `grid` varies architecture, units, window and epochs alone.
    """
    usual = SCOPES[scope]
    scalings = tuple(name for name, scaling in SCALINGS.items() if scaling.suits(positive, METRICS[loss]))
    return Space(
        {
            "architecture": tuple(name for name, each in ARCHITECTURES.items() if each.by_default),
            "units": _UNITS,
            "window": tuple(sorted({min(size, max(length, 4)) for size in usual_windows(horizon, season)})),
            "epochs": usual.epochs or _epochs(values),
            "learning_rate": (Network.learning_rate,) if grid else Range(0.002, 0.008, log=True),
            "batch_size": (usual.batch_size,),
            "dropout": (Network.dropout,),
            "depth": (Network.depth,),
            "loss": (loss,),
            "scaling": (Network.scaling,) if grid else scalings,
        }
    )


def usual_windows(horizon: int, season: int) -> list[int]:
    """Three windows, shortest first. They can be short, since guides and summaries reach back further.

    Monthly data with a horizon of 18 gets 24, 48 and 72.
    """
    if season == 1:
        return [min(max(4, horizon * 2 // 3), 16) * multiple for multiple in (2, 3, 4)]
    if season <= _LONGEST_REPEATED_SEASON:
        return [season * min(max(2, math.ceil(horizon / season / 2)), 4) * multiple for multiple in (1, 2, 3)]
    return [min(max(horizon, 26), 96) * multiple for multiple in (1, 2, 4)]


def _epochs(values: int) -> tuple[int, ...]:
    """Four values to try. More data takes longer to learn: for 10,000 values they are 4, 8, 12 and 16."""
    longest = 12 if values < 2_000 else 16 if values < 20_000 else 24 if values < 200_000 else 32
    return tuple(longest * quarters // 4 for quarters in (1, 2, 3, 4))
