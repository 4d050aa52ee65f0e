"""A column of cells is an Arrow array of texts, numbers or timestamps, with null for an empty cell."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def columns_of(rows: Sequence[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Rows of any length as `width` or more columns."""
    columns = [[cell or None for cell in cells] for cells in zip_longest(*rows, fillvalue="")]
    columns += [[None] * len(rows)] * (width - len(columns))
    return [pa.chunked_array([cells], pa.string()) for cells in columns]


def to_arrow(column: pd.Series[Any]) -> pa.ChunkedArray:
    """A column as numbers, timestamps or text, with null for whatever is missing."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if column.dtype == object and getattr(next(iter(column.iloc[:1]), None), "tzinfo", None):
        column = column.map(str, na_action="ignore")  # Arrow would give every time the first one's offset.
    try:
        cells = pa.chunked_array(pa.array(column, from_pandas=True))
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        typed = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_timestamp(cells.type)
        return cells if typed else cells.cast(pa.string())
    except pa.ArrowException, OverflowError:  # Objects of several types, or of one that Arrow cannot spell.
        return pa.chunked_array(
            [pa.array(map(str, column), pa.string(), mask=column.isna().to_numpy(), size=len(column))]
        )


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
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        return None


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, NDArray[np.int32]]:
    """The different texts in a column, and each cell's index into them."""
    encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()
