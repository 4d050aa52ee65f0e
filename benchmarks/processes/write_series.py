"""Write seasonal series with a wandering level: FILE SERIES LENGTH FREQUENCY SEASON [CATEGORIES]."""

import sys

import numpy as np
import pandas as pd

from lstmsweep.storage import write_table

path, series, length, frequency, season, *categories = sys.argv[1:]
random, shape = np.random.default_rng(0), (int(series), int(length))
wave = np.sin(2 * np.pi * np.arange(shape[1]) / int(season) + random.uniform(0, 6, (shape[0], 1)))
level = random.normal(0, 0.3 / np.sqrt(shape[1]), shape).cumsum(axis=1)
numbers = np.arange(shape[0])
frame = {
    "unique_id": np.repeat(np.array([f"item_{number}" for number in numbers], dtype=object), shape[1]),
    "ds": np.tile(pd.date_range("2000-01-01", periods=shape[1], freq=frequency).astype(str), shape[0]),
    "y": (100 * np.exp(level + 0.2 * wave + random.normal(0, 0.05, shape))).round(2).ravel(),
}
if categories:
    frame["category"] = np.repeat([f"group_{number % int(categories[0])}" for number in numbers], shape[1])
write_table(pd.DataFrame(frame), path)
