"""Selection: retrain the best few configs on each fold, and make every choice on the folds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lstmsweep.objectives import (
    ALL,
    BEST_CONFIG,
    ENSEMBLE,
    RECOMMENDED,
    BaselineMethod,
    Block,
    Calibration,
    CategoryWinner,
    Comparison,
    Entry,
    Finalist,
    Flags,
    Floats,
    FoldSpan,
    Forecast,
    Networks,
    Pair,
    Points,
    Scores,
    Selection,
    Trial,
    blend_weights,
    compare,
    dominant_series,
    fresh_members,
    leaderboards,
    ranked,
    score,
    scores_by_category,
    shortlist,
)
from lstmsweep.storage import Plan

from ..execution.scheduler import Runner
from .folds import FoldContest
from .learning_curves import learning_curves

_RETRAINED_CATEGORIES = 8
_LEFT_OUT_BEYOND = 0.05
"""A finalist stays out of the ensemble if it is told from the best, and is worse by more than this share."""


@dataclass(frozen=True)
class Validated:
    """Each method's forecasts of the folds, by its name."""

    blocks: tuple[Block, ...]
    points: Points
    forecasts: dict[str, Forecast]

    def by_fold(self, forecast: Forecast) -> Iterator[tuple[Block, Forecast]]:
        ends = np.cumsum([len(block) for block in self.blocks])
        for block, end in zip(self.blocks, ends, strict=True):
            yield block, forecast.take(slice(end - len(block), end))

    def tables(self) -> Iterator[tuple[Block, dict[str, Floats]]]:
        """Each fold, with every method's point forecasts of it."""
        for parts in zip(*map(self.by_fold, self.forecasts.values()), strict=True):
            yield parts[0][0], {name: forecast.point for name, (_, forecast) in zip(self.forecasts, parts, strict=True)}

    def fold_scores(self, metric: str, forecast: Forecast) -> tuple[float | None, ...]:
        scores = (score(metric, block, each.point) for block, each in self.by_fold(forecast))
        return tuple(None if np.isnan(each) else each for each in scores)

    def mean_scores(self, metric: str, forecast: Forecast) -> Scores:
        """Overall and by category, the mean over the folds that have a score."""
        folds = [scores_by_category(metric, block, each.point) for block, each in self.by_fold(forecast)]
        return {name: float(np.mean([each[name] for each in folds if name in each])) for name in folds[-1]}


