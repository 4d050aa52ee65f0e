"""Our trials as Optuna's, with the ranges that its importance and contour plots go by."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any, TypeAlias

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState

from lstmsweep.objectives import ALL, Trial
from lstmsweep.search_spaces import ARCHITECTURES, SETTINGS, Names, Space, Value

Distributions: TypeAlias = dict[str, BaseDistribution]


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
    details = {
        "scores": trial.curves.get(trial.config.epochs),
        "cost": trial.cost and asdict(trial.cost),
        "failure": trial.failure,
    }
    frozen = optuna.create_trial(
        state=TrialState.FAIL if trial.score is None else TrialState.COMPLETE,
        value=trial.score,
        params=params,
        distributions={key: ranges[key] for key in params},
        intermediate_values={epochs: scores[ALL] for epochs, scores in trial.curves.items() if scores},
        user_attrs={key: value for key, value in details.items() if value},
    )
    if trial.cost and frozen.datetime_start:
        frozen.datetime_start -= timedelta(seconds=trial.cost.training_seconds + trial.cost.compile_seconds)
    return frozen


def shows(frozen: FrozenTrial, trial: Trial) -> bool:
    """Whether Optuna's trial stands for ours, whatever its ranges."""
    finished = frozen.state.is_finished()
    return finished and frozen.value == trial.score and frozen.params.items() <= trial.config.settings.items()


def _settings(trial: Trial) -> dict[str, Value]:
    stacked = ARCHITECTURES[trial.config.network.architecture].stacked
    return {key: value for key, value in trial.config.settings.items() if key != "depth" or stacked}


def _distribution(key: str, values: set[Any]) -> BaseDistribution:
    setting = SETTINGS[key]
    if isinstance(setting, Names):
        return CategoricalDistribution(sorted(values))
    return (IntDistribution if setting.whole else FloatDistribution)(min(values), max(values), log=setting.log)
