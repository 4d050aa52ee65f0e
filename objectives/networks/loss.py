"""What training lowers: the quantile loss, and a loss for the mean."""

from typing import Any

import numpy as np

from ..data.protocol import PROBABILITIES
from ..features.examples import Targets
from ..features.outputs import MEDIAN, decoded
from .keras_backend import jax

jnp = jax.numpy

_PROBABILITIES = np.array(PROBABILITIES, np.float32)
_LARGEST_MISS = 25
"""In spreads. Past it a target pulls the mean no harder, so that a mistyped one does no harm."""


def loss(outputs: Any, targets: Targets, squared: bool) -> Any:
    """The loss for the mean moves the median only where the metric is `squared`."""
    fixed = jax.lax.stop_gradient
    quantiles, spread, lean = decoded(outputs)
    median, spread = quantiles[..., MEDIAN], fixed(spread)

    # A forecast below zero will be raised to it, so it costs little. That lets a quantile be exactly zero.
    raised = quantiles + 0.8 * jnp.maximum(targets.floors[..., None] - quantiles, 0)
    errors = targets.values[..., None] - raised
    losses = jnp.maximum(_PROBABILITIES * errors, (_PROBABILITIES - 1) * errors)
    total = targets.quantile_weights * 2 * losses.mean(axis=-1)

    # This term has the gradient of a squared error in the series' own units.
    mean = (median if squared else fixed(median)) + spread * lean
    miss = fixed(targets.values - mean)
    bends = jnp.maximum(targets.bends, 1e-4)
    miss = jnp.expm1(jnp.minimum(bends * miss, 5)) / bends
    limit = _LARGEST_MISS * (spread + 0.2)
    total -= targets.mean_weights * mean * miss.clip(-limit, limit) / (1 if squared else spread + 0.2)
    return jnp.mean(total)
