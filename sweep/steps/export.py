"""Train a study's choice on all its data, test block included, and save it as a model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lstmsweep.objectives import (
    BASELINES,
    CHRONOS,
    ENSEMBLE,
    RECIPE,
    Block,
    Calibration,
    FitJob,
    FittedNetwork,
    Member,
    Networks,
    PooledIntervals,
    Task,
    fold_blocks,
    fresh_members,
    future_block,
)
from lstmsweep.reports import Progress
from lstmsweep.search_spaces import Config, InputError, StudyError
from lstmsweep.storage import HOLIDAY_REGRESSORS, Manifest, Results, refuse_foreign, refuse_own_file, write_model

from ..execution.scheduler import Runner, started_workers
from ..execution.workers import Workers
from .configs import category_named
from .folds import FoldContest
from .opening import library_versions


@dataclass(frozen=True)
class _Choice:
    description: str
    members: tuple[Member, ...]
    weights: dict[str, float]
    calibration: Calibration | PooledIntervals


def export_model(
    results: Results, path: Path, trial: int | None, category: str | None, jobs: int | None, progress: Progress
) -> tuple[Manifest, list[FittedNetwork]]:
    """Save the recommendation, a trial or a category's best config, and give the model as `read_model` would."""
    panel, protocol = results.panel, results.summary.protocol
    refuse_own_file(path)
    refuse_foreign(path)
    config = _asked_for(results, trial, category)
    task = Task("export", future_block(panel, protocol), protocol, results.summary.requested.plan.externals)
    with started_workers(jobs) as workers:
        choice = _single(results, config, workers, progress) if config else _recommended(results)
        runner = Runner(task, workers, progress)
        fits = [FitJob(member) for member in choice.members]
        runner.finish("training on all the data", fits)
        trained = [runner.result(job) for job in fits]
    weights = [each["weights"] for each in trained]
    if not all(np.isfinite(each).all() for each in weights):
        raise StudyError("A network diverged when trained on all the data. Export another --trial.")
    by_category = task.scope.keyed_by_category or task.encoding.categories
    reading = results.summary.data.reading
    from_dates = HOLIDAY_REGRESSORS if "holidays" in reading else ()
    manifest = Manifest(
        description=choice.description,
        recipe=RECIPE,
        protocol=protocol,
        calendar=panel.calendar,
        members=choice.members,
        networks_weight=choice.weights.get(ENSEMBLE, 0.0),
        baseline_weights={name: weight for name, weight in choice.weights.items() if name in BASELINES},
        calibration=choice.calibration,
        regressors=tuple(each.name for each in panel.regressors if each.known and each.name not in from_dates),
        past_regressors=tuple(each.name for each in panel.regressors if not each.known),
        encoding=task.encoding,
        keys=tuple(task.groups),
        categories=dict(zip(panel.ids, panel.categories, strict=True)) if by_category else {},
        externals=task.externals.used_by([each.config.network for each in choice.members], CHRONOS in choice.weights),
        versions=library_versions(),
        reading=reading,
        layouts=tuple(task.layout(member.config.network) for member in choice.members),
    )
    return write_model(path, manifest, weights, [each["keras"].tobytes() for each in trained], task.scales)


def _asked_for(results: Results, trial: int | None, category: str | None) -> Config | None:
    if trial is not None and category is not None:
        raise InputError("Give --trial or --category, not both.")
    if category is not None:
        return results.leaderboards[category_named(results, category)][0].config
    if trial is None:
        return None
    scored = {each.number: each.config for each in results.trials if each.score is not None}
    if trial not in scored:
        raise InputError(f"The study has no scored trial {trial}. {results.folder.leaderboard_file} lists them.")
    return scored[trial]


def _recommended(results: Results) -> _Choice:
    selection = results.summary.selection
    if selection is None:
        raise InputError(
            f'The study "{results.summary.name}" has no recommendation yet: its state is "{results.state}". '
            "Run it to its end, without --search-only, or export one --trial."
        )
    shares = " + ".join(f"{weight:.0%} {name}" for name, weight in selection.weights.items())
    return _Choice(f"recommended ({shares})", selection.members, selection.weights, selection.calibration)


def _single(results: Results, config: Config, workers: Workers, progress: Progress) -> _Choice:
    """One config, with its intervals corrected on the folds."""
    protocol = results.summary.protocol

    def runner(name: str, block: Block) -> Runner:
        return Runner(Task(name, block, protocol, results.summary.requested.plan.externals), workers, progress)

    networks = Networks(ENSEMBLE, fresh_members(config, protocol.seed))
    blocks = fold_blocks(results.split, protocol, results.summary.plan.folds)
    calibration = FoldContest(blocks, runner, [networks]).run("calibrating intervals").calibration(networks)
    return _Choice(f"one config ({config})", networks.members, {ENSEMBLE: 1.0}, calibration)
