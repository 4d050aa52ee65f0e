import numpy as np
import pytest
from planted import panel_of, split_of, walks
from scipy import stats

from lstmsweep.objectives import ERROR_RATE, Calibration, compare, recommendation
from lstmsweep.objectives.baselines.catalogue import baseline_forecasts


def noisy(block, random, size=1.0):
    return block.actuals + random.normal(0, size, block.actuals.shape)


def test_without_seeds_it_is_the_paired_t_interval_over_series():
    block, random = split_of(panel_of(walks(30, 12)), 3).test, np.random.default_rng(0)
    first, second = noisy(block, random), noisy(block, random, 2)
    interval = stats.ttest_rel(*(np.abs(each - block.actuals).mean(axis=1) for each in (first, second)))
    found = compare("mae", block, [first], [second])
    assert (found.difference - found.margin, found.difference + found.margin) == pytest.approx(
        tuple(interval.confidence_interval())
    )
    assert (found.better, found.unit, found.units) == (True, "series", 30)


@pytest.mark.parametrize(("series", "test", "unit"), [(11, 3, "series"), (100, 3, "series"), (1, 90, "periods")])
@pytest.mark.parametrize("metric", ["smape", "rmse"])
def test_equal_methods_are_told_apart_at_about_the_error_rate(series, test, unit, metric):
    block, random = split_of(panel_of(walks(series, 120)), 3, test=test, step=3).test, np.random.default_rng(1)
    found = [compare(metric, block, [noisy(block, random)], [noisy(block, random)]) for _ in range(600)]
    assert found[0].unit == unit
    assert np.mean([each.better or each.worse for each in found]) == pytest.approx(ERROR_RATE, abs=0.03)


def test_luck_that_a_seed_has_on_every_series_at_once_counts_as_noise():
    block, random = split_of(panel_of(walks(300, 12)), 3).test, np.random.default_rng(2)
    shared = random.normal(size=block.actuals.shape)

    def seeds():
        return [block.actuals + shared * random.normal(1, 0.1) for _ in range(3)]

    found = [compare("mae", block, seeds(), seeds()) for _ in range(300)]
    assert np.mean([each.better or each.worse for each in found]) < 1.5 * ERROR_RATE


def test_too_few_units_give_no_verdict():
    block = split_of(panel_of(walks(2, 12)), 3).test
    found = compare("mae", block, [block.actuals], [block.actuals + 100])
    assert (found.margin, found.better, found.worse) == (None, False, False)


def test_recommended_is_half_and_half_unless_another_wins_by_more_than_noise():
    block, random = split_of(panel_of(walks(200, 12)), 3).validation, np.random.default_rng(3)
    sizes = {"ensemble": 1, "naive": 5, "theta": 1.05, "ets": 1.05}
    forecasts, baselines = {name: noisy(block, random, size) for name, size in sizes.items()}, list(sizes)[1:]
    assert recommendation("mae", block, forecasts, baselines) == (
        "blend",
        {"ensemble": 0.5, "theta": 0.25, "ets": 0.25},
    )
    for winner in ("naive", "ensemble"):
        clear = forecasts | {winner: noisy(block, random, 0.01)}
        assert recommendation("mae", block, clear, baselines) == (winner, {winner: 1.0})


@pytest.mark.parametrize("demand", [0.2, 0])
def test_a_forecast_of_next_to_nothing_is_not_recommended_on_rare_sales(demand):
    sales = np.random.default_rng(0).poisson([0.2] * 24 + [demand] * 6, (300, 30))
    block = split_of(panel_of(sales), 3).validation
    levels = {"ensemble": 0.2, "zero": 0, "naive": 0.01, "imapa": 0.2}
    forecasts = {name: np.full(block.actuals.shape, level) for name, level in levels.items()}
    assert recommendation("mae", block, forecasts, ["zero", "naive", "imapa"])[1] == (
        {"ensemble": 0.5, "imapa": 0.5} if demand else {"naive": 1.0}
    )


def test_intervals_cover_their_level_on_new_values_of_any_size():
    rows = walks(1500, 60) * 10.0 ** np.random.default_rng(4).uniform(-9, 12, (1500, 1))
    split = split_of(panel_of(rows), 6)
    calibration = Calibration.fit(split.validation, baseline_forecasts("naive", split.validation)[0])
    forecasts, actuals = baseline_forecasts("naive", split.test)[0], split.test.actuals
    bounds = calibration.bounds(split.test, forecasts, (95, 80))
    for level in (80, 95):
        inside = (bounds[f"lo-{level}"] <= actuals) & (actuals <= bounds[f"hi-{level}"])
        assert 100 * inside.mean(axis=0) == pytest.approx([level] * 6, abs=4)
    nested = [bounds["lo-95"], bounds["lo-80"], forecasts, bounds["hi-80"], bounds["hi-95"]]
    assert (np.diff(nested, axis=0) > 0).all()
