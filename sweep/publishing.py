"""Writes what people read: the leaderboard, the report and the dashboard's note."""

from lstmsweep.objectives import ALL
from lstmsweep.reports import dashboard_note, overall_page, report_page
from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Database, Results, StudyFolder, Suite, write_table, write_text


def publish(results: Results, database: Database | None = None) -> None:
    """Only the study's own run passes `database`, since it is the only writer there."""
    write_table(results.leaderboard_table(), results.folder.leaderboard_file)
    write_text(report_page(results), results.folder.report_file)
    if database:
        database.write_note(results.folder.name, dashboard_note(results))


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
