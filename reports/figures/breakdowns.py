"""How far each architecture lies from the best baseline on the test block, by category and by step."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lstmsweep.objectives import Block, Flags, Floats, scores_by_category, scores_by_step
from lstmsweep.storage import Results

from ..wording.terms import architectures_tested

GROUPS = 10
_T_QUANTILE = 2.262
"""Student's t at 97.5%, with `GROUPS` - 1 degrees of freedom."""


class Gap(NamedTuple):
    difference: float
    margin: float | None
    """Half the width of its 95% interval. None where there are fewer series than groups."""


@dataclass(frozen=True)
class Gaps:
    by_category: dict[str, dict[str, Gap]]
    by_step: dict[str, dict[int, Gap]]
    """Both by architecture first."""


def gaps(results: Results) -> Gaps:
    """The intervals are by random groups: the series are dealt into groups, and the groups' differences vary as those
    of independent studies would. That holds for every metric, and scores each point only once more."""
    summary, architectures = results.summary, architectures_tested(results.summary)
    if not summary.selection or not summary.test:
        return Gaps({}, {})
    test, baseline, metric = summary.test, summary.selection.best_baseline, summary.protocol.metric
    groups = _groups(results.split.test)
    forecasts = results.test_forecasts([*architectures, baseline]) if groups else {}
    categories = {
        name: [scores_by_category(metric, block, forecast[rows]) for block, rows in groups]
        for name, forecast in forecasts.items()
    }
    steps = {
        name: np.array([scores_by_step(metric, block, forecast[rows]) for block, rows in groups])
        for name, forecast in forecasts.items()
    }

    def in_category(name: str, category: str) -> Gap:
        pairs = zip(categories.get(name, ()), categories.get(baseline, ()), strict=True)
        parts = np.array([ours[category] - theirs[category] for ours, theirs in pairs if category in ours])
        return Gap(test.scores[name][category] - test.scores[baseline][category], _margin(parts))

    def along_steps(name: str) -> dict[int, Gap]:
        parts = steps[name] - steps[baseline] if groups else np.empty((0, summary.protocol.horizon))
        return {
            step + 1: Gap(ours - theirs, _margin(parts[:, step]))
            for step, (ours, theirs) in enumerate(zip(test.by_step[name], test.by_step[baseline], strict=True))
            if ours is not None and theirs is not None
        }

    return Gaps(
        {name: {category: in_category(name, category) for category in test.scores[name]} for name in architectures},
        {name: along_steps(name) for name in architectures},
    )


def _groups(block: Block) -> list[tuple[Block, Flags]]:
    """Each group's block and its rows. Dealing category by category gives every group its share of each."""
    series = np.unique(block.series)
    if len(series) < GROUPS:
        return []
    shuffled = np.random.default_rng(0).permutation(series)
    dealt = shuffled[np.argsort(block.panel.category_codes[1][shuffled], kind="stable")]
    hands = [np.sort(dealt[first::GROUPS]) for first in range(GROUPS)]
    return [(block.of_series(hand), np.isin(block.series, hand)) for hand in hands]


def _margin(differences: Floats) -> float | None:
    if len(differences) < GROUPS or np.isnan(differences).any():
        return None
    return _T_QUANTILE * float(np.std(differences, ddof=1)) / math.sqrt(GROUPS)
