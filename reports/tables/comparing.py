"""What `compare` and `score` found, and the tables and sentences that say it."""

from dataclasses import dataclass
from typing import NamedTuple

from lstmsweep.objectives import ALL, RECOMMENDED, Comparison, Scorecard
from lstmsweep.search_spaces import METRICS

from ..wording.answers import seen_in_training
from ..wording.meanings import explained
from ..wording.terms import CONFIDENCE, difference, evidence, interval
from ..wording.text import counted, joined, number, some_of
from .table import Row, Table

_MOST_CATEGORIES = 300
_STANDINGS = {
    "better": "{first} is better than {second}, by more than luck: {scores}.",
    "worse": "{first} is worse than {second}, by more than luck: {scores}.",
    "tied": "{first} cannot be told from {second}: {scores}.",
    "lucky": "{first} did {side} than {second} in this period, but that cannot be told from luck: {scores}.",
    "too little data": "There is too little data to judge {first} against {second}: {scores}.",
}


@dataclass(frozen=True)
class Compared:
    study: str
    card: Scorecard
    shared: int
    tested: int
    """How many of the study's test points every method has a forecast of, and how many there are."""
    shared_in_folds: int
    baselines: tuple[str, ...]
    """Those of the study that are scored here, alone or in its blend."""

    @property
    def sentences(self) -> list[str]:
        folds = f"{self.shared_in_folds:,} in its folds" if self.shared_in_folds else "none in its folds"
        shared = (
            f"All the methods share {self.shared:,} of the {self.tested:,} test points of {self.study}, and {folds}."
        )
        pairs = [pair for pair in self.card.comparisons if pair[0] == RECOMMENDED]
        standings = [_standing(self.card, *pair) for pair in pairs]
        return [shared, *standings, *_dominant(self.card), *seen_in_training(self.baselines)]

    @property
    def tables(self) -> list[Table]:
        return [_scores(self.card, {}), _categories(self.card), _standings(self.card)]


class Miss(NamedTuple):
    series: str
    score: float
    forecast: float
    actual: float
    """Both are totals over the scored points."""


@dataclass(frozen=True)
class Scored:
    source: str
    card: Scorecard
    arrived: int
    forecast: int
    """How many of the file's points have an actual, and how many there are."""
    coverage: dict[str, dict[str, float]]
    """By method and level, the percentage of the actuals inside the interval."""
    worst: list[Miss]
    unknown_ids: list[str]

    @property
    def sentences(self) -> list[str]:
        found = [f"{self.arrived:,} of the {counted(self.forecast, 'forecast')} in {self.source} have an actual."]
        if self.unknown_ids:
            found.append(f"The data lacks {len(self.unknown_ids):,} of its series: {some_of(self.unknown_ids)}.")
        if not self.card.comparisons and "naive" not in self.card.scores:
            found.append("The data has no history before the forecasts, so there is no naive forecast to compare with.")
        return [*found, *(_standing(self.card, *pair) for pair in self.card.comparisons), *_dominant(self.card)]

    @property
    def tables(self) -> list[Table]:
        label = METRICS[self.card.metric].label
        rows: list[Row] = [
            {"series": each.series, label: each.score, "total forecast": each.forecast, "total actual": each.actual}
            for each in self.worst
        ]
        worst = Table(f"The series that went most wrong in {next(iter(self.card.scores))}", rows)
        return [_scores(self.card, self.coverage), _categories(self.card), _standings(self.card), worst]


def _scores(card: Scorecard, coverage: dict[str, dict[str, float]]) -> Table:
    rows: list[Row] = [
        {
            "method": method,
            METRICS[card.metric].label: scores.get(ALL),
            "bias %": card.biases[method].get(ALL),
            **{f"% inside the {level}% interval": share for level, share in coverage.get(method, {}).items()},
        }
        for method, scores in card.scores.items()
    ]
    return Table("Scores", rows, f"Lower is better. {explained(card.scores, [card.metric, 'bias'])}")


def _categories(card: Scorecard) -> Table:
    names = [name for name in next(iter(card.scores.values())) if name != ALL][:_MOST_CATEGORIES]
    rows: list[Row] = [
        {"category": name, **{key: each.get(name) for key, each in card.scores.items()}} for name in names
    ]
    return Table(f"{METRICS[card.metric].label} by category", rows if len(rows) > 1 else [])


def _standings(card: Scorecard) -> Table:
    rows: list[Row] = [
        {
            "method": first,
            "against": second,
            "difference": difference(each),
            f"{CONFIDENCE} interval": interval(each),
            "over": evidence(each),
            "standing": each.standing,
        }
        for (first, second), each in card.comparisons.items()
    ]
    return Table("Standings", rows)


def _standing(card: Scorecard, first: str, second: str) -> str:
    comparison: Comparison = card.comparisons[first, second]
    ours, theirs = (number(card.scores[name].get(ALL)) for name in (first, second))
    kind = "lucky" if comparison.standing == "tied" and comparison.leads_in_period else comparison.standing
    side = "better" if comparison.difference < 0 else "worse"
    scores = f"{METRICS[card.metric].label} {ours}, against {theirs}"
    return _STANDINGS[kind].format(first=first, second=second, side=side, scores=scores)


def _dominant(card: Scorecard) -> list[str]:
    named = joined([f'"{series}" holds {share:.0%}' for series, share in card.dominant.items()])
    return [f"The series {named} of a method's score, and no standing rests on that."] if named else []
