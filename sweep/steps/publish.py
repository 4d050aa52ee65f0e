"""Writes what people read: the leaderboard, the series' scores, the cutoffs, the report and the dashboard's notes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from lstmsweep import storage
from lstmsweep.objectives import ALL
from lstmsweep.reports import Progress, dashboard_note, overall_page, report_page, trial_note
from lstmsweep.search_spaces import METRICS, StudyError
from lstmsweep.storage import Results, StudyFolder, Suite, write_table, write_text

if TYPE_CHECKING:
    import optuna


def updated_view(view: storage.View, results: Results) -> optuna.Study:
    return view.update(results, dashboard_note(results), partial(trial_note, results))


class LiveView:
    """Keeps Optuna's view in step with a study. The folder holds everything, so a failure here stops nothing."""

    def __init__(self, folder: StudyFolder, progress: Progress) -> None:
        self._view, self._progress, self._failed = storage.View(folder), progress, False

    def update(self, results: Results) -> None:
        self._attempt(lambda: updated_view(self._view, results))

    def append(self, results: Results) -> None:
        """Show the latest trial."""
        if not self._attempt(lambda: self._view.append(results.trials, trial_note(results, results.trials[-1]))):
            self.update(results)

    def _attempt(self, action: Callable[[], object]) -> object:
        try:
            return None if self._failed else action()
        except KeyError:  # It was renamed or deleted in the dashboard at this very moment. The next update mends it.
            return None
        except (StudyError, OSError) as error:
            self._failed = True
            self._progress.say(f"The dashboard will be out of date, and nothing else is affected. {error}")
            return None


def publish(results: Results, view: LiveView, series: Sequence[int] = ()) -> None:
    table, page = results.leaderboard_table(), report_page(results, series)
    if results.summary.test:
        write_table(results.series_scores, results.folder.series_scores_file)
        write_table(results.cutoffs_table(), results.folder.cutoffs_file)
    write_table(table, results.folder.leaderboard_file)
    write_text(page, results.folder.report_file)
    if not results.running:  # A running study keeps its own view.
        view.update(results)


def publish_suite(folder: StudyFolder, names: tuple[str, ...], studies: list[Results]) -> Suite:
    suite = Suite(names, _overall_scores(studies) if len(studies) == len(names) else {})
    folder.write(suite)
    write_text(overall_page(folder.name, studies, suite.scores), folder.report_file)
    return suite


def _overall_scores(studies: list[Results]) -> dict[str, float]:
    """Every forecast point weighs the same, as in M3."""
    tests = [study.summary.test for study in studies if study.summary.test]
    metrics = {METRICS[study.summary.protocol.metric] for study in studies}
    if len(tests) < len(studies) or len(metrics) > 1:
        return {}
    metric, points = metrics.pop(), sum(test.points for test in tests)
    power = 2 if metric.root == "total" else 1
    return {
        method: (sum(test.scores[method][ALL] ** power * test.points for test in tests) / points) ** (1 / power)
        for method in tests[0].scores
        if all(ALL in test.scores.get(method, {}) for test in tests)
    }
