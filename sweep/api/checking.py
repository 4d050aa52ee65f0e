"""How a source is read, and where its blocks would fall. Nothing is trained."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstmsweep.objectives import ALL, Block, Panel
from lstmsweep.reports import set_aside_lines, some_of
from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Dataset, clean_frame, output_file, read_data, with_typed_ids, write_table

from ..options import RunOptions, Source, SplitOptions
from ..steps.prepare import prepare


@dataclass(frozen=True, eq=False)
class Check:
    """What `check` found."""

    source: Path | None
    """The file that was read, wherever the working folder is later."""
    dataset: Dataset
    facts: tuple[tuple[str, str], ...]
    """What was found, as (heading, text) lines."""

    @property
    def panel(self) -> Panel:
        return self.dataset.panel

    @property
    def table(self) -> pd.DataFrame:
        """The clean long table: unique_id, category, ds, y and any regressors. A gap has an empty `y`."""
        return with_typed_ids(clean_frame(self.dataset), self.panel.ids, self.dataset.reading)

    def write(self, path: str | Path) -> None:
        """Write `table` to a .csv, .tsv, .parquet or .xlsx file.

        Args:
            path: Any file but the one that was read, or one that belongs to a study or a model.

        Example:
            >>> lstmsweep.check("sales.csv").write("clean.xlsx")
        """
        write_table(self.table, output_file(path, [self.source]), self.panel.calendar.zone)


def check(data: Source, **options: Any) -> Check:
    """Read a source as a study would, and say what was found. Nothing is trained or written.

    Args:
        data: A pandas frame, the path of a file, or an M3 frequency such as "m3-yearly".
        **options: Those of `lstmsweep check`, with `_` for `-`. With `horizon`, it also says where the blocks fall.

    Example:
        >>> found = lstmsweep.check("sales.csv", horizon=12)
        >>> dict(found.facts)["frequency"]
        'monthly, season 12'
    """
    given = SplitOptions.of(options)
    dataset = read_data(data, given)
    source = Path(data).expanduser().absolute() if isinstance(data, str | Path) else None
    if given.horizon is None and dataset.horizon is None:
        return Check(source, dataset, (*dataset.facts, *_shape(dataset.panel), ("split", "give --horizon to see it")))
    prepared = prepare(dataset, RunOptions.of(options))
    protocol, split = prepared.protocol, prepared.split
    facts = dict(prepared.dataset.facts)
    blocks = {
        "horizon": str(protocol.horizon),
        "metric": facts.get("metric", METRICS[protocol.metric].label),
        "validation": _block(protocol.validation, split.validation, protocol.ends),
        "test": _block(protocol.test, split.test, protocol.ends),
    }
    aside = [("set aside", line) for line in set_aside_lines(split.set_aside)]
    return Check(source, dataset, (*dataset.facts, *_shape(dataset.panel), *blocks.items(), *aside))


def _shape(panel: Panel) -> list[tuple[str, str]]:
    categories, gaps = panel.category_codes[0], np.isnan(panel.values)
    if panel.calendar.follows_changes:
        gaps &= ~panel.calendar.skips(panel.ticks)
    first, last = panel.calendar.labels(np.array([panel.starts.min(), (panel.starts + panel.lengths).max() - 1]))
    shortest, longest = panel.lengths.min(), panel.lengths.max()
    gapped = np.count_nonzero(np.logical_or.reduceat(gaps, panel.offsets[:-1]))
    return [
        ("frequency", f"{panel.calendar.name}, season {panel.season}"),
        ("series", f"{len(panel):,}: {some_of(panel.ids.tolist())}"),
        ("categories", "none" if categories == [ALL] else f"{len(categories):,}: {some_of(categories)}"),
        ("span", f"{first} to {last}"),
        ("lengths", f"{longest:,}" if shortest == longest else f"{shortest:,} to {longest:,}"),
        ("gaps", f"{gaps.sum():,} of {len(gaps):,} steps, in {gapped:,} series" if gapped else "none"),
    ]


def _block(length: str, block: Block, ends: str) -> str:
    panel, some = block.panel, block.series[0]
    first, last = panel.calendar.labels(panel.starts[some] + np.array([block.starts[some], panel.lengths[some] - 1]))
    where = f"{first} to {last}" if ends != "own" else "counted back from each series' own end"
    return f"{length} steps, {where}; {len(block):,} origins in {len(np.unique(block.series)):,} series"
