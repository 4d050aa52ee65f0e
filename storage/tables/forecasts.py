"""Forecasts as long tables, in the column conventions of statsforecast."""

from pathlib import Path

import numpy as np
import pandas as pd

from lstmsweep.objectives import Block, Calendar, Floats
from lstmsweep.search_spaces import InputError

from ..atomic import replacing

KEY_COLUMNS = ("unique_id", "category", "ds", "cutoff", "y")


def scored_table(block: Block, forecasts: dict[str, Floats]) -> pd.DataFrame:
    """A row for each scored point, and a column for each method."""
    panel, scored = block.panel, ~np.isnan(block.actuals)
    rows, steps = np.nonzero(scored)
    series = block.series[rows]
    cutoffs = panel.starts[series] + block.origins[rows] - 1
    dates = panel.calendar.labels
    keys = (
        panel.ids[series],
        panel.categories[series],
        dates(cutoffs + steps + 1),
        dates(cutoffs),
        block.actuals[scored],
    )
    columns = dict(zip(KEY_COLUMNS, keys, strict=True)) | {name: each[scored] for name, each in forecasts.items()}
    return pd.DataFrame(columns, copy=False)


def future_table(block: Block, columns: dict[str, Floats]) -> pd.DataFrame:
    """A row for each step past each series' origin."""
    panel = block.panel
    ticks = panel.starts[block.series, None] + block.positions
    keys = {"unique_id": np.repeat(panel.ids[block.series], block.horizon), "ds": panel.calendar.labels(ticks.ravel())}
    return pd.DataFrame(keys | {name: each.ravel() for name, each in columns.items()})


def with_dates(table: pd.DataFrame, calendar: Calendar) -> pd.DataFrame:
    """The table for a Python caller, whose dates are not text."""
    columns = [name for name in ("ds", "cutoff") if calendar.dated and name in table]
    return table.astype(dict.fromkeys(columns, "datetime64[s]"))


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        table.to_parquet(file, index=False)


def read_parquet(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            return pd.read_parquet(file, columns=columns)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged. Remove it, and `lstmsweep resume` writes it again.") from error
