"""The options that keep a part of the data: some categories, some series, a stretch of time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from lstmsweep.objectives import ALL, Calendar, Flags, Ints
from lstmsweep.search_spaces import InputError, matching

from ..options import Reading
from ..parsing.periods import DAY, ORDERS, first_days, parse_period
from ..phrases import listed, quoted
from ..records import Labels, Records


def keep(records: Records, reading: Reading) -> Records:
    if not reading.keeps_part:
        return records
    source, times = records.source, records.times
    kept = np.ones(len(records.values), dtype=bool)
    if reading.category:
        categories = records.categories or Labels.constant(ALL, len(kept))
        if ALL in categories.names or ALL not in reading.category:
            kept &= _among(source, categories, reading.category, "category", "--category")
    if reading.series:
        kept &= _among(source, records.ids, reading.series, "series", "--series")
    if reading.exclude:
        kept &= ~_among(source, records.ids, reading.exclude, "series", "--exclude")
    if not kept.any():
        raise InputError(f"{source}: --category, --series and --exclude leave no series. Leave one of them out.")
    start, stop = stretch(reading, times.dated)
    kept &= ((times.stamps >= start) & (times.stamps < stop))[times.codes]
    if not kept.any():
        stamps = times.stamps[times.codes]
        raise InputError(
            f"{source}: --start and --end leave no values. "
            f"The data runs from {times.label(int(stamps.argmin()))} to {times.label(int(stamps.argmax()))}."
        )
    return records.only(kept)


def keep_period(records: Records, reading: Reading) -> Records:
    """All series, between --start and --end."""
    return keep(records, replace(reading, category=(), series=(), exclude=()))


def ignored(ticks: Ints, calendar: Calendar, reading: Reading) -> Flags:
    """Which ticks --ignore makes gaps. A step gathered by --every is one if the stretch touches it."""
    found = np.zeros(len(ticks), dtype=bool)
    for text in reading.ignore:
        ends = text.split("..")
        if len(ends) > 2 or not all(map(str.strip, ends)):
            raise InputError(f"--ignore is {quoted(text)}. Write it like 2020-03-15..2020-06-30 or 2020-03..2020-06.")
        start = _period(ends[0], "--ignore", calendar.dated, reading.date_order)[0]
        stop = _period(ends[-1], "--ignore", calendar.dated, reading.date_order)[1]
        if start >= stop:
            raise InputError(f"--ignore is {quoted(text)}, which ends before it starts. Give the earlier date first.")
        first, after = calendar.first_from(np.array([start, stop]))
        if reading.every:
            first = calendar.locate(np.array([start]))[0][0]
        found |= (ticks >= first) & (ticks < after)
    return found


def stretch(reading: Reading, dated: bool) -> tuple[int, int]:
    """The first stamp that --start keeps, and the first that --end does not."""
    start = _period(reading.start, "--start", dated, reading.date_order)[0] if reading.start else np.iinfo(np.int64).min
    stop = _period(reading.end, "--end", dated, reading.date_order)[1] if reading.end else np.iinfo(np.int64).max
    return start, stop


def _among(source: str, labels: Labels, wanted: Sequence[str], noun: str, option: str) -> Flags:
    """The records with one of the wanted labels. Letter case matters only between labels that differ by it alone."""
    exact = {name: code for code, name in enumerate(labels.names)}
    chosen = np.zeros(len(exact), dtype=bool)
    for name in map(str.strip, wanted):
        found = [name] if name in exact else matching(exact, name)
        if len(found) != 1:
            raise InputError(
                f"{source} has no {noun} {quoted(name)} for {option}. Choose from {listed(found or exact)}."
            )
        chosen[exact[found[0]]] = True
    return chosen[labels.codes]


def _period(text: str, option: str, dated: bool, order: str | None) -> tuple[int, int]:
    """The first stamp of the period that `text` names, and the first stamp after it."""
    text = text.strip()
    if not dated:
        if not text.isdecimal() or len(text) > 15:
            raise InputError(f"{option} is {quoted(text)}, but the data has no dates. Give a position, such as 12.")
        return int(text), int(text) + 1
    periods = {period: each for each in ([order] if order else ORDERS) if (period := parse_period(text, each))}
    if len(periods) == 1:
        [(period, order)] = periods.items()
        start = int(first_days([text], order)[0][0])
        first = np.datetime64(start, "s").astype(f"datetime64[{period.unit}]")
        after = first + np.timedelta64(period.length, period.unit)
        return start, int(after.astype("datetime64[D]").astype(np.int64)) * DAY
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"{option} is {quoted(text)}, which is not one clear date. "
            "Write it like 2024, 2024-03, 2024-03-31 or 2024-03-31T18:00."
        ) from None
    stamp = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return stamp, stamp + 1
