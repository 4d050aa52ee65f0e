"""Print the mean seconds of a fresh `Model.fit` and forecast for one M3 yearly series, over a sample of series."""

import os
import sys
import time

import numpy as np
from plain_sweep import m3_histories, scaled

os.environ["KERAS_BACKEND"] = "jax"
import keras

WINDOW, EPOCHS = 8, 50


def seconds(values: np.ndarray, horizon: int) -> float:
    started = time.perf_counter()
    padded = np.pad(values[:-horizon], (WINDOW - 2, 0), mode="edge")
    rows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW + horizon)
    inputs, centre, scale = scaled(rows[:, :WINDOW])
    model = keras.Sequential([keras.Input((WINDOW, 1)), keras.layers.LSTM(16), keras.layers.Dense(horizon)])
    model.compile(keras.optimizers.Adam(0.01), "mae")
    model.fit(inputs, (rows[:, WINDOW:] - centre) / scale, batch_size=16, epochs=EPOCHS, verbose=0)
    model.predict(scaled(padded[None, -WINDOW:])[0], verbose=0)
    return time.perf_counter() - started


series, horizon = m3_histories("yearly")
first, *sample = np.random.default_rng(0).choice(len(series), int(sys.argv[1]) + 1, replace=False)
seconds(series[first], horizon)  # The first fit also warms JAX up, which 645 fits would pay for once.
print(np.mean([seconds(series[index], horizon) for index in sample]))
