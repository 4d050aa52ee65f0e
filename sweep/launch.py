"""Start or go on with studies: `run` and `resume`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from lstmsweep.objectives import RECIPE
from lstmsweep.reports import Progress
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError
from lstmsweep.storage import (
    M3_NAMES,
    Database,
    Dataset,
    Results,
    StudyFolder,
    Summary,
    safe_name,
    write_panel,
)

from .configs import ConfigFile
from .handles import Studies, Study
from .opening import command_words, library_versions, refuse_mixing, refuse_other_recipe, replanned
from .options import BudgetOptions, RunOptions, Source, checked
from .planning import budgeted, new_plan
from .preparation import prepare, read
from .publishing import publish_suite
from .runner import started_workers
from .study import Means, conduct


def run(
    data: Source, *, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Unpack[RunOptions]
) -> Study:
    """Search, select, test and report on a data frame, a file or one frequency of M3. The same call again resumes."""
    given = checked(options, RunOptions)
    if isinstance(data, str) and data.lower() == "m3":
        raise InputError('"m3" is four studies: call run_m3(), or name one of them, such as "m3-yearly".')
    dataset = read(data, given)
    folder = StudyFolder(Path(dir), given.get("name", safe_name(dataset.name)))
    source = str(data) if isinstance(data, str | Path) else "DATA"
    with _means(given, quiet) as means:
        return Study(_run(folder, dataset, source, given, means))


def run_m3(*, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Unpack[RunOptions]) -> Studies:
    """The four frequencies of M3 in turn, and their overall score."""
    given = checked(options, RunOptions)
    suite = StudyFolder(Path(dir), given.get("name", "m3"))
    datasets, errors = {}, []
    for source in M3_NAMES:
        try:
            datasets[suite.name + source.removeprefix("m3")] = read(source, given)
        except InputError as error:  # A frequency may lack the category or series that was asked for.
            errors.append(error)
    if not datasets:
        raise errors[0]
    with _means(given, quiet) as means:
        results = []
        for name, dataset in datasets.items():
            named = given | {"name": name} if "name" in given else given
            results.append(_run(StudyFolder(suite.directory, name), dataset, dataset.name, named, means))
    suite.claim(suite=True)
    return Studies(suite, publish_suite(suite, tuple(datasets), results), results)


def resume(
    name: str, *, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Unpack[BudgetOptions]
) -> Study | Studies:
    """Go on with a study's stored settings and data."""
    given, folder = checked(options, BudgetOptions), StudyFolder(Path(dir), name)
    names = folder.suite().studies if folder.is_suite else (name,)
    with _means(given, quiet) as means:
        results = [_resume(StudyFolder(folder.directory, each), given, means) for each in names]
    return Studies(folder, publish_suite(folder, names, results), results) if folder.is_suite else Study(results[0])


@contextmanager
def _means(options: Mapping[str, Any], quiet: bool) -> Iterator[Means]:
    with started_workers(options.get("jobs"), options.get("dask")) as workers:
        yield Means(workers, Progress(quiet), options.get("timeout"))


def _run(folder: StudyFolder, dataset: Dataset, source: str, options: dict[str, Any], means: Means) -> Results:
    config_file = ConfigFile(Path(options["config"])) if "config" in options else None
    prepared = prepare(dataset, (checked(config_file.protocol, RunOptions) if config_file else {}) | options)
    configs = config_file.configs(prepared.protocol.metric) if config_file else []
    plan = new_plan(prepared.split.validation.training, prepared.protocol, options, configs)
    data, command = prepared.described(source), command_words(source, options)
    summary = Summary(folder.name, RECIPE, data, prepared.protocol, plan, command, library_versions())

    folder.claim()
    with folder.locked():
        database = Database(folder.directory)
        earlier = folder.summary() if folder.is_study else None
        refuse_mixing(folder, earlier.identity if earlier else None, summary.identity)
        plan = budgeted(plan, earlier.plan if earlier else None, options, means.workers.size)
        summary = replanned(replace(earlier or summary, command=command, data=data), plan)
        _register(folder, database, summary, means)
        write_panel(dataset.panel, folder.panel_file)
        return conduct(folder, database, summary, prepared.split, means)


def _resume(folder: StudyFolder, options: dict[str, Any], means: Means) -> Results:
    folder.summary()  # Names the studies there are, if this is not one.
    with folder.locked():
        stored, database = Results(folder, folder.summary(), []), Database(folder.directory)
        summary = stored.summary
        refuse_other_recipe(folder, summary.recipe)
        summary = replanned(summary, budgeted(summary.plan, summary.plan, options, means.workers.size))
        _register(folder, database, summary, means)
        return conduct(folder, database, summary, stored.split, means)


def _register(folder: StudyFolder, database: Database, summary: Summary, means: Means) -> None:
    # The database is asked too, because a folder removed by hand leaves its trials there.
    refuse_mixing(folder, database.identity(folder.name), summary.identity)
    folder.write(summary)
    database.create(folder.name, summary.protocol.metric, summary.identity)
    means.progress.introduce(summary)
