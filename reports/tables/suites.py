"""Several studies of one command, such as M3's four, taken together."""

from collections.abc import Mapping, Sequence

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results

from ..wording.meanings import meanings
from ..wording.terms import OVERALL, metric_label
from ..wording.text import joined
from .scoreboards import in_order
from .table import Row, Table, facts_table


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
            OVERALL: overall.get(method),
            **{heading: scores.get(method, {}).get(ALL) for heading, scores in columns.items()},
        }
        for method in in_order(dict.fromkeys(method for scores in columns.values() for method in scores))
    ]
    note = "The overall score weighs every forecast point the same, as M3 did." if overall else ""
    return Table(f"Test {joined(metrics)} in each study", rows, note, marked=0)


def suite_glossary(studies: Sequence[Results]) -> Table:
    """What the rows and the numbers of `suite_scores` are."""
    methods = in_order(name for each in studies if each.summary.test for name in each.summary.test.scores)
    metrics = [each.summary.protocol.metric for each in studies if each.summary.test]
    return facts_table("What the names mean", meanings(methods, metrics).items())
