"""`--every` and `--combine`: order lines, irregular readings and fine data as one value for each step."""

from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Floats, Ints
from lstmsweep.search_spaces import InputError

from ..options import Reading
from ..parsing.periods import DAY
from ..phrases import listed, quoted
from ..records import Records, Times, extents
from .absent_zero import with_zeros
from .calendar_fit import fit_calendar, ticks_on
from .coverage import Coverage
from .keeping import keep, keep_period, stretch
from .opening_hours import opening_calendar

STEP_CALENDARS = {
    "hour": Calendar.every(3600, "second"),
    "day": Calendar.every(DAY, "second"),
    "week": Calendar.every(7 * DAY, "second"),
    "month": Calendar.every(1, "month"),
    "quarter": Calendar.every(3, "month"),
    "year": Calendar.every(12, "month"),
}


def gathered(records: Records, reading: Reading) -> Records:
    """The part that `reading` keeps, with one record for each series and step."""
    if reading.every:
        calendar = STEP_CALENDARS[reading.every]
        if not records.times.dated:
            raise InputError(
                f"{records.source} has no dates to gather by --every. Give --time-column, or leave it out."
            )
        records = keep_period(_on_clock_of(calendar, records), reading)
    else:
        records = keep_period(records, reading)
        fit = fit_calendar(records)
        calendar, records = fit.calendar, fit.applied(records)
        ticks_on(calendar, records)  # Without --every, a time between two steps is still an error.
    if np.isnan(records.values).all():
        return replace(records, calendar=calendar)

    steps, regular = combined(records, calendar, reading.combine or "last"), False
    if not reading.combine and len(steps.values) < len(records.values):
        raise InputError(
            f"{records.source} has several rows in one {reading.every}. "
            "Say how they make its value: --combine sum, --combine mean or --combine last."
        )
    how = f" by their {reading.combine}" * bool(reading.combine)
    steps = steps.noting("rows gathered", f"{len(records.values):,} into {len(steps.values):,} values{how}")
    if reading.every:
        coverage = Coverage.of(records, calendar)
        regular = coverage.regular
        _refuse_finer(records, coverage, reading.every)
        if regular and reading.combine == "sum":
            steps = _without_short_sums(steps, records, coverage, reading)
        steps, reading = _without_partial_steps(steps, records, coverage, reading)
    if reading.absent == "zero" or (reading.combine == "sum" and reading.absent is None):
        return with_zeros(steps, reading, own_ends=regular and reading.absent is None)
    return keep(steps, reading)


def combined(records: Records, calendar: Calendar, how: str) -> Records:
    """A record for each series and step that has rows, in that order. A step with only empty cells is a gap.

    A regressor takes the mean of its numbers, or the last of its labels.
    """
    times = _on_clock_of(calendar, records).times
    ticks, slots = _slots(records.ids.codes, calendar, times)
    in_time = np.argsort(times.stamps[times.codes], kind="stable")
    lasts = np.zeros(slots.max() + 1, dtype=np.int64)
    lasts[slots[in_time]] = in_time

    def reduced(values: Floats, how: str) -> Floats:
        # Sums go by value, so that the order of the rows does not change their rounding.
        order = in_time if how == "last" else np.argsort(values)
        order = order[~np.isnan(values[order])]
        result = np.full(len(lasts), np.nan)
        if how == "last":
            result[slots[order]] = values[order]
            return result
        sums, counts = (np.bincount(slots[order], weights, len(lasts)) for weights in (values[order], None))
        np.divide(sums, counts if how == "mean" else 1, out=result, where=counts > 0)
        return result

    steps = Times.on(calendar, ticks[lasts])
    return replace(
        records.at(lasts),
        times=times.moved(steps.stamps, steps.codes),
        values=reduced(records.values, how),
        regressors=tuple(
            replace(each, values=reduced(each.values, "last" if each.labels else "mean")) for each in records.regressors
        ),
        calendar=calendar,
    )


def _on_clock_of(calendar: Calendar, records: Records) -> Records:
    """A day runs from one local midnight to the next."""
    return records if calendar.has_clock else replace(records, times=records.times.local())


