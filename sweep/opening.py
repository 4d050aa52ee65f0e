"""Opens a study for a run: a new one, or an existing one if nothing would be mixed that must not be."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from lstmsweep.objectives import RECIPE
from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Plan, StudyFolder, Summary

from .options import BudgetOptions, flag, listed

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


def refuse_other_recipe(folder: StudyFolder, recipe: object) -> None:
    if recipe != RECIPE:
        raise InputError(
            f'The study "{folder.name}" was not trained by this version\'s recipe ({RECIPE}), so new scores could not '
            "be ranked with its own. Its report and configs still open. Start a new study with --name."
        )


def refuse_mixing(folder: StudyFolder, stored: Mapping[str, object] | None, wanted: Mapping[str, object]) -> None:
    differing = [] if stored is None else [key for key in wanted if stored.get(key) != wanted[key]]
    if stored is None or not differing:
        return
    refuse_other_recipe(folder, stored.get("recipe"))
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


def replanned(summary: Summary, plan: Plan) -> Summary:
    """The study under a new plan. Its outcome stands only if it was made from the same configs and baselines."""
    if (summary.plan.space, summary.plan.baselines) == (plan.space, plan.baselines):
        return replace(summary, plan=plan)
    return replace(summary, plan=plan, searched=False, selection=None, test=None, versions=library_versions())
