"""Times with a zone, put on the local clock, so that a day always has the same steps and its pattern stays in place.

The hour that summer time skips is then a gap, and the second pass of the hour that it repeats is no step.
"""

import re
import zoneinfo
from dataclasses import replace
from datetime import datetime

import numpy as np

from lstmsweep.objectives import Calendar, Flags, Ints, offsets_at, spelt_offset, wall_offsets
from lstmsweep.search_spaces import InputError, matching

from ..options import Reading
from ..phrases import quoted
from ..records import Records, Times, ascending
from .gathering import STEP_CALENDARS, combined

_LIKELIEST_ZONES = (
    *("Europe/Berlin", "Europe/London", "Europe/Athens", "Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Halifax"),
    *("America/Santiago", "Africa/Cairo", "Asia/Jerusalem"),
)
"""Of the zones that fit a file's offsets, these come first: most others that fit share their rules."""
_FIXED = re.compile(r"UTC|[-+]\d\d:\d\d")


def on_local_clock(records: Records, reading: Reading) -> tuple[Records, Reading, str]:
    """The records and the options' times as wall stamps, and their zone. That is empty for times without one."""
    times, precedent = records.times, records.precedent
    stated = _zone_named(reading.timezone) if reading.timezone else ""
    if precedent and precedent.is_format_1 and not stated:
        return records, reading, ""
    trained = precedent.calendar.zone if precedent else ""
    if times.offsets is None:
        return records, reading, stated or trained
    if reading.every not in (None, "hour"):  # Days start at each row's own midnight.
        offsets = offsets_at(stated, times.stamps) if stated else times.offsets
        return replace(records, times=replace(times, offsets=offsets)), reading, ""
    zone = stated or _zone_of(times, trained)
    wall, again = _wall_stamps(times, zone, gathered=bool(reading.every))
    records = replace(records, times=times.moved(wall, times.codes))
    if again.any():
        second = records.only(again[times.codes])
        if reading.every:
            second = combined(second, STEP_CALENDARS["hour"], reading.combine or "last")
        records = replace(records.only(~again[times.codes]), second_pass=second).noting(
            "clock changes", "where an hour comes twice, only its first pass is modelled"
        )
    ignore = tuple("..".join(_as_wall(end, zone) for end in each.split("..")) for each in reading.ignore)
    start, end = (each and _as_wall(each, zone) for each in (reading.start, reading.end))
    return records, replace(reading, start=start, end=end, ignore=ignore), zone


def on_clock_of(calendar: Calendar, times: Times) -> tuple[Times, Flags]:
    """Another file's times on a panel's clock, and which records lie in a second pass. A time with no zone is local."""
    if not calendar.zone or times.offsets is None:
        return times, np.zeros(len(times.codes), dtype=bool)
    wall, again = _wall_stamps(times, calendar.zone, gathered=False)
    return times.moved(wall, times.codes), again[times.codes]


def zone_fact(zone: str) -> str:
    if _FIXED.fullmatch(zone):
        return f"{zone} all year; to follow a local clock, name it with --timezone"
    return f"the local clock of {zone}"


def _wall_stamps(times: Times, zone: str, gathered: bool) -> tuple[Ints, Flags]:
    """Each stamp on the zone's clock, and whether it is in the second pass of an hour whose first the file has too."""
    assert times.offsets is not None
    instants, written = times.stamps, times.stamps + times.offsets
    # Our own label of a cutoff in the skipped hour must be read as it is written.
    wall = np.where(wall_offsets(zone, written) == times.offsets, written, instants + offsets_at(zone, instants))
    first_pass = wall - wall_offsets(zone, wall)
    again = first_pass != instants
    if not gathered:
        again[again] = np.isin(first_pass[again], instants)
    return wall, again


def _zone_of(times: Times, trained: str) -> str:
    """The zone of times with offsets. A model's comes first, unless it is one offset and these show a summer time."""
    assert times.offsets is not None
    instants, offsets = times.stamps, times.offsets
    if trained and (not _FIXED.fullmatch(trained) or np.abs(offsets - offsets_at(trained, instants[:1])).max() > 3600):
        return trained
    utc_step, wall_step = (np.gcd.reduce(np.diff(ascending(each))) for each in (instants, instants + offsets))
    if utc_step > max(wall_step, 3600):  # Such as every third hour of UTC, whatever the local clock does.
        return "UTC"
    if times.zone:
        return times.zone
    if not np.ptp(offsets):
        return spelt_offset(int(offsets[0])) if offsets[0] else "UTC"
    order = np.argsort(instants)
    changes = np.flatnonzero(np.diff(offsets[order]))[:500]
    telling = order[np.concatenate([changes, changes + 1, [0, -1]])]
    for zone in (*_LIKELIEST_ZONES, *sorted(zoneinfo.available_timezones())):
        clock = zoneinfo.ZoneInfo(zone)
        shown = (datetime.fromtimestamp(int(each), clock).utcoffset() for each in instants[telling])
        if all(
            each is not None and each.total_seconds() == own for each, own in zip(shown, offsets[telling], strict=True)
        ):
            return zone
    return "UTC"  # The series lie in several zones.


def _zone_named(name: str) -> str:
    if found := matching(sorted(zoneinfo.available_timezones() - {"localtime", "Factory"}), name.strip()):
        return found[0]
    raise InputError(f"--timezone is {quoted(name)}, which is no time zone. Write it like Europe/Berlin or UTC.")


def _as_wall(text: str, zone: str) -> str:
    """An option's time on the zone's clock, if it is written with an offset."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return text
    if moment.tzinfo is None:
        return text
    instant = np.array([int(moment.timestamp())])
    return str((instant + offsets_at(zone, instant)).astype("datetime64[s]")[0])