def _slots(owners: Ints, calendar: Calendar, times: Times) -> tuple[Ints, Ints]:
    """Each record's tick, and the number of its series and tick among all such pairs."""
    ticks = calendar.locate(times.stamps)[0]
    distinct, ranks = np.unique(ticks, return_inverse=True)
    return ticks[times.codes], np.unique(owners * len(distinct) + ranks[times.codes], return_inverse=True)[1]


def _refuse_finer(records: Records, coverage: Coverage, every: str) -> None:
    rows, steps = (np.diff(each.stamps(np.arange(13))) for each in (coverage.rows, coverage.steps))
    if coverage.regular and rows.min() > steps.max():
        raise InputError(
            f"{records.source} is {coverage.rows.name}, so it has no value for each {every}. "
            "Give --every a longer step, or leave it out."
        )


def _without_short_sums(steps: Records, records: Records, coverage: Coverage, reading: Reading) -> Records:
    """A meter's sum is unknown where one of its readings is: an empty cell, or with --absent gap an absent row.

    Closed days and hours lack nothing.
    """
    slots = _slots(records.ids.codes, coverage.steps, records.times)[1]
    rows = opening_calendar(coverage.rows, records.valued_stamps())
    is_open = ~rows.is_closed(records.times.stamps)[records.times.codes]
    short = np.bincount(slots, np.isnan(records.values) & is_open) > 0
    if reading.absent == "gap":
        opens, closes = replace(coverage, rows=rows).row_ticks(ticks_on(coverage.steps, steps))
        short |= np.bincount(slots, is_open) <= closes - opens
    if not (count := np.count_nonzero(short & ~np.isnan(steps.values))):
        return steps
    if short.all():
        raise InputError(
            f"{records.source}: each {reading.every} lacks some of its values, so no sum is known. "
            "Fill them in, or give --combine mean."
        )
    steps = replace(steps, values=np.where(short, np.nan, steps.values))
    return steps.noting("sums with a value missing", f"{count:,} read as gaps")


def _without_partial_steps(
    steps: Records, records: Records, coverage: Coverage, reading: Reading
) -> tuple[Records, Reading]:
    """The steps, and a reading whose --start and --end are the first and the last that the rows cover in full.

    Regular series each have their own ends. Order lines share those of the file, since a series may just be quiet.
    """
    calendar, stamps, valued = coverage.steps, records.valued_stamps(), records.only(~np.isnan(records.values))
    size = len(records.ids.names)
    earliest, latest = np.full(size, stamps[0]), np.full(size, stamps[-1])
    if coverage.regular:
        own = extents(valued.ids.codes, valued.times.stamps[valued.times.codes], size)
        earliest, latest = (np.where(own[0] <= own[1], each, stamps[0]) for each in own)
    firsts, lasts = coverage.whole_steps(stamps, earliest, latest)
    start, stop = stretch(reading, dated=True)
    firsts += coverage.rows.stamps(coverage.row_ticks(firsts)[0]) < start
    lasts -= coverage.rows.stamps(coverage.row_ticks(lasts)[1]) >= stop

    ticks, owners = ticks_on(calendar, steps), steps.ids.codes
    partial = (ticks < firsts[owners]) | (ticks > lasts[owners])
    if partial.all():
        first, last = np.datetime_as_string(stamps[[0, -1]].astype("datetime64[s]"), "auto")
        raise InputError(
            f"{records.source} runs from {quoted(first)} to {quoted(last)}, and no series covers a whole "
            f"{reading.every}. Give --every a shorter step."
        )
    if partial.any():
        dates = listed(calendar.labels(np.unique(ticks[partial])), 4)
        steps = steps.noting("steps covered only in part", f"{dates} left out, in {len(set(owners[partial])):,} series")
    first, last = calendar.labels(np.array([firsts.min(), lasts.max()]))
    # Order lines keep theirs for now: a sale in a partial step still shows that a series had begun.
    return steps.only(~partial) if coverage.regular else steps, replace(reading, start=first, end=last)
