"""Cells as times: dates with or without a clock and a zone, or numbers that stand for dates or positions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Calendar, Flags, Floats, Ints
from lstmsweep.search_spaces import InputError

from ..formats.columns import converted, distinct
from ..phrases import quoted
from ..records import Facts, Times, ascending
from .cell_kinds import DOTTED_CLOCK, MOMENT, ZONE_HOURS
from .frequency import fullness
from .headers import DATE_NAMES, POSITION_NAMES, YEAR_NAMES
from .labels import normalized
from .languages import in_english
from .periods import DAY, ORDERS, counted_periods, first_days, summaries

_SPREADSHEET_1970 = 25_569
_CALENDAR_STEPS = (7, 28, 29, 30, 31, 89, 90, 91, 92, 365, 366)
"""The days in a week, a month, a quarter or a year."""


@dataclass(frozen=True)
class _Moments:
    wall: Ints
    """Stamps as the clock on the wall showed them."""
    offsets: Ints | None = None
    """Seconds ahead of UTC, where the source gives zones."""
    facts: Facts = ()
    summaries: Flags | None = None
    order: str | None = None
    zone: str = ""


def read_times(
    cells: pa.ChunkedArray,
    key: str,
    order: str | None,
    place: Callable[[int], str],
    known: Calendar | None = None,
    usual_order: str | None = None,
) -> Times:
    """The times in a column whose header is `key`.

    Another file may have settled their calendar as `known`, and the `usual_order` for dates that fit several.
    """
    if order is not None and order not in ORDERS:
        raise InputError(f"--date-order is {quoted(order)}. Use one of {', '.join(ORDERS)}.")
    if cells.null_count:
        raise InputError(f"{place(pc.index(cells.is_null(), True).as_py())} has no date. Add it, or remove the row.")
    if pa.types.is_timestamp(cells.type):
        encoded = pc.dictionary_encode(cells).combine_chunks()
        return _on_one_clock(_typed(encoded.dictionary), encoded.indices.to_numpy().astype(np.int64), known)
    texts, narrow_codes = distinct(cells)
    codes = narrow_codes.astype(np.int64)

    def first(among: Flags) -> str:
        cell = int(np.argmax(among[codes]))
        return f"{place(cell)} holds {quoted(texts[codes[cell]].as_py())}"

    if (iso := converted(texts, pa.timestamp("us"))) is not None:
        return _on_one_clock(_typed(iso), codes, known)
    clean = pc.utf8_lower(normalized(texts, "NFKC"))
    if len(clean) < 2000 and (counted := counted_periods(clean.to_pylist())):
        dated_like = Calendar.every(counted[1], "month")
        facts = (("times", "years counted from 1, read as positions"),)
        return Times(counted[0], codes, False, facts, calendar=Calendar.undated(dated_like.season, dated_like.name))
    if (numeric := converted(clean, pa.float64())) is not None:
        numbers = numeric.to_numpy()
        dated = _are_dates(numbers, key) if known is None else known.dated
        if not dated and (broken := ~(np.abs(numbers) < 1e15) | (numbers != np.round(numbers))).any():
            raise InputError(f"{first(broken)}, which is no date and no whole position. Write dates like 2024-01-31.")
        if not dated:
            return Times(numbers.astype(np.int64), codes, dated=False)
        if (moments := _counted(numbers)) is not None:
            return _on_one_clock(moments, codes, known)
        clean = pc.replace_substring_regex(clean, r"^(\d{4})(\d\d)$", r"\1-w\2" if "week" in key else r"\1-\2")
        clean = pc.replace_substring_regex(clean, r"^(\d{8})(\d\d)$", r"\1 \2:00")
        clean = pc.replace_substring_regex(clean, r"^(\d{8})(\d\d)(\d\d)(00)?$", r"\1 \2:\3")
    return _on_one_clock(_spelt(clean, order, usual_order, known, first), codes, known)


def _typed(timestamps: pa.Array) -> _Moments:
    def seconds(moments: pa.Array) -> Ints:
        rounded = moments.to_numpy().astype("datetime64[ms]").astype(np.int64) + 500
        return np.asarray(rounded // 1000)

    if timestamps.type.tz is None:
        return _Moments(seconds(timestamps))
    wall = seconds(pc.local_timestamp(timestamps))
    return _Moments(wall, wall - seconds(timestamps), zone=timestamps.type.tz)


def _are_dates(numbers: Floats, key: str) -> bool:
    """Whether numbers are years, digits like 20240131 or a count of days or seconds, rather than positions."""
    low, high = numbers.min(), numbers.max()
    if key in POSITION_NAMES or not np.isfinite(numbers).all():
        return False
    # "ds" heads positions too, so there the steps must be those of a calendar.
    named = (DATE_NAMES - {"ds"} | {"day", "month", "week"}) & {*key.split()}
    stepping = key == "ds" and np.diff(np.sort(numbers)).min(initial=np.inf) in _CALENDAR_STEPS
    serial = low >= 10_000 and high < 80_000 and (named or stepping)
    return bool(key in YEAR_NAMES or (low >= 1600 and high < 2200) or low >= 160_001 or serial)


def _counted(numbers: Floats) -> _Moments | None:
    """Numbers that count time: a spreadsheet's days, Unix time, or years with a fraction. None for other digits."""
    low, high = numbers.min(), numbers.max()
    if low >= 10_000 and high < 80_000:
        stamps = np.round((numbers - _SPREADSHEET_1970) * DAY).astype(np.int64)
        return _Moments(stamps, facts=(("dates", "a spreadsheet's serial numbers, counted from 1900"),))
    if low >= 1 and high < 3000 and np.abs(numbers * 12 - np.round(numbers * 12)).max() < 0.07:
        months = (np.round(numbers * 12).astype(np.int64) - 1970 * 12).astype("datetime64[M]")
        return _Moments(months.astype("datetime64[s]").astype(np.int64))
    digits = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d([0-5]\d(00)?)?"
    if not all(re.fullmatch(digits, f"{number:.0f}") for number in (low, high)):
        for per_second in (1, 10**3, 10**6, 10**9):
            if low >= 1e8 * per_second and high < 5e9 * per_second:
                stamps = np.round(numbers / per_second).astype(np.int64)
                return _Moments(stamps, np.zeros_like(stamps), (("dates", "Unix time"),))
    return None


