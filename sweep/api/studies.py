"""Stored studies, as Python callers and the command line see them."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import lstmsweep
from lstmsweep import reports, storage
from lstmsweep.objectives import ALL
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError, Numbers, StudyError, matching
from lstmsweep.storage import Results, StudyFolder, Suite, Summary, read_parquet, with_dates, with_typed_ids

from ..options import MOST_TRIALS
from ..steps.configs import best_configs
from ..steps.publish import LiveView, publish, publish_suite, updated_view

if TYPE_CHECKING:
    import optuna


class Study:
    """A study in any state, as `run`, `resume` and `load_study` return it.

    Example:
        >>> study = lstmsweep.load_study("sales")
        >>> print(study.verdict)
        >>> study.leaderboard.query("category == 'all'").head()
    """

    def __init__(self, results: Results) -> None:
        self.results = results

    def __repr__(self) -> str:
        trials = "lost" if self.results.found_trials is None else len(self.results.counted)
        return f"<Study {self.summary.name!r}: {self.results.state}, {trials} trials>"

    def _repr_html_(self) -> str | None:
        return None if self.results.found_trials is None else reports.study_card(self.results)

    @property
    def summary(self) -> Summary:
        """The contents of `summary.json`."""
        return self.results.summary

    @property
    def verdict(self) -> str:
        """The answer, the cautions and the other findings, as the report opens with them."""
        return " ".join(reports.verdict(self.results))

    @property
    def leaderboard(self) -> pd.DataFrame:
        """The contents of `leaderboard.csv`."""
        return self.results.leaderboard_table()

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method and category, with its validation and test scores in columns of their own."""
        return self.results.scores_table()

    @property
    def series_scores(self) -> pd.DataFrame:
        """The contents of `series_scores.csv`: each method's test score on each series, and the recommended's bias."""
        self.results.require_test()
        return self.results.series_scores.copy()

    @property
    def test_forecasts(self) -> pd.DataFrame:
        """The contents of `test_forecasts.csv`."""
        self.results.require_test()
        return self._typed(read_parquet(self.results.folder.forecasts_file("test")))

    @property
    def cutoffs(self) -> pd.DataFrame:
        """The contents of `cutoffs.csv`: where each series was forecast from, in each fold and in the test block."""
        self.results.require_test()
        return self._typed(self.results.cutoffs_table())

    def _typed(self, table: pd.DataFrame) -> pd.DataFrame:
        data = self.summary.data
        return with_dates(with_typed_ids(table, self.results.panel.ids, data.reading), data.calendar.zone)

    @property
    def optuna_study(self) -> optuna.Study:
        """The study as Optuna's dashboard shows it, for use with Optuna's own analyses and plots."""
        results = Results.load(self.results.folder)  # The view must not be set back to an earlier state.
        return updated_view(storage.View(results.folder), results)

    @property
    def figures(self) -> dict[str, Any]:
        """The report's Plotly figures, by name."""
        return reports.plotly_figures(self.results)

    def report(self, series: str | Sequence[str] = ()) -> Path:
        """Rebuild `leaderboard.csv`, `series_scores.csv`, `cutoffs.csv` and `report.html`, and return the page's path.

        Args:
            series: The ids of series that the page must hold, where it is too large for all. It opens on the first.

        Example:
            >>> webbrowser.open(study.report().absolute().as_uri())
        """
        self.results = Results.load(self.results.folder)
        if series:
            self.results.require_test()
        publish(
            self.results, LiveView(self.results.folder, reports.Progress()), reports.find_series(self.results, series)
        )
        return self.results.folder.report_file

    def configs(self, top: int = 5, category: str | None = None) -> dict[str, Any]:
        """The best configs overall and per category, as `lstmsweep export` prints them.

        Args:
            top: How many configs to take from each leaderboard.
            category: Only this category's leaderboard.

        Example:
            >>> study.configs(top=1)["overall"][0]["architecture"]
            'stacked'
        """
        return best_configs(self.results, int(Numbers(1, MOST_TRIALS).parse("--top", top)), category)

    def export_model(
        self,
        path: str | Path,
        *,
        trial: int | None = None,
        category: str | None = None,
        jobs: int | None = None,
        quiet: bool = False,
    ) -> lstmsweep.Model:
        """Train the recommended forecast on all the data, test block included, and save it as a model.

        Args:
            path: The model's folder. One that exists is replaced only if it holds a model and nothing else.
            trial: Train this trial's config instead.
            category: Train this category's best config instead.
            jobs: How many worker processes to use. The default is every core.
            quiet: Whether to hide the progress.

        Example:
            >>> forecasts = study.export_model("model").forecast("sales.csv")
        """
        from ..steps.export import export_model

        return lstmsweep.Model(
            *export_model(self.results, Path(path).expanduser(), trial, category, jobs, reports.Progress(quiet))
        )


