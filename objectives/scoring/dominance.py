"""Series that hold so much of a score that it says little about the others.

A product that sold one unit before its launch has a tiny scale, and can hold 90% of the mean MASE by itself.
"""

from collections.abc import Iterable

import numpy as np

from lstmsweep.search_spaces import METRICS

from ..data.arrays import Floats
from .forecast import Forecast
from .metrics import totals
from .points import Points

_TIMES_THE_REST = 10
"""A dominant series' errors are at least this many times those of the other series, on average."""
_LEAST_SHARE, _LEAST_SHARE_TOGETHER = 0.05, 1 / 3
_FEWEST_OTHERS = 2


def dominant_series(metric: str, points: Points, forecasts: Iterable[Forecast]) -> dict[int, float]:
    """The series that dominate the score of any of these forecasts, each with the largest share that it has of one."""
    found: dict[int, float] = {}
    for forecast in forecasts:
        errors, counts = totals(metric, points, forecast, points.owners[:, None], len(points.panel))
        for series, share in _dominant(errors, int(np.sum((errors > 0) | (counts > 0))), metric).items():
            found[series] = max(share, found.get(series, 0))
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _dominant(errors: Floats, scored: int, metric: str) -> dict[int, float]:
    order = np.argsort(-errors, kind="stable")[: max(0, min(scored - _FEWEST_OTHERS, 1 + scored // 10))]
    if not len(order) or not errors.sum():
        return {}
    shares = errors[order] / errors.sum()
    rest = (1 - shares.cumsum()) / (scored - np.arange(1, len(order) + 1))
    times = _TIMES_THE_REST ** (2 if METRICS[metric].root == "total" else 1)
    # The largest k are dominant if the k-th is, since it is then measured against none of the others.
    fits = np.flatnonzero(
        (shares >= _LEAST_SHARE) & (shares >= times * rest) & (shares.cumsum() >= _LEAST_SHARE_TOGETHER)
    )
    count = int(fits[-1]) + 1 if len(fits) else 0
    return dict(zip(order[:count].tolist(), shares[:count].tolist(), strict=True))
