import numpy as np
import pytest
from planted import panel_of, split_of, walks

from lstmsweep.objectives import Points, blend_weights


def folds_of(rows, periods=3):
    return Points.of(split_of(panel_of(rows), 4, validation=4 * periods).validation)


def off_by(folds, size, seed):
    return folds.actuals + np.random.default_rng(seed).normal(0, size, folds.actuals.shape)


@pytest.fixture(scope="module")
def folds():
    return folds_of(walks(200, 60))


def test_a_poor_method_gets_no_weight_even_if_it_would_cancel_the_errors(folds):
    ensemble = off_by(folds, 1, 0)
    opposite = folds.actuals - 2 * (ensemble - folds.actuals)
    assert blend_weights("mae", folds, ensemble, {"theta": opposite}) == {"ensemble": 1}


def test_a_poor_ensemble_gets_none_on_one_series_and_one_period():
    folds = folds_of(walks(1, 60), periods=1)
    baselines = {"seasonal_mean": folds.actuals + 1, "ets": folds.actuals - 3}
    assert blend_weights("mae", folds, folds.actuals + 2, baselines) == {"seasonal_mean": 1}


def test_an_equal_with_errors_of_its_own_gets_more_as_the_periods_grow():
    shares = []
    for periods in (1, 3, 8):
        folds = folds_of(walks(500, 80), periods)
        weights = blend_weights("mae", folds, off_by(folds, 1, 0), {"theta": off_by(folds, 1, 1)})
        assert sum(weights.values()) == pytest.approx(1)
        shares.append(weights["theta"])
    assert shares == pytest.approx([0.2, 0.26, 0.28], abs=0.01)


def test_a_pretrained_equal_gets_half(folds):
    weights = blend_weights("mae", folds, off_by(folds, 1, 0), {"chronos": off_by(folds, 1, 1)})
    assert weights == pytest.approx({"ensemble": 0.5, "chronos": 0.5})


def test_a_forecast_of_next_to_nothing_is_not_recommended_for_rare_sales():
    folds = folds_of(np.random.default_rng(0).poisson(0.3, (200, 60)).astype(float))
    flat = np.ones(folds.actuals.shape)
    baselines = {"zero": 0 * flat, "naive": 0.01 * flat, "recent_mean": 0.3 * flat}
    assert set(blend_weights("mase", folds, 0.3 * flat, baselines)) <= {"ensemble", "recent_mean"}
