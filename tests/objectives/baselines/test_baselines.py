import numpy as np
import pytest
from planted import panel_of, quarters, split_of
from statsforecast import models

from lstmsweep.objectives import BASELINES, default_baselines
from lstmsweep.objectives.baselines.catalogue import baseline_forecasts
from lstmsweep.objectives.baselines.statsforecast_models import StepwiseETS


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("naive", [40, 40, 40]),
        ("seasonal_naive", [4, 40, 4]),
        ("seasonal_mean", [2.5, 25, 2.5]),
        ("recent_mean", [74 / 3] * 3),
        ("drift", [4 + 7, 40 + 7, 4 + 14]),
        ("zero", [0, 0, 0]),
    ],
)
def test_simple_baselines(name, expected):
    block = split_of(panel_of([[1, 10, 2, 20, 3, 30, 4, 40, 9, 9, 9]], season=2), 3).test
    forecasts, fallbacks = baseline_forecasts(name, block)
    assert forecasts[0] == pytest.approx(expected)
    assert fallbacks == 0


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("theta", models.DynamicOptimizedTheta(4)),
        ("auto_ets", models.AutoETS(4)),
        ("ces", models.AutoCES(4)),
        ("arima", models.AutoARIMA(season_length=4)),
        ("imapa", models.IMAPA()),
    ],
)
def test_fitted_baselines_are_those_of_statsforecast(name, model):
    rows = quarters(2)
    rows *= 700 / rows[:, :-4].max(axis=1, keepdims=True)  # Of the size that we rescale to, so the fits are the same.
    forecasts, fallbacks = baseline_forecasts(name, split_of(panel_of(rows, 4), 4).test)
    np.testing.assert_allclose(forecasts, [model.forecast(row[:-4], 4)["mean"] for row in rows], rtol=1e-6)
    assert fallbacks == 0


def test_stepwise_ets_is_auto_ets_where_there_is_no_season():
    for row in quarters(4):
        ours, theirs = StepwiseETS(1), models.AutoETS(1).fit(row[:-4])
        ours.fit(row[:-4])
        np.testing.assert_array_equal(ours.predict(4)["mean"], theirs.predict(4)["mean"])
        np.testing.assert_array_equal(ours.forward(row, 4)["mean"], theirs.forward(row, 4)["mean"])


@pytest.mark.parametrize(("slope", "swing"), [(0, 0), (2, 0), (0, 20), (2, 20)])
@pytest.mark.parametrize("level", [-50, 200])
def test_stepwise_ets_finds_a_trend_and_a_season(level, slope, swing):
    steps = np.arange(72)
    truth = level + slope * steps + swing * np.sin(steps * np.pi / 6)
    values = truth + np.random.default_rng(0).normal(0, 1, len(steps))
    forecasts, fallbacks = baseline_forecasts("ets", split_of(panel_of([values], 12), 12).test)
    assert np.abs(forecasts[0] - truth[-12:]).mean() < 3
    assert fallbacks == 0


@pytest.mark.parametrize("name", [name for name, each in BASELINES.items() if each.forecast])
def test_no_baseline_sees_past_its_origin(name):
    rows = quarters(2, 32)
    rows[0, 25] = np.nan  # A gap must be filled from before it.
    changed = rows.copy()
    changed[:, 26:] *= -3
    blocks = [split_of(panel_of(each, 4), 2, test=8, step=2).test for each in (rows, changed)]
    (before, fallbacks), (after, _) = (baseline_forecasts(name, block) for block in blocks)
    assert fallbacks == 0
    early = blocks[0].origins <= 26
    assert early.sum() == 4
    np.testing.assert_array_equal(before[early], after[early])


def test_a_baseline_that_fails_on_a_series_falls_back_and_is_counted():
    block = split_of(panel_of([quarters(1)[0], [3, 4, 9, 9]], 4), 2).test
    forecasts, fallbacks = baseline_forecasts("ets", block)
    assert (forecasts[1].tolist(), fallbacks) == ([4, 4], 1)


def test_only_a_history_below_zero_gets_a_forecast_below_zero():
    block = split_of(panel_of([[9, 7, 5, 3, 1, 0, 0], [7, 5, 3, 1, -1, 0, 0]]), 2).test
    assert baseline_forecasts("drift", block)[0].tolist() == [[0, 0], [-3, -5]]


def test_intermittent_data_gets_baselines_of_its_own():
    assert {"imapa", "zero"} <= set(default_baselines(panel_of([[0, 0, 2, 0, 1, 0]])))
    assert not {"imapa", "zero", "arima", "linear"} & set(default_baselines(panel_of([[1, 2, 3]])))


def test_a_rolled_model_keeps_its_place_in_the_season():
    season = np.tile([10.0, 40, 20, 90], 600)
    block = split_of(panel_of([season + np.random.default_rng(0).normal(size=2400)], 4), 1, 1600, 4, step=101).test
    assert np.abs(baseline_forecasts("ets", block)[0] - block.actuals).max() < 5


@pytest.mark.parametrize(("season", "cycle"), [(52, 52), (24, 168)])
def test_a_long_season_gets_a_baseline_that_knows_it(season, cycle):
    pattern = np.tile(100 + 50 * (np.arange(cycle) >= 0.8 * cycle), 4)
    split = split_of(panel_of([pattern + np.random.default_rng(0).normal(size=4 * cycle)], season), 13, 26, 13)
    assert "mstl" in default_baselines(split.validation.training)
    assert "mstl" not in default_baselines(split.validation.training.resized(np.array([2 * cycle])))
    forecasts, fallbacks = baseline_forecasts("mstl", split.test)
    assert (np.nanmax(np.abs(forecasts - split.test.actuals)) < 6, fallbacks) == (True, 0)


def test_a_history_too_short_at_first_is_fitted_once_it_has_grown():
    block = split_of(panel_of([np.arange(10.0, 28) + np.tile([0, 0.1], 9)]), 2, test=14, validation=1, step=6).test
    forecasts, fallbacks = baseline_forecasts("ets", block)
    assert (forecasts[0].tolist(), fallbacks) == ([13.1, 13.1], 1)
    np.testing.assert_allclose(forecasts[1:], block.actuals[1:], atol=0.3)
