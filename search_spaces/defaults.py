"""What a study takes unless it is told otherwise, above all the space that fits a panel's shape."""

import math

from .config import ARCHITECTURES, Network
from .metrics import METRICS
from .settings import SETTINGS, Numbers
from .space import Range, Space

DEFAULT_DIRECTORY = "studies"
DEFAULT_TRIALS = 18
_LONGEST_REPEATED_SEASON = 200
"""Reading a longer season several times over, such as a day of minutes, is slow and no more accurate."""


def default_space(
    *, horizon: int, season: int, length: int, values: int, positive: bool, scope: str, loss: str, grid: bool
) -> Space:
    """`length` is a typical series' training length, and `values` the number that one network is trained on.

    A `grid` varies architecture, units, window and epochs alone.
    """
    # A network on logs aims at a median, which is not what a squared error rewards.
    logs = positive and METRICS[loss].power == 1 and not grid
    alone = scope == "series"
    return Space(
        {
            "architecture": tuple(ARCHITECTURES),
            "units": (8, 16, 32) if alone else (16, 32, 64),
            "window": _windows(horizon, season, length),
            "epochs": (5, 10, 20, 40, 80) if alone else _epochs(values, length / horizon),
            "learning_rate": (Network.learning_rate,) if grid else Range(0.002, 0.012, log=True),
            "batch_size": (16 if alone else Network.batch_size,),
            "dropout": (Network.dropout,),
            "depth": (Network.depth,),
            "loss": (loss,),
            "scaling": ("window", "log") if logs else ("window",),
        }
    )


def _windows(horizon: int, season: int, length: int) -> tuple[int, ...]:
    """Three windows, from about one horizon (at least two seasons) to three times that."""
    if season == 1:
        windows = [min(max(4, horizon * 2 // 3), 16) * multiple for multiple in (1, 2, 3)]
    elif season <= _LONGEST_REPEATED_SEASON:
        windows = [season * max(2, math.ceil(horizon / season)) * multiple for multiple in (1, 2, 3)]
    else:
        windows = [max(horizon, 24), 3 * max(horizon, 24), season]
    limit = SETTINGS["window"]
    assert isinstance(limit, Numbers)
    return tuple(sorted({min(window, max(length, 4), int(limit.high)) for window in windows}))


def _epochs(values: int, horizons: float) -> tuple[int, ...]:
    """More data takes longer to overfit, about as the root of its size. Series of few horizons take half as long."""
    longest = min(max(8, 8 * round(math.sqrt(values) / (16 if horizons >= 3 else 32))), 80)
    return tuple(longest * eighths // 8 for eighths in (1, 2, 4, 6, 8))
