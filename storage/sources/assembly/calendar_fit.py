"""The calendar that records lie on: that of their times, or a coarser one where that would be mostly gaps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lstmsweep.objectives import Calendar, Ints
from lstmsweep.search_spaces import InputError

from ..parsing.frequency import days_of_month, infer_calendar, usual
from ..parsing.periods import DAY
from ..records import Records, ascending, commonest, extents, present

_SPARSE = 0.6
"""A coarser calendar is looked for where the values fill less than this share of their series' steps."""
_FULL = 0.75
"""It fits if they fill this share of its steps, and no series has two times in one step."""
_FEWEST_INTERVALS = 7
_CANDIDATES = (
    *(Calendar.every(60 * minutes, "second") for minutes in (1, 5, 10, 15, 30, 60)),
    *(Calendar.every(days * DAY, "second") for days in (1, 7, 14, 28)),
    Calendar.twice_monthly(1, 16),
    *(Calendar.every(months, "month") for months in (1, 3, 6, 12)),
)


@dataclass(frozen=True)
class Fit:
    calendar: Calendar
    bins: Calendar | None = None
    """Where times must be moved: a time goes to tick `offset` + the tick of `bins` that holds it `shift` seconds on."""
    shift: int = 0
    offset: int = 0

    def applied(self, records: Records) -> Records:
        if self.bins is None:
            return replace(records, calendar=self.calendar)
        ids, times, valued = records.ids, records.times, ~np.isnan(records.values)
        stamps = self.calendar.stamps(self.bins.locate(times.stamps + self.shift)[0] + self.offset)
        records = replace(records, times=times.moved(stamps, times.codes), calendar=self.calendar)
        # A table with a column per series has empty cells on the other series' dates. They are no second value.
        records = records.only(valued | ~present(ids.codes[valued], len(ids.names))[ids.codes])
        if moved := np.count_nonzero((stamps != times.stamps)[times.codes] & valued):
            return records.noting("uneven times", f"{moved:,} moved to the {self.calendar.name} step that they are in")
        return records


def fit_calendar(records: Records) -> Fit:
    """The calendar that the source states, or else the one that its times lie on."""
    if records.calendar:
        return Fit(records.calendar)
    times = records.times
    stamps = ascending(times.stamps[present(times.codes, len(times.stamps))])
    if records.precedent and times.dated and _follows(stamps, records.precedent.calendar):
        return Fit(replace(records.precedent.calendar.all_week, zone=""))
    if len(stamps) < 2 and times.dated:
        raise InputError(
            f"{records.source}: every value is dated {times.label(0)}, and a series needs several dates. "
            "Check --time-column, --start and --end."
        )
    calendar = infer_calendar(stamps, times.dated)
    if not times.dated or not (calendar.locate(stamps)[1].any() or _is_sparse(records, calendar)):
        return Fit(calendar)
    return _coarser(records.only(~np.isnan(records.values))) or Fit(calendar)


def ticks_on(calendar: Calendar, records: Records) -> Ints:
    """Each record's tick. A time between two ticks is an error."""
    times = records.times
    ticks, past = calendar.locate(times.stamps)
    if past.any() and (stray := (past != 0)[times.codes]).any():
        record = int(np.argmax(stray))
        raise InputError(
            f"{records.source}: {times.label(record)} ({records.where(record)}) falls between the {calendar.name} "
            "steps of the other times. Correct it, or gather the rows into steps with --every and --combine."
        )
    return ticks[times.codes]


def _follows(stamps: Ints, known: Calendar) -> bool:
    """Whether the stamps are mostly neighbours on a known calendar. Too few of them might suggest another."""
    if not known.steps_per_week or known.all_week.locate(stamps)[1].any():
        return False
    return len(stamps) < 2 or bool(np.mean(np.diff(known.locate(stamps)[0]) <= 1) >= 0.5)


def _is_sparse(records: Records, calendar: Calendar) -> bool:
    """Whether the series are mostly gaps, or crowd several times into one step."""
    ticks, valued = calendar.locate(records.times.stamps)[0], ~np.isnan(records.values)
    count, size = np.count_nonzero(valued), len(records.ids.names)
    if len(ascending(ticks)) < len(ascending(records.times.stamps)):
        return True
    if count >= _SPARSE * size * (int(np.ptp(ticks)) + 1):
        return False
    firsts, lasts = extents(records.ids.codes[valued], ticks[records.times.codes[valued]], size)
    return bool(count < _SPARSE * np.maximum(lasts - firsts + 1, 0).sum(dtype=np.float64))


def _coarser(records: Records) -> Fit | None:
    """The fullest calendar whose steps are about as long as the intervals between a series' values."""
    distinct, ranks = np.unique(records.times.stamps, return_inverse=True)
    owners, ranks = np.divmod(ascending(records.ids.codes * len(distinct) + ranks[records.times.codes]), len(distinct))
    same_series = np.diff(owners) == 0
    earlier, later = ranks[:-1][same_series], ranks[1:][same_series]
    if len(earlier) < _FEWEST_INTERVALS:
        return None
    fits = []
    for bins, shift in _binnings(float(np.median(distinct[later] - distinct[earlier]))):
        ticks = bins.locate(distinct + shift)[0]
        steps = ticks[later] - ticks[earlier]
        if steps.min() > 0 and np.mean(steps == 1) >= _FULL:
            fits.append(((int(steps.sum()), int(np.ptp(ticks[ranks]))), bins, shift))
    if not fits:
        return None
    _, bins, shift = min(fits, key=lambda fit: fit[0])
    stamps = distinct[ranks]
    calendar = _labelled(bins, stamps)
    offset = 0 if calendar == bins else commonest(calendar.locate(stamps)[0] - bins.locate(stamps + shift)[0])
    return Fit(calendar, bins, shift, offset)


def _binnings(interval: float) -> Iterator[tuple[Calendar, int]]:
    """Calendars with about this step, and shifts that move a step's boundary away from where the times cluster."""
    for bins in _CANDIDATES:
        length = int(np.ptp(bins.stamps(np.array([0, 24])))) // 24
        if 0.7 <= interval / length <= 1.4:
            in_weeks = bins.unit == "second" and length > DAY
            shifts = range(0, length, DAY) if in_weeks else (0, -length // 2 if bins.days else length // 2)
            yield from ((bins, shift) for shift in shifts)


def _labelled(bins: Calendar, stamps: Ints) -> Calendar:
    """The calendar with the steps of `bins`, dated on the weekday or the day of the month that the data prefers."""
    if bins.days:
        return bins
    if not bins.has_clock:
        stamps = stamps // DAY * DAY
    day = usual(days_of_month(stamps), 1) if bins.unit == "month" else 1
    return replace(bins, phase=usual(bins.locate(stamps)[1], 0), day=day)