def select(
    runners: Sequence[Runner], new_runner: Callable[[str, Block], Runner], plan: Plan, trials: list[Trial]
) -> tuple[Selection, Validated]:
    """`runners` has one for each fold. The last fold is the validation block, which the search was scored on."""
    validation, protocol, boards = runners[-1], runners[-1].task.protocol, leaderboards(trials, plan.space)
    metric, leaders, winners = protocol.metric, shortlist(boards[ALL]), _contenders(validation.task.block, boards)
    retrained = {
        entry: Networks(f"trial_{entry.trial}", fresh_members(entry.config, protocol.seed))
        for entry in (*leaders, *winners.values())
    }
    baselines = [BaselineMethod(name) for name in plan.baselines]
    contest = FoldContest(runners, new_runner, [*retrained.values(), *baselines]).run("finalists and baselines")

    folds = Validated(
        contest.blocks, Points.of(*contest.blocks), {each.name: contest.forecast(each) for each in baselines}
    )
    # If no finalist works, asking for the first one's forecast raises with the cause.
    working = [entry for entry in leaders if contest.works(retrained[entry])] or leaders[:1]
    networks = {entry: contest.forecast(retrained[entry]) for entry in working}
    closest = min(folds.forecasts.values(), key=lambda each: score(metric, folds.points, each.point))
    dominant = dominant_series(metric, folds.points, [each.point for each in (closest, *networks.values())])
    usual = ~np.isin(folds.points.owners, list(dominant))

    sizes = {trial.number: trial.cost.parameters for trial in trials if trial.cost}
    finalists = _finalists(validation, folds, usual, networks, sizes)
    best, lowest = finalists[0], min(each.mean for each in finalists)
    kept = [each for each in finalists if each.tied or each.mean <= lowest * (1 + _LEFT_OUT_BEYOND)]
    members = tuple(member for finalist in kept for member in finalist.members)
    chosen = [Networks(BEST_CONFIG, best.members), Networks(ENSEMBLE, members)]
    forecasts = {each.name: contest.forecast(each) for each in chosen} | folds.forecasts

    points, rivals = (
        folds.points.take(usual),
        {name: forecasts[name].take(usual) for name in (ENSEMBLE, *plan.baselines)},
    )
    weights = blend_weights(metric, points, rivals)
    forecasts = {RECOMMENDED: Forecast.blend_of((forecasts[name], each) for name, each in weights.items())} | forecasts
    contenders = {
        name: contest.forecast(retrained[each]) for name, each in winners.items() if contest.works(retrained[each])
    }
    contest.clear()

    selection = Selection(
        finalists=finalists,
        members=members,
        recommended=next(iter(weights)) if len(weights) == 1 else "blend",
        weights=weights,
        best_baseline=min(plan.baselines, key=lambda name: score(metric, points, rivals[name].point)),
        category_winners=_category_winners(metric, folds.points, boards, contenders, forecasts[BEST_CONFIG]),
        edges=plan.space.edges(best.config),
        scores={name: folds.mean_scores(metric, each) for name, each in forecasts.items()},
        folds=tuple(map(FoldSpan.of, folds.blocks)),
        fold_scores={name: folds.fold_scores(metric, each) for name, each in forecasts.items()},
        dominant={folds.points.panel.ids[series]: share for series, share in dominant.items()},
        fallbacks={name: each.fallbacks for name, each in forecasts.items() if each.fallbacks},
        calibration=Calibration.fit(folds.blocks[-1], forecasts[RECOMMENDED].point[-len(folds.blocks[-1]) :]),
        learning_curves=learning_curves(validation, plan.space, best),
    )
    forecasts |= {retrained[entry].name: each for entry, each in networks.items()}
    return selection, Validated(folds.blocks, folds.points, forecasts)


def _contenders(block: Block, boards: dict[str, list[Entry]]) -> dict[str, Entry]:
    """The winners of the largest categories. Retraining every winner could cost more than the search."""
    names, codes = block.panel.category_codes
    sizes = dict(zip(names, np.bincount(codes[block.series], minlength=len(names)), strict=True))
    largest = sorted((name for name in boards if name != ALL), key=lambda name: -sizes[name])
    return {name: boards[name][0] for name in largest[:_RETRAINED_CATEGORIES]}


def _finalists(
    runner: Runner, folds: Validated, usual: Flags, forecasts: Mapping[Entry, Forecast], sizes: Mapping[int, int]
) -> tuple[Finalist, ...]:
    """`usual` marks the rows that choose: those of every series but the dominant ones."""
    protocol, points = runner.task.protocol, folds.points.take(usual)
    choosing = {entry: forecast.take(usual) for entry, forecast in forecasts.items()}
    entries = ranked(protocol.metric, points, choosing, sizes)
    # The best was picked from among them, so every pair of finalists could have been the one compared.
    pairs = max(1, len(entries) * (len(entries) - 1) // 2)
    return tuple(
        Finalist(
            entry.trial,
            entry.config,
            tuple(member.seed for member in fresh_members(entry.config, protocol.seed)),
            tuple(each for each in folds.fold_scores(protocol.metric, forecasts[entry]) if each is not None),
            compare(protocol.metric, Pair(points, choosing[entry], choosing[entries[0]]), tests=pairs),
        )
        for entry in entries
    )


def _category_winners(
    metric: str, points: Points, boards: dict[str, list[Entry]], contenders: Mapping[str, Forecast], best: Forecast
) -> dict[str, CategoryWinner]:
    def against_best(category: str) -> Comparison | None:
        if category not in contenders:
            return None
        pair = Pair(points, contenders[category], best).take(points.panel.categories[points.owners] == category)
        # The winner was picked on these very series, so every config in every category counts as a test.
        return compare(metric, pair, tests=(len(boards) - 1) * len(boards[category]))

    return {
        category: CategoryWinner(board[0].trial, board[0].config, against_best(category))
        for category, board in boards.items()
        if category != ALL
    }
