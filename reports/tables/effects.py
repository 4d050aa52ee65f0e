"""What each setting did to the validation score, with the other settings held equal.

A search does not vary one setting at a time: large networks may all have had long windows. So the logarithms of the
networks' scores are fitted as a sum of one effect for each setting's value. The epochs need no fit, since one training
run is scored at all their values.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lstmsweep.objectives import ALL, ERROR_RATE, Floats
from lstmsweep.search_spaces import SETTINGS, Names, Network, is_stacked
from lstmsweep.storage import Results

_MOST_LEVELS = 6
_BINS = 3
"""A setting with more than `_MOST_LEVELS` values is cut into this many ranges."""
_FEWEST_FREEDOM = 2
_ASTRAY = 2
"""A score counts as at most this many times the median, so that one network gone astray does not drown the others."""


class Level(NamedTuple):
    """One value of a setting, or a range of them, against the setting's best. The figures are in percent."""

    label: str
    networks: int
    worse: float
    low: float
    high: float


@dataclass(frozen=True)
class Effect:
    setting: str
    levels: tuple[Level, ...] = ()
    """Empty where the trials cannot tell."""
    entangled: tuple[str, ...] = ()
    """The settings that it went together with in every trial."""

    @property
    def mattered(self) -> bool:
        return any(level.low > 0 for level in self.levels)


class _Factor(NamedTuple):
    labels: list[str]
    members: Floats
    """A row for each network and a column for each level, with 1 where the network has that level."""


def setting_effects(results: Results) -> list[Effect]:
    """One for each setting that varied. The intervals allow for the number of settings and of pairs of values."""
    curves = _curves(results)
    if not curves:
        return []
    networks, best = list(curves), np.array([min(each.values()) for each in curves.values()])
    ceiling = _ASTRAY * float(np.median(best))
    factors = {key: _factor(key, networks) for key in SETTINGS if key != "epochs"}
    factors = {key: each for key, each in factors.items() if len(each.labels) > 1}
    epochs = sorted(set.intersection(*map(set, curves.values())))
    rate, floor = ERROR_RATE / max(1, len(factors) + (len(epochs) > 1)), (seed_noise(results) or 0) / 100
    effects = [_adjusted(key, factors, np.log(best.clip(max=ceiling)), floor, rate) for key in factors]
    if len(epochs) > 1:
        scores = np.array([[each[count] for count in epochs] for each in curves.values()])
        effects.append(_paired(epochs, np.log(scores.clip(max=_ASTRAY * scores.min(axis=1, keepdims=True))), rate))
    return effects


def seed_noise(results: Results) -> float | None:
    """How far a score typically moves with the seed alone, in percent.

    Each finalist has two scores on the validation block, from two seeds: the search's, and the last fold's. What all
    the finalists' changes share is the luck of having been picked, and is left out.
    """
    selection, searched = results.summary.selection, {each.config: each.score for each in results.leaderboards[ALL]}
    pairs = [(searched.get(each.config), each.scores[-1]) for each in selection.finalists] if selection else []
    changes = [math.log(again / first) for first, again in pairs if first and again]
    return 100 * float(np.std(changes, ddof=1)) / math.sqrt(2) if len(changes) > _FEWEST_FREEDOM else None


def _curves(results: Results) -> dict[Network, dict[int, float]]:
    """Each network's score at each epochs value. A grid has a trial for each of them."""
    allowed, curves = results.summary.plan.space.dimensions["epochs"], dict[Network, dict[int, float]]()
    for trial in results.counted:
        for epochs, scores in trial.curves.items():
            if scores.get(ALL) and epochs in allowed:
                curves.setdefault(trial.config.network, {})[epochs] = scores[ALL]
    return curves


def _factor(key: str, networks: Sequence[Network]) -> _Factor:
    # Only a stack has a depth.
    values: list[Any] = [
        getattr(each, key) if key != "depth" or is_stacked(each.architecture) else None for each in networks
    ]
    distinct = sorted(set(values) - {None})
    count = len(distinct) if len(distinct) <= _MOST_LEVELS or isinstance(SETTINGS[key], Names) else _BINS
    groups = [distinct[len(distinct) * place // count : len(distinct) * (place + 1) // count] for place in range(count)]
    labels = [f"{group[0]} to {group[-1]}" if len(group) > 1 else str(group[0]) for group in groups]
    return _Factor(labels, np.array([[value in group for group in groups] for value in values], dtype=float))


def _adjusted(key: str, factors: dict[str, _Factor], scores: Floats, floor: float, rate: float) -> Effect:
    own, others = factors[key], {name: each.members for name, each in factors.items() if name != key}
    # Each level is measured from the first, so the first needs no column.
    design = np.column_stack([own.members[:, 1:], np.ones(len(scores)), *(each[:, 1:] for each in others.values())])
    size, rank = len(own.labels) - 1, int(np.linalg.matrix_rank(design))
    if rank - np.linalg.matrix_rank(design[:, size:]) < size:
        partners = [name for name, each in others.items() if _go_together(own.members, each)]
        return Effect(key, entangled=tuple(partners) if len(scores) > design.shape[1] else ())
    if (freedom := len(scores) - rank) < _FEWEST_FREEDOM:
        return Effect(key)
    inverse = np.linalg.pinv(design.T @ design, hermitian=True, rcond=1e-10)
    fitted = inverse @ design.T @ scores
    variance = max(float(np.sum((scores - design @ fitted) ** 2)) / freedom, floor**2)
    covariance = np.pad(variance * inverse[:size, :size], (1, 0))
    counts = own.members.sum(axis=0).astype(int).tolist()
    return Effect(key, _levels(own.labels, counts, np.append(0, fitted[:size]), covariance, freedom, rate))


def _go_together(first: Floats, second: Floats) -> bool:
    both = np.column_stack([np.ones(len(first)), first[:, 1:], second[:, 1:]])
    return bool(np.linalg.matrix_rank(both) < both.shape[1])


def _paired(epochs: list[int], scores: Floats, rate: float) -> Effect:
    count = len(scores)
    if count - 1 < _FEWEST_FREEDOM:
        return Effect("epochs")
    labels, covariance = list(map(str, epochs)), np.cov(scores.T) / count
    return Effect("epochs", _levels(labels, [count] * len(epochs), scores.mean(axis=0), covariance, count - 1, rate))


def _levels(
    labels: list[str], counts: list[int], effects: Floats, covariance: Floats, freedom: int, rate: float
) -> tuple[Level, ...]:
    from scipy.special import stdtrit  # It is slow to import, and most commands never need it.

    best = int(np.argmin(effects))
    errors = np.sqrt((np.diag(covariance) + covariance[best, best] - 2 * covariance[best]).clip(0))
    # The small constant keeps rounding from passing for an effect, where scores are equal.
    margins = stdtrit(freedom, 1 - rate / 2 / math.comb(len(labels), 2)) * errors + 1e-9
    gaps = effects - effects[best]
    percents = 100 * np.expm1(np.array([gaps, gaps - margins, gaps + margins]).clip(max=10)).T
    return tuple(Level(label, count, *row) for label, count, row in zip(labels, counts, percents.tolist(), strict=True))
