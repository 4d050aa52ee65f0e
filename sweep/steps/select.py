"""Selection: retrain the best few configs on fresh seeds, and make every choice on validation."""

from itertools import islice

import numpy as np

from lstmsweep.objectives import (
    ALL,
    BEST_CONFIG,
    ENSEMBLE,
    RECOMMENDED,
    BaselineMethod,
    Calibration,
    CategoryWinner,
    Comparison,
    Cost,
    CurveJob,
    Entry,
    Finalist,
    Floats,
    LearningCurve,
    Member,
    Networks,
    Selection,
    blended,
    compare,
    recommendation,
    score,
    scores_by_category,
)
from lstmsweep.search_spaces import Config, Network, Space, in_turns
from lstmsweep.storage import Plan

from ..execution.scheduler import Failure, Runner
from .contest import Contest

FINALISTS = 5
SEEDS = 3
_RETRAINED_CATEGORIES = 8
_CURVE_POINTS = 20
_SETTLED_WITHIN = 0.01
_LEFT_OUT_BEYOND = 0.05
"""A finalist stays out of the ensemble if it is told from the best, and is worse by more than this share."""


def select(runner: Runner, plan: Plan, boards: dict[str, list[Entry]]) -> tuple[Selection, dict[str, Floats]]:
    """The choices, and each method's validation forecasts."""
    block, protocol = runner.task.block, runner.task.protocol
    shortlist, contenders = _shortlist(boards[ALL]), _contenders(runner, boards)
    retrained = [_retrained(runner, entry) for entry in (*shortlist, *contenders.values())]
    baselines = [BaselineMethod(name) for name in plan.baselines]
    networks = Contest(runner, [*retrained, *baselines]).run("finalists and baselines")

    finalists = _finalists(runner, networks, shortlist)
    best = finalists[0]
    kept = [each for each in finalists if each.tied or each.mean <= best.mean * (1 + _LEFT_OUT_BEYOND)]
    members = tuple(member for finalist in kept for member in finalist.members)
    methods = [Networks(BEST_CONFIG, best.members), Networks(ENSEMBLE, members), *baselines]
    found = {each.name: networks.forecast(each) for each in methods}
    forecasts = {name: each.point for name, each in found.items()}
    recommended, weights = recommendation(protocol.metric, block, forecasts, plan.baselines)
    forecasts = {RECOMMENDED: blended(forecasts, weights)} | forecasts
    scores = {name: scores_by_category(protocol.metric, block, forecast) for name, forecast in forecasts.items()}

    selection = Selection(
        finalists=finalists,
        members=members,
        recommended=recommended,
        weights=weights,
        best_baseline=min(plan.baselines, key=lambda name: scores[name][ALL]),
        category_winners=_category_winners(runner, networks, boards, contenders, best),
        edges=plan.space.edges(best.config),
        scores=scores,
        fallbacks={name: each.fallbacks for name, each in found.items() if each.fallbacks},
        calibration=Calibration.fit(block, forecasts[RECOMMENDED]),
        learning_curves=_learning_curves(runner, plan.space, best),
    )
    return selection, forecasts | {
        f"trial_{each.trial}": networks.forecast(Networks("", each.members)).point for each in finalists
    }


def fresh_members(config: Config, study_seed: int) -> tuple[Member, ...]:
    """The config under seeds that the search has not used, so that its luck there does not follow it."""
    return tuple(Member(config, config.network.seed(study_seed, replicate)) for replicate in range(1, SEEDS + 1))


def _retrained(runner: Runner, entry: Entry) -> Networks:
    return Networks(f"trial_{entry.trial}", fresh_members(entry.config, runner.task.protocol.seed))


def siblings(network: Network, space: Space) -> dict[str, Network]:
    """The network in each architecture of the space."""
    depth = max(space.values["depth"][0], Network.depth)
    return {architecture: network.rebuilt(architecture, depth) for architecture in space.values["architecture"]}


