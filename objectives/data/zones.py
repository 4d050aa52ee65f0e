"""Local clocks. An *instant* is seconds since 1970 in UTC, and a *wall* stamp is the same as a local clock shows it.

A zone is a name such as "Europe/Berlin", or a fixed offset such as "+05:30".
"""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from .arrays import Flags, Ints, Texts

_DAY = 86_400
_START = datetime(1970, 1, 1, tzinfo=UTC)
_YEARS_2_TO_9998 = (-62_104_060_800, 253_370_764_800)


def offsets_at(zone: str, instants: Ints) -> Ints:
    """The seconds by which the zone's clock is ahead of UTC."""
    clock = datetime.strptime(zone, "%z").tzinfo if zone[0] in "+-" else ZoneInfo(zone)

    def looked_up(moments: Ints) -> Ints:
        distinct, index = np.unique(moments.clip(*_YEARS_2_TO_9998), return_inverse=True)
        offsets = ((_START + timedelta(seconds=each)).astimezone(clock).utcoffset() for each in distinct.tolist())
        return np.array([each.total_seconds() if each else 0 for each in offsets], np.int64)[index]

    # Each look-up is slow, so only a day on which the clock changes gets more than two.
    days, index = np.unique(instants.ravel() // _DAY * _DAY, return_inverse=True)
    at_start = looked_up(days)
    found, changing = at_start[index], (at_start != looked_up(days + _DAY))[index]
    found[changing] = looked_up(instants.ravel()[changing] // 60 * 60)
    return found.reshape(instants.shape)


def wall_offsets(zone: str, wall: Ints, again: Flags | bool = False) -> Ints:
    """The offset of each wall stamp. In the hour that comes twice, it is that of the first pass, unless `again`.

    A time that the clock skips gets the new offset, which makes it an instant just before the change.
    """
    before, after = offsets_at(zone, wall - _DAY), offsets_at(zone, wall + _DAY)
    is_before, is_after = (offsets_at(zone, wall - each) == each for each in (before, after))
    return np.where(is_before & ~(is_after & again), before, after)


def is_skipped(zone: str, wall: Ints) -> Flags:
    """Which wall stamps lie in the hour that summer time skips."""
    offsets = wall_offsets(zone, wall)
    return np.asarray(offsets_at(zone, wall - offsets) != offsets)


def spelt_offset(seconds: int) -> str:
    return f"{'-' if seconds < 0 else '+'}{abs(seconds) // 3600:02}:{abs(seconds) // 60 % 60:02}"


def offset_labels(zone: str, wall: Ints, again: Flags | bool = False) -> Texts:
    """Each wall stamp's offset, as text like "+02:00"."""
    distinct, index = np.unique(wall_offsets(zone, wall, again), return_inverse=True)
    return np.asarray(np.array([spelt_offset(each) for each in distinct.tolist()], dtype=object)[index])
