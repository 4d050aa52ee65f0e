"""What a cell holds: nothing, a number, a date, a time of day or a name."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Ints

from ..phrases import CONTROLS
from ..records import Labels
from .periods import ORDERS, parse_period

Kind = Literal["empty", "number", "date", "clock", "text"]

NO_LABEL = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null"})
NO_NUMBER = NO_LABEL | {"n.a.", "n.a", "#na", "#nv", "-nan", "none", "nil", "missing", "nd", "\\n", "?", ":"}
NO_NUMBER |= {"-", "--", "---", "–", "—", ".", "..", "...", "…"}

CURRENCY = "[$€£¥₹%]"
CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?P<fraction>[.,]\d+)?)? ?(?P<half>[ap]m)? ?"
    r"(?P<zone>z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?"
)
MOMENT = rf"^(?P<day>.*?)(?:(?:,? +|t|_){CLOCK})?$"
FORMULA = r"'*\s*[=+@-]"
"""How a text starts that a spreadsheet would run. In a CSV, one more apostrophe in front keeps it text."""

_NUMBER = re.compile(r"[-+−(]* ?(\d+|\d{1,3}([.,'’ ]\d{2,3})*[.,'’ ]\d{3}|(?=[.,]\d))([.,]\d*)?(e[-+]?\d+)? ?[-)]?")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    if text in NO_NUMBER:
        return "empty"
    if _NUMBER.fullmatch(re.sub(CURRENCY, "", text).strip()):
        return "number"
    if re.fullmatch(CLOCK, text):
        return "clock"
    moment = re.match(MOMENT, text) if len(text) < 60 and re.search(r"\d\d", text) else None
    return "date" if moment and any(parse_period(moment["day"], order) for order in ORDERS) else "text"


def commonest_kind(cells: list[str]) -> Kind:
    """The kind of a column. A tie goes against text, so that a bad cell is reported instead of hiding its column."""
    kinds = [kind_of(cell) for cell in cells]
    filled: tuple[Kind, ...] = ("date", "number", "clock", "text")
    commonest = max(filled, key=kinds.count)
    return commonest if commonest in kinds else "empty"


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.fill_null(cells.cast(pa.string()), "")


def is_blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whether each cell holds nothing, or only spaces."""
    return pc.fill_null(pc.utf8_is_space(cells), True) if cells.type == pa.string() else cells.is_null()


def converted(cells: pa.Array | pa.ChunkedArray, to: pa.DataType) -> pa.Array | pa.ChunkedArray | None:
    """The cells as another type, or None if any of them does not convert."""
    try:
        cells[:100].cast(to, safe=False)  # A failing cast is slow, so try a few first.
        return cells.cast(to, safe=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def normalized(texts: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    """Texts with one spelling for each letter and space, no control characters and no spaces around them."""
    foreign = pc.invert(pc.string_is_ascii(texts))
    composed = [unicodedata.normalize(form, text) for text in texts.filter(foreign).to_pylist()]
    texts = pc.replace_with_mask(texts, foreign, pa.array(composed, pa.string()))
    return pc.utf8_trim(pc.replace_substring_regex(texts, rf"{CONTROLS}|\p{{Zs}}", " "), " \u200b\ufeff")


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The different texts in a column, and each cell's index into them."""
    encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy().astype(np.int64)


def labels_of(cells: pa.ChunkedArray, escaped: bool = False) -> Labels:
    """A column as names. `escaped` takes off the apostrophe that keeps a name from being a formula."""
    texts, codes = distinct(cells)
    texts = normalized(texts, "NFC")
    if escaped:
        texts = pc.replace_substring_regex(texts, f"^'({FORMULA})", r"\1")
    names = pc.unique(texts).sort()
    return Labels(names.to_numpy(zero_copy_only=False), np.asarray(pc.index_in(texts, names), dtype=np.int64)[codes])


def names_of(cells: list[str], escaped: bool = False) -> list[str]:
    labels = labels_of(pa.chunked_array([cells], pa.string()), escaped)
    return list(labels.names[labels.codes])
