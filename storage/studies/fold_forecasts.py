"""`validation_forecasts.parquet`: every method's forecasts of every fold."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lstmsweep.objectives import Block, Floats

from ..atomic import replacing
from ..tables.forecasts import scored_table


def write_fold_forecasts(folds: Iterable[tuple[Block, dict[str, Floats]]], path: Path) -> None:
    """The columns of the test forecasts, and `fold`, from 1. Only one fold's table is in memory at a time."""
    with replacing(path) as temporary, temporary.open("wb") as file, ExitStack() as stack:
        writer = None
        for fold, (block, forecasts) in enumerate(folds, 1):
            table = pa.Table.from_pandas(scored_table(block, forecasts).assign(fold=fold), preserve_index=False)
            writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema))
            writer.write_table(table)
