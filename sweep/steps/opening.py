"""Opens a study for a run: a new one, or an existing one if nothing would be mixed that must not be."""

import math
import shlex
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from lstmsweep.objectives import CHRONOS, RECIPE, Panel, Split, refuse_too_wide
from lstmsweep.search_spaces import InputError, flag
from lstmsweep.storage import Dataset, EarlierSearch, Extension, Plan, Results, StudyFolder, Summary

from ..options import SAMPLERS, BudgetOptions, RunOptions
from .configs import ConfigFile
from .externals import refuse_changed, with_externals
from .plan import budgeted, new_plan
from .prepare import prepare
from .search import wants_trials

_LIBRARIES = ("lstmsweep", "keras", "jax", "optuna", "numpy", "pandas", "statsforecast")


@dataclass(frozen=True)
class Request:
    """A study that is locked and checked, and has had nothing written for this run."""

    stored: Results
    summary: Summary
    """The study under this run's plan."""
    split: Split
    panel: Panel | None = None
    """The data, where this run has read it."""


def new_request(folder: StudyFolder, dataset: Dataset, source: str, options: RunOptions, locks: ExitStack) -> Request:
    """What `run` asks of a study, which may or may not exist. Its lock is added to `locks`."""
    config_file = ConfigFile(Path(options.config)) if options.config else None
    prepared = prepare(dataset, RunOptions.of(config_file.protocol | options.given()) if config_file else options)
    configs = config_file.configs(prepared.protocol.metric) if config_file else []
    plan = new_plan(prepared.split.validation.training, prepared.protocol, options, configs)
    if CHRONOS in plan.baselines:
        refuse_too_wide(dataset.panel, prepared.protocol.horizon)
    if is_new := not folder.is_study:  # A mistake is found before there is a folder to leave behind.
        plan = with_externals(plan, options, None)
    data = prepared.described(source)
    command = ("lstmsweep", "run", source, *options.words(without=BudgetOptions.declared()))
    summary = Summary(folder.name, RECIPE, data, prepared.protocol, plan, command, library_versions())

    folder.claim()
    locks.enter_context(folder.locked())
    stored, earlier = Results(folder, summary, []), None
    if folder.is_study:
        stored = Results.read(folder, writable=True)
        earlier = stored.summary.requested.plan
        plan = replace(plan, folds=options.folds or earlier.folds)
        _refuse_mixing(folder, stored.summary.identity, summary.identity)
        plan = plan if is_new else with_externals(plan, options, earlier)
        refuse_changed(stored, plan.externals)
        stored = Results(folder, replace(stored.summary, data=data), stored.trials)
    return Request(stored, _replanned(stored, budgeted(plan, earlier, options), command), prepared.split, dataset.panel)


def stored_request(folder: StudyFolder, options: BudgetOptions, locks: ExitStack) -> Request:
    """What `resume` asks of a study. Its lock is added to `locks`."""
    folder.require_study()
    locks.enter_context(folder.locked())
    stored = Results.read(folder, writable=True)
    stored, earlier = replace(stored, found_trials=stored.trials), stored.summary.requested
    plan = budgeted(earlier.plan, earlier.plan, options)
    if options.trials or options.timeout is not None:  # A new total comes with its own time limit, or with none.
        plan = replace(plan, timeout=options.timeout)
    summary = _replanned(stored, plan, earlier.command)
    tried = sum(trial.config in plan.space for trial in stored.trials)
    if plan.sampler not in SAMPLERS and not summary.searched and tried < plan.trials:
        raise InputError(
            f'The study "{summary.name}" draws its trials with your own {plan.sampler}, which cannot be stored. To go '
            "on, call lstmsweep.run again with the same sampler=."
        )
    return Request(stored, summary, stored.split)


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def _refuse_mixing(folder: StudyFolder, stored: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    if not (differing := [key for key in wanted if stored[key] != wanted[key]]):
        return
    parts = [_difference(key, stored[key], wanted[key]) for key in differing]
    advice = "Give this run a name of its own with --name."
    if "data" in differing:
        name = shlex.quote(folder.name)
        advice += (
            f" To recheck its best configs on this data, save `lstmsweep export {name}` and pass that file to --config."
        )
    raise InputError(f'The study "{folder.name}" in {folder.directory} has {"; ".join(parts)}. {advice}')


def _difference(key: str, stored: object, wanted: object) -> str:
    stored, wanted = ("the default" if value is None else value for value in (stored, wanted))
    return "other data" if key == "data" else f"{flag(key)} {stored}, not {wanted}"


def _replanned(stored: Results, plan: Plan, command: tuple[str, ...]) -> Summary:
    """The study under a new plan. A search that has ended goes on only if it is given more to do, or more time."""
    summary, earlier = stored.summary.requested, stored.summary.requested.plan
    same_search = (earlier.space, earlier.sampler, earlier.trials) == (plan.space, plan.sampler, plan.trials)
    searched = summary.searched and same_search and _seconds(plan) <= _seconds(earlier)
    if not searched and summary.recipe != RECIPE and wants_trials(plan, summary.protocol.seed, stored.trials):
        raise InputError(
            f'The study "{summary.name}" was not trained by this version\'s recipe ({RECIPE}), so new trials could not '
            "be ranked with its own. It can still be reported and exported. Start a new study with --name."
        )
    plan = replace(plan, timeout=earlier.timeout) if searched else plan
    searches = summary.earlier_searches
    proposes_alike = (earlier.space, earlier.sampler, earlier.ahead) == (plan.space, plan.sampler, plan.ahead)
    if not proposes_alike and len(stored.trials) > (searches[-1].trials if searches else 0):
        searches += (EarlierSearch(earlier, summary.command, len(stored.trials)),)
    return replace(summary, plan=plan, command=command, searched=searched, earlier_searches=searches)


def saved_progress(stored: Results, summary: Summary) -> Results:
    """Record how far a run has come. Test results, and the plan behind them, stay until new ones are whole."""
    if stored.summary.test and summary != stored.summary:
        extension = Extension(summary.plan, summary.command, summary.searched, summary.earlier_searches)
        summary = replace(stored.summary, extension=extension)
    stored.folder.write(summary)
    return replace(stored, summary=summary)


def _seconds(plan: Plan) -> float:
    return math.inf if plan.timeout is None else plan.timeout
