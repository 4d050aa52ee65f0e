"""The user's own encoders. A function is called once for each config, and all else works from its layer's JSON."""

import importlib
import json
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from lstmsweep.search_spaces import EncoderConfig, InputError

from ..data.arrays import Floats
from .keras_backend import keras
from .stock_layers import deserialized, stock_config, tables

_NAME = "encoder"
_TRIAL_FEATURES = 8


def described_encoders(configs: Sequence[EncoderConfig]) -> dict[str, str]:
    """Each config's layer as JSON, by its key. This is the one place where a user's module is imported."""
    sys.path.insert(0, str(Path.cwd()))
    found, tried = {}, set()
    for config in configs:
        try:
            keras.backend.clear_session(free_memory=False)  # Layers are then numbered from the start.
            found[config.key] = _as_json(_function(config.architecture)(config))
            if config.architecture not in tried:
                tried.add(config.architecture)
                with keras.StatelessScope(initialize_variables=False):
                    built(found[config.key], config.window, _TRIAL_FEATURES)
        except (Exception, SystemExit) as error:  # It is the user's code, and may raise anything.
            raise InputError(f"--architecture {config.architecture}: {_cause(error, config)}.") from None
    return found


def built(encoder: str, steps: int, features: int) -> Any:
    """The layer, for windows of this shape."""
    config = stock_config(encoder)
    if config["class_name"] == "Functional":
        config["config"]["layers"][0]["config"]["batch_shape"] = [None, steps, features]
    try:
        layer = keras.Sequential([keras.Input((steps, features)), deserialized(config)], name=_NAME)
        shape = layer.outputs[0].shape
    except (ValueError, TypeError) as error:
        raise InputError(f"the encoder cannot read {steps} steps of {features} inputs: {_one_line(error)}") from None
    if len(shape) != 2 or not shape[1]:
        raise InputError(
            f"from {steps} steps, the encoder gives the shape {shape[1:]} for a window, and not one vector. End it "
            "with a recurrent, pooling or Flatten layer"
        )
    if layer.non_trainable_weights:
        raise InputError(
            f"the weight {layer.non_trainable_weights[0].path.removeprefix(_NAME + '/')} is not trained by its "
            "gradient. Freeze no layer, and use LayerNormalization for BatchNormalization"
        )
    return layer


def encoder_weights(encoder: str, steps: int, features: int, random: np.random.Generator) -> list[Floats]:
    """What the layers' own initialisers give, under seeds from `random`."""
    weights = []
    for initializer, shape in _initializers(encoder, steps, features):
        if hasattr(initializer, "seed"):
            initializer = initializer.from_config(initializer.get_config() | {"seed": int(random.integers(2**31))})
        weights.append(np.asarray(initializer(shape, dtype="float32")))
    return weights


@lru_cache(maxsize=32)
def _initializers(encoder: str, steps: int, features: int) -> list[tuple[Any, tuple[int, ...]]]:
    """A variable keeps its initialiser only until it has a value."""
    with keras.StatelessScope(initialize_variables=False):
        return [(each._initializer, each.shape) for each in built(encoder, steps, features).trainable_variables]


def _function(name: str) -> Callable[[EncoderConfig], Any]:
    module, attribute = name.split(":")
    try:
        function = getattr(importlib.import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise InputError(f'there is no module "{module}" in {Path.cwd()} or on the Python path') from None
    if not callable(function):
        raise InputError(f'the module "{module}" has no function "{attribute}". It must be defined in a file')
    return function  # type: ignore[no-any-return]


def _as_json(layer: Any) -> str:
    """Without the sizes that it was built for: what a window's steps hold depends on the data and the scaling."""
    if not isinstance(layer, keras.Layer):
        raise InputError(f"the function must return a Keras layer, and gave {type(layer).__name__}")
    config = stock_config(json.dumps(keras.saving.serialize_keras_object(layer)))
    for table in tables(config):
        for key in ("build_config", "build_input_shape", "compile_config", "shared_object_id"):
            table.pop(key, None)
        if table.get("class_name") == "Sequential":
            table["config"]["layers"] = [
                each for each in table["config"]["layers"] if each["class_name"] != "InputLayer"
            ]
        if ignored := [key for key in table if key.endswith(("_regularizer", "_constraint")) and table[key]]:
            raise InputError(f"training would ignore its {ignored[0]}. It has a weight decay of its own")
    return json.dumps(config, separators=(",", ":"))


def _cause(error: BaseException, config: EncoderConfig) -> str:
    if isinstance(error, InputError):
        return str(error)
    file = Path(*config.architecture.split(":")[0].split(".")).name + ".py"
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).name == file]
    return f"{type(error).__name__}{f' in line {lines[-1]} of {file}' if lines else ''}: {_one_line(error)}"


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:300].rstrip(".")
