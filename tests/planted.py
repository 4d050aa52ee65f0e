"""Data whose answers are known."""

import numpy as np
import pandas as pd

from lstmsweep.objectives import Calendar, Panel, StudyProtocol, offsets_of, split_panel

SMALL = {"architecture": "single", "units": 8, "window": 8, "epochs": "1,2", "trials": 2, "jobs": 1, "quiet": True}
"""The options of a study that takes a few seconds."""


def panel_of(series, season=1, categories=None, starts=None):
    return Panel(
        ids=np.array([f"s{number:04}" for number in range(len(series))], dtype=object),
        categories=np.array(categories or ["all"] * len(series), dtype=object),
        values=np.concatenate(series, dtype=np.float64),
        offsets=offsets_of(np.array([len(each) for each in series])),
        starts=np.array(starts or [0] * len(series)),
        calendar=Calendar.undated(season),
    )


def split_of(panel, horizon, test=None, validation=None, **protocol):
    return split_panel(panel, StudyProtocol(horizon, str(test or horizon), str(validation or horizon), **protocol))


def walks(count, length, seed=0):
    return 200 + np.random.default_rng(seed).normal(size=(count, length)).cumsum(axis=1)


def quarters(count=12, length=40, seed=0):
    """Rising series with a season of four, and a little noise."""
    random, time = np.random.default_rng(seed), np.arange(length)
    season = 1 + 0.2 * np.sin(np.pi / 2 * time + random.uniform(0, 6, (count, 1)))
    return random.uniform(50, 500, (count, 1)) * 1.01**time * season * random.normal(1, 0.02, (count, length))


def frame_of(rows, frequency="QS", categories=("north", "south")):
    """A long frame with a series for each row. The categories take turns."""
    dates = pd.date_range("2001-01-01", periods=max(map(len, rows)), freq=frequency)
    return pd.concat(
        pd.DataFrame(
            {
                "unique_id": f"s{number:03}",
                "category": categories[number % len(categories)],
                "ds": dates[-len(y) :],
                "y": y,
            }
        )
        for number, y in enumerate(rows)
    ).reset_index(drop=True)
