"""A study's defaults, above all the search space that fits a panel's shape."""

import math

from .config import ARCHITECTURES, Network
from .metrics import METRICS
from .scalings import SCALINGS
from .scopes import SCOPES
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
    usual = SCOPES[scope]
    scalings = tuple(name for name, scaling in SCALINGS.items() if scaling.suits(positive, METRICS[loss]))
    return Space(
        {
            "architecture": tuple(ARCHITECTURES),
            "units": usual.units,
            "window": _windows(horizon, season, length),
            "epochs": usual.epochs or _epochs(values, length / horizon),
            "learning_rate": (Network.learning_rate,) if grid else Range(0.002, 0.012, log=True),
            "batch_size": (usual.batch_size,),
            "dropout": (Network.dropout,),
            "depth": (Network.depth,),
            "loss": (loss,),
            "scaling": (Network.scaling,) if grid else scalings,
        }
    )


def _windows(horizon: int, season: int, length: int) -> tuple[int, ...]:
    """Three windows, from about one horizon (at least two seasons) to three times that.

    Monthly data with a horizon of 18 gets 24, 48 and 72.
    """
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
    """Five values to try. More data takes longer to overfit, so they grow with the square root of its size.

    For 10,000 values they are 6, 12, 24, 36 and 48. Series that are shorter than three horizons get half as many.
    """
    longest = min(max(8, 8 * round(math.sqrt(values) / (16 if horizons >= 3 else 32))), 80)
    return tuple(longest * eighths // 8 for eighths in (1, 2, 4, 6, 8))
