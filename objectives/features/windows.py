"""From what is known at an origin to a network's scaled inputs. Scaling is done in float64, before JAX's float32."""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Float32s, Floats, ratio
from .encoding import Encoding
from .history import Context

_MOST_VALUES_PER_STEP = 24
_STEPS_WITHOUT_SEASON = 4
_FEWEST_FEATURES = 16
"""Narrower steps are padded with zeros, so that short windows have one shape and share one compiled program."""
_LARGEST_INPUT = 10


@dataclass(frozen=True)
class Inputs:
    sequence: Float32s
    """What the LSTM reads, as (origins, steps, features)."""
    guides: Float32s
    """Simple paths over the horizon, as (origins, outputs, guides). The network decides how much of each to add."""
    centre: Floats
    scale: Floats
    """A forecast is `centre + scale * output`. After a flat history the scale is zero."""


@dataclass(frozen=True)
class Windows:
    window: int
    season: int
    outputs: int
    encoding: Encoding
    own_scale: float = 2.5
    """How much of its scale a window takes from its own changes. The rest of 3 is the whole history's."""

    @property
    def patch(self) -> int:
        """How many values one LSTM step reads: a season, a whole part of one, or else a quarter of the window.

        It is several times as fast as a value a step, and no less accurate.
        """
        parts = [size for size in range(2, min(self.window, _MOST_VALUES_PER_STEP + 1)) if self.season % size == 0]
        return max(parts, default=min(-(-self.window // _STEPS_WITHOUT_SEASON), _MOST_VALUES_PER_STEP))

    def inputs(self, context: Context, shift: int = 0, bounds: tuple[Floats, Floats] | None = None) -> Inputs:
        """The window that ends `shift` steps after the origin; scaled by itself, or between `bounds` if given."""
        behind = slice(shift, shift + self.window)
        ahead = slice(behind.stop, behind.stop + self.outputs)
        values = context.values[:, behind]
        seen = ~np.isnan(values)
        if bounds:
            centre, scale = bounds[0], bounds[1] - bounds[0]
        else:
            changes = np.full_like(values, np.nan)
            np.subtract(values[:, 1:], values[:, :-1], out=changes[:, 1:])
            centre = _mean(values[:, -self.season :], context.last)
            own = _mean(np.abs(changes), context.volatility)
            scale = self.own_scale * own + (3 - self.own_scale) * context.volatility
        shrink = ratio(np.ones(1), scale, 0)
        levels = (values - centre) * shrink
        channels, summaries, guides = [levels, seen], [], []

        if not bounds:
            drift, pull = context.drift * shrink, ((context.mean - centre) * shrink).clip(-3, 3)
            channels += [changes * shrink]
            summaries += [drift * 3, pull / 3, context.volatility * shrink * 3 - 1]
            summaries += [np.log(context.age + shift) / 2 - 1.5]
            unrest = scale if context.logged else ratio(scale, np.abs(centre) + scale, 1)
            summaries += [np.log(unrest + 1e-3) / 2 + 1]
            guides += [drift * np.arange(1, self.outputs + 1), pull]
            if context.profiles:
                profiles = [profile * shrink for profile in context.profiles]
                places = np.arange(-self.window, self.outputs + shift) % self.season
                channels += [profiles[-1].take(places[behind], axis=1)]
                guides += [profile.take(places[ahead], axis=1) for profile in profiles]
                guides += [self._season_ago(levels)]

        for column, timeline in zip(self.encoding.columns, context.regressors, strict=True):
            channels += [timeline[:, behind], np.isnan(timeline[:, behind])]
            if column.known:
                usual = _mean(timeline[:, behind][:, -self.season :], np.zeros(1))
                guides += [timeline[:, ahead] - usual, self._season_ago(timeline[:, behind] - usual)]
                guides += [timeline[:, ahead]]
                summaries += [_mean(timeline[:, ahead], np.zeros(1))]

        guides += list(np.moveaxis(context.calendar(np.arange(ahead.start, ahead.stop)), -1, 0))
        patch_ends = np.arange(behind.stop - 1, behind.start - 1, -self.patch)[::-1]
        sequence = self._steps(channels, summaries, context.calendar(patch_ends), context.category)
        return Inputs(_tamed(sequence), _tamed(self._stacked(guides, len(values))), centre, scale)

    def _season_ago(self, window: Floats) -> Floats:
        """For each output, the window's latest value at the same place in the season."""
        positions = self.window - self.season + np.arange(self.outputs) % self.season
        return np.where(positions >= 0, window[:, positions.clip(0)], 0)

    def _steps(
        self, channels: list[Floats], summaries: list[Floats], calendar: Float32s, category: Float32s
    ) -> Float32s:
        """Each step holds one patch of every channel, the summaries, the calendar at its end, and the category."""
        (rows, steps, _), patch = calendar.shape, self.patch
        first_place = patch * len(channels) + len(summaries)
        features = first_place + calendar.shape[-1]
        first_flag = max(features, _FEWEST_FEATURES)
        sequence = np.zeros((rows, steps, first_flag + category.shape[1]), np.float32)
        for index, channel in enumerate(channels):
            whole = np.pad(channel, [(0, 0), (short, 0)]) if (short := steps * patch - self.window) else channel
            sequence[..., index * patch : (index + 1) * patch] = whole.reshape(rows, steps, patch)
        for index, summary in enumerate(summaries, patch * len(channels)):
            sequence[..., index] = summary
        sequence[..., first_place:features] = calendar
        sequence[..., first_flag:] = category[:, None]
        return sequence

    def _stacked(self, guides: list[Floats], rows: int) -> Float32s:
        stacked = np.zeros((rows, self.outputs, max(1, len(guides))), np.float32)
        for index, guide in enumerate(guides):
            stacked[..., index] = guide
        return stacked


def _mean(rows: Floats, otherwise: Floats) -> Floats:
    """The mean of each row, skipping gaps, as a column."""
    seen = ~np.isnan(rows)
    counts = seen.sum(axis=1, keepdims=True)
    return np.where(counts > 0, np.where(seen, rows, 0).sum(axis=1, keepdims=True) / counts.clip(1), otherwise)


def _tamed(inputs: Float32s) -> Float32s:
    """Gaps as zeros, and outliers within bounds."""
    np.copyto(inputs, 0, where=np.isnan(inputs))
    return inputs.clip(-_LARGEST_INPUT, _LARGEST_INPUT, out=inputs)