class Studies:
    """The studies of one `run_m3`, which `studies` holds by name.

    Example:
        >>> lstmsweep.load_study("m3").studies["m3-yearly"].verdict
    """

    def __init__(self, folder: StudyFolder, suite: Suite, results: Sequence[Results]) -> None:
        self.folder, self.suite = folder, suite
        self.studies = {each.summary.name: Study(each) for each in results}

    def _repr_html_(self) -> str:
        return reports.suite_card(self.folder.name, [each.results for each in self.studies.values()], self.scores)

    @property
    def scores(self) -> dict[str, float]:
        """Each method's test score over all the studies, with every forecast point weighing the same."""
        return self.suite.scores

    def report(self) -> Path:
        """Rebuild every study's report and the page across them, and return that page's path."""
        for study in self.studies.values():
            study.report()
        self.suite = publish_suite(self.folder, self.suite.studies, [study.results for study in self.studies.values()])
        return self.folder.report_file

    def configs(self, top: int = 5, category: str | None = None) -> dict[str, Any]:
        """Each study's `Study.configs`, by its name. With `category`, only those of the studies that have it."""
        having = {
            name: each for name, each in self.studies.items() if matching(each.results.leaderboards, category or ALL)
        }
        return {name: study.configs(top, category) for name, study in (having or self.studies).items()}


def load_study(name: str, *, dir: str | Path = DEFAULT_DIRECTORY) -> Study | Studies:
    """Open a stored study as it stands, whether it is finished, running or interrupted.

    Args:
        name: The study's name, or "m3" for the studies of `run_m3`.
        dir: The folder that holds the studies.

    Example:
        >>> lstmsweep.load_study("sales").scores
    """
    folder = StudyFolder(Path(dir), name)
    if not folder.is_suite:
        return Study(Results.load(folder))
    suite = folder.suite()
    members = [StudyFolder(folder.directory, each) for each in suite.studies]
    return Studies(folder, suite, [Results.load(each) for each in members if each.is_study])


def list_studies(*, dir: str | Path = DEFAULT_DIRECTORY) -> list[Study]:
    """Open every study in a folder. One that is damaged is left out.

    Args:
        dir: The folder that holds the studies.

    Example:
        >>> [study.summary.name for study in lstmsweep.list_studies()]
        ['sales']
    """
    return [Study(results) for results in stored_results(Path(dir))[0]]


def stored_results(directory: Path) -> tuple[list[Results], list[str]]:
    """The studies that open, and why each of the others does not."""
    found, errors = [], []
    for folder in StudyFolder.all_in(directory):
        try:
            results = Results.load(folder)
            found.append(replace(results, found_trials=results.trials))
        except (InputError, StudyError) as error:
            errors.append(str(error))
    return found, errors


def delete_study(name: str, *, dir: str | Path = DEFAULT_DIRECTORY) -> list[Path]:
    """Remove a study's files, and its view in Optuna's database.

    Args:
        name: The study's name, or "m3" for the studies of `run_m3`.
        dir: The folder that holds the studies.

    Returns:
        The files in its folder that lstmsweep did not write. They are left as they are.

    Example:
        >>> lstmsweep.delete_study("sales")
        []
    """
    folders = folders_named(name, Path(dir))
    with ExitStack() as locks:
        for folder in folders:
            locks.enter_context(folder.locked())
        for folder in folders:
            with suppress(StudyError):  # A damaged database holds no view that could be seen.
                storage.View(folder).remove()
    return [path for folder in folders for path in folder.remove()]


def folders_named(name: str, directory: Path) -> list[StudyFolder]:
    """The folders that deleting this name removes."""
    folder = StudyFolder(directory, name)
    if folder.is_suite:
        members = [StudyFolder(directory, each) for each in folder.suite().studies]
        return [*(each for each in members if each.is_study), folder]
    folder.require_study()
    return [folder]
