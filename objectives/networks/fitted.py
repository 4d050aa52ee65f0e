"""A trained network, with all that it takes to forecast. The coordinator holds these too, so Keras is imported late."""

import io
import re
import zipfile
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from ..data.arrays import Float32s
from ..features.encoding import Encoding
from ..features.layout import Layout
from ..features.scales import Scales


class Graph(ABC):
    """A Keras model without its weights. Equal graphs share their compiled programs."""

    @abstractmethod
    def build(self) -> Any: ...


@dataclass(frozen=True)
class SavedGraph(Graph):
    """The graph in a `.keras` file, whichever recipe made it."""

    config: str = field(compare=False)
    structure: str
    """The config without Keras's serial numbers, which make `lstm_1` in one file `lstm_2` in an otherwise equal one."""

    @classmethod
    def read(cls, keras_file: bytes) -> SavedGraph:
        with zipfile.ZipFile(io.BytesIO(keras_file)) as archive:
            config = archive.read("config.json").decode()
        structure = re.sub(r', "shared_object_id": \d+', "", config)
        for place, name in enumerate(dict.fromkeys(re.findall(r'"name": "([^"]+)"', config))):
            structure = structure.replace(f'"{name}"', re.sub(r"_\d+$", "", name) + f"#{place}")
        return cls(config, structure)

    def build(self) -> Any:
        from .stock_layers import deserialized, stock_config

        # This is how `load_model` builds a graph. It would then read the weights, which we have already.
        return deserialized(stock_config(self.config))


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    """One config, trained. Under a scope with several networks, they differ in their weights alone."""

    graph: Graph
    layout: Layout
    encoding: Encoding
    scales: Scales
    keys: tuple[str, ...]
    """What each set of weights was trained on: "all", a category or an id."""
    weights: Float32s
    """As (snapshots, keys, the graph's weights end to end). A search takes a snapshot at each epochs value."""
