"""One study, from its plan to its report."""

from dataclasses import dataclass, replace
from functools import partial

from lstmsweep.objectives import Block, Evaluation, Selection, Split, Task, Trial, leaderboards
from lstmsweep.reports import Progress
from lstmsweep.storage import (
    Database,
    JobCache,
    Plan,
    Results,
    StudyFolder,
    Summary,
    scored_table,
    write_parquet,
    write_table,
)

from .final_test import final_test
from .publishing import publish
from .runner import Runner
from .search import search, wants_trials
from .selection import select
from .workers import Workers


@dataclass(frozen=True)
class Means:
    """What a study is carried out with. None of it changes a score."""

    workers: Workers
    progress: Progress
    timeout: float | None = None


def conduct(folder: StudyFolder, database: Database, summary: Summary, split: Split, means: Means) -> Results:
    """Search, select, test and report, skipping whatever is already done. The caller holds the folder's lock."""
    plan, cache, trials = summary.plan, JobCache(folder.jobs_folder), database.trials(folder.name)

    def runner(name: str, block: Block) -> Runner:
        return Runner(Task(name, block, summary.protocol), means.workers, means.progress, cache)

    validation = runner("validation", split.validation)
    if wants_trials(plan, summary.protocol.seed, trials) or not summary.searched:
        summary = _stored(folder, replace(summary, searched=False, selection=None, test=None))
        folder.remove_outcome()
        trials = search(validation, plan, trials, partial(database.add, folder.name), means.timeout)
        summary = _stored(folder, replace(summary, searched=True))

    if not plan.search_only and not (summary.test and folder.has_outcome):
        selection = _selected(folder, validation, plan, trials)
        test = _tested(folder, runner("test", split.test), plan, selection)
        looks = summary.looks + (not summary.test)
        summary = _stored(folder, replace(summary, selection=selection, test=test, looks=looks))
        cache.prune()

    results = Results(folder, summary, trials)
    publish(results, database)
    return results


def _stored(folder: StudyFolder, summary: Summary) -> Summary:
    folder.write(summary)
    return summary


def _selected(folder: StudyFolder, runner: Runner, plan: Plan, trials: list[Trial]) -> Selection:
    selection, forecasts = select(runner, plan, leaderboards(trials, plan.space))
    runner.clear()
    write_parquet(scored_table(runner.task.block, forecasts), folder.forecasts_file("validation"))
    return selection


def _tested(folder: StudyFolder, runner: Runner, plan: Plan, selection: Selection) -> Evaluation:
    test, forecasts = final_test(runner, plan, selection)
    runner.clear()
    table = scored_table(runner.task.block, forecasts)
    write_parquet(table, folder.forecasts_file("test"))
    write_table(table, folder.forecasts_file("test", "csv"))
    return test
