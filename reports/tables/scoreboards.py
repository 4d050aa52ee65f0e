"""The test block's scores and the architectures' training costs, as tables. Each is empty until the study has them."""

from collections.abc import Iterable, Sequence

from lstmsweep.objectives import ALL, ENSEMBLE, RECOMMENDED, Contrast, Evaluation
from lstmsweep.search_spaces import REPORTED_METRICS
from lstmsweep.storage import Results, Summary

from ..wording.meanings import meanings
from ..wording.terms import (
    CHOICES,
    CONFIDENCE,
    architectures_tested,
    categories_by_size,
    difference,
    evidence,
    interval,
    largest_note,
    metric_label,
)
from .table import Row, Table, facts_table

MOST_CATEGORIES = 300


def method_scores(results: Results, metrics: Iterable[str] = REPORTED_METRICS) -> Table:
    """Every method in the study's metric, with its bias, and on test in these `metrics` too."""
    selection, test, label = results.summary.selection, results.summary.test, metric_label(results)
    rows: list[Row] = []
    shown = ("bias", *metrics)
    if selection and test:
        for method in in_order(test.scores):
            row: Row = {"method": method, f"test {label}": test.scores[method].get(ALL)}
            row |= {f"test {REPORTED_METRICS[name].label}": test.metrics[method].get(name) for name in shown}
            rows.append(row | {f"validation {label}": selection.scores.get(method, {}).get(ALL)})
    note = "Lower is better, and a bias near zero. Validation chose, so only test can judge."
    return Table("Test scores", rows, note, marked=0)


def glossary(results: Results, metrics: Iterable[str] = REPORTED_METRICS) -> Table:
    """What the rows and columns of `method_scores` are."""
    if not (test := results.summary.test):
        return Table("", [])
    shown = [name for name in (results.summary.protocol.metric, "bias", *metrics) if name in test.metrics[RECOMMENDED]]
    return facts_table("What the names mean", meanings(in_order(test.scores), shown).items())


def fold_scores(results: Results) -> Table:
    selection, rows = results.summary.selection, list[Row]()
    if selection and selection.folds:
        unit = "" if results.summary.data.calendar.dated else "step "
        headings = [f"fold {number}, to {unit}{span.end}" for number, span in enumerate(selection.folds, 1)]
        for method in in_order(selection.fold_scores):
            row: Row = {"method": method, **dict(zip(headings, selection.fold_scores[method], strict=True))}
            rows.append(row | {"mean": selection.scores[method].get(ALL), "weight": selection.weights.get(method)})
    note = (
        "Each fold was forecast only from what precedes it. The weights in recommended were worked out from these "
        "scores, so its own row flatters it."
    )
    return Table(f"Validation {metric_label(results)} in each fold", rows, note, marked=0)


def in_order(methods: Iterable[str]) -> list[str]:
    """What was chosen comes first. Never by test score, which must not look as if it ranked anything."""
    return sorted(methods, key=lambda name: CHOICES.index(name) if name in CHOICES else len(CHOICES))


def contrasts(test: Evaluation) -> list[Contrast]:
    return [test.lstm, *test.architectures, *filter(None, [test.regressors])]


def fixed_comparisons(results: Results) -> Table:
    test = results.summary.test
    rows: list[Row] = [
        {
            "method": each.first,
            "against": each.second,
            f"difference in test {metric_label(results)}": difference(each.comparison),
            f"{CONFIDENCE} interval": interval(each.comparison),
            "over": evidence(each.comparison),
            "standing": each.comparison.standing,
        }
        for each in (contrasts(test) if test else ())
    ]
    note = (
        "Intervals count the luck that series share in one period, and the noise between seeds. The ensemble's lead "
        "must hold on the folds too, and the architectures' intervals allow for the number of pairs."
    )
    return Table("Comparisons fixed before the test", rows, note)


def side_by_side(summary: Summary) -> list[str]:
    """The methods to follow through categories and steps. A narrow screen shows only the first few."""
    if not summary.selection or not summary.test:
        return []
    return [RECOMMENDED, ENSEMBLE, summary.selection.best_baseline, *architectures_tested(summary)]


def category_scores(results: Results) -> Table:
    summary, methods = results.summary, side_by_side(results.summary)
    names, sizes = categories_by_size(summary)[:MOST_CATEGORIES], summary.data.categories | {ALL: summary.data.series}
    rows: list[Row] = []
    if names and (test := summary.test):
        for name in (ALL, *names):
            rows.append(
                {"category": name, "series": sizes[name], **{each: test.scores[each].get(name) for each in methods}}
            )
    return Table(f"Test {metric_label(results)} by category", rows, largest_note(len(names), summary).strip(), marked=0)


def step_scores(results: Results) -> Table:
    summary, methods = results.summary, side_by_side(results.summary)
    rows: list[Row] = []
    if summary.protocol.horizon > 1 and (test := summary.test):
        columns = {name: scores_along_horizon(test, name) for name in methods}
        rows = [{"step": step, **{name: columns[name].get(step) for name in methods}} for step in columns[methods[0]]]
    return Table(f"Test {metric_label(results)} by step of the horizon", rows)


def scores_along_horizon(test: Evaluation, method: str) -> Row:
    """The score at each step, then over spans of steps such as "1-4"."""
    steps: Row = {str(step): score for step, score in enumerate(test.by_step[method], 1)}
    return steps | {f"1-{last}": score for last, score in test.up_to_step[method].items()}


def training_costs(results: Results) -> Table:
    selection = results.summary.selection
    rows: list[Row] = [
        {
            "architecture": name,
            "parameters": each.cost.parameters,
            "batches to settle": each.settled_batches,
            "seconds to settle": each.settled_seconds,
            "training seconds": each.cost.training_seconds,
            "compile seconds": each.cost.compile_seconds,
            "peak memory (MB)": round(each.cost.peak_memory_mb),
        }
        for name, each in (selection.learning_curves if selection else {}).items()
    ]
    note = (
        "At the winner's other settings. A loss has settled once its validation value stays within 1% of its last. "
        "Compiling takes no time where a worker already held the program, and memory is the whole worker's."
    )
    return Table("How each architecture trains", rows, note)


def study_list(studies: Sequence[Results]) -> Table:
    rows: list[Row] = []
    for results in studies:
        summary, board = results.summary, results.leaderboards[ALL]
        rows.append(
            {
                "study": summary.name,
                "data": summary.data.source,
                "series": summary.data.series,
                "state": results.state,
                "trials": len(results.counted),
                "metric": metric_label(results),
                "best validation": board[0].score if board else None,
                "recommended test": summary.test.scores[RECOMMENDED].get(ALL) if summary.test else None,
            }
        )
    return Table("Studies", rows)
