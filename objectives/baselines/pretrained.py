"""Chronos-2, a pretrained model. It is fitted to nothing, and reads each series by itself with its regressors.

The coordinator plans its batches, so PyTorch is imported only once one is forecast.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np

from lstmsweep.search_spaces import InputError

from ..data.arrays import Floats, Ints
from ..data.blocks import Block
from ..data.panel import Panel
from ..features.encoding import mean_and_spread
from .chronos_weights import CONFIG_FILE, WEIGHTS_FILE, ChronosWeights

CHRONOS = "chronos"
CONTEXT = 2048
"""How many of a series' latest values it reads."""

_VALUES_PER_TOKEN = 16
_STEPS_AT_ONCE, _PATHS_BEYOND = 1024, 9
"""Past this many steps, the model feeds back several paths of its own forecast."""
_TOKENS_PER_BATCH, _TOKENS_PER_JOB, _MOST_TOKENS = 1024, 8192, 16_384
"""Time and memory go by tokens. The last is the most that are in memory at once, over all threads."""
_MOST_REGRESSORS = 250
"""The model sets every column against every other, so their memory grows with the square of their number."""
_SIZES = {"d_ff", "d_kv", "d_model", "num_heads", "num_layers", "vocab_size"}
_CONFIG_KEYS = _SIZES | {"chronos_config", "feed_forward_proj", "layer_norm_epsilon", "pad_token_id", "rope_theta"}
"""All that is read from the config. Other keys can make transformers fetch code and run it."""


def refuse_too_wide(panel: Panel, horizon: int) -> None:
    """One forecast cannot be split, so it must fit into memory with all its regressors."""
    most = min(int(_MOST_TOKENS // _tokens_per_column(panel.lengths, horizon).max()) - 1, _MOST_REGRESSORS)
    if len(panel.regressors) > most:
        raise InputError(
            f"At this length and horizon, chronos can read {most} regressors within its memory, and there are "
            f"{len(panel.regressors)}. Name fewer, or leave it out of --baselines."
        )


def chunks(block: Block) -> list[tuple[int, int]]:
    """The first row and the stop of each job's origins."""
    return _runs(_tokens(block), _TOKENS_PER_JOB)


def chronos_quantiles(weights: ChronosWeights, block: Block) -> dict[float, Floats]:
    """By ascending probability, as (origins, horizon). NaN marks an origin with no value to read."""
    import torch

    pipeline, tokens = _pipeline(weights), _tokens(block)
    order = np.argsort(tokens, kind="stable")  # A batch is padded to its longest history.
    batches = [order[first:stop] for first, stop in _runs(tokens[order], _TOKENS_PER_BATCH)]
    found = np.empty((len(pipeline.quantiles), len(block), block.horizon))

    def forecast(rows: Ints) -> None:
        inputs, centres, spreads = zip(*(_input(block, row) for row in rows), strict=True)
        size = len(rows) * (1 + len(block.panel.regressors))
        for row, each, centre, spread in zip(
            rows, pipeline.predict(list(inputs), block.horizon, batch_size=size), centres, spreads, strict=True
        ):
            found[:, row] = centre + spread * np.sort(each[0].numpy().astype(float), axis=0)

    # Each batch has one thread. Threads that shared one would round differently for each number of cores.
    largest = max(len(rows) * int(tokens[rows].max()) for rows in batches)
    threads = max(1, min(int(os.getenv("OMP_NUM_THREADS", "1")), _MOST_TOKENS // largest))
    with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        list(pool.map(forecast, batches))
    return dict(zip(pipeline.quantiles, np.maximum(found, block.floors), strict=True))


def mean_of(quantiles: dict[float, Floats]) -> Floats:
    """The model gives no mean. Here each quantile stands for the probabilities that lie nearest to it."""
    probabilities = np.array(list(quantiles))
    edges = [0, *(probabilities[1:] + probabilities[:-1]) / 2, 1]
    return np.asarray(np.tensordot(np.diff(edges), list(quantiles.values()), axes=1), np.float64)


def _input(block: Block, row: int) -> tuple[dict[str, Any], float, float]:
    """What the model reads at one origin, and the centre and spread that lead from its units back to the series' own.

    It standardises its inputs too, but in 32 bits, which lose the changes of a series near 10^9.
    """
    panel, series, origin = block.panel, block.series[[row]], block.origins[row]
    length = min(origin, CONTEXT)

    def stretch(values: Floats) -> Floats:
        return np.asarray(panel.lookup(values, series, np.array([origin - length]), length + block.horizon)[0])

    past, future = {}, {}
    for regressor in panel.regressors:
        values = stretch(regressor.values)
        if regressor.labels:
            read = np.array([*regressor.labels, ""])[np.nan_to_num(values, nan=-1).astype(np.int64)]
        else:
            centre, spread = mean_and_spread(values[:length])
            read = (values - centre) / spread
        past[regressor.name] = read[:length]
        if regressor.known:
            future[regressor.name] = read[length:]
    history = stretch(panel.values)[:length]
    centre, spread = mean_and_spread(history)
    inputs = {"target": (history - centre) / spread, "past_covariates": past, "future_covariates": future}
    seen = np.unique(history[~np.isnan(history)])
    return (inputs, centre, spread) if len(seen) > 1 else (inputs, float(seen[0]) if len(seen) else np.nan, 0.0)


@lru_cache(maxsize=1)
def _pipeline(weights: ChronosWeights) -> Any:
    """The model is built here and not by `from_pretrained`, which obeys whatever else a folder holds."""
    from chronos.chronos2 import Chronos2CoreConfig, Chronos2Model, Chronos2Pipeline
    from safetensors.torch import load_file
    from transformers.initialization import no_init_weights

    path = weights.path()
    try:
        config = json.loads((path / CONFIG_FILE).read_bytes())
        with no_init_weights():
            model = Chronos2Model(Chronos2CoreConfig(**{key: config[key] for key in _CONFIG_KEYS & set(config)}))
        model.load_state_dict(load_file(path / WEIGHTS_FILE), assign=True)
    except MemoryError:
        raise
    except Exception as error:  # Three libraries, each with errors of its own.
        raise InputError(f"{path} does not hold a Chronos-2 model: {error}") from error
    return Chronos2Pipeline(model.float().eval())


def _tokens(block: Block) -> Ints:
    return _tokens_per_column(block.origins, block.horizon) * (1 + len(block.panel.regressors))


def _tokens_per_column(lengths: Ints, horizon: int) -> Ints:
    paths = _PATHS_BEYOND if horizon > _STEPS_AT_ONCE else 1
    values = np.minimum(lengths, CONTEXT) + min(horizon, _STEPS_AT_ONCE) + (paths > 1) * horizon
    return np.asarray(paths * (values // _VALUES_PER_TOKEN + 3))


def _runs(tokens: Ints, size: int) -> list[tuple[int, int]]:
    """Neighbouring rows, in runs of about `size` tokens."""
    firsts = np.unique((np.cumsum(tokens) - tokens) // size, return_index=True)[1].tolist()
    return list(zip(firsts, [*firsts[1:], len(tokens)], strict=True))
