"""A saved model, which forecasts without its study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lstmsweep import reports, storage
from lstmsweep.objectives import (
    DEFAULT_LEVELS,
    ENSEMBLE,
    Blend,
    FittedNetwork,
    Method,
    Networks,
    PredictJob,
    SavedNetworks,
    Task,
    baseline_method,
)
from lstmsweep.search_spaces import InputError, Numbers, comma_list
from lstmsweep.storage import Manifest, Reading

from ..execution.kept_workers import KeptWorkers
from ..execution.scheduler import Runner
from ..options import Source
from ..steps.contest import Contest
from ..steps.kept_baselines import KeptBaselines
from ..steps.next_file import read_next_file

_LEVELS = Numbers(1, 99.9, whole=False)


def load_model(path: str | Path) -> Model:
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

    Its first forecast starts worker processes, which it keeps to make later ones quick. They stop when the model is
    freed, at `close`, or at the end of a `with` block.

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
        self._workers, self._baselines = KeptWorkers(), KeptBaselines()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Model {self.description}, horizon {self.manifest.protocol.horizon}>"

    def _repr_html_(self) -> str:
        return reports.model_card(self.manifest)

    @property
    def description(self) -> str:
        return self.manifest.description

    def close(self) -> None:
        """Stop the model's worker processes now. A later `forecast` starts new ones."""
        self._workers.close()

    def forecast(
        self,
        data: Source,
        *,
        level: float | str | Sequence[float] = DEFAULT_LEVELS,
        refit: bool = False,
        future: Source | None = None,
        out: str | Path | None = None,
        plot: str | Path | None = None,
        chronos_folder: str | Path | None = None,
        jobs: int | None = None,
        quiet: bool = False,
        **options: Any,
    ) -> pd.DataFrame:
        """Forecast one horizon past the end of every series, but for any that ended long before the others.

        Args:
            data: The series' history: a file or a data frame, as for `run`, of the frequency that was trained on.
            level: The intervals' levels in percent, such as 80, [80, 95] or "80,95".
            refit: Whether to train the same configs on `data` first. The saved model is left as it is.
            future: The known regressors' values over the horizon, if the model was trained with any.
            out: A file to write the forecasts to.
            plot: An `.html` file to draw them in.
            chronos_folder: Where the weights of Chronos-2 are on this machine, if the model blends it in.
            jobs: How many worker processes to use. The default is every core.
            quiet: Whether to hide the progress.
            **options: The options of `run` that say how to read the data and what to keep, such as `value_column`.
                Without them, the data is read as the study's was.

        Returns:
            A row for each series and step: `unique_id` and the data's own id columns, `ds`, `forecast`, `mean`, and
            `lo-80`, `hi-80` and so on.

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
        source = read_next_file(manifest, data, future, Reading.of(options), refit)
        for line in source.notes:
            progress.say(line)

        block = source.block
        externals = manifest.externals
        if externals.chronos:
            externals = replace(externals, chronos=externals.chronos.at(chronos_folder))
        task = Task("forecast", block, manifest.protocol, externals)
        networks = Networks(ENSEMBLE, manifest.members) if refit else self._saved_networks(task)
        weights = {ENSEMBLE: manifest.networks_weight} | manifest.baseline_weights
        blend = Blend.of("forecast", networks if manifest.members else None, weights)
        if self._workers.is_inherited:
            self._workers = KeptWorkers()
        with self._workers.lent(jobs) as workers:
            contest = Contest(Runner(task, workers, progress), [blend])
            self._baselines.run(contest, "training" if refit else "forecasting")
        for name in manifest.baseline_weights:
            if count := contest.forecast(baseline_method(name)).fallbacks:
                progress.say(f"{name} could not be fitted to {count:,} series, where a naive forecast stands in for it")

        forecast = manifest.calibration.with_intervals(block, contest.forecast(blend), levels)
        columns, zone = {"forecast": forecast.point} | forecast.columns(levels), block.panel.calendar.zone
        table = storage.forecast_table(source.horizon, columns, source.dataset.id_columns)
        if out:
            storage.write_table(table, out, zone)
        if plot:
            shown = block.of_series(block.series)
            label = Path(data).name if isinstance(data, str | Path) else "a data frame"
            page = reports.forecast_page(shown.training, storage.future_table(shown, columns), label, self.description)
            storage.write_text(page, plot)
        return storage.with_dates(table, zone)

    def _saved_networks(self, task: Task) -> Method:
        manifest, block, trained = self.manifest, task.block, set(self.manifest.keys)
        ids, categories = block.panel.ids[block.series], block.panel.categories[block.series]
        unseen = [name for name, kind in zip(ids, categories, strict=True) if task.scope.key(name, kind) not in trained]
        if unseen and self._networks:
            raise InputError(
                f"The model has a network for each {manifest.protocol.scope} it was trained on, and none for "
                f"{reports.some_of(unseen)}. Train on this data with --refit, or leave them out with --exclude."
            )
        return SavedNetworks(ENSEMBLE, tuple(map(PredictJob, self._networks)))
