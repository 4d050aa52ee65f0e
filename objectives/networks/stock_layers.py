"""Keras objects from their JSON. Only Keras's own are built, so a stored file can have no code imported or run."""

import json
from collections.abc import Iterator
from typing import Any

from lstmsweep.search_spaces import InputError

from .keras_backend import keras

_RUNNING_CODE = ("Lambda", "TFSMLayer", "TorchModuleWrapper", "JaxLayer", "FlaxLayer")


def tables(value: Any) -> Iterator[dict[str, Any]]:
    """Every object in a JSON value, at any depth, outermost first."""
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from tables(each)


def stock_config(text: str) -> Any:
    """The JSON's value, if it names nothing but stock parts of Keras."""
    config = json.loads(text)
    for table in tables(config):
        kind = table.get("class_name")
        if kind in _RUNNING_CODE or (kind and str(table.get("module", "keras")).split(".")[0] != "keras"):
            name = table.get("config") if kind == "function" else kind
            raise InputError(f"{name} is not a stock part of Keras that a model can hold without code")
    return config


def deserialized(config: Any) -> Any:
    return keras.saving.deserialize_keras_object(config, safe_mode=True)
