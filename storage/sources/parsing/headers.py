"""What a header says: the role of a column, or the period that it stands for."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .cell_kinds import kind_of
from .languages import in_english
from .periods import MONTHS

ID_NAMES = frozenset({"unique id", "id", "series", "series id", "series name", "item id", "ts id"})
ID_HINT = re.compile(
    r"(.* )?(id|series|name|code|key|no|nbr|sku|item|product|part|store|shop|dept|site|station|region|country|symbol)"
)
DATE_NAMES = frozenset({"ds", "date", "datetime", "date time", "timestamp", "time stamp", "datum", "fecha"})
POSITION_NAMES = frozenset({"t", "step", "time step", "timestep", "position", "index", "time index", "time idx"})
YEAR_NAMES = frozenset({"year", "yr", "jahr", "année", "año"})
TIME_NAMES = DATE_NAMES | POSITION_NAMES | YEAR_NAMES | {"time", "period", "quarter", "month", "week", "day", "hour"}
VALUE_NAMES = frozenset({"y", "value", "values", "target", "obs value"})
VALUE_HINTS = frozenset({"sales", "demand", "quantity", "qty", "units", "volume", "revenue", "amount", "count", "load"})
CATEGORY_NAMES = frozenset({"category", "group"})
HORIZON_NAMES = frozenset({"horizon", "nf"})
YEAR = re.compile(r"(1[6-9]|2[01])\d\d")
TOTAL = re.compile(r"(grand |sub)?(totals?|totaa?le?|sum|summe|gesamt|insgesamt|average|mean)\b", re.IGNORECASE)
ROLE_NAMES = ID_NAMES | TIME_NAMES | VALUE_NAMES | CATEGORY_NAMES | {"unique_id"}

_DIGITS_DATE = re.compile(r"(1[6-9]|2[01])\d\d((0[1-9]|1[0-2])([0-3]\d)?)?")


def dated_columns(headers: Sequence[str]) -> list[int]:
    """The columns headed by a date, if there are several. Bare digits count only where they run in order."""
    spelt = [column for column, header in enumerate(in_english(headers)) if kind_of(header) == "date"]
    if len(spelt) > 1:
        return spelt
    digits = [column for column, header in enumerate(headers) if _DIGITS_DATE.fullmatch(header)]
    steps = {int(headers[right]) > int(headers[left]) for left, right in pairwise(digits)}
    return digits if len(steps) == 1 and len(digits) >= sum(map(str.isdigit, headers)) else []


def numbered_columns(headers: Sequence[str]) -> list[int]:
    """The longest run of three or more columns that count up: `1, 2, 3` or `V1, V2, V3`."""
    runs: list[list[int]] = []
    expected = None
    for column, header in enumerate(headers):
        match = re.fullmatch(r"(\D*)(\d{1,9})", header.casefold())
        if match and (match[1], int(match[2])) == expected:
            runs[-1].append(column)
        else:
            runs.append([column])
        expected = match and (match[1], int(match[2]) + 1)
    longest = max(runs, key=len)
    return longest if len(longest) > 2 else []


def counts_periods(row: Sequence[str]) -> bool:
    """Whether a row of numbers is a header all the same, because they are dates or count up from the start."""
    kinds = [kind_of(cell) for cell in row]
    numbers, dates = [column for column, kind in enumerate(kinds) if kind == "number"], kinds.count("date")
    if not numbers or dates:  # Years may stand among quarters or months.
        return bool(numbers) and dates >= 4 and all(YEAR.fullmatch(row[column]) for column in numbers)
    if dated_columns(row) == numbers:
        return len({int(row[right]) - int(row[left]) for left, right in pairwise(numbers)}) == 1 or len(numbers) > 5
    return numbered_columns(row) == numbers and row[numbers[0]] in ("0", "1")


def first_month(name: str) -> int | None:
    """The month (1 to 12) in which the month or the quarter of this name begins."""
    key = name.casefold().strip(" .")
    quarter = re.fullmatch(r"(?:q|qtr|quarter)[ _]?([1-4])", key)
    return int(quarter[1]) * 3 - 2 if quarter else MONTHS.get(key)
