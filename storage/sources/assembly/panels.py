"""Put records in any order onto their calendar, as a panel."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lstmsweep.objectives import ALL, Calendar, Flags, Floats, Ints, Panel, Texts, offsets_of
from lstmsweep.search_spaces import InputError

from ..dataset import Dataset
from ..limits import FEW_STEPS, MAX_SERIES, MAX_STEPS, MAX_STEPS_PER_VALUE
from ..options import Reading
from ..phrases import listed, quoted
from ..records import Labels, Records, extents, present
from .absent_zero import with_zeros
from .calendar_fit import fit_calendar, ticks_on
from .doubts import doubts
from .gathering import gathered
from .keeping import ignored, keep, stretch
from .local_clock import on_local_clock, zone_fact
from .look_alikes import without_aliases
from .opening_hours import opening_fact, without_closed
from .repeated_rows import without_repeats
from .tills import refuse_irregular, refuse_till


def assemble(name: str, records: Records, reading: Reading) -> Dataset:
    records = _with_clear_categories(without_aliases(records))
    records, reading, zone = on_local_clock(records, reading)
    records = _kept_steps(records, reading)
    fit = fit_calendar(records)
    records = without_closed(fit.applied(records))
    calendar = records.calendar or fit.calendar
    if calendar.open_steps:
        records = records.noting("open", opening_fact(calendar))
    if zone and calendar.has_clock:
        calendar, records = replace(calendar, zone=zone), records.noting("time zone", zone_fact(zone))
    ticks = ticks_on(calendar, records)
    if calendar.follows_changes and (skipped := calendar.skips(ticks)).any():
        records, ticks = records.only(~skipped), ticks[~skipped]
    ids, observed = records.ids.names, ~np.isnan(records.values)
    seen = slice(None) if observed.all() else observed
    firsts, lasts = extents(records.ids.codes[seen], ticks[seen], len(ids))
    if reading.ignore:  # A series keeps its last date, so that its forecast still starts after it.
        records = _with_gaps(records, ignored(ticks, calendar, reading))
        observed = ~np.isnan(records.values)
        firsts = extents(records.ids.codes[observed], ticks[observed], len(ids))[0]
    if not observed.any():
        raise InputError(
            f"{records.source} has no values, only gaps. Check --value-column, --start, --end and --ignore."
        )
    filled = firsts <= lasts
    empty = ids[present(records.ids.codes, len(ids)) & ~filled]
    if not observed.all():
        inside = (ticks >= firsts[records.ids.codes]) & (ticks <= lasts[records.ids.codes])
        records, ticks = records.only(inside), ticks[inside]
    lengths = np.where(filled, lasts - firsts + 1, 0)
    _check_size(records, calendar, ticks, lengths)
    offsets = offsets_of(lengths)
    categories = _categories(records)
    records, slots = without_repeats(records, calendar, ticks + (offsets[:-1] - firsts)[records.ids.codes])

    def placed(values: Floats) -> Floats:
        grid = np.full(offsets[-1], np.nan)
        grid[slots] = values
        return grid

    regressors = tuple(replace(regressor, values=placed(regressor.values)) for regressor in records.regressors)
    values, offsets = placed(records.values), offsets_of(lengths[filled])
    panel = Panel(ids[filled], categories[filled], values, offsets, firsts[filled], calendar, regressors)
    if not (reading.absent or reading.every or reading.combine):
        refuse_till(records.source, panel, slots)
        refuse_irregular(records.source, panel, slots)
    dropped = (("series with no values", listed(empty)),) if empty.size else ()
    facts = records.facts + records.times.facts + dropped + doubts(panel)
    return Dataset(
        name,
        panel,
        records.horizon,
        records.own_ends or not calendar.dated,
        facts,
        records.habits | {"text_ids": bool(records.id_columns and records.id_columns.texts)},
        records.id_columns,
        _singly(records.when_closed, panel, reading),
        _singly(records.second_pass, panel, reading),
    )


def _singly(aside: Records | None, panel: Panel, reading: Reading) -> Panel | None:
    """Those records that were set aside and that `reading` keeps, each as a series of one value."""
    if aside is None:
        return None
    calendar, stamps = panel.calendar.all_week, aside.times.stamps[aside.times.codes]
    ids, ticks, (start, stop) = aside.ids.names[aside.ids.codes], calendar.locate(stamps)[0], stretch(reading, True)
    series = pd.Index(panel.ids).get_indexer(pd.Index(ids))
    kept = (series >= 0) & (stamps >= start) & (stamps < stop) & ~ignored(ticks, calendar, reading)
    aside, offsets = aside.only(kept), np.arange(np.count_nonzero(kept) + 1)
    return Panel(
        ids[kept], panel.categories[series[kept]], aside.values, offsets, ticks[kept], calendar, aside.regressors
    )


def _kept_steps(records: Records, reading: Reading) -> Records:
    if reading.absent == "zero" and records.own_ends:
        raise InputError(f"{records.source} lists every step of its series. Leave out --absent zero.")
    if reading.every or reading.combine:
        return gathered(records, reading)
    return with_zeros(records, reading) if reading.absent == "zero" else keep(records, reading)


def _with_gaps(records: Records, gaps: Flags) -> Records:
    count = np.count_nonzero(gaps & ~np.isnan(records.values))
    return replace(records, values=np.where(gaps, np.nan, records.values)).noting("ignored", f"{count:,} values")


def _check_size(records: Records, calendar: Calendar, ticks: Ints, lengths: Ints) -> None:
    if (count := np.count_nonzero(lengths)) > MAX_SERIES:
        raise InputError(
            f"{records.source} has {count:,} series, and the limit is {MAX_SERIES:,}. "
            "Check --id-column, or keep a part with --category."
        )
    steps = lengths.sum(dtype=np.float64)
    limit = min(MAX_STEPS, max(FEW_STEPS, MAX_STEPS_PER_VALUE * len(ticks)))
    if steps > limit:
        own = np.flatnonzero(records.ids.codes == lengths.argmax())
        first, last = int(own[ticks[own].argmin()]), int(own[ticks[own].argmax()])
        raise InputError(
            f"{records.source}: {len(ticks):,} values would span {steps:,.0f} {calendar.name} time steps, and the "
            f"limit for them is {limit:,}. Series {quoted(records.id_of(first))} runs from "
            f"{records.times.label(first)} ({records.where(first)}) to {records.times.label(last)} "
            f"({records.where(last)}). Correct any stray date, keep a part with --start and --end, "
            "or gather irregular rows into steps with --every and --combine."
        )


def _with_clear_categories(records: Records) -> Records:
    """Give a name to the empty category, and another to one that is called like the whole panel."""
    if records.categories is None or list(records.categories.names) in ([ALL], [""]):
        return replace(records, categories=None)
    renamed = {ALL: f"{ALL} (category)", "": "(none)"}
    names = np.array([renamed.get(name, name) for name in records.categories.names], dtype=object)
    return replace(records, categories=Labels(*np.unique(names, return_inverse=True)).at(records.categories.codes))


def _categories(records: Records) -> Texts:
    """The category of each id."""
    ids, categories = records.ids, records.categories
    if categories is None:
        return np.full(len(ids.names), ALL, dtype=object)
    codes = np.zeros(len(ids.names), dtype=np.int64)
    codes[ids.codes] = categories.codes
    if (differs := codes[ids.codes] != categories.codes).any():
        record = int(np.argmax(differs))
        both = categories.names[[categories.codes[record], codes[ids.codes[record]]]]
        raise InputError(
            f"{records.source}: series {quoted(records.id_of(record))} is in the category {quoted(both[0])} on "
            f"{records.where(record)}, and in {quoted(both[1])} elsewhere. Give each series one category, or name "
            "both columns in --id-column, with a comma between them."
        )
    return categories.names[codes]
