"""Opens a study for a run: a new one, or an existing one if nothing would be mixed that must not be."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from lstmsweep.objectives import RECIPE
from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Extension, Plan, Results, StudyFolder, Summary

from ..options import BudgetOptions, flag, listed
from .search import wants_trials

_LIBRARIES = ("lstmsweep", "keras", "jax", "optuna", "numpy", "pandas", "statsforecast")
_REPEATED = ("category", "series", "exclude", "missing")


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def command_words(source: str, options: Mapping[str, Any]) -> tuple[str, ...]:
    """The command line that these options spell, without those of the budget."""
    words = ["lstmsweep", "run", source]
    for key, value in options.items():
        if key in BudgetOptions.__annotations__ or value is False:
            continue
        if value is True:
            words.append(flag(key))
        elif key in _REPEATED:
            words += [word for each in listed(value, commas=False) for word in (flag(key), each)]
        else:
            words += [flag(key), "SPACE.toml" if isinstance(value, Mapping) else ",".join(listed(value, commas=False))]
    return tuple(words)


def refuse_mixing(folder: StudyFolder, stored: Mapping[str, object], wanted: Mapping[str, object]) -> None:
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


def replanned(stored: Results, plan: Plan, command: tuple[str, ...]) -> Summary:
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
    return replace(summary, plan=plan, command=command, searched=searched)


def saved_progress(stored: Results, summary: Summary) -> Results:
    """Record how far a run has come. Test results, and the plan behind them, stay until new ones are whole."""
    if stored.summary.test and summary != stored.summary:
        summary = replace(stored.summary, extension=Extension(summary.plan, summary.command, summary.searched))
    stored.folder.write(summary)
    return replace(stored, summary=summary)


def _seconds(plan: Plan) -> float:
    return math.inf if plan.timeout is None else plan.timeout
