"""Columns as regressors: numbers, flags or short labels."""

import numpy as np

from lstmsweep.objectives import Regressor

from ..limits import MAX_LABELS
from ..options import Reading
from ..parsing.cell_kinds import NO_LABEL
from ..phrases import quoted
from ..trained_labels import spelt_alike
from .table import Table

_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0"), 0.0),
    **dict.fromkeys(NO_LABEL, np.nan),
}


def may_be_regressor(table: Table, column: int) -> bool:
    kind = table.kinds[column]
    return kind == "number" or (kind == "text" and 1 < len(table.labels(column).names) <= MAX_LABELS)


def read_regressor(
    table: Table, column: int, known: bool, reading: Reading, like: Regressor | None = None
) -> Regressor:
    """One value for each row. `like` is the same regressor from an earlier file, whose labels keep their numbers."""
    name, labels = table.names[column], like.labels if like else ()
    numeric = table.kinds[column] in ("number", "empty")
    if not labels and not numeric:
        cells = table.labels(column)
        if all(text.casefold() in _FLAGS for text in cells.names):
            return Regressor(name, known, np.array([_FLAGS[text.casefold()] for text in cells.names])[cells.codes])
    if not labels and (numeric or like):
        return Regressor(name, known, table.numbers(column, reading))
    cells = table.labels(column)
    texts = spelt_alike(labels, list(cells.names))
    found = [text for text in dict.fromkeys(texts) if text.casefold() not in NO_LABEL and text not in reading.missing]
    labels += tuple(text for text in found if text not in labels)
    if len(labels) > MAX_LABELS:
        raise table.error(
            f"the regressor {quoted(name)} has {len(labels):,} different labels, and the limit is {MAX_LABELS}. "
            "Group them into fewer, or leave the column out."
        )
    numbers = np.array([labels.index(text) if text in labels else np.nan for text in texts], dtype=np.float64)
    return Regressor(name, known, numbers[cells.codes], labels)
