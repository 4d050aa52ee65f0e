"""Cells as numbers, however their decimals, thousands and signs are written."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Flags, Floats
from lstmsweep.search_spaces import InputError

from ..dataset import Reading
from .cells import CURRENCY, NO_NUMBER, distinct, normalized
from .phrases import quoted

_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_GROUPED = r"^\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*$"
_RESPELLINGS = (
    (rf"\s*{CURRENCY}\s*", ""),
    ("^[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d) ?-$", r"-\1"),
    ("^([-+]) ", r"\1"),
)


def read_numbers(
    cells: pa.ChunkedArray, reading: Reading, separator: str | None, place: Callable[[int], str]
) -> Floats:
    """The cells' numbers, with NaN for a missing one. `place` names a cell for a message."""
    if reading.decimal is not None and reading.decimal not in _MARKS:
        raise InputError(f"--decimal is {quoted(reading.decimal)}. Use point or comma.")
    values = _plain(cells, reading, separator)
    if values is None:
        values = _spelt(cells, reading, separator, place)
    if np.isinf(values).any():
        cell = int(np.argmax(np.isinf(values)))
        raise InputError(f"{place(cell)} is infinite. Correct it, or empty the cell to make it a gap.")
    if reading.missing:
        marks = [float(mark) for mark in reading.missing if mark.removeprefix("-").replace(".", "", 1).isdecimal()]
        values = np.where(np.isin(values, marks), np.nan, values)
    return values


def _plain(cells: pa.ChunkedArray, reading: Reading, separator: str | None) -> Floats | None:
    """The fast way, for numbers as programs write them."""
    if cells.type == pa.string() and (reading.decimal in ("comma", ",") or _points_may_group(cells, separator)):
        return None
    try:
        return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(), dtype=np.float64)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _points_may_group(cells: pa.ChunkedArray, separator: str | None) -> bool:
    """Whether every point could separate thousands, in a file that gives a reason to think so."""
    for part in (cells[:1000], cells):
        pointed = part.filter(pc.match_substring(part, "."))
        if pc.all(pc.match_substring_regex(pointed, _GROUPED)).as_py() is False:
            return False
    if not len(pointed) or separator == ";":
        return bool(len(pointed))
    # Whoever writes 1.250 for a fraction also writes 987.000, so a bare 987 beside it points to thousands.
    bare = pc.any(pc.match_substring_regex(cells, r"^-?[1-9]\d*$")).as_py()
    return bool(bare and pc.any(pc.ends_with(pointed, "0")).as_py())


def _spelt(cells: pa.ChunkedArray, reading: Reading, separator: str | None, place: Callable[[int], str]) -> Floats:
    written, codes = distinct(cells)
    texts = pc.utf8_lower(normalized(written, "NFKC"))
    missing = _flags(pc.is_in(texts, pa.array(NO_NUMBER | {mark.strip().lower() for mark in reading.missing})))
    for pattern, replacement in _RESPELLINGS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    point, comma = (_flags(pc.match_substring_regex(texts, _pattern(*marks))) & ~missing for marks in (".,", ",."))

    def first(among: Flags) -> str:
        cell = int(np.argmax(among[codes]))
        return f"{place(cell)} holds {quoted(written[codes[cell]].as_py())}"

    if reading.decimal:
        mark = _MARKS[reading.decimal]
    elif (point != comma).any():
        mark = "." if point[codes].sum() >= comma[codes].sum() else ","
    else:
        mark = _usual_mark(texts.filter(point), separator)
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
    return np.asarray(pc.if_else(valid, digits, None).cast(pa.float64()), dtype=np.float64)[codes]


def _pattern(decimal: str, thousands: str) -> str:
    group = f"[{thousands} '’]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"^[-+]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?$"


def _usual_mark(numbers: pa.Array, separator: str | None) -> str:
    """The decimal mark of numbers that fit both, as far as the file's separator tells it. Empty if it does not."""
    if pc.any(pc.match_substring(numbers, ",")).as_py():
        return {",": ".", ";": ","}.get(separator or "", "")
    return "" if _points_may_group(numbers, separator) else "."


def _flags(array: pa.Array) -> Flags:
    return np.asarray(array, dtype=bool)
