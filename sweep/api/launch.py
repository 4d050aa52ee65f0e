"""Start or go on with studies: `run` and `resume`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lstmsweep.reports import Progress
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError
from lstmsweep.storage import (
    M3_NAMES,
    StudyFolder,
    read_data,
    safe_name,
)

from ..execution.scheduler import started_workers
from ..options import BudgetOptions, RunOptions, Source
from ..steps.opening import new_request, stored_request
from ..steps.publish import publish_suite
from ..study import Resources, run_studies
from .studies import Studies, Study


def run(data: Source, *, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Any) -> Study:
    """Search, select, test and report. The same call again goes on with the study, or extends it.

    Args:
        data: A pandas frame, the path of a file, or an M3 frequency such as "m3-yearly".
        dir: The folder that holds the studies.
        quiet: Whether to hide the progress, which goes to standard error.
        **options: Those of `lstmsweep run`, with `_` for `-`. A list can be a Python list, and `space` a dict.
            `sampler` can be a function from a seed to an Optuna sampler.

    Raises:
        InputError: The data or an option is wrong.
        StudyError: The work could not be finished. What was finished is kept.

    Example:
        >>> study = lstmsweep.run("sales.csv", horizon=12, units=[16, 32])
        >>> print(study.verdict)
    """
    given = RunOptions.of(options)
    if isinstance(data, str) and data.lower() == "m3":
        raise InputError('"m3" is four studies: call run_m3(), or name one of them, such as "m3-yearly".')
    dataset = read_data(data, given)
    folder = StudyFolder(Path(dir), given.name or safe_name(dataset.name))
    source = str(data) if isinstance(data, str | Path) else "DATA"
    with _resources(given, quiet) as resources, ExitStack() as locks:
        return Study(*run_studies([new_request(folder, dataset, source, given, locks)], resources))


def run_m3(*, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Any) -> Studies:
    """Run a study on each of the four frequencies of M3 in turn, and work out their overall score.

    Args:
        dir: The folder that holds the studies.
        quiet: Whether to hide the progress.
        **options: As for `run`. They apply to all four.

    Example:
        >>> lstmsweep.run_m3(category="finance").scores["recommended"]
    """
    given = RunOptions.of(options)
    suite = StudyFolder(Path(dir), given.name or "m3")
    datasets, errors = {}, []
    for source in M3_NAMES:
        try:
            datasets[suite.name + source.removeprefix("m3")] = read_data(source, given)
        except InputError as error:  # A frequency may lack the category or series that was asked for.
            errors.append(error)
    if not datasets:
        raise errors[0]
    with _resources(given, quiet) as resources, ExitStack() as locks:
        requests = []
        for name, dataset in datasets.items():
            named = replace(given, name=name) if given.name else given
            requests.append(new_request(StudyFolder(suite.directory, name), dataset, dataset.name, named, locks))
        suite.claim(suite=True)
        results = run_studies(requests, resources, suite)
    return Studies(suite, publish_suite(suite, tuple(datasets), results), results)


def resume(name: str, *, dir: str | Path = DEFAULT_DIRECTORY, quiet: bool = False, **options: Any) -> Study | Studies:
    """Go on with a study, from the settings and the data that it has stored.

    Args:
        name: The study's name, or "m3" for the studies of `run_m3`.
        dir: The folder that holds the studies.
        quiet: Whether to hide the progress.
        **options: A new budget: `trials`, `timeout`, `jobs`, `dask` or `ahead`.

    Example:
        >>> study = lstmsweep.resume("sales", trials=30)
    """
    given, folder = BudgetOptions.of(options), StudyFolder(Path(dir), name)
    names = folder.suite().studies if folder.is_suite else (name,)
    with _resources(given, quiet) as resources, ExitStack() as locks:
        requests = [stored_request(StudyFolder(folder.directory, each), given, locks) for each in names]
        results = run_studies(requests, resources)
    return Studies(folder, publish_suite(folder, names, results), results) if folder.is_suite else Study(results[0])


@contextmanager
def _resources(options: BudgetOptions, quiet: bool) -> Iterator[Resources]:
    with started_workers(options.jobs, options.dask) as workers:
        yield Resources(workers, Progress(quiet))
