"""Which calendar a set of dates lies on."""

from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Ints
from lstmsweep.search_spaces import InputError

from ..records import Records, ascending, present
from .periods import DAY


def calendar_of(records: Records) -> Calendar:
    """The calendar that the source states, or else the one that its times lie on."""
    if records.calendar:
        return records.calendar
    times = records.times
    stamps = ascending(times.stamps[present(times.codes, len(times.stamps))])
    if len(stamps) < 2 and times.dated:
        raise InputError(
            f"{records.source}: every value is dated {times.label(0)}, and a series needs several dates. "
            "Check --time-column, --start and --end."
        )
    return infer_calendar(stamps, times.dated)


def ticks_on(calendar: Calendar, records: Records) -> Ints:
    """Each record's tick. A time between two ticks is an error."""
    times = records.times
    ticks, past = calendar.locate(times.stamps)
    if past.any() and (stray := (past != 0)[times.codes]).any():
        record = int(np.argmax(stray))
        raise InputError(
            f"{records.source}: {times.label(record)} ({records.where(record)}) falls between the {calendar.name} "
            "steps of the other times. Correct it, or resample the data to one regular frequency."
        )
    return ticks[times.codes]


def infer_calendar(stamps: Ints, dated: bool) -> Calendar:
    """The grid of two or more different, ascending stamps. Some may lie off it, if the rest leave no doubt."""
    if not dated:
        return _grid(stamps, Calendar.every(1, "position"))
    if (stamps % DAY).any():
        return _grid(stamps, Calendar.every(1, "second"))
    days = (stamps // DAY).astype("datetime64[D]")
    gaps, months = np.diff(stamps) // DAY, days.astype("datetime64[M]")
    day_numbers = (days - months).astype(np.int64) + 1
    month_ends = (days + np.timedelta64(1, "D")).astype("datetime64[M]") != months
    on_one_day = (day_numbers == day_numbers[0]).all() or (month_ends | (day_numbers == 1)).all()
    if (on_one_day and gaps.max() >= 27) or (np.mean(gaps >= 25) >= 0.75 and np.gcd.reduce(gaps) < 28):
        usual = _commonest(np.where(month_ends, 31, day_numbers))
        return _grid(stamps, Calendar.every(1, "month", day=usual))
    daily = _grid(stamps, Calendar.every(1, "second"))
    if daily.step == DAY and gaps.max() > 2 and np.is_busday(days).all():
        unbroken = np.busday_count(days[0], days[-1]) == len(days) - 1
        if unbroken or len(days) >= 10:  # Fewer dates may miss the weekends by chance.
            return Calendar.every(1, "business day")
    return daily


def _grid(stamps: Ints, finest: Calendar) -> Calendar:
    """The coarsest grid in the units of `finest`. One stray date among many does not make it finer."""
    units = ascending(finest.locate(stamps)[0])
    gaps = np.diff(units)
    if not gaps.size:
        return finest
    step, usual = int(np.gcd.reduce(gaps)), _commonest(gaps)
    regular = len(gaps) >= 8 and np.mean(gaps == usual) >= 0.75
    # Clocks that never tick on time have no grid, and the finest one would be all gaps.
    jittery = finest.unit == "second" and step % DAY and step * 4 < gaps.min()
    if regular or jittery:
        step = usual if regular else round(usual / 60) * 60 or usual
    calendar = Calendar.every(step, finest.unit, _commonest(units % step))
    return replace(calendar, day=finest.day)


def _commonest(numbers: Ints) -> int:
    distinct, counts = np.unique(numbers, return_counts=True)
    return int(distinct[np.argmax(counts)])


def fullness(stamps: Ints) -> float:
    """The share of their calendar's ticks that these dates fill."""
    stamps = ascending(stamps)
    if len(stamps) < 2:
        return 1.0
    ticks, past = infer_calendar(stamps, dated=True).locate(stamps)
    return 0.0 if past.any() else float(len(ticks) / (np.ptp(ticks) + 1))
