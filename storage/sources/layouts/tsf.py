"""The `.tsf` format of the Monash forecasting archive: a few `@` lines, then a line for each series."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from lstmsweep.objectives import Calendar, Ints, ranges
from lstmsweep.search_spaces import InputError

from ..formats.columns import columns_of
from ..formats.decoding import read_as_utf8
from ..options import Reading
from ..parsing.headers import CATEGORY_NAMES
from ..parsing.labels import names_of
from ..parsing.numbers import read_numbers
from ..parsing.periods import DAY
from ..phrases import quoted
from ..records import Records, Times
from .column_roles import named_columns
from .id_columns import ids_in
from .row_times import times_in
from .table import Table

_CALENDARS = {
    "yearly": Calendar.every(12, "month"),
    "quarterly": Calendar.every(3, "month"),
    "monthly": Calendar.every(1, "month"),
    "weekly": Calendar.every(7 * DAY, "second"),
    "daily": Calendar.every(DAY, "second"),
    "hourly": Calendar.every(3600, "second"),
    "half_hourly": Calendar.every(1800, "second"),
    "minutely": Calendar.every(60, "second"),
}
_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600}


def read_tsf(path: Path, reading: Reading) -> Records:
    if reading.regressors or reading.past_regressors:
        raise InputError(f"{path.name}: a .tsf file has no regressors. Leave out --regressors and --past-regressors.")
    table, settings = _read_lines(path, reading)
    named = named_columns(table, reading)
    attributes = [column for column in named.free if column < len(table.columns) - 1]
    starts = named.time or [column for column in attributes if table.kinds[column] == "date"][:1]
    ids = named.ids or [column for column in attributes if column not in starts][:1]
    category = named.category or table.with_key(attributes, CATEGORY_NAMES)
    if not ids:
        raise table.error("no @attribute names the series. Add one, such as series_name.")
    cells = pc.split_pattern(pc.fill_null(table.columns[-1], ""), ",")
    lengths = pc.list_value_length(cells).to_numpy().astype(np.int64)
    rows = np.repeat(np.arange(len(table)), lengths)
    values, _, _ = read_numbers(
        pc.list_flatten(cells), reading, ",", lambda cell: f"{path.name}: {table.where(int(rows[cell]))}"
    )
    calendar, first_ticks = _calendar(table, settings.get("frequency", ""), starts, reading)
    horizon = settings.get("horizon")
    if horizon is not None and not re.fullmatch("[1-9][0-9]{0,8}", horizon):
        raise table.error(f"@horizon is {quoted(horizon)}. Make it a whole number above zero.")
    unused = [column for column in attributes if column not in starts + ids + category]
    facts = (("layout", "Monash .tsf"), ("id column", table.listed(ids)), ("columns not used", table.listed(unused)))
    return Records(
        path.name,
        lambda record: table.where(int(rows[record])),
        ids_in(table, ids).at(rows),
        Times.on(calendar, ranges(first_ticks, lengths)),
        values,
        table.labels(category[0]).at(rows) if category else None,
        calendar=calendar,
        horizon=int(horizon) if horizon else None,
        own_ends=True,
        facts=tuple(fact for fact in facts if fact[1]),
    )


def _read_lines(path: Path, reading: Reading) -> tuple[Table, dict[str, str]]:
    """The series as a table of their attributes and, last, their values in one cell; and the other `@` lines."""
    attributes: list[str] = []
    settings: dict[str, str] = {}
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(map(str.strip, read_as_utf8(path, reading.encoding)[0].decode().split("\n")), 1):
        if line.startswith("@") and "data" not in settings:
            key, value = [*line[1:].split(), "", ""][:2]
            settings[key.lower()] = value.lower()
            attributes += [value] * (key.lower() == "attribute")
        elif line and not line.startswith("#"):
            rows[number] = line.split(":")
            if "data" not in settings or len(rows[number]) != len(attributes) + 1:
                raise InputError(
                    f"{path.name}: line {number} is not a series of a .tsf file. It must follow @data, and have "
                    f"{len(attributes)} attributes and then its values, with colons between them."
                )
    if not rows:
        raise InputError(f"{path.name} has no series. Each needs a line below @data.")
    *texts, values = columns_of(list(rows.values()), 0)
    texts = [pc.replace_substring_regex(cells, r" (\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3") for cells in texts]
    numbers = list(rows)
    table = Table(path.name, [*names_of(attributes), "values"], [*texts, values], lambda row: f"line {numbers[row]}")
    return table, settings


def _calendar(table: Table, frequency: str, starts: list[int], reading: Reading) -> tuple[Calendar, Ints]:
    """The stated calendar, and each series' first tick on it."""
    calendar = _CALENDARS.get(frequency)
    if match := re.fullmatch(rf"([1-9][0-9]{{0,4}})_({'|'.join(_SECONDS)})", frequency):
        calendar = Calendar.every(int(match[1]) * _SECONDS[match[2]], "second")
    if calendar is None or not starts:
        undated = Calendar.undated(calendar.season, calendar.name) if calendar else Calendar.undated()
        return undated, np.zeros(len(table), dtype=np.int64)
    times = times_in(table, starts, reading, calendar)
    stamps = times.stamps[times.codes]
    # The earliest start sets the weekday or the month; a series that starts on another keeps its week or its year.
    calendar = replace(calendar, phase=int(calendar.locate(stamps.min(keepdims=True))[1][0]))
    return calendar, calendar.locate(stamps)[0]
