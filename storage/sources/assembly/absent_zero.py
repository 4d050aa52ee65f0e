"""`--absent zero`: a step without a row is one on which nothing was sold."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lstmsweep.objectives import Calendar, Ints, Regressor, offsets_of, ranges
from lstmsweep.search_spaces import InputError

from ..limits import FEW_STEPS, MAX_STEPS, MAX_STEPS_PER_VALUE
from ..options import Reading
from ..records import Records, Times, extents, present
from .calendar_fit import fit_calendar, ticks_on
from .keeping import keep, keep_period, stretch
from .opening_hours import only_open, without_closed


def with_zeros(whole: Records, reading: Reading, own_ends: bool = False) -> Records:
    """The part that `reading` keeps, with a zero for each absent step from a series' first value to the file's last.

    All series tell the frequency and the last date, so a rare seller reads the same alone as among the others.
    With `own_ends`, the zeros stop at each series' last value.
    """
    if np.isnan((kept := keep(whole, reading)).values).all():
        return kept
    period = keep_period(whole, reading)
    fit = fit_calendar(period)
    period = without_closed(fit.applied(period))
    calendar = period.calendar or fit.calendar
    whole, kept = fit.applied(whole), only_open(fit.applied(kept), calendar)
    first, last = _first_and_last(whole, period, calendar, reading)

    chosen = keep(whole, replace(reading, start=None, end=None))
    chosen = chosen.only(~np.isnan(chosen.values) & ~calendar.is_closed(chosen.times.stamps)[chosen.times.codes])
    own_ticks = calendar.locate(chosen.times.stamps)[0][chosen.times.codes]
    firsts, lasts = extents(chosen.ids.codes, own_ticks, len(whole.ids.names))
    firsts = np.clip(firsts, first, last + 1)
    lengths = np.maximum((np.minimum(lasts, last) if own_ends else last) + 1 - firsts, 0)
    _check_size(period, calendar, lengths)

    ticks, owners = ticks_on(calendar, kept), kept.ids.codes
    inside = (ticks >= firsts[owners]) & (ticks < (firsts + lengths)[owners])
    absent = ~present((ticks + (offsets_of(lengths)[:-1] - firsts)[owners])[inside], int(lengths.sum()))
    samples = np.zeros(len(lengths), dtype=np.int64)
    samples[chosen.ids.codes] = np.arange(len(chosen.values))
    added = np.repeat(samples, lengths)[absent]  # For each zero, a record with its id and category.
    times = Times.on(calendar, np.concatenate([ticks, ranges(firsts, lengths)[absent]]))
    ids = kept.ids.followed_by(chosen.ids.at(added))
    return replace(
        kept,
        where=lambda record: kept.where(record) if record < len(ticks) else "a step without a row",
        ids=ids,
        times=kept.times.moved(times.stamps, times.codes),
        values=np.concatenate([kept.values, np.zeros(len(added))]),
        categories=kept.categories and chosen.categories and kept.categories.followed_by(chosen.categories.at(added)),
        regressors=tuple(_extended(each, ids.codes, times.codes) for each in kept.regressors),
        facts=(*kept.facts, ("absent steps", f"{len(added):,} read as zero" if len(added) else "none")),
    )


def _extended(regressor: Regressor, owners: Ints, dates: Ints) -> Regressor:
    """The regressor over the added records too, which follow its own. `dates` are numbers in the order of time.

    A known regressor may not be a gap just where nothing was sold, for that would give the answer away. It takes the
    date's value where all series share one, as with holidays, and otherwise keeps its last, as a price does.
    """
    size = len(regressor.values)
    values = pd.Series(np.concatenate([regressor.values, np.full(len(owners) - size, np.nan)]))
    if regressor.known:
        by_date = values.groupby(dates)
        if by_date.count().max() > 1 and by_date.nunique().max() == 1:
            values = by_date.transform("first")
        order = np.argsort(dates, kind="stable")
        values = values.iloc[order].groupby(owners[order]).ffill().sort_index()
    return replace(regressor, values=np.concatenate([regressor.values, values.to_numpy()[size:]]))


def _first_and_last(whole: Records, period: Records, calendar: Calendar, reading: Reading) -> tuple[int, int]:
    """The ticks between which the file has values, cut at --start and --end even where nothing was sold on them."""
    stamps, inner = whole.valued_stamps(), period.valued_stamps()
    # Those options may have been given to remove a stray date, which must not be filled up to. So a date counts only
    # if it is no farther from the kept part than that part is long.
    reach = inner[-1] - inner[0]
    stamps = stamps[(stamps >= inner[0] - reach) & (stamps <= inner[-1] + reach)]
    start, stop = stretch(reading, calendar.dated)
    ends = np.array([max(stamps[0], start), min(stamps[-1], stop - 1)])
    first, last = calendar.locate(ends)[0] + [calendar.is_closed(ends)[0], 0]
    starts_late = calendar.stamps(np.array([first]))[0] < start and first < calendar.locate(inner[:1])[0][0]
    ends_early = calendar.stamps(np.array([last]))[0] >= stop and last > calendar.locate(inner[-1:])[0][0]
    return int(first + starts_late), int(last - ends_early)


def _check_size(period: Records, calendar: Calendar, lengths: Ints) -> None:
    """One series may be as sparse as it likes, but the file's dates together may not."""
    steps, dates = lengths.sum(dtype=np.float64), len(period.valued_stamps())
    limit = min(MAX_STEPS, max(FEW_STEPS, MAX_STEPS_PER_VALUE * dates * int(np.count_nonzero(lengths))))
    if steps > limit:
        stamps = period.times.stamps[period.times.codes]
        first, last = (
            f"{period.times.label(int(i))} ({period.where(int(i))})" for i in (stamps.argmin(), stamps.argmax())
        )
        raise InputError(
            f"{period.source}: with zeros for the steps without a row, the series would have {steps:,.0f} "
            f"{calendar.name} time steps from {first} to {last}, and the limit for them is {limit:,}. "
            "Correct any stray date, or keep a part with --start, --end or --category."
        )
