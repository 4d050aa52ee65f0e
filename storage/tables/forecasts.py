"""Forecasts as long tables, in the column conventions of statsforecast."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmsweep.objectives import Block, Floats, Texts
from lstmsweep.search_spaces import InputError

from ..atomic import replacing
from ..sources.dataset import IdColumns
from .horizon import Horizon

KEY_COLUMNS = ("unique_id", "category", "ds", "cutoff", "y")
TIME_COLUMNS = ("ds", "cutoff")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def scored_table(block: Block, forecasts: dict[str, Floats]) -> pd.DataFrame:
    """A row for each scored point, and a column for each method."""
    panel, scored = block.panel, ~np.isnan(block.actuals)
    rows, steps = np.nonzero(scored)
    series = block.series[rows]
    cutoffs = panel.starts[series] + block.origins[rows] - 1
    dates = panel.calendar.labels
    keys = (
        _typed_ids(panel.ids)[series],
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


def forecast_table(horizon: Horizon, columns: dict[str, Floats], made_of: IdColumns | None) -> pd.DataFrame:
    """What `forecast` gives: the ids and the columns that they were `made_of`, the times, and the forecasts."""
    panel, series, ticks = horizon.block.panel, horizon.series, horizon.ticks
    ids = {"unique_id": panel.ids if made_of and made_of.texts else _typed_ids(panel.ids)}
    if made_of:
        places = np.searchsorted(made_of.ids, panel.ids)
        for name, cells in made_of.parts.items():
            if name != "unique_id" or len(made_of.parts) > 1:
                header = f"{name}_id" if name in ("unique_id", "ds", *columns) else name
                ids[header] = (cells if name in made_of.texts else _typed_ids(cells))[places]
    times = panel.calendar.labels(ticks)
    times[horizon.again] = panel.calendar.labels(ticks[horizon.again], again=True)
    keys = {name: each[series] for name, each in ids.items()} | {"ds": times}
    return pd.DataFrame(keys | {name: horizon.values(each) for name, each in columns.items()})


def with_typed_ids(table: pd.DataFrame, ids: Texts, reading: Mapping[str, Any]) -> pd.DataFrame:
    """The table with whole numbers in `unique_id`, if all a panel's `ids` are such and were not read from text."""
    whole = not reading.get("text_ids") and _typed_ids(ids).dtype == np.int64
    return table.astype({"unique_id": np.int64 if whole else str})


def _typed_ids(ids: Texts) -> NDArray[Any]:
    """Whole numbers, if every id is spelt as one would be. "007" is text."""
    return ids.astype(np.int64) if all(map(_WHOLE_NUMBER.fullmatch, ids)) else ids


def with_dates(table: pd.DataFrame, zone: str) -> pd.DataFrame:
    """The table with dates in place of a calendar's labels. An id that looks like a date stays text."""

    def typed(labels: pd.Series[Any]) -> Any:
        if not zone:
            return labels.to_numpy().astype("datetime64[s]")
        codes, distinct = pd.factorize(labels)
        return pd.to_datetime(distinct, utc=True, format="ISO8601").as_unit("s").tz_convert(zone)[codes]

    labelled = [name for name in TIME_COLUMNS if name in table and table[name].dtype.kind == "O"]
    return table.assign(**{name: typed(table[name]) for name in labelled})


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        table.to_parquet(file, index=False)


def read_parquet(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            return pd.read_parquet(file, columns=columns)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged. Remove it, and `lstmsweep resume` writes it again.") from error
