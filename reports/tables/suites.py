"""Several studies of one command, such as M3's four, taken together."""

from collections.abc import Mapping, Sequence

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results

from ..wording.terms import OVERALL, metric_label
from ..wording.text import joined
from .scoreboards import in_order
from .table import Row, Table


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