def _spelt(
    texts: pa.Array, order: str | None, usual: str | None, known: Calendar | None, first: Callable[[Flags], str]
) -> _Moments:
    parts = pc.extract_regex(pc.replace_substring_regex(texts, *DOTTED_CLOCK), MOMENT)

    def each(part: str, number: Callable[[str], int]) -> Ints:
        spellings, codes = distinct(pa.chunked_array([parts.field(part)]))
        return np.array([number(text) if text else 0 for text in spellings.to_pylist()], np.int64)[codes]

    hours, half = each("hour", int), each("half", {"am": 1, "pm": 2}.__getitem__)
    hours = np.where(half > 0, hours % 12 + 12 * (half - 1), hours)
    rounding = each("fraction", lambda digits: digits[1] >= "5")
    clock = hours * 3600 + each("minute", int) * 60 + each("second", int) + rounding
    zoned = each("zone", bool) > 0
    if zoned.any() and not zoned.all():
        raise InputError(f"{first(~zoned)}, with no time zone, though other times have one. Give all or none a zone.")
    days, codes = distinct(pa.chunked_array([parts.field("day")]))
    english = in_english(days.to_pylist())
    stamps, order, facts = _days(english, order, usual, known, lambda among: first(among[codes]))
    offsets, longer = each("zone", _offset) if zoned.any() else None, summaries(english)
    return _Moments(stamps[codes] + clock, offsets, facts, None if longer is None else longer[codes], order)


def _offset(zone: str) -> int:
    if zone[0] not in "+-":
        return 3600 * ZONE_HOURS[zone]
    return int(f"{zone[0]}1") * (int(zone[1:3]) * 3600 + int(zone[3:].lstrip(":") or 0) * 60)


def _days(
    texts: Sequence[str], order: str | None, usual: str | None, known: Calendar | None, first: Callable[[Flags], str]
) -> tuple[Ints, str | None, Facts]:
    """Each text's day, in the one order of day and month that fits them all, and that order if it matters."""
    readings = {each: first_days(texts, each) for each in ([order] if order else ORDERS)}
    fitting = {each: stamps for each, (stamps, valid) in readings.items() if valid.all()}
    if not fitting:
        best, (_, valid) = max(readings.items(), key=lambda reading: int(reading[1][1].sum()))
        other_way = any(first_days([texts[int(np.argmin(valid))]], each)[1][0] for each in ORDERS)
        raise InputError(
            f"{first(~valid)}, which is not a date{f' with the {ORDERS[best]}' if other_way else ''}. "
            "Correct it or remove the row. Dates like 2024-01-31 are always understood."
        )
    if len(fitting) == len(ORDERS) and np.array_equal(fitting["dmy"], fitting["mdy"]):
        return fitting["dmy"], None, ()
    if usual in fitting:
        fitting = {usual: fitting[usual]}
    if "dmy" in fitting and "mdy" in fitting and (differ := fitting["dmy"] != fitting["mdy"]).any():
        # The first of each month for years is a calendar; the first twelve days of each January are none.
        worse, better = sorted(("dmy", "mdy"), key=lambda each: fullness(fitting[each]))
        unbroken = [each for each in ("dmy", "mdy") if known and _are_next_steps(fitting[each], known)]
        if len(unbroken) == 1:
            better = unbroken[0]
        elif len(texts) < 6 or fullness(fitting[better]) < 0.8 or fullness(fitting[worse]) > 0.2:
            raise InputError(
                f"{first(differ)}, which may have the day or the month first, and no other date tells. "
                "Say which with --date-order dmy or --date-order mdy."
            )
        return (
            fitting[better],
            better,
            (("dates", f"{ORDERS[better]}, as only that order is regular; see --date-order"),),
        )
    chosen = next(iter(fitting))
    return fitting[chosen], chosen, (("dates", ORDERS[chosen]),)


def _are_next_steps(days: Ints, known: Calendar) -> bool:
    """Whether the days follow each other on a known calendar, or on that of its days."""
    calendar = Calendar.every(DAY, "second") if known.has_clock else known
    ticks, past = calendar.locate(ascending(days))
    return len(ticks) > 1 and not past.any() and bool((np.diff(ticks) == 1).all())


def _on_one_clock(moments: _Moments, codes: Ints, known: Calendar | None) -> Times:
    """Days keep their local date. Shorter steps are given in UTC, with their offsets beside them."""
    wall, zoned = moments.wall, moments.offsets is not None
    if known.has_clock if known else (np.diff(ascending(wall)) < 20 * 3600).any():
        stamps = wall if moments.offsets is None else wall - moments.offsets
        return Times(stamps, codes, True, moments.facts, zoned, moments.offsets, order=moments.order, zone=moments.zone)
    # A local midnight written in UTC moves between 23:00 and 00:00 with the seasons.
    around_midnight = set(np.unique(wall % DAY).tolist()) == {0, DAY - 3600}
    days = (wall + 3600 * around_midnight) // DAY * DAY
    return Times(days, codes, True, moments.facts, zoned, summaries=moments.summaries, order=moments.order)
