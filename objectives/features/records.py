"""Track records: how well some simple rules have foretold a series' level, over more history than a window holds."""

import numpy as np

from ..data.arrays import Float32s, Floats, Ints, lagged, ratio
from .running_statistics import Part, in_parts, running_mean, running_sum
from .summaries import Profiles, Trend


def track_records(trend: Trend, profiles: list[Profiles], offsets: Ints, horizon: int) -> Float32s:
    """As (positions, records). First the size of the level's move over half a horizon, in one-step changes.

    Then each rule's lead over a level that stays where it is, which is nearer 0 while the record is short.
    """
    season = profiles[0].season if profiles else 1
    lag = season * -(-horizon // (2 * season))
    return in_parts(offsets, lambda part: [_records(trend, profiles[1:], part, lag)])[0]


def _records(trend: Trend, long_seasons: list[Profiles], part: Part, lag: int) -> Float32s:
    cut, offsets, memory = part.cut, part.offsets, 1 - 1 / (40 * lag)

    def before(values: Floats) -> Floats:
        return lagged(values, offsets, lag)

    level = trend.level[cut]
    move = level - before(level)

    def belief(misses: Floats) -> Floats:
        """A short record would only tell a network the date, which it would learn by heart."""
        return (running_sum((~np.isnan(misses)).astype(np.float64), offsets) / (20 * lag) - 0.5).clip(0, 1)

    def lead(foretold: Floats) -> Floats:
        miss, still = np.abs(move - foretold), np.abs(move)
        gained, total = (
            running_sum(np.nan_to_num(each), offsets, decay=memory) for each in (still - miss, still + miss)
        )
        return ratio(gained, total, 0) * belief(miss)

    rules = [before(trend.means[cut, 1] - level) / 2, before(trend.drift[cut]) * lag, before(move) / 3]
    for long in long_seasons:
        expected = lagged(long.smooth[cut].astype(np.float64), offsets, long.season)
        path = expected - before(expected)
        rules += [path / 2, path - before(long.anomalies[cut])]
    size = ratio(running_mean(np.abs(move), offsets, decay=memory), trend.volatility[cut])
    records = [np.log(size + 0.05) * belief(move), *(8 * lead(rule) for rule in rules)]
    return np.nan_to_num(np.stack(records, axis=1, dtype=np.float32))
