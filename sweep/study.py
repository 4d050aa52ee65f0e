"""One study, from its plan to its report."""

import time
from dataclasses import dataclass, replace
from functools import partial

from lstmsweep.objectives import Block, Split, Task, leaderboards
from lstmsweep.reports import Progress
from lstmsweep.storage import (
    Database,
    JobCache,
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
        summary = replace(summary, searched=False, selection=None, test=None)
        folder.write(summary)
        folder.remove_outcome()
        deadline = None if means.timeout is None else time.monotonic() + means.timeout
        trials = search(validation, plan, trials, partial(database.add, folder.name), deadline)
        summary = replace(summary, searched=True)
    folder.write(summary)

    if not plan.search_only and not (summary.test and folder.has_outcome):
        selection, forecasts = select(validation, plan, leaderboards(trials, plan.space))
        write_parquet(scored_table(split.validation, forecasts), folder.forecasts_file("validation"))
        del validation, forecasts

        evaluation, forecasts = final_test(runner("test", split.test), plan, selection)
        table = scored_table(split.test, forecasts)
        write_parquet(table, folder.forecasts_file("test"))
        write_table(table, folder.forecasts_file("test", "csv"))
        summary = replace(summary, selection=selection, test=evaluation, looks=summary.looks + (not summary.test))
        folder.write(summary)
        cache.prune()

    results = Results(folder, summary, trials)
    publish(results, database)
    return results
