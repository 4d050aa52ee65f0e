"""Single series' test scores, as tables."""

from collections.abc import Sequence

import numpy as np

from lstmsweep.objectives import ALL, ENSEMBLE, RECOMMENDED, Ints
from lstmsweep.search_spaces import METRICS, InputError, matching, point_metric, repeated
from lstmsweep.storage import Results

from ..wording.text import some_of
from .table import Row, Table

_WORST = 10


def series_metric(results: Results) -> str:
    return METRICS[point_metric(results.summary.protocol.metric)].label


def find_series(results: Results, ids: str | Sequence[str]) -> list[int]:
    """The place in the study's panel of each id, which may differ from the series' own in letter case."""
    places = []
    for name in repeated("--series", ids):
        known = results.panel.ids.tolist()
        if len(found := matching(known, name)) != 1:
            hint = some_of(found or [each for each in known if name.casefold() in each.casefold()] or known)
            raise InputError(f'The study "{results.summary.name}" has no series "{name}". It has: {hint}.')
        places.append(known.index(found[0]))
    return places


def worst_first(results: Results) -> Ints:
    """The series that have a test score, by that of `recommended`."""
    scores = results.series_scores[RECOMMENDED].to_numpy()
    return np.argsort(-scores, kind="stable")[: np.sum(~np.isnan(scores))]


def worst_series(results: Results) -> Table:
    several = results.summary.test and results.summary.data.series > 1
    rows = _rows(results, worst_first(results)[:_WORST].tolist()) if several else []
    note = "The bias is that of recommended. series_scores.csv has every series and every method."
    return Table(f"The worst series, by test {series_metric(results)}", rows, note, links_series=True)


def named_series(results: Results, series: Sequence[int]) -> Table:
    return Table(f"Test {series_metric(results)} of the series that you named", _rows(results, series))


def _rows(results: Results, series: Sequence[int]) -> list[Row]:
    if not (selection := results.summary.selection):
        return []
    headings = {name: name for name in (RECOMMENDED, ENSEMBLE, selection.best_baseline)} | {"bias": "bias %"}
    return [
        {
            "series": row["unique_id"],
            **{heading: row[column] for column, heading in headings.items()},
            "category": None if row["category"] == ALL else row["category"],
        }
        for row in results.series_scores.iloc[list(series)].to_dict("records")
    ]