def _shortlist(board: list[Entry]) -> list[Entry]:
    """The best entry of each of the best networks. The scalings take turns, since they err in different ways."""
    firsts: dict[Network, Entry] = {}
    for entry in board:
        firsts.setdefault(entry.config.network, entry)
    by_scaling: dict[str, list[Entry]] = {}
    for network, entry in firsts.items():
        by_scaling.setdefault(network.scaling, []).append(entry)
    return list(islice(in_turns(by_scaling.values()), FINALISTS))


def _contenders(runner: Runner, boards: dict[str, list[Entry]]) -> dict[str, Entry]:
    """The winners of the largest categories. Retraining every winner could cost more than the search."""
    block = runner.task.block
    names, codes = block.panel.category_codes
    sizes = dict(zip(names, np.bincount(codes[block.series], minlength=len(names)), strict=True))
    ranked = sorted((name for name in boards if name != ALL), key=lambda name: -sizes[name])
    return {name: boards[name][0] for name in ranked[:_RETRAINED_CATEGORIES]}


def _finalists(runner: Runner, networks: Contest, shortlist: list[Entry]) -> tuple[Finalist, ...]:
    block, protocol = runner.task.block, runner.task.protocol
    members = {entry: fresh_members(entry.config, protocol.seed) for entry in shortlist}
    # If none is usable, asking for the first one's forecasts raises with the cause.
    usable = [entry for entry in shortlist if networks.works(Networks("", members[entry]))] or shortlist[:1]
    forecasts = {entry: networks.forecast(Networks("", members[entry])).members for entry in usable}
    scores = {entry: tuple(score(protocol.metric, block, each) for each in forecasts[entry]) for entry in usable}
    ranked = sorted(usable, key=lambda entry: sum(scores[entry]))
    # The best was picked as the best, so every pair of finalists could have been the one compared.
    pairs = max(1, len(ranked) * (len(ranked) - 1) // 2)
    return tuple(
        Finalist(
            entry.trial,
            entry.config,
            tuple(member.seed for member in members[entry]),
            scores[entry],
            compare(protocol.metric, block, forecasts[entry], forecasts[ranked[0]], tests=pairs),
        )
        for entry in ranked
    )


def _category_winners(
    runner: Runner,
    networks: Contest,
    boards: dict[str, list[Entry]],
    contenders: dict[str, Entry],
    best: Finalist,
) -> dict[str, CategoryWinner]:
    block, protocol = runner.task.block, runner.task.protocol

    def against_best(category: str) -> Comparison | None:
        members = fresh_members(boards[category][0].config, protocol.seed)
        if category not in contenders or not networks.works(Networks("", members)):
            return None
        rows = np.flatnonzero(block.panel.categories[block.series] == category)
        sides = [
            [forecast[rows] for forecast in networks.forecast(Networks("", each)).members]
            for each in (members, best.members)
        ]
        # The winner was picked on these very series, so every config in every category counts as a test.
        return compare(protocol.metric, block.take(rows), *sides, tests=(len(boards) - 1) * len(boards[category]))

    return {
        category: CategoryWinner(board[0].trial, board[0].config, against_best(category))
        for category, board in boards.items()
        if category != ALL
    }


def _learning_curves(runner: Runner, space: Space, best: Finalist) -> dict[str, LearningCurve]:
    longest = space.values["epochs"][-1]
    epochs = tuple(sorted({max(1, round(longest * point / _CURVE_POINTS)) for point in range(1, _CURVE_POINTS + 1)}))
    jobs = {
        name: CurveJob(network, epochs, best.seeds[0]) for name, network in siblings(best.config.network, space).items()
    }
    runner.finish("learning curves", list(jobs.values()))
    learning_curves = {}
    for name, job in jobs.items():
        outcome = runner.outcome(job)
        if isinstance(outcome, Failure) or not np.isfinite([outcome["training"], outcome["validation"]]).all():
            continue
        training, validation = outcome["training"], outcome["validation"]
        unsettled = np.flatnonzero(np.abs(validation - validation[-1]) > _SETTLED_WITHIN * validation[-1])
        settled = epochs[unsettled[-1] + 1 if len(unsettled) else 0]
        learning_curves[name] = LearningCurve(
            epochs, tuple(training.tolist()), tuple(validation.tolist()), settled, Cost.of(outcome)
        )
    return learning_curves
