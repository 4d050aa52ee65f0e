"""The two compiled programs of a graph: a run of training steps, and a forecast.

Neither depends on the panel, the seed, the learning rate or the epochs, so searches, finalists and exports share them.
Every array has a leading axis of lanes: networks that run side by side, each on its own data.
"""

import time
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..features.examples import Targets
from ..features.history import History
from ..features.layout import Layout
from .fitted import Graph
from .keras_backend import compiled, jax
from .keras_model import Shape, seeds_from, skeleton, unflattened
from .loss import loss

jnp = jax.numpy

ADAMW = {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-7, "global_clipnorm": 1.0}
AVERAGE_DECAY = 0.997
_PROGRAMS_KEPT = 24
_VALUES_PER_CUT = 1_200_000
_VALUES_PER_REGRESSOR = 50
"""What a known regressor adds to the cost of a window, whose regression looks far back."""


def windows_per_cut(layout: Layout, history: History) -> int:
    """The most windows to cut from a history at once. The longer they are the fewer, which bounds a worker's memory."""
    return _VALUES_PER_CUT // max(layout.window, history.season, _VALUES_PER_REGRESSOR * len(history.encoding.known))


class State(NamedTuple):
    weights: Any
    average: Any
    """The running average of the weights, which is what forecasts. It lets the learning rate stay constant, so the
    network after epoch 8 of 24 is the network of a run of 8 epochs."""
    momentum: Any
    variance: Any
    steps: Any

    @classmethod
    def initial(cls, weights: Any) -> State:
        zeros = np.zeros_like(weights)
        return cls(weights, weights, zeros, zeros, np.zeros(len(weights), np.float32))


class Batches(NamedTuple):
    """Arrays that start with (lanes, batches, batch size)."""

    inputs: dict[str, Any]
    targets: Targets
    noise: Any
    """Seeds for dropout, as (lanes, batches, layers, 2)."""


class Rates(NamedTuple):
    learning: Any
    weight_decay: Any
    """For each weight."""


class Program:
    """A function of one lane, compiled once for each set of array sizes that it is called with.

    Networks of one shape need not agree on those: the longer a window, the fewer batches go into one call.
    """

    def __init__(self, function: Callable[..., Any], lanes: int) -> None:
        def alone(*arguments: Any) -> Any:
            result = function(*jax.tree.map(lambda array: array[0], arguments))
            return jax.tree.map(lambda array: array[None], result)

        self._function = jax.jit(jax.vmap(function) if lanes > 1 else alone)
        self._compiled: dict[Hashable, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        sizes = tuple((array.shape, array.dtype) for array in jax.tree.leaves(arguments))
        if sizes not in self._compiled:
            started = time.perf_counter()
            self._compiled[sizes] = compiled(self._function.lower(*arguments))
            Program.compile_seconds += time.perf_counter() - started
        # A call returns before its work is done. Waiting for the last one keeps batches from piling up in memory.
        return self._compiled[sizes](*jax.block_until_ready(arguments))  # type: ignore[no-untyped-call]

    compile_seconds = 0.0
    """The time that this process has spent on compiling, over all programs."""


@lru_cache(maxsize=_PROGRAMS_KEPT)
def trainer(shape: Shape, squared: bool, lanes: int, batch_size: int) -> Program:
    """(state, batches, how many of them to take, rates) → state. `squared` says whether the metric rewards the mean.

    `batch_size` only keys the cache, so that a search over many batch sizes cannot pile them all up in one `Program`.
    """
    return Program(partial(_train, shape, squared), lanes)


@lru_cache(maxsize=_PROGRAMS_KEPT)
def forecaster(graph: Graph, lanes: int) -> Program:
    """(weights, inputs by layer) → outputs."""
    return Program(partial(_outputs, graph, noise=np.zeros((1, 2), np.uint32), training=False), lanes)


def _outputs(graph: Graph, weights: Any, inputs: dict[str, Any], noise: Any, training: bool) -> Any:
    model, seeds = skeleton(graph), seeds_from(graph, noise)
    arrays = [inputs[layer.name] for layer in model.inputs]
    return model.stateless_call(unflattened(graph, weights), seeds, arrays, training=training)[0]


def _train(shape: Shape, squared: bool, state: State, batches: Batches, count: Any, rates: Rates) -> Any:
    def error(weights: Any, batch: Batches) -> Any:
        outputs = _outputs(shape, weights, batch.inputs, batch.noise, training=True)
        return loss(outputs, batch.targets, squared)

    def step(index: Any, state: State) -> State:
        batch = jax.tree.map(lambda array: jax.lax.dynamic_index_in_dim(array, index, keepdims=False), batches)
        return _adamw(state, jax.grad(error)(state.weights, batch), rates)

    return jax.lax.fori_loop(0, count, step, state)


def _adamw(state: State, gradient: Any, rates: Rates) -> State:
    """One step of Keras's AdamW. On one flat vector it compiles far faster than on each variable by itself."""
    beta_1, beta_2, steps = ADAMW["beta_1"], ADAMW["beta_2"], state.steps + 1
    gradient /= jnp.maximum(1, jnp.linalg.norm(gradient) / ADAMW["global_clipnorm"])
    momentum = state.momentum + (gradient - state.momentum) * (1 - beta_1)
    variance = state.variance + (gradient**2 - state.variance) * (1 - beta_2)
    size = rates.learning * jnp.sqrt(1 - beta_2**steps) / (1 - beta_1**steps)
    weights = state.weights * (1 - rates.learning * rates.weight_decay)
    weights -= size * momentum / (jnp.sqrt(variance) + ADAMW["epsilon"])
    # At first the average forgets quickly, or it would hold on to the random weights that it began with.
    decay = jnp.minimum(AVERAGE_DECAY, steps / (steps + 9))
    return State(weights, decay * state.average + (1 - decay) * weights, momentum, variance, steps)
