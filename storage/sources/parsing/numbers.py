"""Cells as numbers, however their decimals, thousands and signs are written."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Flags, Floats
from lstmsweep.search_spaces import InputError

from ..formats.columns import converted, distinct
from ..options import Reading
from ..phrases import quoted
from ..records import Facts
from .cell_kinds import CURRENCY, NO_NUMBER, STATUS_FLAG
from .labels import normalized

_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_COMMON_MARKS = pa.array(NO_NUMBER | {mark.upper() for mark in NO_NUMBER})
_GROUPED = r"^\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*$"
_RESPELLINGS = (
    (rf"\s*{CURRENCY}\s*", ""),
    ("^[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d) ?-$", r"-\1"),
    ("^([-+]) ", r"\1"),
)


class Numbers(NamedTuple):
    values: Floats
    """NaN is a missing one."""
    facts: Facts
    decimal: str | None
    """The decimal mark, if the cells show one."""


def read_numbers(
    cells: pa.ChunkedArray,
    reading: Reading,
    separator: str | None,
    place: Callable[[int], str],
    usual: str | None = None,
) -> Numbers:
    """`place` names a cell for a message. `usual` is the decimal mark for numbers that fit both."""
    if reading.decimal is not None and reading.decimal not in _MARKS:
        raise InputError(f"--decimal is {quoted(reading.decimal)}. Use point or comma.")
    if (plain := _plain(cells, reading.decimal or usual, separator)) is None:
        values, facts, decimal = _spelt(cells, reading, separator, place, usual)
    else:
        pointed = cells.type == pa.string() and pc.any(pc.match_substring(cells[:1000], ".")).as_py()
        values, facts, decimal = plain, (), "point" if pointed else None
    if np.isinf(values).any():
        cell = int(np.argmax(np.isinf(values)))
        raise InputError(f"{place(cell)} is infinite. Correct it, or empty the cell to make it a gap.")
    if reading.missing:
        marks = [float(mark) for mark in reading.missing if mark.removeprefix("-").replace(".", "", 1).isdecimal()]
        values = np.where(np.isin(values, marks), np.nan, values)
    return Numbers(values, facts, decimal)


def _plain(cells: pa.ChunkedArray, decimal: str | None, separator: str | None) -> Floats | None:
    """The fast way, for numbers as programs write them."""
    if cells.type == pa.string() and (decimal in ("comma", ",") or _points_may_group(cells, separator)):
        return None
    numbers = converted(cells, pa.float64())
    if numbers is None and cells.type == pa.string():
        numbers = converted(pc.if_else(pc.is_in(cells, _COMMON_MARKS), None, cells), pa.float64())
    return None if numbers is None else np.asarray(numbers, dtype=np.float64)


def _points_may_group(cells: pa.ChunkedArray, separator: str | None) -> bool:
    """Whether every point could separate thousands, in a file that gives a reason to think so."""
    for part in (cells[:1000], cells):
        pointed = part.filter(pc.match_substring(part, "."))
        if pc.all(pc.match_substring_regex(pointed, _GROUPED)).as_py() is False:
            return False
    return len(pointed) > 0 and (separator == ";" or _looks_grouped(cells))


def _looks_grouped(cells: pa.ChunkedArray) -> bool:
    """Whether a number like 1.250 stands beside one like 987.

    A program that pads a fraction to 1.250 would also write 987.000. So here the mark probably separates thousands.
    """
    return all(pc.any(pc.match_substring_regex(cells, form)).as_py() for form in (r"^-?[1-9]\d*$", r"[.,]\d\d0$"))


def _spelt(
    cells: pa.ChunkedArray, reading: Reading, separator: str | None, place: Callable[[int], str], usual: str | None
) -> Numbers:
    written, codes = distinct(cells)
    texts = pc.utf8_lower(normalized(written, "NFKC"))
    marks = pa.array(NO_NUMBER | {mark.strip().lower() for mark in reading.missing})
    missing = _flags(pc.is_in(texts, marks)).copy()
    flagged = _flags(pc.match_substring_regex(texts, STATUS_FLAG[0])) & ~_flags(pc.ends_with(texts, " bn")) & ~missing
    texts = pc.if_else(flagged, pc.replace_substring_regex(texts, *STATUS_FLAG), texts)
    missing |= _flags(pc.is_in(texts, marks))
    for pattern, replacement in _RESPELLINGS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    point, comma = (_flags(pc.match_substring_regex(texts, _pattern(*both))) & ~missing for both in (".,", ",."))

    def first(among: Flags) -> str:
        cell = int(np.argmax(among[codes]))
        return f"{place(cell)} holds {quoted(written[codes[cell]].as_py())}"

    if reading.decimal:
        mark = _MARKS[reading.decimal]
    elif (point != comma).any():
        mark = "." if point[codes].sum() >= comma[codes].sum() else ","
    else:
        mark = _MARKS[usual] if usual else _usual_mark(texts.filter(point), separator)
    if not mark:
        raise InputError(
            f"{first(point & _flags(pc.match_substring_regex(texts, '[.,]')))}, where the mark may separate thousands "
            "or decimals. Say which the file's decimal mark is: --decimal point or --decimal comma."
        )
    valid = point if mark == "." else comma
    if (bad := ~valid & ~missing).any():
        others = int(bad[codes].sum()) - 1
        raise InputError(
            f"{first(bad)}, which is not a number"
            + (f" with the decimal mark {quoted(mark)}" if (bad & (point | comma)).any() else "")
            + (f" ({others:,} more like it)" if others else "")
            + ". Correct it; or make it a gap, by emptying the cell or by giving its text to --missing."
        )
    digits = pc.replace_substring(pc.replace_substring_regex(texts, rf"[^\de+{mark}-]", ""), mark, ".")
    values = np.asarray(pc.if_else(valid, digits, None).cast(pa.float64()), dtype=np.float64)[codes]
    facts = []
    if pc.any(pc.match_substring(texts, ",")).as_py():
        facts.append(("numbers", f"a comma separates {'decimals' if mark == ',' else 'thousands'}; see --decimal"))
    if flagged.any():
        example = quoted(written[int(np.argmax(flagged))].as_py())
        facts.append(("status flags", f"passed over in {flagged[codes].sum():,} cells, such as {example}"))
    marked = pc.any(pc.match_substring_regex(texts.filter(valid), "[.,]")).as_py()
    return Numbers(values, tuple(facts), {".": "point", ",": "comma"}[mark] if marked else None)


def _pattern(decimal: str, thousands: str) -> str:
    group = f"[{thousands} '’]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"^[-+]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?$"


def _usual_mark(numbers: pa.Array, separator: str | None) -> str:
    """The decimal mark of numbers that fit both, as far as the file's separator tells it. Empty if it does not."""
    if pc.any(pc.match_substring(numbers, ",")).as_py():
        return {",": ".", ";": "" if _looks_grouped(numbers) else ","}.get(separator or "", "")
    return "" if _points_may_group(numbers, separator) else "."


def _flags(array: pa.Array) -> Flags:
    return np.asarray(array, dtype=bool)
