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
    """For each category's best entry, how much worse it is in each category than the best there."""


def shortfalls(results: Results, most_categories: int) -> Shortfalls:
    """How the best config overall, and that of each of the largest categories, does in all of them."""
    boards, trials = results.leaderboards, _by_number(results)
    names = [name for name in categories_by_size(results.summary) if name in boards][:most_categories]
    categories = [ALL, *names] if names else []
    entries = [boards[name][0] for name in categories]

    def percent(entry: Entry, category: str) -> float | None:
        score, best = trials[entry.trial].curves[entry.config.epochs].get(category), boards[category][0].score
        if score == best:
            return 0.0
        return 100 * (score / best - 1) if score is not None and best else None

    return Shortfalls(entries, categories, [[percent(entry, name) for name in categories] for entry in entries])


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
