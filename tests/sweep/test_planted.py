"""Whole studies on data whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from planted import SMALL, frame_of, quarters, walks

import lstmsweep


@pytest.fixture
def run(tmp_path):
    return lambda frame, **options: lstmsweep.run(frame, dir=tmp_path, **SMALL | options)


def test_on_random_walks_no_lstm_is_declared_better_than_naive(run):
    study = run(frame_of(walks(150, 40), "YS"), horizon=4, epochs="2,6", trials=4)
    scores = study.summary.test.scores
    assert not study.summary.test.lstm.comparison.better
    assert "The LSTM earned its place" not in study.verdict
    assert scores["recommended"]["all"] < 1.05 * scores["naive"]["all"]


def test_a_pattern_that_no_baseline_can_follow_is_found(run):
    """Each series turns on a cycle of its own length, which no season names."""
    random = np.random.default_rng(0)
    angles = 2 * np.pi * np.arange(60) / random.uniform(5, 9, (60, 1)) + random.uniform(0, 6, (60, 1))
    study = run(frame_of(100 + 30 * np.sin(angles) + random.normal(size=angles.shape), "YS"), horizon=4, epochs="10")
    assert study.summary.test.lstm.comparison.better
    assert study.summary.selection.weights == {"ensemble": 1}
    assert "The LSTM earned its place" in study.verdict


def shop(effect):
    """Sales that a promotion multiplies by `effect`, beside a column of noise."""
    random = np.random.default_rng(0)
    frame = frame_of(random.normal(100, 4, (24, 60)), "YS")
    frame["promotion"] = (random.random(len(frame)) < 0.25).astype(int)
    frame["noise"] = random.normal(size=len(frame))
    return frame.assign(y=frame["y"] * effect ** frame["promotion"])


def test_a_promotion_that_doubles_sales_is_learned_and_forecast(run, tmp_path):
    frame = shop(2.0)
    study = run(frame, horizon=3, regressors="promotion", epochs="8")
    scores = study.summary.test.scores
    assert "the regressors helped" in study.verdict
    assert max(scores["best_config"]["all"], scores["linear"]["all"]) < scores["no_regressors"]["all"] / 2

    model = study.export_model(tmp_path / "model", jobs=1, quiet=True)
    dates = pd.date_range("2061-01-01", periods=3, freq="YS")
    future = pd.merge(
        frame[["unique_id"]].drop_duplicates(), pd.DataFrame({"ds": dates, "promotion": [0, 1, 0]}), "cross"
    )
    found = model.forecast(frame, future=future, jobs=1, quiet=True)
    assert found.groupby("ds")["forecast"].mean().tolist() == pytest.approx([100, 200, 100], rel=0.1)
    for wrong, message in ((None, "--future"), (future[3:], "s000"), (future[["unique_id", "ds"]], "promotion")):
        with pytest.raises(lstmsweep.InputError, match=message):
            model.forecast(frame, future=wrong)


def test_a_column_of_noise_is_reported_as_no_help(run):
    study = run(shop(1.0), horizon=3, regressors="noise")
    assert not study.summary.test.regressors.comparison.better
    assert "the regressors helped" not in study.verdict


def test_awkward_series_are_scored_or_named_and_all_forecast(run, tmp_path):
    usual, random = quarters(6), np.random.default_rng(0)
    gappy = np.where(np.arange(40) % 7 == 2, np.nan, usual[3])
    rows = [[5.0], [3.0, 4, 5], np.full(40, 7.0), np.zeros(40), -usual[0], usual[1] * 1e-9, usual[2] * 1e12]
    frame = frame_of([*rows, gappy, random.poisson(0.3, 40), quarters(1, 400)[0], usual[4]])
    study = run(frame, horizon=4, test=4, validation=4)
    assert study.summary.data.set_aside == {"too short or too empty to score": ("s000", "s001")}
    assert study.test_forecasts.drop(columns="y").notna().all(axis=None)

    found = study.export_model(tmp_path / "model", jobs=1, quiet=True).forecast(frame, jobs=1, quiet=True)
    forecasts = found.groupby("unique_id")["forecast"].mean()
    assert forecasts[["s000", "s002", "s003"]].tolist() == pytest.approx([5, 7, 0], abs=1e-6)
    ends = frame.groupby("unique_id")["y"].apply(lambda y: y[-4:].mean())
    np.testing.assert_allclose(forecasts["s004":"s007"], ends["s004":"s007"], rtol=0.2)
    assert found.query("unique_id != 's004'")["lo-95"].min() >= 0


def test_a_diverged_trial_cannot_win(tmp_path):
    from lstmsweep.objectives import SearchJob, leaderboards
    from lstmsweep.search_spaces import Network, Space
    from lstmsweep.steps.search import _trial

    cost = ("training_seconds", "compile_seconds", "batches_per_epoch", "parameters", "peak_memory_mb")
    outcome = {"categories": np.array(["all"])} | dict.fromkeys(cost, np.array(1))
    trials = [
        _trial(SearchJob(Network("single", units, 4), (1, 2), 0), (1, 2), outcome | {"scores": np.array(scores)})
        for units, scores in ((4, [[1.0], [np.nan]]), (8, [[9.0], [8.0]]))
    ]
    assert "diverged" in trials[0].failure
    board = leaderboards(trials, Space.exactly([trial.config for trial in trials]))["all"]
    assert [entry.config for entry in board] == [trials[1].config]
