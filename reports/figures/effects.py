"""The numbers behind the figures of the search. All are validation scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from lstmsweep.objectives import ALL, Entry, Trial
from lstmsweep.search_spaces import Network
from lstmsweep.storage import Results

from ..wording.terms import categories_by_size


class Point(NamedTuple):
    x: float
    score: float
    entry: Entry


@dataclass(frozen=True)
class Shortfalls:
    entries: list[Entry]
    categories: list[str]
    percents: list[list[float | None]]
    """For each entry and category, how far its score lies above the category's best."""


def shortfalls(results: Results, top: int, most_categories: int) -> Shortfalls:
    """How the configs that lead overall do in the largest categories."""
    boards, trials = results.leaderboards, _by_number(results)
    names = [name for name in categories_by_size(results.summary) if name in boards][:most_categories]
    entries, categories = boards[ALL][:top], [ALL, *names] if names else []

    def percent(entry: Entry, category: str) -> float | None:
        score, best = trials[entry.trial].curves[entry.config.epochs].get(category), boards[category][0].score
        if score == best:
            return 0.0
        return 100 * (score / best - 1) if score is not None and best else None

    return Shortfalls(entries, categories, [[percent(entry, name) for name in categories] for entry in entries])


def setting_effect(results: Results, setting: str) -> dict[str, dict[int, float]]:
    """A typical score for each architecture and each value of `setting`.

    For 32 units, it is the median over the networks that have 32 units, each at its best epochs value.
    """
    epochs_values = results.summary.plan.space.dimensions["epochs"]
    best: dict[tuple[str, int], dict[Network, float]] = {}
    for trial in results.counted:
        network = trial.config.network
        for epochs, scores in trial.curves.items():
            if ALL in scores and epochs in epochs_values:
                value = epochs if setting == "epochs" else getattr(network, setting)
                networks = best.setdefault((network.architecture, value), {})
                networks[network] = min(scores[ALL], networks.get(network, scores[ALL]))
    effect: dict[str, dict[int, float]] = {}
    for architecture, value in sorted(best):
        effect.setdefault(architecture, {})[value] = median(best[architecture, value].values())
    return effect


def progress(results: Results) -> tuple[list[Point], list[float]]:
    """Each scored trial in the order it was run, and the best score up to it."""
    points = sorted((Point(each.trial, each.score, each) for each in results.leaderboards[ALL]), key=lambda p: p.x)
    return points, list(accumulate((point.score for point in points), min))


def costs(results: Results) -> list[Point]:
    """Each network's training seconds and its best score. A grid's trials of one network share one run."""
    trials, points = _by_number(results), dict[Network, Point]()
    for entry in results.leaderboards[ALL]:
        if cost := trials[entry.trial].cost:
            points.setdefault(entry.config.network, Point(cost.training_seconds, entry.score, entry))
    return list(points.values())


def ceiling(scores: Iterable[float]) -> float:
    """The highest score worth drawing. One network gone astray would squeeze all the others into a line."""
    return 2 * median(scores) or float("inf")


def _by_number(results: Results) -> dict[int, Trial]:
    return {trial.number: trial for trial in results.trials}
