"""Which calendar a set of dates lies on."""

from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Ints, offsets_of

from ..records import ascending, commonest
from .periods import DAY


def infer_calendar(stamps: Ints, dated: bool) -> Calendar:
    """The grid of two or more different, ascending stamps. Some may lie off it, if the rest leave no doubt."""
    if not dated:
        return _grid(stamps, Calendar.every(1, "position"))
    if (stamps % DAY).any():
        return _grid(stamps, Calendar.every(1, "second"))
    days, day_numbers = stamps // DAY, days_of_month(stamps)
    gaps = np.diff(days)
    if special := _fiscal(days) or _twice_monthly(stamps):
        return special
    on_one_day = np.ptp(day_numbers) == 0 or np.isin(day_numbers, (1, 31)).all()
    if (on_one_day and gaps.max() >= 27) or (np.mean(gaps >= 25) >= 0.75 and np.gcd.reduce(gaps) < 28):
        return _grid(stamps, Calendar.every(1, "month", day=usual(day_numbers, 1)))
    dates = days.astype("datetime64[D]")
    daily = _grid(stamps, Calendar.every(1, "second"))
    if daily.step == DAY and gaps.max() > 2 and np.is_busday(dates).all():
        unbroken = np.busday_count(dates[0], dates[-1]) == len(days) - 1
        if unbroken or len(days) >= 10:  # Fewer dates may miss the weekends by chance.
            return Calendar.every(1, "business day")
    return daily


def days_of_month(stamps: Ints) -> Ints:
    """Each stamp's day of the month, with 31 for the last day of any month."""
    days = (stamps // DAY).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    is_last = (days + np.timedelta64(1, "D")).astype("datetime64[M]") != months
    return np.asarray(np.where(is_last, 31, (days - months).astype(np.int64) + 1))


def usual(numbers: Ints, otherwise: int) -> int:
    """The commonest number, if it makes up a third of them."""
    number = commonest(numbers)
    return number if 3 * np.count_nonzero(numbers == number) >= len(numbers) else otherwise


def _fiscal(days: Ints) -> Calendar | None:
    """Periods of 4, 4 and 5 weeks in any order, or 13 of 4 weeks, with a 53rd week every five or six years."""
    gaps = np.diff(days)
    if len(days) < 13 or (gaps % 7).any() or gaps.min() != 28 or not (gaps % 28).any():
        return None
    for weeks in ((4, 4, 5), (4, 5, 4), (5, 4, 4), (4,)):
        periods = offsets_of(np.round(gaps / 7 / np.mean(weeks)).astype(np.int64))
        planned = days[0] + 7 * offsets_of(np.resize(weeks, periods[-1]))
        late = days - planned[periods]
        if np.isin(np.diff(late), (0, 7)).all() and late[-1] // 7 <= 1 + np.ptp(days) // (5 * 364):
            latest_known = np.searchsorted(periods, np.arange(len(planned)), side="right") - 1
            return Calendar.fiscal(planned + late[latest_known])
    return None


def _twice_monthly(stamps: Ints) -> Calendar | None:
    """Two days of each month, such as the 1st and the 15th. Some dates may have moved, as paydays do for a weekend."""
    numbers = days_of_month(stamps)
    counts = np.bincount(numbers, minlength=32)
    first, second = sorted(np.argsort(-counts, kind="stable")[:2].tolist())
    fortnights = not (np.diff(stamps) % (7 * DAY)).any()
    on_those_days = counts[first] + counts[second] >= 0.55 * len(stamps) and min(counts[[first, second]]) >= 3
    if fortnights or not on_those_days or not 13 <= second - first <= 18:
        return None
    calendar = Calendar.twice_monthly(first, second)
    steps = np.diff(calendar.locate(stamps)[0])
    return calendar if steps.min() > 0 and np.mean(steps == 1) >= 0.5 else None


def _grid(stamps: Ints, finest: Calendar) -> Calendar:
    """The coarsest grid in the units of `finest`. One stray date among many does not make it finer."""
    units = ascending(finest.locate(stamps)[0])
    gaps = np.diff(units)
    if not gaps.size:
        return finest
    step, typical = int(np.gcd.reduce(gaps)), commonest(gaps)
    regular = len(gaps) >= 8 and np.mean(gaps == typical) >= 0.75
    # Clocks that never tick on time have no grid, and the finest one would be all gaps.
    jittery = finest.unit == "second" and step % DAY and step * 4 < gaps.min()
    if regular or jittery:
        step = typical if regular else round(typical / 60) * 60 or typical
    calendar = Calendar.every(step, finest.unit, commonest(units % step))
    return replace(calendar, day=finest.day)


def fullness(stamps: Ints) -> float:
    """The share of their calendar's ticks that these dates fill."""
    stamps = ascending(stamps)
    if len(stamps) < 2:
        return 1.0
    ticks, past = infer_calendar(stamps, dated=True).locate(stamps)
    return 0.0 if past.any() else float(len(ticks) / (np.ptp(ticks) + 1))
