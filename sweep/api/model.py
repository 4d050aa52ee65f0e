"""A saved model, which forecasts without its study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstmsweep import reports, storage
from lstmsweep.objectives import (
    ALL,
    DEFAULT_LEVELS,
    ENSEMBLE,
    BaselineMethod,
    Blend,
    Block,
    FittedNetwork,
    Method,
    Networks,
    Panel,
    PredictJob,
    SavedNetworks,
    Task,
    future_block,
)
from lstmsweep.search_spaces import InputError, Numbers, comma_list
from lstmsweep.storage import Manifest, Reading

from ..execution.scheduler import Runner, started_workers
from ..options import Source
from ..steps.contest import Contest

_LEVELS = Numbers(1, 99.9, whole=False)


def load_model(path: str | Path) -> "Model":
    """Open a model that `lstmsweep export --model` or `Study.export_model` saved, with this release or an earlier one.

    Args:
        path: The model's folder. It is read at once, and not needed afterwards.

    Raises:
        InputError: If the folder is no model, is damaged, or needs a newer lstmsweep.

    Example:
        >>> model = lstmsweep.load_model("model")
        >>> forecasts = model.forecast("sales.csv")
    """
    return Model(*storage.read_model(Path(path).expanduser()))


class Model:
    """Trained networks, and the baselines that they are blended with. `load_model` and `Study.export_model` give one.

    Attributes:
        description: What was saved, such as "recommended (50% ensemble + 50% theta)".
        manifest: The contents of `manifest.json`: the protocol, the members, the blend and the networks' inputs.

    Example:
        >>> model = lstmsweep.load_study("sales").export_model("model")
        >>> model.manifest.protocol.horizon
        12
    """

    def __init__(self, manifest: Manifest, networks: list[FittedNetwork]) -> None:
        self.manifest, self._networks = manifest, networks

    def __repr__(self) -> str:
        return f"<Model {self.description}, horizon {self.manifest.protocol.horizon}>"

    def _repr_html_(self) -> str:
        return reports.model_card(self.manifest)

    @property
    def description(self) -> str:
        return self.manifest.description

    def forecast(
        self,
        data: Source,
        *,
        level: float | str | Sequence[float] = DEFAULT_LEVELS,
        refit: bool = False,
        future: "Source | None" = None,
        out: str | Path | None = None,
        plot: str | Path | None = None,
        jobs: int | None = None,
        quiet: bool = False,
        **options: Any,
    ) -> pd.DataFrame:
        """Forecast one horizon past the end of every series.

        Args:
            data: The series' history: a file or a data frame, as for `run`, of the frequency that was trained on.
            level: The intervals' levels in percent, such as 80, [80, 95] or "80,95".
            refit: Whether to train the same configs on `data` first. The saved model is left as it is.
            future: The known regressors' values over the horizon, if the model was trained with any.
            out: A file to write the forecasts to.
            plot: An `.html` file to draw them in.
            jobs: How many worker processes to use. The default is every core.
            quiet: Whether to hide the progress.
            **options: The options of `run` that say how to read the data and what to keep, such as `value_column`.

        Returns:
            A row for each series and step: `unique_id`, `ds`, `forecast`, `mean`, and `lo-80`, `hi-80` and so on.

        Example:
            >>> forecasts = lstmsweep.load_model("model").forecast("sales.csv", level=80)
            >>> list(forecasts.columns)
            ['unique_id', 'ds', 'forecast', 'mean', 'lo-80', 'hi-80']
        """
        manifest, progress = self.manifest, reports.Progress(quiet)
        levels = tuple(float(_LEVELS.parse("--level", each)) for each in comma_list("--level", level))
        out = storage.output_file(out, [data, future]) if out else None
        plot = storage.output_file(plot, [data, future], [out]) if plot else None
        if out:
            storage.check_table_name(out)
        if plot and plot.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--plot draws a web page, so {plot.name} needs a name that ends in .html.")
        block = self._block(data, future, Reading.of(options))

        task = Task("forecast", block, manifest.protocol)
        networks = Networks(ENSEMBLE, manifest.members) if refit else self._saved_networks(task)
        weights = {ENSEMBLE: manifest.networks_weight} | manifest.baseline_weights
        blend = Blend.of("forecast", networks if manifest.members else None, weights)
        with started_workers(jobs) as workers:
            contest = Contest(Runner(task, workers, progress), [blend]).run("training" if refit else "forecasting")
        for name in manifest.baseline_weights:
            if count := contest.forecast(BaselineMethod(name)).fallbacks:
                progress.say(f"{name} could not be fitted to {count:,} series, where a naive forecast stands in for it")

        forecast = manifest.calibration.with_intervals(block, contest.forecast(blend), levels)
        table = storage.future_table(block, {"forecast": forecast.point} | forecast.columns(levels))
        if out:
            storage.write_table(table, out)
        if plot:
            source = Path(data).name if isinstance(data, str | Path) else "a data frame"
            storage.write_text(reports.forecast_page(block.training, table, source, self.description), plot)
        return storage.with_dates(table, block.panel.calendar)

    def _block(self, data: Source, future: "Source | None", reading: Reading) -> Block:
        manifest = self.manifest
        for key in ("regressors", "past_regressors"):
            saved = getattr(manifest, key)
            if set(getattr(reading, key) or saved) != set(saved):
                raise InputError(
                    f"The model was trained with these {key.replace('_', ' ')}: {', '.join(saved) or 'none'}."
                )
        reading = replace(reading, regressors=manifest.regressors, past_regressors=manifest.past_regressors)
        if reading.season not in (None, manifest.calendar.season):
            raise InputError(f"The model was trained with --season {manifest.calendar.season}.")
        panel = self._matched(storage.read_data(data, reading).panel)
        block = future_block(panel, manifest.protocol)
        if manifest.regressors and future is None:
            raise InputError(
                f"The model needs {', '.join(manifest.regressors)} over the horizon. Give them with --future."
            )
        if future is None:
            return block
        if not manifest.regressors:
            raise InputError("The model was trained without --regressors, so it has no use for --future.")
        return replace(block, panel=storage.read_future(future, reading, block.training, block.panel.lengths))

    def _matched(self, panel: Panel) -> Panel:
        """The panel with the model's season and categories, if it is of the model's frequency."""
        ours, theirs = self.manifest.calendar, panel.calendar
        # Without dates on both sides, only the names can tell: M3 and `.tsf` files name their frequency.
        named = "undated" in (ours.name, theirs.name) or ours.name == theirs.name
        if not (ours.same_frequency(theirs) if ours.dated else named):
            raise InputError(f"The model forecasts {ours.name} series, and this data is {theirs.name}.")
        panel = replace(panel, calendar=replace(theirs, season=ours.season))
        if self.manifest.categories and panel.category_codes[0] == [ALL]:
            known = [self.manifest.categories.get(each, ALL) for each in panel.ids]
            return replace(panel, categories=np.array(known, dtype=object))
        return panel

    def _saved_networks(self, task: Task) -> Method:
        manifest, ids, trained = self.manifest, task.block.panel.ids, set(self.manifest.keys)
        unseen = [name for key, series in task.groups.items() if key not in trained for name in ids[series]]
        if unseen and self._networks:
            raise InputError(
                f"The model has a network for each {manifest.protocol.scope} it was trained on, and none for "
                f"{reports.some_of(unseen)}. Train on this data with --refit, or leave them out with --exclude."
            )
        return SavedNetworks(ENSEMBLE, tuple(map(PredictJob, self._networks)))
