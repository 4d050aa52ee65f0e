"""`validation_forecasts.parquet`: every method's forecasts of every fold."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lstmsweep.objectives import Block, Floats

from ..atomic import replacing
from ..tables.forecasts import scored_table

_POINTS_AT_ONCE = 200_000


def write_fold_forecasts(folds: Iterable[tuple[Block, dict[str, Floats]]], path: Path) -> None:
    """The columns of the test forecasts, and `fold`, from 1."""
    with replacing(path) as temporary, temporary.open("wb") as file, ExitStack() as stack:
        writer = None
        for table in _tables(folds):
            writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema))
            writer.write_table(table)


def _tables(folds: Iterable[tuple[Block, dict[str, Floats]]]) -> Iterator[pa.Table]:
    """A part of a fold at a time, since a table takes several times the memory of its forecasts."""
    for fold, (block, forecasts) in enumerate(folds, 1):
        parts = min(len(block), 1 + len(block) * block.horizon // _POINTS_AT_ONCE)
        for rows in np.array_split(np.arange(len(block)), parts):
            frame = scored_table(block.take(rows), {name: each[rows] for name, each in forecasts.items()})
            yield pa.Table.from_pandas(frame.assign(fold=fold), preserve_index=False)
