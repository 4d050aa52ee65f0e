"""Several studies of one command, such as M3's four, taken together."""

from collections.abc import Mapping, Sequence

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results

from ..m3.published import OVERALL
from ..wording.terms import metric_label
from ..wording.text import joined, number
from .scoreboards import in_order
from .table import Row, Table

_ANSWERS = {
    "worse": "In this period, the LSTM adds nothing on {names}: it did worse than the baseline that was best on "
    "validation.",
    "tied": "In this period, the LSTM adds nothing measurable on {names}.",
    "better": "The LSTM beat the baseline that was best on validation on {names}.",
    "too little data": "There is too little data to judge the LSTM on {names}.",
    "untested": "There is no test score for {names}.",
}
"""In the order they are told: bad news first."""


def suite_verdict(studies: Sequence[Results], overall: Mapping[str, float]) -> list[str]:
    names: dict[str, list[str]] = {outcome: [] for outcome in _ANSWERS}
    for summary in (each.summary for each in studies):
        names[summary.test.lstm.comparison.standing if summary.test else "untested"].append(summary.name)
    sentences = [_ANSWERS[outcome].format(names=joined(each)) for outcome, each in names.items() if each]
    if overall:
        sentences.append(
            f"Over all of them, recommended has a test {metric_label(studies[0])} of {number(overall['recommended'])}, "
            f"and the LSTM ensemble of {number(overall['ensemble'])}."
        )
    return sentences or ["None of these studies is left."]


def suite_scores(studies: Sequence[Results], overall: Mapping[str, float]) -> Table:
    tests = {each: each.summary.test for each in studies if each.summary.test}
    metrics = list(dict.fromkeys(map(metric_label, tests)))
    columns = {
        each.summary.name + (f" ({metric_label(each)})" if len(metrics) > 1 else ""): test.scores
        for each, test in tests.items()
    }
    rows: list[Row] = [
        {
            "method": method,
            **{heading: scores.get(method, {}).get(ALL) for heading, scores in columns.items()},
            OVERALL: overall.get(method),
        }
        for method in in_order(dict.fromkeys(method for scores in columns.values() for method in scores))
    ]
    note = "The overall score weighs every forecast point the same, as M3 did." if overall else ""
    return Table(f"Test {joined(metrics)} in each study", rows, note, marked=0)
