"""Cells as names: ids, categories and headers."""

import unicodedata
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..formats.columns import distinct
from ..phrases import CONTROLS
from ..records import Labels

FORMULA = r"'*\s*[=+@-]"
"""How a text starts that a spreadsheet would run. In a CSV, one more apostrophe in front keeps it text."""


def normalized(texts: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    """Texts with one spelling for each letter and space, no control characters and no spaces around them."""
    foreign = pc.invert(pc.string_is_ascii(texts))
    composed = [unicodedata.normalize(form, text) for text in texts.filter(foreign).to_pylist()]
    texts = pc.replace_with_mask(texts, foreign, pa.array(composed, pa.string()))
    return pc.utf8_trim(pc.replace_substring_regex(texts, rf"{CONTROLS}|\p{{Zs}}", " "), " \u200b\ufeff")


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
