import numpy as np
import pytest
from planted import panel_of, split_of, walks

from lstmsweep.objectives import Forecast, PooledIntervals
from lstmsweep.objectives.baselines.catalogue import baseline_forecasts


def test_pooled_intervals_cover_their_level_on_new_values_of_any_size():
    rows = walks(1500, 60) * 10.0 ** np.random.default_rng(4).uniform(-9, 12, (1500, 1))
    split = split_of(panel_of(rows), 6)
    calibration = PooledIntervals.fit(split.validation, baseline_forecasts("naive", split.validation)[0])
    forecasts, actuals = baseline_forecasts("naive", split.test)[0], split.test.actuals
    bounds = calibration.with_intervals(split.test, Forecast(forecasts), (95, 80)).columns((80, 95))
    for level in (80, 95):
        inside = (bounds[f"lo-{level}"] <= actuals) & (actuals <= bounds[f"hi-{level}"])
        assert 100 * inside.mean(axis=0) == pytest.approx([level] * 6, abs=4)
    nested = [bounds["lo-95"], bounds["lo-80"], forecasts, bounds["hi-80"], bounds["hi-95"]]
    assert (np.diff(nested, axis=0) > 0).all()
