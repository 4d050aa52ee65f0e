"""The Keras model of a network, from stock layers, and its weights as one flat vector."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lstmsweep.search_spaces import ARCHITECTURES, Network

from ..data.arrays import Float32s
from ..features.windows import Inputs
from .keras_backend import keras


@dataclass(frozen=True)
class Shape:
    """The sizes of a Keras model. Networks of one shape share their programs."""

    bidirectional: bool
    depth: int
    units: int
    dropout: float
    steps: int
    features: int
    outputs: int
    guides: int

    @classmethod
    def of(cls, network: Network, inputs: Inputs) -> "Shape":
        bidirectional = ARCHITECTURES[network.architecture].bidirectional
        sizes = (*inputs.sequence.shape[1:], *inputs.guides.shape[1:])
        return cls(bidirectional, network.depth, network.units, network.dropout, *sizes)


def build(shape: Shape) -> Any:
    """The LSTM's last state gives a value for each output, and a weight for each guide."""
    layers = keras.layers
    # Keras's initialisers would take longer to compile than a network does to train, so `initial_weights` stands in.
    dense: dict[str, Any] = {"kernel_initializer": "zeros"}
    # Programs pass their own seeds. Keras's random ones would still land in the code, and miss the compile cache.
    recurrent = dense | {"recurrent_initializer": "zeros", "unit_forget_bias": False, "seed": 0}
    sequence = keras.Input((shape.steps, shape.features), name="sequence")
    guides = keras.Input((shape.outputs, shape.guides), name="guides")
    state = sequence
    for layer in range(shape.depth):
        lstm = layers.LSTM(shape.units, return_sequences=layer < shape.depth - 1, **recurrent)
        state = (layers.Bidirectional(lstm) if shape.bidirectional else lstm)(state)
        if shape.dropout:
            state = layers.Dropout(shape.dropout, seed=0)(state)
    own = layers.Dense(shape.outputs, name="output", **dense)(state)
    guided = layers.Dot(axes=(2, 1))([guides, layers.Dense(shape.guides, name="output_guides", **dense)(state)])
    return keras.Model([sequence, guides], layers.Add()([own, guided]))


@lru_cache(maxsize=32)
def skeleton(shape: Shape) -> Any:
    """The model for programs to call with weights of their own."""
    with keras.StatelessScope(initialize_variables=False):
        return build(shape)


def initial_weights(shape: Shape, random: np.random.Generator) -> Float32s:
    """Keras's default initialisation, with the output near zero so that an untrained network forecasts the centre."""
    weights = []
    for variable in skeleton(shape).trainable_variables:
        size, is_output = variable.shape, "output" in variable.path
        if variable.name == "recurrent_kernel":
            columns, triangle = np.linalg.qr(random.normal(size=size[::-1]))
            weights.append((columns * np.sign(np.diag(triangle))).T)
        elif variable.name == "kernel":
            weights.append(random.uniform(-1, 1, size) * np.sqrt(6 / sum(size)) * (0.05 if is_output else 1))
        else:
            weights.append(np.zeros(size) if is_output else np.repeat([0.0, 1.0, 0.0, 0.0], shape.units))
    return np.concatenate([each.ravel() for each in weights], dtype=np.float32)


def unflattened(shape: Shape, weights: Any) -> list[Any]:
    """The model's variables, cut from a flat NumPy or JAX vector."""
    sizes = [variable.shape for variable in skeleton(shape).trainable_variables]
    # The gradient of a split is one copy. That of slices is a sum of padded vectors: a tenth of a training step.
    parts = weights.__array_namespace__().split(weights, np.cumsum([np.prod(size) for size in sizes[:-1]]))
    return [part.reshape(size) for part, size in zip(parts, sizes, strict=True)]


def with_weights(shape: Shape, weights: Float32s) -> Any:
    """An ordinary Keras model that holds these weights."""
    model = build(shape)
    model.set_weights(unflattened(shape, weights))
    return model
