"""One study, from its plan to its report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from lstmsweep.objectives import Block, Selection, Split, Task, Trial, fold_blocks
from lstmsweep.reports import Progress
from lstmsweep.storage import (
    Candidates,
    JobCache,
    Results,
    StudyFolder,
    Suite,
    Summary,
    TrialLog,
    scored_table,
    write_fold_forecasts,
    write_panel,
    write_parquet,
    write_table,
)

from .execution.scheduler import Runner
from .execution.workers import Workers
from .steps.learning_curves import LearningCurves
from .steps.opening import Request, library_versions, saved_progress
from .steps.publish import LiveView, publish
from .steps.search import search
from .steps.select import select
from .steps.test import final_test
from .steps.validated import FoldEvidence
from .steps.workload import planned_work


@dataclass(frozen=True)
class Resources:
    """What a study is carried out with. None of it changes a score."""

    workers: Workers
    progress: Progress


def run_studies(requests: list[Request], resources: Resources, suite: StudyFolder | None = None) -> list[Results]:
    """Run the studies in turn. All are recorded first, so that `resume` finds every one of them after an interrupt."""
    recorded = []
    for request in requests:
        recorded.append(saved_progress(request.stored, request.summary))
        if request.panel is not None:
            write_panel(request.panel, request.stored.folder.panel_file)
    names = tuple(request.summary.name for request in requests)
    if suite and not (suite.is_suite and suite.suite().studies == names):
        suite.write(Suite(names, {}))
    return [run_study(stored, request.split, resources) for stored, request in zip(recorded, requests, strict=True)]


def run_study(stored: Results, split: Split, resources: Resources) -> Results:
    """Search, select, test and report, skipping whatever is already done. The caller holds the folder's lock."""
    folder, summary = stored.folder, stored.summary.requested
    plan, cache, log = summary.plan, JobCache(folder.jobs_folder), TrialLog(folder.trials_file, stored.trials)
    view = LiveView(folder, resources.progress)
    resources.progress.introduce(summary)
    resources.progress.expect(planned_work(split, summary.protocol, plan))

    def runner(name: str, block: Block) -> Runner:
        return Runner(Task(name, block, summary.protocol, plan.externals), resources.workers, resources.progress, cache)

    def store(trial: Trial) -> Trial:
        trial = log.add(trial)
        view.append(Results(folder, stored.summary, log.trials, running=True))
        return trial

    if not summary.searched:
        view.update(replace(stored, running=True))
        search(runner("validation", split.validation), plan, stored.trials, store, plan.timeout)
        summary = replace(summary, searched=True)
    summary = replace(summary, trials=len(log.trials))
    saved_progress(stored, summary)

    candidates = Candidates.of(plan, log.trials)
    if plan.search_only or (summary.candidates == candidates and folder.has_results):
        folder.write(summary)
    else:
        with folder.replacing_results() as new:
            selection, evidence = _selected(split, runner, summary, log.trials, new.forecasts_file("validation"))
            curves = LearningCurves(runner("validation", split.validation), plan.space, selection.best)
            test, columns = final_test(runner("test", split.test), plan, selection, evidence, curves.work)
            table = scored_table(split.test, columns)
            write_parquet(table, new.forecasts_file("test"))
            write_table(table, new.forecasts_file("test", "csv"))
            del evidence, columns, table  # The report needs the memory.
            summary = replace(
                summary,
                candidates=candidates,
                selection=replace(selection, learning_curves=curves.finished()),
                test=test,
                standing=test.lstm.comparison.standing,
                looks=summary.looks + (summary.candidates != candidates),
                versions=library_versions(),
            )
            new.write(summary)
        cache.prune()

    results = Results(folder, summary, log.trials)
    publish(results, view)
    return results


def _selected(
    split: Split, runner: Callable[[str, Block], Runner], summary: Summary, trials: list[Trial], file: Path
) -> tuple[Selection, FoldEvidence]:
    """The folds' forecasts go to `file`. Only what the test needs of them is kept."""
    blocks = fold_blocks(split, summary.protocol, summary.plan.folds)
    selection, folds = select(blocks, runner, summary.protocol, summary.plan, trials)
    write_fold_forecasts(folds.tables(), file)
    return selection, folds.evidence(summary.plan.baselines, selection.best_baseline)
