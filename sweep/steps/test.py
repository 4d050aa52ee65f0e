"""The test: retrain what was selected on training plus validation, and score it once."""

from lstmsweep.objectives import (
    DEFAULT_LEVELS,
    NO_REGRESSORS,
    Evaluation,
    Floats,
    Member,
    Selection,
    blended,
    combined,
    evaluate,
)
from lstmsweep.search_spaces import Config
from lstmsweep.storage import Plan

from ..execution.scheduler import Runner
from .forecasts import BaselineForecasts, NetworkForecasts
from .select import siblings


def final_test(runner: Runner, plan: Plan, selection: Selection) -> tuple[Evaluation, dict[str, Floats]]:
    """The scores, and the columns of `test_forecasts.csv`."""
    block, best = runner.task.block, selection.best
    methods = {"best_config": best.members, "ensemble": selection.members}
    for name, network in siblings(best.config.network, plan.space).items():
        methods[name] = tuple(Member(Config(network, best.config.epochs), seed) for seed in best.seeds)
    networks = NetworkForecasts(runner, [member for members in methods.values() for member in members])
    plain = NetworkForecasts(runner, best.members if block.panel.regressors else (), regressors=False)
    baselines = BaselineForecasts(runner, plan.baselines)
    runner.finish("test", networks.jobs + plain.jobs + baselines.jobs)

    # Only the chosen methods must work. An architecture that fails at the winner's settings is left out.
    chosen = ("best_config", "ensemble")
    seeds = {
        name: networks.of(members) for name, members in methods.items() if name in chosen or networks.usable(members)
    }
    if plain.jobs:
        seeds[NO_REGRESSORS] = plain.of(best.members)
    found = {name: combined(each) for name, each in seeds.items()} | baselines.forecasts()
    recommended = blended(found, selection.weights)
    forecasts = {name: found[name] for name in chosen} | {"recommended": recommended} | found
    evaluation = evaluate(runner.task.protocol.metric, block, selection, forecasts, seeds, baselines.fallbacks())
    return evaluation, forecasts | selection.calibration.bounds(block, recommended, DEFAULT_LEVELS)
