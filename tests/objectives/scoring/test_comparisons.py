import numpy as np
import pytest
from planted import panel_of, split_of, walks
from scipy import stats

from lstmsweep.objectives import ERROR_RATE, Forecast, Pair, Points, StudyProtocol, compare, fold_blocks


def noisy(points, random, size=1.0):
    return Forecast(points.actuals + random.normal(0, size, points.actuals.shape))


def test_across_independent_series_it_is_near_the_paired_t_interval():
    points, random = Points.of(split_of(panel_of(walks(30, 40)), 3).test), np.random.default_rng(0)
    first, second = noisy(points, random), noisy(points, random, 2)
    interval = stats.ttest_rel(*(np.abs(each.point - points.actuals).mean(axis=1) for each in (first, second)))
    low, high = interval.confidence_interval()
    found = compare("mae", Pair(points, first, second))
    assert found.difference == pytest.approx((low + high) / 2)
    assert 0.98 < found.margin / ((high - low) / 2) < 1.2
    assert (found.standing, found.unit, found.units) == ("better", "series", 30)


@pytest.mark.parametrize(("series", "test", "unit"), [(11, 3, "series"), (100, 3, "series"), (1, 90, "periods")])
@pytest.mark.parametrize("metric", ["smape", "rmse"])
def test_equal_methods_are_told_apart_at_about_the_error_rate(series, test, unit, metric):
    points = Points.of(split_of(panel_of(walks(series, 120)), 3, test=test, step=3).test)
    random = np.random.default_rng(1)
    found = [compare(metric, Pair(points, noisy(points, random), noisy(points, random))) for _ in range(300)]
    assert found[0].unit == unit
    assert 0.01 < np.mean([each.better or each.worse for each in found]) < 1.6 * ERROR_RATE


def naive_of(points):
    return np.repeat(points.panel.lookup(points.panel.values, points.owners, points.origins - 1), len(points.steps), 1)


def verdict_on_walks(random, shared, foresight=0.0, folds=True):
    """200 walks that share this part of their variance.

    One method adds a drift to the naive forecast, drawn anew in each period, and the other takes it off. So neither
    is better, unless the first also has the `foresight` to see this part of what is to come, through noise.
    """
    steps = shared**0.5 * random.normal(size=40) + (1 - shared) ** 0.5 * random.normal(size=(200, 40))
    split, ahead = split_of(panel_of(100 + steps.cumsum(axis=1)), 4), np.arange(1, 5)

    def pair(*blocks):
        points = Points.of(*blocks)
        naive, drift = naive_of(points), random.normal(0, 0.05, (len(blocks), 1))[points.period_units] * ahead
        first, second = naive + drift, naive - drift
        if foresight:
            first += foresight * (points.actuals - naive) + random.normal(0, 0.3, (len(naive), 1)) * ahead**0.5
        return Pair(points, Forecast(first), Forecast(second))

    earlier = pair(*fold_blocks(split, StudyProtocol(4, "4", "4"), 3)) if folds else None
    judged = pair(split.test)
    errors = [np.abs(each.point - judged.points.actuals).mean() for each in (judged.first, judged.second)]
    return compare("mase", judged, earlier), 1 - errors[0] / errors[1]


@pytest.mark.parametrize("folds", [True, False])
@pytest.mark.parametrize("shared", [0, 0.05, 0.3])
def test_with_no_true_lead_better_is_rare_however_the_series_move_together(shared, folds):
    random = np.random.default_rng(0)
    found = [verdict_on_walks(random, shared, folds=folds)[0] for _ in range(200)]
    assert np.mean([each.standing == "better" for each in found]) <= ERROR_RATE
    if shared == 0.3:  # Across series alone, the period's luck would often have passed for a lead.
        assert np.mean([each.leads_in_period and each.difference < 0 for each in found]) > 0.2


def test_a_true_lead_of_a_tenth_on_independent_series_is_nearly_always_found():
    random = np.random.default_rng(0)
    found, leads = zip(*(verdict_on_walks(random, 0, foresight=0.145) for _ in range(200)), strict=True)
    assert np.mean(leads) == pytest.approx(0.1, abs=0.01)
    assert np.mean([each.standing == "better" for each in found]) >= 0.85


def test_a_lead_that_the_folds_did_not_have_is_a_tie():
    split, random = split_of(panel_of(walks(200, 40)), 4), np.random.default_rng(0)
    test, folds = Points.of(split.test), Points.of(*fold_blocks(split, StudyProtocol(4, "4", "4"), 3))
    judged = Pair(test, noisy(test, random, 0.8), noisy(test, random))
    found = [compare("mae", judged, Pair(folds, noisy(folds, random, size), noisy(folds, random))) for size in (0.8, 1)]
    assert [(each.standing, each.leads_in_period, each.periods) for each in found] == [
        ("better", True, 4),
        ("tied", True, 4),
    ]


def test_origins_that_overlap_are_not_counted_as_independent():
    random, found = np.random.default_rng(0), []
    for seed in range(300):
        points = Points.of(split_of(panel_of(walks(1, 200, seed)), 12, test=84, step=1).test)
        drift = random.choice([-0.02, 0.02]) * np.arange(1, 13)
        found.append(
            compare("mae", Pair(points, Forecast(naive_of(points) + drift), Forecast(naive_of(points) - drift)))
        )
    assert np.mean([each.better or each.worse for each in found]) <= ERROR_RATE


def test_luck_that_a_seed_has_on_every_series_at_once_counts_as_noise():
    points, random = Points.of(split_of(panel_of(walks(300, 12)), 3).test), np.random.default_rng(2)
    shared = random.normal(size=points.actuals.shape)

    def seeds():
        return Forecast.of_networks([points.actuals + shared * random.normal(1, 0.1) for _ in range(3)])

    found = [compare("mae", Pair(points, seeds(), seeds())) for _ in range(300)]
    assert np.mean([each.better or each.worse for each in found]) < 1.5 * ERROR_RATE


@pytest.mark.parametrize("launches", [1, 3])
def test_series_with_a_tiny_scale_decide_no_standing(launches):
    rows, random = walks(60, 30), np.random.default_rng(0)
    rows[:launches] = np.r_[np.zeros(25), 1, 0, 500, 500, 500]
    points = Points.of(split_of(panel_of(rows), 3).test)
    first, second = noisy(points, random, 0.5), noisy(points, random)
    first.point[:launches], second.point[:launches] = 0, 100
    pair = Pair(points, first, second)
    assert compare("mase", pair) == compare("mase", pair.take(points.owners >= launches))
    assert (compare("mase", pair).standing, compare("mase", pair).units) == ("better", 60 - launches)


def test_too_few_units_give_no_verdict():
    points = Points.of(split_of(panel_of(walks(2, 12)), 3).test)
    found = compare("mae", Pair(points, Forecast(points.actuals), Forecast(points.actuals + 100)))
    assert (found.margin, found.standing) == (None, "too little data")
