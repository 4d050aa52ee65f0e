import numpy as np
import pytest
from planted import panel_of, split_of, walks
from scipy.stats import norm

from lstmsweep.objectives import Calibration, Forecast, Points, PooledIntervals
from lstmsweep.objectives.baselines.catalogue import baseline_forecasts
from lstmsweep.objectives.data.protocol import PROBABILITIES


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


def normal(block, centre, spread):
    point = np.full(block.actuals.shape, centre)
    return Forecast(point, point, {each: point + spread * norm.ppf(each) for each in PROBABILITIES})


@pytest.mark.parametrize("spread", [0.6, 1, 1.6])
def test_the_folds_correct_a_width_that_is_wrong(spread):
    split = split_of(panel_of(np.random.default_rng(0).normal(100, 1, (300, 90))), 4, test=20, validation=20)
    calibration = Calibration.fit(Points.of(split.validation), normal(split.validation, 100.0, spread))
    found = calibration.with_intervals(split.test, normal(split.test, 100.0, spread), (50, 80, 99))
    (low, high), actuals = found.interval(80), split.test.actuals
    assert np.mean((low <= actuals) & (actuals <= high)) == pytest.approx(0.8, abs=0.08)
    assert (np.diff(list(found.quantiles.values()), axis=0) > 0).all()


def test_a_narrower_interval_still_holds_a_step_without_a_sale():
    block = split_of(panel_of(np.random.default_rng(0).poisson(1, (20, 40)).astype(float)), 4).test
    ones = np.ones(block.actuals.shape)
    forecast = Forecast(
        ones, ones, dict(zip(PROBABILITIES, np.multiply.outer([0, 0, 0, 1, 2, 2, 3], ones), strict=True))
    )
    low, high = Calibration((0.5, 0.9, 0.9)).with_intervals(block, forecast, (80,)).interval(80)
    assert (low == 0).all()
    assert high == pytest.approx(1.9 * ones)
