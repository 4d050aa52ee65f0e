"""The next network to try: a pure function of the space, the seed and earlier results."""

import itertools
import random
from collections.abc import Collection, Iterator, Sequence

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState

from lstmsweep.objectives import Trial
from lstmsweep.search_spaces import Network, Space, Value, derived_seed
from lstmsweep.storage import Plan, quiet_optuna

from .own_sampler import OwnSampler

_RANDOM_START = 4
_BEST_SHOWN, _LATEST_SHOWN = 20, 40
_RANDOM_RETRIES = 50


class Proposer:
    def __init__(self, plan: Plan, seed: int) -> None:
        self._plan, self._seed = plan, seed
        self._own = OwnSampler(plan.own_sampler, seed, plan.space, plan.ahead) if plan.own_sampler else None

    def propose(self, position: int, known: Sequence[Trial], taken: Collection[Network]) -> Network | None:
        """The network at this position in the study, given the `known` results. None once all are `taken`."""
        if self._own and (drawn := self._own.draw(position, known)) not in taken:
            return drawn
        space, seed = self._plan.space, derived_seed(self._seed, "proposal", position)
        architectures = space.values["architecture"]
        # The architectures take turns, so that each gets a fair share of the trials.
        for turn in range(len(architectures)):
            architecture = architectures[(position + turn) % len(architectures)]
            candidates = itertools.chain(
                [_sampled(space, architecture, self._plan.sampler, seed, known)],
                _at_random(space, architecture, seed),
                space.networks(architecture),
            )
            if network := next((each for each in candidates if each not in taken), None):
                return network
        return None


def _sampled(space: Space, architecture: str, sampler: str, seed: int, known: Sequence[Trial]) -> Network:
    """The network that Optuna's sampler proposes.

    A sampler's random state cannot be stored, so a new one is made for each proposal, and is told the known results.
    It draws a place in each setting's list of values, such as 1 for 32 among the units 16, 32 and 64.
    """
    choices = space.of_architecture(architecture)
    varied = {key: _indices(values) for key, values in choices.items() if len(values) > 1}
    with quiet_optuna():
        if sampler == "tpe":
            study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_START))
            study.add_trials(_as_indices(trial, choices, varied) for trial in _shown(known))
        else:
            study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
        drawn = study.ask(varied).params
    return Network(architecture, **{key: values[drawn.get(key, 0)] for key, values in choices.items()})


def _indices(values: tuple[Value, ...]) -> BaseDistribution:
    ordered = not isinstance(values[0], str)
    return IntDistribution(0, len(values) - 1) if ordered else CategoricalDistribution(range(len(values)))


def _shown(known: Sequence[Trial]) -> list[Trial]:
    """The trials that TPE is told of: the best and the latest, so that it takes no longer late in a long study."""
    earlier, latest = known[:-_LATEST_SHOWN], known[-_LATEST_SHOWN:]
    scored = [trial for trial in earlier if trial.score is not None]
    return [*sorted(scored, key=lambda trial: trial.score or 0)[:_BEST_SHOWN], *latest]


def _as_indices(
    trial: Trial, choices: dict[str, tuple[Value, ...]], varied: dict[str, BaseDistribution]
) -> FrozenTrial:
    def nearest(key: str) -> int:
        value, values = getattr(trial.config.network, key), choices[key]
        return values.index(value) if value in values else min(range(len(values)), key=lambda i: abs(values[i] - value))

    # TPE ignores a failed trial and would keep returning to its region. It avoids a pruned one.
    state = TrialState.PRUNED if trial.score is None else TrialState.COMPLETE
    return optuna.create_trial(
        state=state, value=trial.score, params={key: nearest(key) for key in varied}, distributions=varied
    )


def _at_random(space: Space, architecture: str, seed: int) -> Iterator[Network]:
    """Random networks, for when TPE proposes one that was tried. In a small space, asking it again may never end."""
    draws, choices = random.Random(seed), space.of_architecture(architecture)
    for _ in range(_RANDOM_RETRIES):
        yield Network(architecture, **{key: draws.choice(values) for key, values in choices.items()})
