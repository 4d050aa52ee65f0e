"""Selection: retrain the best few configs on each fold, and make every choice on the folds."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import (
    ALL,
    BEST_CONFIG,
    ENSEMBLE,
    RECOMMENDED,
    Blend,
    Block,
    CategoryWinner,
    Comparison,
    Entry,
    Finalist,
    Flags,
    FoldSpan,
    Forecast,
    Networks,
    Pair,
    Points,
    Selection,
    StudyProtocol,
    Trial,
    baseline_method,
    blend_weights,
    compare,
    dominant_series,
    ensemble_members,
    fresh_members,
    leaderboards,
    ranked,
    score,
    shortlist,
)
from lstmsweep.storage import Plan

from ..execution.scheduler import Runner
from .folds import FoldContest
from .validated import Validated

_RETRAINED_CATEGORIES = 8
_LEFT_OUT_BEYOND = 0.05
"""A finalist stays out of the ensemble if it is told from the best, and is worse by more than this share."""


def select(
    blocks: tuple[Block, ...],
    runner: Callable[[str, Block], Runner],
    protocol: StudyProtocol,
    plan: Plan,
    trials: list[Trial],
) -> tuple[Selection, Validated]:
    """`blocks` are the folds. The last one is the validation block, which the search was scored on."""
    metric, boards = protocol.metric, leaderboards(trials, plan.space)
    leaders, winners = shortlist(boards[ALL]), _contenders(blocks[-1], boards)
    retrained = {
        entry: Networks(f"trial_{entry.trial}", fresh_members(entry.config, protocol.seed))
        for entry in (*leaders, *winners.values())
    }
    baselines = [baseline_method(name) for name in plan.baselines]
    methods = [*(retrained[each] for each in leaders), *baselines]
    contest = FoldContest(blocks, runner, methods, [retrained[each] for each in winners.values()])
    contest.run("finalists and baselines")

    forecasts = {each.name: contest.scored_forecast(each, metric) for each in baselines}
    folds = Validated(metric, blocks, Points.of(*blocks), forecasts)
    scored = {name: folds.scorable(each) for name, each in folds.forecasts.items()}
    # If no finalist works, asking for the first one's forecast raises with the cause.
    working = [entry for entry in leaders if contest.works(retrained[entry])] or leaders[:1]
    networks = {entry: contest.scored_forecast(retrained[entry], metric) for entry in working}
    closest = min(scored.values(), key=lambda each: score(metric, folds.points, each))
    dominant = dominant_series(metric, folds.points, (closest, *networks.values()))
    # The rows that choose. A slice of them all copies nothing.
    usual = ~np.isin(folds.points.owners, list(dominant)) if dominant else slice(None)
    points = folds.points.take(usual)

    sizes = {trial.number: trial.cost.parameters for trial in trials if trial.cost}
    finalists = _finalists(protocol, folds, points, usual, networks, sizes)
    best, lowest = finalists[0], min(each.mean for each in finalists)
    kept = [each for each in finalists if each.tied or each.mean <= lowest * (1 + _LEFT_OUT_BEYOND)]
    trained = tuple(member for finalist in kept for member in finalist.members)
    best_config, ensemble = Networks(BEST_CONFIG, best.members), Networks(ENSEMBLE, trained)
    forecasts = {each.name: contest.scored_forecast(each, metric) for each in (best_config, ensemble)} | forecasts

    rivals = {name: each.take(usual) for name, each in scored.items()}
    rival_points = {name: each.point for name, each in rivals.items()}
    weights = blend_weights(metric, points, forecasts[ENSEMBLE].point[usual], rival_points)
    recommended = Blend.of(RECOMMENDED, ensemble, weights)
    forecasts = {RECOMMENDED: contest.scored_forecast(recommended, metric)} | forecasts
    scored = forecasts | scored
    contenders = {name: contest.last_forecast(retrained[each], metric) for name, each in winners.items()}
    category_winners = _category_winners(
        metric, blocks[-1], boards, contenders, contest.last_forecast(best_config, metric)
    )

    selection = Selection(
        finalists=finalists,
        members=ensemble_members([each.members for each in kept]),
        recommended=next(iter(weights)) if len(weights) == 1 else "blend",
        weights=weights,
        best_baseline=min(plan.baselines, key=lambda name: score(metric, points, rivals[name])),
        category_winners=category_winners,
        edges=plan.space.edges(best.config),
        scores={name: folds.mean_scores(each) for name, each in scored.items()},
        folds=tuple(map(FoldSpan.of, folds.blocks)),
        fold_scores={name: folds.fold_scores(each) for name, each in scored.items()},
        dominant={folds.points.panel.ids[series]: share for series, share in dominant.items()},
        fallbacks={name: each.fallbacks for name, each in forecasts.items() if each.fallbacks},
        calibration=contest.calibration(recommended, dominant),
    )
    forecasts |= {retrained[entry].name: each for entry, each in networks.items()}
    return selection, replace(folds, forecasts=forecasts)


def _contenders(block: Block, boards: dict[str, list[Entry]]) -> dict[str, Entry]:
    """The winners of the largest categories. Retraining every winner could cost more than the search."""
    names, codes = block.panel.category_codes
    sizes = dict(zip(names, np.bincount(codes[block.series], minlength=len(names)), strict=True))
    largest = sorted((name for name in boards if name != ALL), key=lambda name: -sizes[name])
    return {name: boards[name][0] for name in largest[:_RETRAINED_CATEGORIES]}


def _finalists(
    protocol: StudyProtocol,
    folds: Validated,
    points: Points,
    usual: Flags | slice,
    forecasts: Mapping[Entry, Forecast],
    sizes: Mapping[int, int],
) -> tuple[Finalist, ...]:
    """`usual` marks the rows that choose: those of every series but the dominant ones. `points` are those rows."""
    choosing = {entry: forecast.take(usual) for entry, forecast in forecasts.items()}
    entries = ranked(protocol.metric, points, choosing, sizes)
    # The best was picked from among them, so every pair of finalists could have been the one compared.
    pairs = max(1, len(entries) * (len(entries) - 1) // 2)
    return tuple(
        Finalist(
            entry.trial,
            entry.config,
            tuple(member.seed for member in fresh_members(entry.config, protocol.seed)),
            tuple(each for each in folds.fold_scores(forecasts[entry]) if each is not None),
            compare(protocol.metric, Pair(points, choosing[entry], choosing[entries[0]]), tests=pairs),
        )
        for entry in entries
    )


def _category_winners(
    metric: str,
    block: Block,
    boards: dict[str, list[Entry]],
    contenders: Mapping[str, Forecast | None],
    best: Forecast | None,
) -> dict[str, CategoryWinner]:
    """The forecasts are of the validation `block`, under seeds that the search has not used."""
    points = Points.of(block)

    def against_best(category: str) -> Comparison | None:
        if (contender := contenders.get(category)) is None or best is None:
            return None
        pair = Pair(points, contender, best).take(block.panel.categories[block.series] == category)
        # The winner was picked on these very series, so every config in every category counts as a test.
        return compare(metric, pair, tests=(len(boards) - 1) * len(boards[category]))

    return {
        category: CategoryWinner(board[0].trial, board[0].config, against_best(category))
        for category, board in boards.items()
        if category != ALL
    }
