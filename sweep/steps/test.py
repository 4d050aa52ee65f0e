"""The test: retrain what was selected on training plus validation, and score it once."""

from lstmsweep.objectives import (
    BEST_CONFIG,
    DEFAULT_LEVELS,
    ENSEMBLE,
    NO_REGRESSORS,
    RECOMMENDED,
    Blend,
    Evaluation,
    Floats,
    Forecast,
    Member,
    Method,
    Networks,
    Selection,
    baseline_method,
    evaluate,
)
from lstmsweep.search_spaces import Config
from lstmsweep.storage import Plan

from ..execution.scheduler import Assignment, Runner
from .contest import Contest
from .learning_curves import siblings
from .validated import FoldEvidence


def final_test(
    runner: Runner, plan: Plan, selection: Selection, folds: FoldEvidence, beside: Assignment
) -> tuple[Evaluation, dict[str, Floats]]:
    """The scores, and the columns of `test_forecasts.csv`. The work `beside` is run in the same stage."""
    block, best, ensemble = runner.task.block, selection.best, Networks(ENSEMBLE, selection.members)
    chosen = [Networks(BEST_CONFIG, best.members), ensemble, Blend.of(RECOMMENDED, ensemble, selection.weights)]
    architectures: list[Method] = [
        Networks(name, tuple(Member(Config(network, best.config.epochs), seed) for seed in best.seeds))
        for name, network in siblings(best.config.network, plan.space).items()
    ]
    without = [Networks(NO_REGRESSORS, best.members, regressors=False)] if block.panel.regressors else []
    methods = [*chosen, *architectures, *without, *map(baseline_method, plan.baselines)]
    # Networks go first, since their jobs are the longest.
    contest = Contest(runner, sorted(methods, key=lambda each: not isinstance(each, Networks))).run("test", beside)

    # An architecture that fails at the winner's settings is left out. Every other method must work.
    working = [each for each in methods if each not in architectures or contest.works(each)]

    def scorable(method: Method) -> Forecast:
        forecast = contest.forecast(method)
        if method.name == RECOMMENDED:
            return selection.calibration.with_intervals(block, forecast, DEFAULT_LEVELS)
        if not forecast.quantiles:  # It needs them to have a quantile loss.
            return folds.intervals[method.name].with_intervals(block, forecast, DEFAULT_LEVELS[:1])
        return forecast.scored_by("pinball")

    forecasts = {each.name: scorable(each) for each in working}
    columns = {name: each.point for name, each in forecasts.items()} | forecasts[RECOMMENDED].columns(DEFAULT_LEVELS)
    return evaluate(runner.task.protocol.metric, block, selection, forecasts, folds.contest), columns
