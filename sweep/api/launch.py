"""Start or go on with studies: `run` and `resume`."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from lstmsweep.objectives import RECIPE, Panel, Split
from lstmsweep.reports import Progress
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError
from lstmsweep.storage import (
    M3_NAMES,
    Dataset,
    Results,
    StudyFolder,
    Suite,
    Summary,
    safe_name,
    write_panel,
)

from ..execution.scheduler import started_workers
from ..options import BudgetOptions, RunOptions, Source, checked
from ..steps.configs import ConfigFile
from ..steps.opening import command_words, library_versions, refuse_mixing, replanned, saved_progress
from ..steps.plan import budgeted, new_plan
from ..steps.prepare import prepare, read
from ..steps.publish import publish_suite
from ..study import Resources, run_study
from .studies import Studies, Study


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
    with _resources(given, quiet) as resources, ExitStack() as locks:
        request = _new_request(folder, dataset, source, given, locks)
        return Study(*_carried_out([request], resources))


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
    with _resources(given, quiet) as resources, ExitStack() as locks:
        requests = []
        for name, dataset in datasets.items():
            named = given | {"name": name} if "name" in given else given
            requests.append(_new_request(StudyFolder(suite.directory, name), dataset, dataset.name, named, locks))
        suite.claim(suite=True)
        results = _carried_out(requests, resources, suite)
    return Studies(suite, publish_suite(suite, tuple(datasets), results), results)


def resume(
    name: str, *, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Unpack[BudgetOptions]
) -> Study | Studies:
    """Go on with a study's stored settings and data."""
    given, folder = checked(options, BudgetOptions), StudyFolder(Path(dir), name)
    names = folder.suite().studies if folder.is_suite else (name,)
    with _resources(given, quiet) as resources, ExitStack() as locks:
        requests = [_stored_request(StudyFolder(folder.directory, each), given, locks) for each in names]
        results = _carried_out(requests, resources)
    return Studies(folder, publish_suite(folder, names, results), results) if folder.is_suite else Study(results[0])


class _Request(NamedTuple):
    """A study that is locked and checked, and has had nothing written for this run."""

    stored: Results
    summary: Summary
    """Under this run's plan."""
    split: Split
    panel: Panel | None = None
    """The data, where this run has read it."""


@contextmanager
def _resources(options: Mapping[str, Any], quiet: bool) -> Iterator[Resources]:
    with started_workers(options.get("jobs"), options.get("dask")) as workers:
        yield Resources(workers, Progress(quiet))


def _new_request(
    folder: StudyFolder, dataset: Dataset, source: str, options: dict[str, Any], locks: ExitStack
) -> _Request:
    config_file = ConfigFile(Path(options["config"])) if "config" in options else None
    prepared = prepare(dataset, (checked(config_file.protocol, RunOptions) if config_file else {}) | options)
    configs = config_file.configs(prepared.protocol.metric) if config_file else []
    plan = new_plan(prepared.split.validation.training, prepared.protocol, options, configs)
    data, command = prepared.described(source), command_words(source, options)
    summary = Summary(folder.name, RECIPE, data, prepared.protocol, plan, command, library_versions())

    folder.claim()
    locks.enter_context(folder.locked())
    stored, earlier = Results(folder, summary, []), None
    if folder.is_study:
        stored = Results.read(folder, writable=True)
        earlier = stored.summary.requested.plan
        refuse_mixing(folder, stored.summary.identity, summary.identity)
        stored = Results(folder, replace(stored.summary, data=data), stored.trials)
    plan = replace(budgeted(plan, earlier, options), timeout=options.get("timeout"))
    return _Request(stored, replanned(stored, plan, command), prepared.split, dataset.panel)


def _stored_request(folder: StudyFolder, options: dict[str, Any], locks: ExitStack) -> _Request:
    folder.require_study()
    locks.enter_context(folder.locked())
    stored = Results.read(folder, writable=True)
    stored, earlier = replace(stored, found_trials=stored.trials), stored.summary.requested
    # A new total comes with its own time limit, or with none.
    timeout = options.get("timeout", None if "trials" in options else earlier.plan.timeout)
    plan = replace(budgeted(earlier.plan, earlier.plan, options), timeout=timeout)
    return _Request(stored, replanned(stored, plan, earlier.command), stored.split)


def _carried_out(requests: list[_Request], resources: Resources, suite: StudyFolder | None = None) -> list[Results]:
    """Every study is recorded before the first one runs, so that `resume` finds them all after an interrupt."""
    recorded = []
    for request in requests:
        recorded.append(saved_progress(request.stored, request.summary))
        if request.panel is not None:
            write_panel(request.panel, request.stored.folder.panel_file)
    names = tuple(request.summary.name for request in requests)
    if suite and not (suite.is_suite and suite.suite().studies == names):
        suite.write(Suite(names, {}))
    return [run_study(stored, request.split, resources) for stored, request in zip(recorded, requests, strict=True)]
