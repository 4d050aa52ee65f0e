"""The test: retrain what was selected on training plus validation, and score it once."""

from lstmsweep.objectives import (
    BEST_CONFIG,
    DEFAULT_LEVELS,
    ENSEMBLE,
    NO_REGRESSORS,
    RECOMMENDED,
    BaselineMethod,
    Blend,
    Evaluation,
    Floats,
    Member,
    Method,
    Networks,
    Pair,
    Selection,
    evaluate,
)
from lstmsweep.search_spaces import Config
from lstmsweep.storage import Plan

from ..execution.scheduler import Runner
from .contest import Contest
from .learning_curves import siblings


def final_test(runner: Runner, plan: Plan, selection: Selection, folds: Pair) -> tuple[Evaluation, dict[str, Floats]]:
    """The scores, and the columns of `test_forecasts.csv`. `folds` is the ensemble beside the best baseline there."""
    block, best = runner.task.block, selection.best
    chosen = [Networks(BEST_CONFIG, best.members), Networks(ENSEMBLE, selection.members), recommended_method(selection)]
    architectures: list[Method] = [
        Networks(name, tuple(Member(Config(network, best.config.epochs), seed) for seed in best.seeds))
        for name, network in siblings(best.config.network, plan.space).items()
    ]
    without = [Networks(NO_REGRESSORS, best.members, regressors=False)] if block.panel.regressors else []
    methods = [*chosen, *architectures, *without, *map(BaselineMethod, plan.baselines)]
    # Networks go first, since their jobs are the longest.
    contest = Contest(runner, sorted(methods, key=lambda each: not isinstance(each, Networks))).run("test")

    # An architecture that fails at the winner's settings is left out. Every other method must work.
    forecasts = {
        each.name: contest.forecast(each) for each in methods if each not in architectures or contest.works(each)
    }
    forecasts[RECOMMENDED] = selection.calibration.with_intervals(block, forecasts[RECOMMENDED], DEFAULT_LEVELS)
    columns = {name: each.point for name, each in forecasts.items()}
    evaluation = evaluate(runner.task.protocol.metric, block, selection, forecasts, folds)
    return evaluation, columns | forecasts[RECOMMENDED].interval_columns(DEFAULT_LEVELS)


def recommended_method(selection: Selection) -> Method:
    def named(name: str) -> Method:
        return Networks(ENSEMBLE, selection.members) if name == ENSEMBLE else BaselineMethod(name)

    return Blend(RECOMMENDED, tuple((named(name), weight) for name, weight in selection.weights.items()))
