"""How far each architecture lies from the best baseline on the test block, by category and by step."""

from collections.abc import Sequence
from dataclasses import dataclass

from lstmsweep.objectives import Comparison, Forecast, Pair, Points, compare
from lstmsweep.search_spaces import point_metric
from lstmsweep.storage import Results

from ..wording.terms import architectures_tested


@dataclass(frozen=True)
class Breakdown:
    """Both are by architecture first."""

    by_category: dict[str, dict[str, Comparison]]
    by_step: dict[str, dict[int, Comparison]]


def breakdown(results: Results, baseline: str, categories: Sequence[str], steps: Sequence[int]) -> Breakdown:
    """For a tested study. The steps are counted from 1, and a part with nothing scored is left out."""
    metric, points = point_metric(results.summary.protocol.metric), Points.of(results.split.test)
    forecasts = results.test_forecasts([*architectures_tested(results.summary), baseline])
    theirs = Forecast(forecasts.pop(baseline))
    row_categories = points.panel.categories[points.owners]
    rows = {name: each for name in categories if (each := row_categories == name).any()}
    found = Breakdown({}, {})
    for name, ours in forecasts.items():
        pair = Pair(points, Forecast(ours), theirs)
        in_categories = {category: compare(metric, pair.take(each)) for category, each in rows.items()}
        at_steps = {step: compare(metric, pair.at_step(step - 1)) for step in steps}
        found.by_category[name] = {category: each for category, each in in_categories.items() if each.units}
        found.by_step[name] = {step: each for step, each in at_steps.items() if each.units}
    return found
