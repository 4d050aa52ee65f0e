"""The work that the stages after the search are likely to have, from which the time left is told."""

from collections.abc import Iterable

from lstmsweep.objectives import (
    Block,
    Entry,
    Job,
    Method,
    Networks,
    Split,
    StudyProtocol,
    baseline_method,
    ensemble_members,
    fold_blocks,
    fresh_members,
    shortlist,
)
from lstmsweep.reports import Work
from lstmsweep.search_spaces import Config, Network
from lstmsweep.storage import Plan

from ..execution.scheduler import work_of
from .learning_curves import siblings

_MOST_STAND_INS = 100


def planned_work(split: Split, protocol: StudyProtocol, plan: Plan) -> dict[str, list[Work]]:
    """By stage. The winners are not known yet, so made-up configs stand in for them.

    It supposes that every finalist joins the ensemble, and that no category has a winner of its own.
    """
    if plan.search_only:
        return {}
    folds, test = fold_blocks(split, protocol, plan.folds), split.test
    count, architecture = min(plan.trials, plan.space.network_count), plan.space.values["architecture"][0]
    board = [Entry(n, Config(Network(architecture, n + 1, 1), 1), 1.0) for n in range(min(count, _MOST_STAND_INS))]

    def retrained(config: Config, regressors: bool = True) -> Networks:
        return Networks("", fresh_members(config, 0), regressors)

    best, finalists = board[0].config, [retrained(entry.config) for entry in shortlist(board)]
    ensemble = Networks("", ensemble_members([each.members for each in finalists]))
    rebuilt = [retrained(Config(each, best.epochs)) for each in siblings(best.network, plan.space).values()]
    without = [retrained(best, regressors=False)] if test.panel.regressors else []
    baselines = [baseline_method(name) for name in plan.baselines]
    on_folds = [
        job
        for fold, block in enumerate(folds)
        for job in _jobs([each.in_fold(fold) for each in (*finalists, *baselines) if not each.rolls], block)
    ]
    curves = _jobs([each.in_fold(0) for each in rebuilt], folds[-1])
    stages = {
        "finalists and baselines": [*on_folds, *_jobs([each for each in baselines if each.rolls], folds[-1])],
        "test": [*curves, *_jobs([ensemble, *rebuilt, *without, *baselines], test)],
    }
    return {stage: work_of(jobs) for stage, jobs in stages.items()}


def _jobs(methods: Iterable[Method], block: Block) -> list[Job]:
    return list(dict.fromkeys(job for method in methods for job in method.jobs(block)))
