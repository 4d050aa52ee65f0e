"""Proposals from a sampler of the user's choice.

Many of Optuna's samplers count on one unbroken study, so this keeps one. Its state cannot be stored. Instead it is
asked and told in an order that never varies, and a search that goes on takes a new one through the same steps.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from lstmsweep.objectives import Trial
from lstmsweep.search_spaces import InputError, Network, Range, Space, Value
from lstmsweep.storage import quiet_optuna


def made_sampler(function: Callable[[int], Any], seed: int) -> optuna.samplers.BaseSampler:
    advice = "sampler= takes a function from a seed to an Optuna sampler, such as lambda seed: QMCSampler(seed=seed)"
    try:
        sampler = function(seed)
    except TypeError as error:
        raise InputError(f"{advice}. Calling this one failed: {error}.") from error
    if not isinstance(sampler, optuna.samplers.BaseSampler):
        raise InputError(f"{advice}. This one gave {type(sampler).__name__}.")
    return sampler


class OwnSampler:
    """It sees each setting that varies under its own name: a list as categories, and a range as a range."""

    def __init__(self, function: Callable[[int], Any], seed: int, space: Space, ahead: int) -> None:
        self._space, self._ahead = space, ahead
        self._varied = {
            key: _distribution(space.dimensions[key])
            for key, values in space.values.items()
            if key != "epochs" and len(values) > 1
        }
        with quiet_optuna():
            self._study = optuna.create_study(sampler=made_sampler(function, seed))
        self._asked: list[optuna.Trial] = []

    def draw(self, position: int, known: Sequence[Trial]) -> Network:
        """`known` has the trials that are at least `ahead` places before this position."""
        with quiet_optuna():
            while len(self._asked) <= position:
                if (finished := len(self._asked) - self._ahead) >= 0:
                    self._tell(self._asked[finished], known[finished], known[:finished])
                try:
                    self._asked.append(self._study.ask(self._varied))
                except (ValueError, ImportError) as error:
                    raise InputError(f"The sampler cannot draw {', '.join(self._varied)}: {error}") from error
        return self._network(self._asked[position])

    def _tell(self, asked: optuna.Trial, trial: Trial, earlier: Sequence[Trial]) -> None:
        """Where it asked for a network a second time, another was trained, and it gets the first time's score."""
        network = self._network(asked)
        score = next((each.score for each in (trial, *earlier) if each.config.network == network), None)
        with suppress(RuntimeError):  # A sampler that has run out tries to stop `optimize`, which is not running.
            self._study.tell(asked, score, TrialState.PRUNED if score is None else TrialState.COMPLETE)

    def _network(self, asked: optuna.Trial) -> Network:
        def nearest(values: tuple[Any, ...], drawn: Any) -> Any:
            return drawn if drawn in values else min(values, key=lambda each: abs(each - drawn))

        values = {key: each for key, each in self._space.values.items() if key != "epochs"}
        return Network(**{key: nearest(each, asked.params.get(key, each[0])) for key, each in values.items()})


def _distribution(dimension: tuple[Value, ...] | Range) -> BaseDistribution:
    if not isinstance(dimension, Range):
        return CategoricalDistribution(dimension)
    if isinstance(dimension.low, int):
        return IntDistribution(dimension.low, int(dimension.high), log=dimension.log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.log)
