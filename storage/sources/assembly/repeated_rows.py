"""Two values for one time: an error, unless they are equal, or lie in the hour that comes twice in autumn."""

from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Flags, Floats, Ints
from lstmsweep.search_spaces import InputError

from ..parsing.periods import DAY
from ..phrases import listed, quoted
from ..records import Records, present

# The weeks whose Sunday ends summer time in Europe, North America, Australia or New Zealand: month, first day.
_CHANGE_WEEKS = ((9, 24), (10, 25), (11, 1), (3, 25), (4, 1))


def without_repeats(records: Records, calendar: Calendar, slots: Ints) -> tuple[Records, Ints]:
    """The records and their slots in the panel, with each slot taken once."""
    if (slots[1:] > slots[:-1]).all() or (counts := np.bincount(slots)).max() == 1:
        return records, slots
    repeated = np.flatnonzero(counts[slots] > 1)
    repeated = repeated[np.argsort(slots[repeated], kind="stable")]
    if (copies := _copies(records, repeated, slots[repeated])).size:
        kept = ~present(copies, len(slots))
        records = records.only(kept).noting("repeated rows", f"{len(copies):,} with equal values, read once")
        return without_repeats(records, calendar, slots[kept])
    stamps = records.times.stamps[records.times.codes[repeated]]
    excused = (counts[slots[repeated]] == 2) & _in_repeated_hour(stamps) & calendar.has_clock
    if records.times.zoned or not excused.all():
        start = int(np.argmin(excused))
        first, second = int(repeated[start]), int(repeated[start + 1])
        raise InputError(
            f"{records.source}: series {quoted(records.id_of(first))} has two values for {records.times.label(first)} "
            f"({records.where(first)} and {records.where(second)}). "
            "To add them up, give --combine sum; mean and last work too. "
            "If they are different series, name the columns that tell them apart with --id-column."
        )
    firsts, seconds = repeated[::2], repeated[1::2]

    def merged(values: Floats, labelled: bool = False) -> Floats:
        low, high = np.fmin(values[firsts], values[seconds]), np.fmax(values[firsts], values[seconds])
        values = values.copy()
        values[firsts] = low if labelled else low / 2 + high / 2
        return values

    days = listed(np.unique(stamps // DAY).astype("datetime64[D]"), 4)
    records = replace(
        records,
        values=merged(records.values),
        regressors=tuple(replace(each, values=merged(each.values, bool(each.labels))) for each in records.regressors),
        facts=(*records.facts, ("clock changes", f"the hour that comes twice is averaged on {days}")),
    )
    kept = np.ones(len(slots), dtype=bool)
    kept[seconds] = False
    return records.only(kept), slots[kept]


def _copies(records: Records, repeated: Ints, slots: Ints) -> Ints:
    """Those of the `repeated` records, which are sorted by their `slots`, that equal the first in their slot."""
    if np.nanmin(records.values) == np.nanmax(records.values) == 1:  # Each row counts one event, and none is a copy.
        return repeated[:0]
    firsts = repeated[np.searchsorted(slots, slots)]
    equal = repeated != firsts
    for values in (records.values, *(regressor.values for regressor in records.regressors)):
        own, first = values[repeated], values[firsts]
        equal &= (own == first) | (np.isnan(own) & np.isnan(first))
    return np.asarray(repeated[equal])


def _in_repeated_hour(stamps: Ints) -> Flags:
    days = (stamps // DAY).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    month, day, hour = months.astype(np.int64) % 12 + 1, (days - months).astype(np.int64) + 1, stamps % DAY // 3600
    in_week = np.any([(month == own) & (day >= first) & (day < first + 7) for own, first in _CHANGE_WEEKS], axis=0)
    return np.asarray(in_week & np.is_busday(days, weekmask="Sun") & (hour >= 1) & (hour <= 3))
