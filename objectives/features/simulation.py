"""One random series, made of what real ones are made of: noise, a level, events, seasons and regressors' effects."""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Floats
from .encoding import mean_and_spread
from .running_statistics import accumulated


def simulated_series(
    length: int, seasons: tuple[int, ...], horizon: int, regressors: list[Floats], random: np.random.Generator
) -> Floats:
    dice, span = _Dice(length, random), max(horizon, 4)
    path = _noise(dice, span) + _level(dice, span) + _events(dice)
    for index, season in enumerate(seasons):
        path += (dice.size(0.6, 5, 0.85) if index else dice.size(0.3, 8, 0.85)) * _season(dice, season)
    for column in regressors:
        path += dice.size(0.2, 3, 0.7) * _effect(dice, column, span)
    return _observed(dice, (path - path.mean()) / (path.std() or 1))


@dataclass(frozen=True)
class _Dice:
    """Random parts of one series."""

    length: int
    random: np.random.Generator

    def size(self, low: float, high: float, odds: float = 1) -> float:
        """At these odds a number between the two, even on a log scale; otherwise zero."""
        return float(low * (high / low) ** self.random.random()) * (self.random.random() < odds)

    def shocks(self) -> Floats:
        """Noise, with tails from thin to heavy."""
        return self.random.standard_t(self.size(3, 30), self.length)

    def wander(self, memory: float, shocks: Floats | None = None) -> Floats:
        """Shocks that fade over about `memory` steps, and keep their variance."""
        shocks, kept = self.random.normal(size=self.length) if shocks is None else shocks, np.exp(-1 / memory)
        terms = np.sqrt(1 - kept**2) * shocks
        terms[0] += kept * shocks[-1]  # As if it had been going on before the first step.
        return np.asarray(accumulated(terms[None], kept)[0])

    def events(self, count: float) -> Floats:
        """About this many positive values among zeros."""
        return (self.random.random(self.length) < count / self.length) * self.random.lognormal(0, 0.6, self.length)

    def signs(self) -> Floats:
        return self.random.choice([1.0, -1.0], self.length)

    def pattern(self, season: int) -> Floats:
        """A shape of unit variance that repeats: from a smooth wave to a jagged one, and at times with a peak."""
        random, harmonics = self.random, np.arange(1, season // 2 + 1)
        sizes = random.normal(size=(2, len(harmonics))) / harmonics ** random.uniform(0 if season < 15 else 0.5, 2)
        shape = np.fft.irfft(np.append(0, sizes[0] + 1j * sizes[1]), season)
        shape /= shape.std() or 1
        if random.random() < 0.3:
            places = random.integers(season, size=1 + season // 50)
            shape[places] += random.normal(0, 3, len(places))
        return np.resize(shape - shape.mean(), self.length)


def _noise(dice: _Dice, span: int) -> Floats:
    """Some of it lingers, and it has calm and rough stretches."""
    lingering = dice.size(0.2, 2, 0.7) * dice.wander(dice.size(1, 2 * span), dice.shocks())
    return np.asarray(
        (dice.size(0.1, 1.5) * dice.shocks() + lingering) * np.exp(dice.size(0.1, 0.6, 0.5) * dice.wander(3 * span))
    )


def _level(dice: _Dice, span: int) -> Floats:
    """A random walk, slow swings, a slope that wanders, and a straight line that more often rises."""
    walk = dice.size(0.1, 2, 0.4) / span**0.5 * dice.shocks().cumsum()
    swings = dice.size(0.3, 2, 0.5) * dice.wander(dice.size(span, 10 * span), dice.shocks())
    slopes = dice.size(0.1, 2, 0.25) * (dice.wander(dice.size(span, 20 * span), dice.shocks()) + dice.random.normal())
    slopes += dice.size(0.05, 1, 0.4) * dice.random.normal(0.7)
    return np.asarray(walk + swings + slopes.cumsum() / span)


def _events(dice: _Dice) -> Floats:
    """Bursts that fade, lone spikes, and changes of level."""
    kept = dice.random.uniform(0, 0.85)
    bursts = accumulated(dice.events(dice.length / dice.size(10, 100))[None], kept)[0]
    spikes, shifts = dice.events(1.5) * dice.signs(), (dice.events(1.5) * dice.signs()).cumsum()
    bursts *= dice.size(2, 8, 0.35) * dice.random.choice([1, 1, -1])
    return np.asarray(bursts + dice.size(5, 40, 0.15) * spikes + dice.size(3, 60, 0.2) * shifts)


def _season(dice: _Dice, season: int) -> Floats:
    """A pattern that swells and shrinks, and slowly changes its shape."""
    swell = 1 + dice.size(0.05, 0.4, 0.6) * dice.wander(dice.size(2, 20) * season)
    change = dice.size(0.1, 0.7, 0.5) * dice.wander(6 * season)
    return swell * dice.pattern(season) + change * dice.pattern(season)


def _effect(dice: _Dice, column: Floats, span: int) -> Floats:
    """A regressor's effect, which may bend, and may grow and shrink over time."""
    mean, spread = mean_and_spread(column)
    standard = np.nan_to_num(column - mean) / spread
    bent = standard + dice.size(0.2, 1, 0.5) * dice.random.choice([1, -1]) * np.abs(standard)
    strength = 1 + dice.size(0.2, 1, 0.6) * dice.wander(dice.size(2, 20) * span)
    return np.asarray(dice.random.choice([1, -1]) * strength * bent)


def _observed(dice: _Dice, path: Floats) -> Floats:
    """Values that are never negative. In half of the series the parts multiply. A few are counts, and a few stop."""
    random = dice.random
    multiplied = random.random() < 0.5
    values = np.exp(dice.size(0.05, 0.8) * path.clip(-6, 6)) if multiplied else path - path.min() + dice.size(0.5, 20)
    if random.random() < 0.08:
        values = random.poisson(values / values.mean() * dice.size(0.2, 10)).astype(np.float64)
    if random.random() < 0.06:
        values[random.integers(dice.length // 3, dice.length) :] = 0
    return np.asarray(values)
