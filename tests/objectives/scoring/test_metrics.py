import numpy as np
import pytest
from planted import panel_of, split_of

from lstmsweep.objectives import default_metric, score, scores_by_category, scores_by_step
from lstmsweep.objectives.baselines.catalogue import baseline_forecasts
from lstmsweep.storage import Reading, read_data


def m3_test_block(frequency):
    dataset = read_data(f"m3-{frequency}", Reading())
    return split_of(dataset.panel, dataset.horizon).test


@pytest.mark.parametrize(
    ("frequency", "series", "published"),
    [("yearly", 645, 17.88), ("quarterly", 756, 11.07), ("monthly", 1428, 17.23), ("other", 174, 6.30)],
)
def test_seasonal_naive_on_m3(frequency, series, published):
    block = m3_test_block(frequency)
    assert len(block) == series
    assert round(score("smape", block, baseline_forecasts("seasonal_naive", block)[0]), 2) == published


def test_m3_yearly_categories_and_their_naive_scores():
    block = m3_test_block("yearly")
    scores = scores_by_category("smape", block, baseline_forecasts("naive", block)[0])
    found = {name: (np.sum(block.panel.categories == name), round(scores[name], 2)) for name in set(scores) - {"all"}}
    assert found == {
        "micro": (146, 26.12),
        "industry": (102, 19.30),
        "macro": (83, 13.80),
        "finance": (58, 25.73),
        "demographic": (245, 11.45),
        "other": (11, 28.01),
    }


def test_every_metric_equals_a_plain_loop():
    random = np.random.default_rng(0)
    rows, forecasts = random.normal(3, 4, (5, 20)), random.normal(3, 4, (5, 3))
    rows[1, -2] = np.nan
    block = split_of(panel_of(rows, season=2), 3).test
    points = [(i, rows[i, 17 + h], forecasts[i, h]) for i in range(5) for h in range(3) if (i, h) != (1, 1)]
    changes = [[row[t] - row[t - 2] for t in range(2, 17)] for row in rows]
    mse = np.mean([(y - f) ** 2 for _, y, f in points])
    expected = {
        "smape": np.mean([200 * abs(y - f) / (abs(y) + abs(f)) for _, y, f in points]),
        "mase": np.mean([abs(y - f) / np.mean(np.abs(changes[i])) for i, y, f in points]),
        "rmsse": np.mean(
            [
                np.sqrt(np.mean([(y - f) ** 2 for i, y, f in points if i == row]) / np.mean(np.square(changes[row])))
                for row in range(5)
            ]
        ),
        "wape": 100 * sum(abs(y - f) for _, y, f in points) / sum(abs(y) for _, y, _ in points),
        "mae": np.mean([abs(y - f) for _, y, f in points]),
        "mse": mse,
        "rmse": np.sqrt(mse),
        "bias": 100 * sum(f - y for _, y, f in points) / sum(abs(y) for _, y, _ in points),
    }
    assert {name: score(name, block, forecasts) for name in expected} == pytest.approx(expected)
    assert scores_by_step("mae", block, forecasts) == pytest.approx(
        np.nanmean(np.abs(rows[:, 17:] - forecasts), axis=0)
    )


def test_smape_of_zero_against_zero_is_zero():
    block = split_of(panel_of([[1, 2, 3, 4, 0, 10]]), 2).test
    assert score("smape", block, np.array([[0.0, 30.0]])) == 50


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_forecast_that_is_not_finite_is_a_failure_and_not_a_score(bad):
    with pytest.raises(FloatingPointError):
        score("smape", split_of(panel_of([np.arange(1, 9)]), 2).test, np.array([[1, bad]]))


def test_a_series_without_a_scale_is_left_out_of_scaled_metrics():
    block = split_of(panel_of([[5, 5, 5, 5, 9], [1, 3, 5, 7, 9]]), 1).test
    assert score("mase", block, np.array([[0.0], [8.0]])) == 0.5


@pytest.mark.parametrize(
    ("values", "metric"),
    [
        ([1, 2, 3, 4, 5, 6, 7, 8], "smape"),
        ([1, 2, 3, 4, 5, 6, 0, -1], "smape"),  # Neither block may choose its own metric.
        ([1, -2, 3, 4, 5, 6, 7, 8], "mase"),
        ([0, 0, 3, 0, 0, 1, 0, 0], "rmsse"),
        ([0, 0, 0, 0, 0, 0, 1, 0], "rmse"),
    ],
)
def test_the_default_metric_suits_the_training_values(values, metric):
    assert default_metric(split_of(panel_of([values]), 1).validation)[0] == metric
