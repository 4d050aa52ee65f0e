"""Weekdays and hours on which no series has a value are closed, and are no steps of the calendar.

An absent row and an empty cell count alike. A zero is a value, so the nights of a solar panel stay steps.
"""

from calendar import day_name
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Flags, Ints, Panel
from lstmsweep.search_spaces import InputError

from ..parsing.periods import DAY
from ..phrases import listed
from ..records import Records, ascending

VALUES_WHEN_CLOSED = "values in closed steps"
_FEWEST_CHANCES = 3
"""How often a weekday or an hour must have come round, to be called closed, or newly open."""
_CHANCE = 1e-4
"""A step is closed only if luck would leave it this empty less often."""
_OWN_WEEKS = 8
"""How long a history must be to show that one series is closed while others are open."""


def without_closed(records: Records) -> Records:
    """The records on a calendar of the open steps alone: a model's, or those that their own values show."""
    calendar, precedent = records.calendar, records.precedent
    if not calendar or not calendar.steps_per_week or calendar.open_steps or records.own_ends:
        return records
    stamps, week = records.valued_stamps(), calendar.all_week
    if precedent is None:
        return only_open(records, opening_calendar(calendar, stamps))
    if not week.same_frequency(precedent.calendar.all_week):
        return records
    calendar = week.open_on(precedent.calendar.open_places)
    if len(calendar.open_places) < week.steps_per_week:
        _refuse_newly_open(records.source, calendar, stamps)
    return only_open(records, calendar)


def opening_calendar(calendar: Calendar, stamps: Ints) -> Calendar:
    """The calendar without the weekdays and hours that these ascending stamps leave closed."""
    week, size = calendar.all_week, calendar.steps_per_week
    if not size or not len(stamps):
        return calendar
    ticks = ascending(week.locate(stamps)[0])
    if len(ticks) == ticks[-1] - ticks[0] + 1:
        return calendar
    per_day = size // 7
    days = ascending(ticks // per_day)
    open_days = ~_closed(days, 7, np.isin(np.arange(7), calendar.open_places // per_day))
    is_open = np.repeat(open_days, per_day)
    if per_day > 1:
        ticks = ticks[is_open[ticks % size]]
        on_days_with_values = np.unique(ticks // per_day, return_inverse=True)[1] * per_day + ticks % per_day
        is_open &= np.tile(~_closed(on_days_with_values, per_day, np.ones(per_day, dtype=bool)), 7)
        is_open &= ~_closed(ticks[is_open[ticks % size]], size, is_open)  # Such as Saturday afternoons.
    return week.open_on(np.flatnonzero(is_open)) if 2 <= is_open.sum() < len(calendar.open_places) else calendar


def only_open(records: Records, calendar: Calendar) -> Records:
    """The records on this calendar. A value in a closed step is set aside and named."""
    closed = calendar.is_closed(records.times.stamps)
    if not closed.any():
        return replace(records, calendar=calendar)
    closed = closed[records.times.codes]
    kept = replace(records.only(~closed), calendar=calendar)
    if not (exceptions := closed & ~np.isnan(records.values)).any():
        return kept
    aside, week = records.only(exceptions), calendar.all_week
    dates = listed(week.labels(week.locate(aside.valued_stamps())[0]), 4)
    return replace(kept, when_closed=aside).noting(
        VALUES_WHEN_CLOSED, f"{len(aside.values):,} are not modelled, on {dates}"
    )


def opening_fact(calendar: Calendar) -> str:
    """Such as "Monday, Tuesday, Friday", or with hours "Monday, Tuesday 09:00 to 16:00; Saturday 09:00 to 12:00"."""
    days, clocks = np.divmod(calendar.open_places * calendar.step + calendar.phase, DAY)
    by_hours: dict[str, list[str]] = {}
    for day in np.unique(days).tolist():
        own = clocks[days == day]
        runs = np.split(own, np.flatnonzero(np.diff(own) > calendar.step) + 1)
        hours = " and ".join(" to ".join(map(_clock, np.unique(run[[0, -1]]).tolist())) for run in runs)
        by_hours.setdefault(hours if calendar.has_clock else "", []).append(day_name[day])
    return "; ".join(f"{', '.join(names)} {hours}".strip() for hours, names in by_hours.items())


def closed_for_one(history: Panel, series: Ints, ticks: Ints) -> Flags:
    """Whether each series is closed at its tick: it has values at most times of the week, and never then."""
    size, seen = len(history.calendar.open_places), ~np.isnan(history.values)
    if not size or seen.all():
        return np.zeros(len(series), dtype=bool)
    long_enough = np.flatnonzero(history.lengths >= _OWN_WEEKS * size)
    panel = history.take(long_enough)
    slots = (panel.owners * size + panel.ticks % size)[~np.isnan(panel.values)]
    counts = np.bincount(slots, minlength=len(panel) * size).reshape(-1, size)
    steady = counts.sum(axis=1) >= 0.75 * (counts > 0).sum(axis=1) * (panel.lengths // size)
    closed = np.vstack([(counts == 0) & steady[:, None], np.zeros(size, dtype=bool)])
    rows = np.full(len(history), -1)
    rows[long_enough] = np.arange(len(panel))
    return np.asarray(closed[rows[series], ticks % size])


def _closed(ticks: Ints, size: int, candidates: Flags) -> Flags:
    """The places in a cycle of `size` that the ascending ticks all but never fill, or that are no `candidates`."""
    places = np.arange(size)
    seen = np.bincount(ticks % size, minlength=size)
    chances = (ticks[-1] - places) // size - (ticks[0] - 1 - places) // size
    shares = seen / chances.clip(1)
    usual = float(np.median(shares[seen > 0]))
    expected = usual * chances
    # A stray opening is passed over only where the rest is plainly open, and it is not the start of a new habit.
    rare = (seen <= np.maximum(0.05 * expected, np.minimum(2, expected / 8))) & (_lately(ticks, size, 2) < 2)
    if usual < 0.5 or (shares[~rare] < usual / 2).any():
        rare = seen == 0
    surely = (chances >= _FEWEST_CHANCES) & ((1 - usual) ** (chances - seen) < _CHANCE)
    # Where the evidence suffices for only some of the empty places, the others would be left as holes.
    return np.asarray(~candidates | (rare & surely[rare & candidates].all()))


def _lately(ticks: Ints, size: int, cycles: int) -> Ints:
    """How often each place is filled in the last few cycles."""
    return np.bincount(ticks[ticks > ticks[-1] - cycles * size] % size, minlength=size)


def _refuse_newly_open(source: str, calendar: Calendar, stamps: Ints) -> None:
    week = calendar.all_week
    if not (closed := calendar.is_closed(stamps)).any():
        return
    ticks = ascending(week.locate(stamps)[0])
    weekly = _lately(ticks, week.steps_per_week, _FEWEST_CHANCES) >= _FEWEST_CHANCES
    weekly[calendar.open_places] = False
    if weekly.any() or closed.all():
        raise InputError(
            f"{source} has values when the model's data was closed, such as on "
            f"{week.labels(week.locate(stamps[closed][-1:])[0])[0]}. The model knows only {opening_fact(calendar)}. "
            "Run a study on this data and export its model, or remove those rows."
        )


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}"
