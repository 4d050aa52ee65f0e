"""The Keras model of a network, from stock layers, and its weights as one flat vector."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lstmsweep.search_spaces import ARCHITECTURES, Network

from ..data.arrays import Float32s
from ..features.layout import Inputs
from .fitted import Graph
from .keras_backend import keras


@dataclass(frozen=True)
class Shape(Graph):
    """The graph that the recipe trains, given by its sizes."""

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
        sizes = (*inputs.arrays["sequence"].shape[1:], *inputs.arrays["guides"].shape[1:])
        return cls(bidirectional, network.depth, network.units, network.dropout, *sizes)

    def build(self) -> Any:
        """The LSTM's last state gives a value for each output, and a weight for each guide."""
        layers = keras.layers
        # Keras's initialisers take longer to compile than a network does to train, so `initial_weights` stands in.
        dense: dict[str, Any] = {"kernel_initializer": "zeros"}
        # Programs pass their own seeds. A random seed here would make each program differ from its cached copy.
        recurrent = dense | {"recurrent_initializer": "zeros", "unit_forget_bias": False, "seed": 0}
        sequence = keras.Input((self.steps, self.features), name="sequence")
        guides = keras.Input((self.outputs, self.guides), name="guides")
        state = sequence
        for layer in range(self.depth):
            lstm = layers.LSTM(self.units, return_sequences=layer < self.depth - 1, **recurrent)
            state = (layers.Bidirectional(lstm) if self.bidirectional else lstm)(state)
            if self.dropout:
                state = layers.Dropout(self.dropout, seed=0)(state)
        own = layers.Dense(self.outputs, name="output", **dense)(state)
        guided = layers.Dot(axes=(2, 1))([guides, layers.Dense(self.guides, name="output_guides", **dense)(state)])
        return keras.Model([sequence, guides], layers.Add()([own, guided]))


@lru_cache(maxsize=32)
def skeleton(graph: Graph) -> Any:
    """The Keras model with no values in its variables. Programs call it with weights of their own."""
    with keras.StatelessScope(initialize_variables=False):
        return graph.build()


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
        else:  # A bias. Of an LSTM's four gates, the second is the forget gate, which starts open.
            weights.append(np.zeros(size) if is_output else np.repeat([0.0, 1.0, 0.0, 0.0], shape.units))
    return np.concatenate([each.ravel() for each in weights], dtype=np.float32)


def unflattened(graph: Graph, weights: Any) -> list[Any]:
    """The model's variables, cut from a flat NumPy or JAX vector."""
    sizes = [variable.shape for variable in skeleton(graph).trainable_variables]
    # Slicing would do the same, but its gradient pads every part to full length, which slows training by a tenth.
    parts = weights.__array_namespace__().split(weights, np.cumsum([np.prod(size) for size in sizes[:-1]]))
    return [part.reshape(size) for part, size in zip(parts, sizes, strict=True)]


def with_weights(shape: Shape, weights: Float32s) -> Any:
    """An ordinary Keras model that holds these weights."""
    model = shape.build()
    model.set_weights(unflattened(shape, weights))
    return model
