"""The Keras model of a network, from stock layers, and its weights as one flat vector."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from lstmsweep.search_spaces import ARCHITECTURES, Network

from ..data.arrays import Float32s
from ..data.protocol import PROBABILITIES
from ..features.layout import Inputs
from .encoders import built, encoder_weights
from .fitted import Graph
from .keras_backend import keras

_WIDTH = 32
_GUIDE_GAIN = 0.2
"""Guides can be large, so their weights must move in small steps."""
_DENSE: dict[str, Any] = {"kernel_initializer": "zeros"}
"""Keras's initialisers take longer to compile than a network does to train, so `initial_weights` stands in."""


@dataclass(frozen=True)
class Shape(Graph):
    """The graph that the recipe trains, given by its sizes."""

    architecture: str
    encoder: str | None
    """The JSON of the user's own layer, which then stands in for the recurrent ones."""
    depth: int
    units: int
    dropout: float
    patches: int
    features: int
    summaries: int
    guides: int
    cues: int

    @classmethod
    def of(cls, network: Network, inputs: Inputs, encoder: str | None = None) -> Shape:
        sizes = (*inputs["sequence"].shape[1:], *(inputs[name].shape[-1] for name in ("summaries", "guides", "cues")))
        return cls(network.architecture, encoder, network.depth, network.units, network.dropout, *sizes)

    def build(self) -> Any:
        """The encoder turns the window into a state, and the decoder forecasts any number of steps from that."""
        layers = keras.layers
        sequence = keras.Input((self.patches, self.features), name="sequence")
        summaries = keras.Input((self.summaries,), name="summaries")
        guides = keras.Input((None, self.guides), name="guides")
        cues = keras.Input((None, self.cues), name="cues")
        state = (built(self.encoder, self.patches, self.features) if self.encoder else self._recurrent)(sequence)
        outputs = _decoder(layers.Concatenate()([state, summaries]), guides, cues)
        return keras.Model([sequence, summaries, guides, cues], outputs)

    def _recurrent(self, state: Any) -> Any:
        layers, architecture = keras.layers, ARCHITECTURES[self.architecture]
        # Programs pass their own seeds. A random seed here would make each program differ from its cached copy.
        options = _DENSE | {"recurrent_initializer": "zeros", "seed": 0}
        options |= {"unit_forget_bias": False} if architecture.layer == "LSTM" else {}
        for place in range(self.depth):
            layer = getattr(layers, architecture.layer)(self.units, return_sequences=place < self.depth - 1, **options)
            state = (layers.Bidirectional(layer) if architecture.bidirectional else layer)(state)
            if self.dropout:
                state = layers.Dropout(self.dropout, seed=0)(state)
        return state


def _decoder(state: Any, guides: Any, cues: Any) -> Any:
    """One small network, shared by all steps, which weighs the guides of each. `decoded` says what its outputs mean."""
    layers, count = keras.layers, guides.shape[-1]
    state = layers.Dense(2 * _WIDTH, "relu", name="reading", **_DENSE)(state)
    origin = layers.Reshape((1, _WIDTH))(layers.Dense(_WIDTH, name="origin", **_DENSE)(state))
    step = layers.Concatenate()([layers.Activation("softsign")(guides), cues])
    hidden = layers.ReLU()(layers.Add()([origin, layers.Dense(_WIDTH, use_bias=False, name="step", **_DENSE)(step)]))
    hidden = layers.Add()([hidden, layers.Dense(_WIDTH, "relu", name="mix", **_DENSE)(hidden)])

    weights = layers.Dense(count, use_bias=False, name="output_weights", **_DENSE)(hidden)
    weights = layers.Add()([weights, layers.Dense(count, name="output_plain", **_DENSE)(cues)])
    # The mean over the guides, times their number, is their weighted sum in stock layers.
    guided = layers.GlobalAveragePooling1D("channels_first", keepdims=True)(layers.Multiply()([guides, weights]))
    guided = layers.Rescaling(count * _GUIDE_GAIN)(guided)
    own = layers.Dense(len(PROBABILITIES) + 1, name="output", **_DENSE)(hidden)
    return layers.Concatenate()([guided, own])


@lru_cache(maxsize=32)
def skeleton(graph: Graph) -> Any:
    """The Keras model with no values in its variables. Programs call it with weights of their own."""
    with keras.StatelessScope(initialize_variables=False):
        return graph.build()


def initial_weights(shape: Shape, random: np.random.Generator) -> Float32s:
    """Keras's default initialisation, with the output near zero so that an untrained network forecasts the base."""
    weights = encoder_weights(shape.encoder, shape.patches, shape.features, random) if shape.encoder else []
    for variable in skeleton(shape).trainable_variables[len(weights) :]:
        size, is_output = variable.shape, "output" in variable.path
        if variable.name == "recurrent_kernel":
            columns, triangle = np.linalg.qr(random.normal(size=size[::-1]))
            weights.append((columns * np.sign(np.diag(triangle))).T)
        elif variable.name == "kernel":
            weights.append(random.uniform(-1, 1, size) * np.sqrt(6 / sum(size)) * (0.05 if is_output else 1))
        else:  # A bias. Of an LSTM's four gates, the second is the forget gate, which starts open.
            weights.append(np.repeat([0.0, 1.0, 0.0, 0.0], shape.units) if "lstm" in variable.path else np.zeros(size))
    return np.concatenate([each.ravel() for each in weights], dtype=np.float32)


def decay_shares(shape: Shape) -> Float32s:
    """How much weight decay each weight takes. Under much of it, a network is a plain weighted sum of its guides."""
    variables = skeleton(shape).trainable_variables
    shares = [0.02 if "plain" in each.path or each.path == "output/bias" else 1 for each in variables]
    return np.repeat(np.array(shares, np.float32), [np.prod(each.shape) for each in variables])


def seeds_from(graph: Graph, noise: Any) -> list[Any]:
    """Values for the variables that are not trained, which are all seeds. `noise` has a row for each layer of a stack.

    A layer's Dropout uses its row, and its LSTM ignores it. A user's encoder has one row for any number of Dropouts.
    """
    count = len(skeleton(graph).non_trainable_variables)
    if isinstance(graph, Shape) and graph.encoder:
        return [noise[0] + np.uint32(index) for index in range(count)]
    return [noise[index * len(noise) // count] for index in range(count)]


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
