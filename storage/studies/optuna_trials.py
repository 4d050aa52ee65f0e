"""Our trials as Optuna's, with the ranges that its importance and contour plots go by."""

from datetime import timedelta
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState

from lstmsweep.objectives import ALL, BEST_CONFIG, Selection, Trial
from lstmsweep.search_spaces import SETTINGS, Names, Space, Value, is_stacked

type Distributions = dict[str, BaseDistribution]

FINALIST = "finalist"
"""The attribute that says what became of a trial in the selection: "best_config", "yes" or "no"."""
_MOST_CATEGORIES = 12
"""Each attribute is a column of the dashboard's table. With more categories, their scores are in the note alone."""


def searched_ranges(space: Space, trials: list[Trial], ended: bool) -> Distributions:
    """A distribution for each setting that varies, which covers both the space and the trials of earlier spaces.

    Optuna's plots show a constant as important. So once the search has `ended`, a setting that every trial happened to
    share is left out too. The epochs are the exception, since each trial has scored all their values.
    """
    settings = [_settings(trial) for trial in trials]
    ranges = {}
    for key in SETTINGS:
        tried = {each[key] for each in settings if key in each}
        # A space of listed configs gives a depth of 1 for those that are not stacked.
        values = tried | {value for value in space.values[key] if (key, value) != ("depth", 1)}
        if len(tried if ended and key != "epochs" else values) > 1:
            ranges[key] = _distribution(key, values)
    return ranges


def fixed_settings(trials: list[Trial], ranges: Distributions) -> dict[str, Value]:
    return {key: value for trial in trials for key, value in _settings(trial).items() if key not in ranges}


def as_optuna(trial: Trial, ranges: Distributions) -> FrozenTrial:
    params = {key: value for key, value in _settings(trial).items() if key in ranges}
    frozen = optuna.create_trial(
        state=TrialState.FAIL if trial.score is None else TrialState.COMPLETE,
        value=trial.score,
        params=params,
        distributions={key: ranges[key] for key in params},
        intermediate_values={epochs: scores[ALL] for epochs, scores in trial.curves.items() if scores},
        user_attrs=_details(trial),
    )
    if trial.cost and frozen.datetime_start:
        frozen.datetime_start -= timedelta(seconds=trial.cost.training_seconds + trial.cost.compile_seconds)
    return frozen


def finalist_mark(trial: Trial, selection: Selection | None) -> str:
    numbers = [each.trial for each in selection.finalists] if selection else []
    return BEST_CONFIG if trial.number in numbers[:1] else "yes" if trial.number in numbers else "no"


def shows(frozen: FrozenTrial, trial: Trial) -> bool:
    """Whether Optuna's trial stands for ours, whatever its ranges."""
    finished = frozen.state.is_finished()
    return finished and frozen.value == trial.score and frozen.params.items() <= trial.config.settings.items()


def _details(trial: Trial) -> dict[str, Value]:
    """Plain values, since the dashboard shows anything else as one long line of JSON."""
    details: dict[str, Value] = {FINALIST: "no"}
    scores = {name: score for name, score in trial.curves.get(trial.config.epochs, {}).items() if name != ALL}
    if len(scores) <= _MOST_CATEGORIES:
        details |= {f"score in {name}": float(f"{score:.4g}") for name, score in scores.items()}
    if cost := trial.cost:
        details |= {
            "parameters": cost.parameters,
            "training seconds": round(cost.training_seconds, 2),
            "compile seconds": round(cost.compile_seconds, 2),
            "peak memory (MB)": round(cost.peak_memory_mb),
        }
    return details | ({"failure": trial.failure} if trial.failure else {})


def _settings(trial: Trial) -> dict[str, Value]:
    stacked = is_stacked(trial.config.network.architecture)
    return {key: value for key, value in trial.config.settings.items() if key != "depth" or stacked}


def _distribution(key: str, values: set[Any]) -> BaseDistribution:
    setting = SETTINGS[key]
    if isinstance(setting, Names):
        return CategoricalDistribution(sorted(values))
    return (IntDistribution if setting.whole else FloatDistribution)(min(values), max(values), log=setting.log)
