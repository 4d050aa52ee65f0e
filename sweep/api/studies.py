"""Stored studies, as Python callers and the command line see them."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from lstmsweep import reports, storage
from lstmsweep.objectives import ALL
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError, StudyError
from lstmsweep.storage import Results, StudyFolder, Suite, Summary, read_parquet, with_dates

from ..options import NUMBERS
from ..steps.configs import best_configs
from ..steps.publish import LiveView, publish, publish_suite

if TYPE_CHECKING:
    import optuna

    from .model import Model


class Study:
    def __init__(self, results: Results) -> None:
        self.results = results

    def __repr__(self) -> str:
        trials = "lost" if self.results.found_trials is None else len(self.results.counted)
        return f"<Study {self.summary.name!r}: {self.results.state}, {trials} trials>"

    @property
    def summary(self) -> Summary:
        """The contents of `summary.json`."""
        return self.results.summary

    @property
    def verdict(self) -> str:
        return " ".join(reports.verdict(self.results))

    @property
    def leaderboard(self) -> pd.DataFrame:
        """The contents of `leaderboard.csv`."""
        return self.results.leaderboard_table()

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method and category, with its validation and test scores in columns of their own."""
        selection, test, metric = self.summary.selection, self.summary.test, self.summary.protocol.metric
        if not selection or not test:
            raise self._untested()
        rows = [
            (method, category, selection.scores.get(method, {}).get(category), score)
            for method, scores in test.scores.items()
            for category, score in scores.items()
        ]
        return pd.DataFrame(rows, columns=["method", "category", f"validation_{metric}", f"test_{metric}"])

    @property
    def test_forecasts(self) -> pd.DataFrame:
        """The contents of `test_forecasts.csv`."""
        if not self.summary.test:
            raise self._untested()
        return with_dates(read_parquet(self.results.folder.forecasts_file("test")), self.summary.data.calendar)

    @property
    def optuna_study(self) -> "optuna.Study":
        results = Results.load(self.results.folder)  # The view must not be set back to an earlier state.
        return storage.View(results.folder).update(results, reports.dashboard_note(results))

    @property
    def figures(self) -> dict[str, Any]:
        """The report's Plotly figures, by name."""
        return reports.plotly_figures(self.results)

    def report(self) -> Path:
        """Rebuild `leaderboard.csv` and `report.html`, and return the page's path."""
        self.results = Results.load(self.results.folder)
        publish(self.results, LiveView(self.results.folder, reports.Progress()))
        return self.results.folder.report_file

    def configs(self, top: int = 5, category: str | None = None) -> dict[str, Any]:
        """The best configs overall and per category, as `lstmsweep export` prints them."""
        return best_configs(self.results, int(NUMBERS["top"].parse("--top", top)), category)

    def export_model(
        self,
        path: str | Path,
        *,
        trial: int | None = None,
        category: str | None = None,
        jobs: int | None = None,
        quiet: bool = False,
    ) -> "Model":
        """Train `recommended`, or a trial, or a category's best config, on all the data, and save it."""
        from ..steps.export import export_model

        return export_model(self.results, Path(path).expanduser(), trial, category, jobs, reports.Progress(quiet))

    def _untested(self) -> InputError:
        return InputError(f'The study "{self.summary.name}" has no test scores: its state is "{self.results.state}".')


class Studies:
    """The studies of one `run m3`."""

    def __init__(self, folder: StudyFolder, suite: Suite, results: Sequence[Results]) -> None:
        self.folder, self.suite = folder, suite
        self.studies = {each.summary.name: Study(each) for each in results}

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
        having = {
            name: each for name, each in self.studies.items() if (category or ALL).lower() in each.results.leaderboards
        }
        return {name: study.configs(top, category) for name, study in (having or self.studies).items()}


def load_study(name: str, *, dir: str | Path = DEFAULT_DIRECTORY) -> Study | Studies:
    """A stored study in any state, or the studies of one `run m3`."""
    folder = StudyFolder(Path(dir), name)
    if not folder.is_suite:
        return Study(Results.load(folder))
    suite = folder.suite()
    members = [StudyFolder(folder.directory, each) for each in suite.studies]
    return Studies(folder, suite, [Results.load(each) for each in members if each.is_study])


def list_studies(*, dir: str | Path = DEFAULT_DIRECTORY) -> list[Study]:
    """Every study in the folder that opens."""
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
    """Remove a study's files and its view in Optuna; for `m3`, those of all four. Returns the files that were left."""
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
