"""Scores as CSV, with every digit: one table, for a spreadsheet or a script."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results, csv_text

from ..wording.terms import OVERALL


def study_csv(results: Results, series: Sequence[int] = ()) -> str:
    """A row for each method and category, or for each of the `series` if any are named."""
    return csv_text(results.series_scores.iloc[list(series)] if series else _scores(results))


def suite_csv(studies: Sequence[Results], overall: Mapping[str, float]) -> str:
    tested = [each for each in studies if each.summary.test]
    tables = [_scores(each).assign(study=each.summary.name) for each in tested or studies]  # With none, it says why.
    if overall:
        score = f"test_{studies[0].summary.protocol.metric}"
        tables.append(
            pd.DataFrame({"study": OVERALL, "method": list(overall), "category": ALL, score: list(overall.values())})
        )
    return csv_text(pd.concat(tables).set_index("study").reset_index()) if tables else ""


def _scores(results: Results) -> pd.DataFrame:
    table, biases = results.scores_table(), results.test_biases()
    keys = zip(table["method"], table["category"], strict=True)
    return table.assign(test_bias=[biases[method].get(category, math.nan) for method, category in keys])
