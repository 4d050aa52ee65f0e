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
    RECIPE,
    Block,
    Float32s,
    Floats,
    Panel,
    PredictJob,
    Task,
    blended,
    combined,
    future_block,
    scope_groups,
)
from lstmsweep.search_spaces import InputError, Numbers, StudyError, comma_list
from lstmsweep.storage import Manifest, Reading

from ..execution.scheduler import Runner, started_workers
from ..options import Source
from ..steps.forecasts import BaselineForecasts, NetworkForecasts

_LEVELS = Numbers(1, 99.9, whole=False)


def load_model(path: str | Path) -> "Model":
    manifest, weights = storage.read_model(Path(path).expanduser())
    if manifest.recipe > RECIPE:
        raise InputError(f"{path} was trained by a newer lstmsweep (recipe {manifest.recipe}). Upgrade lstmsweep.")
    return Model(manifest, weights)


class Model:
    def __init__(self, manifest: Manifest, weights: list[Float32s]) -> None:
        self.manifest, self._weights = manifest, weights

    def __repr__(self) -> str:
        return f"<Model {self.description}, horizon {self.manifest.protocol.horizon}>"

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
        """Forecast past the end of every series: unique_id, ds, forecast, and lo and hi for each level."""
        manifest, progress = self.manifest, reports.Progress(quiet)
        levels = tuple(float(_LEVELS.parse("--level", each)) for each in comma_list("--level", level))
        out = storage.output_file(out, [data, future]) if out else None
        plot = storage.output_file(plot, [data, future], [out]) if plot else None
        if out:
            storage.check_table_name(out)
        if plot and plot.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--plot draws a web page, so {plot.name} needs a name that ends in .html.")
        block = self._block(data, future, Reading.of(options))
        task = Task("forecast", block, manifest.protocol, None if refit else manifest.encoding)

        with started_workers(jobs) as workers:
            runner = Runner(task, workers, progress)
            baselines = BaselineForecasts(runner, manifest.baseline_weights)
            members = self._refitted(runner, baselines) if refit else self._kept(runner, baselines)
            forecasts = baselines.forecasts() | ({"networks": combined(members)} if members else {})
        for name, count in baselines.fallbacks().items():
            progress.say(f"{name} could not be fitted to {count:,} series, where a naive forecast stands in for it")

        weights = ({"networks": manifest.networks_weight} if members else {}) | manifest.baseline_weights
        forecast = blended(forecasts, weights)
        if not np.isfinite(forecast).all():
            raise StudyError("The model's forecasts of this data are not finite. Try --refit.")
        table = storage.future_table(
            block, {"forecast": forecast} | manifest.calibration.bounds(block, forecast, levels)
        )
        if out:
            storage.write_table(table, out)
        if plot:
            storage.write_text(reports.forecast_page(block.training, table), plot)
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

    def _refitted(self, runner: Runner, baselines: BaselineForecasts) -> list[Floats]:
        networks = NetworkForecasts(runner, self.manifest.members)
        runner.finish("training and forecasting", networks.jobs + baselines.jobs)
        return networks.of(self.manifest.members)

    def _kept(self, runner: Runner, baselines: BaselineForecasts) -> list[Floats]:
        manifest, panel = self.manifest, runner.task.block.panel
        places = {key: place for place, key in enumerate(manifest.keys)}
        groups = scope_groups(panel, manifest.protocol.scope)
        if manifest.members and (
            unseen := [i for key, each in groups.items() if key not in places for i in panel.ids[each]]
        ):
            raise InputError(
                f"The model has a network for each {manifest.protocol.scope} it was trained on, and none for "
                f"{reports.some_of(unseen)}. Train on this data with --refit, or leave them out with --exclude."
            )
        jobs = [
            PredictJob(member.config.network, weights, [places[key] for key in groups])
            for member, weights in zip(manifest.members, self._weights, strict=True)
        ]
        runner.finish("forecasting", [*jobs, *baselines.jobs])
        return [runner.result(job)["forecasts"] for job in jobs]
