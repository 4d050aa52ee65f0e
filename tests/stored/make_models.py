"""How each format's `models` were made, once, by the release of that format: `make_models.py FOLDER [KIND...]`.

Each model was trained on the start of its `data.csv`, and `forecasts.csv` is what it forecast from the whole file.
So the later values reach past the ones that were trained on, and a global model meets a series that it never saw.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import lstmsweep

HORIZON, LATER = 3, 5
SHARING_A_SEASON = "global-direct-log-single"
KINDS = {
    # Name: scope-strategy-scaling-architecture. Then the frequency, the length, and other options.
    "global-direct-window-single": ("D", 70, {"regressors": "price,sale,advert", "past_regressors": "visits,sky"}),
    "global-recursive-minmax-stacked": ("h", 80, {"regressors": "price,advert", "window": 30}),
    "category-recursive-log-bidirectional": ("MS", 48, {"regressors": "price", "window": 14}),
    "series-direct-minmax-bidirectional": (None, 30, {}),
    "series-recursive-window-single": (None, 40, {"season": 5, "window": 4}),
    "global-direct-log-single": ("MS", 44, {}),
    "global-direct-window-stacked": ("h", 400, {}),
    "global-direct-log-stacked": ("YS", 30, {"past_regressors": "visits"}),
}


def generated(frequency, length, series):
    random, time = np.random.default_rng(series), np.arange(length)
    values = (40 + 9 * series + (-1) ** series * time / 3) * (1 + 0.2 * np.sin(time + series))
    return pd.DataFrame(
        {
            "unique_id": f"s{series}",
            "category": "ab"[series % 2],
            "ds": pd.date_range("1990", periods=length, freq=frequency) if frequency else time + 1,
            "y": np.where(time == length - 6 - 5 * series, np.nan, values * random.normal(1, 0.03, length)).round(1),
            "price": random.normal(5, 1, length).round(1),
            "sale": random.integers(2, size=length),
            "advert": random.choice(["tv", "radio", "web"], length),
            "visits": random.integers(5, 30, length),
            "sky": random.choice(["sun", "rain"], length),
        }
    )


for name in sys.argv[2:] or KINDS:
    frequency, length, options = KINDS[name]
    scope, strategy, scaling, architecture = name.split("-")
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True)
    known, past = (options[key].split(",") if key in options else [] for key in ("regressors", "past_regressors"))
    count = 3 if scope == "series" else 11 if name == SHARING_A_SEASON else 4
    frame = pd.concat(generated(frequency, length + HORIZON, each) for each in range(count))
    data = frame.loc[frame.index < length, ["unique_id", "category", "ds", "y", *known, *past]]
    data.to_csv(folder / "data.csv", index=False)
    future = folder / "future.csv" if known else None
    if future:
        frame.loc[frame.index >= length, ["unique_id", "ds", *known]].to_csv(future, index=False)
    with tempfile.TemporaryDirectory() as studies:
        study = lstmsweep.run(
            data[(data.index < length - LATER) & (data["unique_id"] != "s3")],
            **{"window": 8, "horizon": HORIZON, "test": HORIZON, "validation": HORIZON, "units": 3} | options,
            scope=scope,
            strategy=strategy,
            architecture=architecture,
            space={"scaling": [scaling], "dropout": [0 if architecture == "single" else 0.2]},
            epochs=3,
            trials=1,
            search_only=True,
            dir=studies,
            jobs=1,
        )
        model = study.export_model(folder / "model", trial=0, jobs=1)
    model.forecast(folder / "data.csv", future=future, out=folder / "forecasts.csv", jobs=1)
