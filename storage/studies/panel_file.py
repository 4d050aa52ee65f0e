"""A study's own copy of its panel, as Parquet with a row for each series."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lstmsweep.objectives import Calendar, Floats, Panel, Regressor, offsets_of
from lstmsweep.search_spaces import InputError

from ..atomic import replacing
from ..documents import parsed


def fingerprint(panel: Panel) -> str:
    """Equal for two panels only if every id, category, date and value is."""
    digest = hashlib.sha256(json.dumps([list(panel.ids), list(panel.categories), _description(panel)]).encode())
    for values in (panel.values, *(regressor.values for regressor in panel.regressors)):
        digest.update(np.where(np.isnan(values), np.nan, values + 0.0).tobytes())  # One NaN, and one zero.
    digest.update(panel.offsets.tobytes() + panel.starts.tobytes())
    return digest.hexdigest()


def write_panel(panel: Panel, path: Path) -> None:
    def lists(values: Floats) -> object:
        return pa.LargeListArray.from_arrays(panel.offsets, values)

    columns = {"unique_id": panel.ids, "category": panel.categories, "start": panel.starts, "y": lists(panel.values)}
    columns |= {f"regressor_{index}": lists(each.values) for index, each in enumerate(panel.regressors)}
    with replacing(path) as temporary, temporary.open("wb") as file:
        pq.write_table(pa.table(columns, metadata={"lstmsweep": json.dumps(_description(panel))}), file)


def is_panel_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b"lstmsweep" in (pq.read_schema(file).metadata or {})
    except pa.ArrowException, OSError:
        return False


def read_panel(path: Path, expected_fingerprint: str) -> Panel:
    panel = _read(path, expected_fingerprint)
    pa.default_memory_pool().release_unused()  # Otherwise several times the panel stays held.
    return panel


def _read(path: Path, expected_fingerprint: str) -> Panel:
    damaged = InputError(f"{path} is missing or damaged. Repeat the study's `run` command to write it again.")
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file).read()
        description = json.loads(table.schema.metadata[b"lstmsweep"])
    except (pa.ArrowException, OSError, KeyError, TypeError) as error:
        raise damaged from error

    def flat(column: str) -> Floats:
        return np.array(table[column].combine_chunks().flatten(), dtype=np.float64)

    panel = Panel(
        ids=table["unique_id"].to_numpy(),
        categories=table["category"].to_numpy(),
        values=flat("y"),
        offsets=offsets_of(table["y"].combine_chunks().value_lengths().to_numpy()),
        starts=table["start"].to_numpy(),
        calendar=parsed(description["calendar"], Calendar),
        regressors=tuple(
            Regressor(name, known, flat(f"regressor_{index}"), tuple(labels))
            for index, (name, known, labels) in enumerate(description["regressors"])
        ),
    )
    if fingerprint(panel) != expected_fingerprint:
        raise damaged
    return panel


def _description(panel: Panel) -> dict[str, object]:
    regressors = [(each.name, each.known, each.labels) for each in panel.regressors]
    # Stored fingerprints cover this, so a calendar without the newer fields is described as it is in format 1.
    calendar = {name: value for name, value in asdict(panel.calendar).items() if value not in ((), "")}
    return {"calendar": calendar, "regressors": regressors}
