"""Forecasts that pass a glance, from one small network with no blend and no correction of its intervals."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives import Block, Forecast, PredictJob, Regressor, StudyProtocol, Task
from lstmsweep.search_spaces import SCALINGS, Network

NETWORK = Network("single", 16, 24)
HORIZON = 6


def task_of(panel, protocol):
    """The last horizon of every series is to be forecast."""
    return Task("test", Block.after(panel, panel.lengths - protocol.horizon, protocol.horizon), protocol)


def trained(panel, epochs=8, horizon=HORIZON, strategy="direct", **settings):
    """A function that forecasts any panel with a network that was trained on this one, as a saved model would."""
    protocol = StudyProtocol(horizon, "1", "1", strategy=strategy)
    (found,) = task_of(panel, protocol).learner(replace(NETWORK, **settings)).train(0, [epochs])

    def forecast(other=panel):
        arrays = PredictJob(found.network).perform(task_of(other, protocol))
        return Forecast.of_networks(arrays["forecasts"], list(arrays["offsets"]))

    return forecast


def waves(count=30, length=78, noise=3):
    """Monthly series that move between 80 and 120."""
    phases = 2 * np.pi * (np.arange(length) + np.arange(count)[:, None]) / 12
    return 100 + 20 * np.sin(phases) + np.random.default_rng(0).normal(0, noise, (count, length))


def with_regressor(panel, values, known=True, labels=()):
    return replace(panel, regressors=(Regressor("x", known, np.ravel(values).astype(float), labels),))


@pytest.fixture(scope="module", params=["window", "log"])
def on_waves(request):
    """It forecasts the seventh year."""
    return trained(panel_of(waves(length=84), 12), horizon=12, scaling=request.param)


@pytest.mark.parametrize(
    ("position", "factor"), [*product([0, 1, 20, 60, 71], [1000, 10]), *product([20, 60, 71], [1e-11])]
)
def test_a_mistyped_value_is_forgotten(on_waves, position, factor):
    rows = waves(length=84)
    rows[:, position] *= factor
    found = on_waves(panel_of(rows, 12)).point
    assert 65 < found.min() < found.max() < 135


@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_mistyped_value_spoils_no_training(scaling):
    rows = waves()
    rows[::3, 20] *= 1000
    assert np.abs(trained(panel_of(rows, 12), scaling=scaling)().point - waves(noise=0)[:, -HORIZON:]).mean() < 3


def test_a_changed_level_is_followed_and_a_stopped_series_stays_stopped(on_waves):
    rows = waves(length=84)
    rows[0, 60:] += 500
    rows[1, 60:] = 0
    found = on_waves(panel_of(rows, 12))
    assert found.point[0].mean() == pytest.approx(600, rel=0.15)
    assert not found.point[1].any() and not found.mean[1].any()
    assert (found.quantile(0.9)[1] > 0).all()


@pytest.mark.parametrize("strategy", ["direct", "recursive"])
@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_history_without_a_change_keeps_its_value_and_has_a_width(scaling, strategy):
    unchanged = [np.full(78, 7.0), np.full(78, -3.0), np.zeros(78), np.full(HORIZON + 1, 5.0)]
    panel = panel_of([*unchanged, *waves()], 12)
    found = trained(panel, 1, strategy=strategy, scaling=scaling)().take(slice(4))
    np.testing.assert_allclose([found.point, found.mean], np.broadcast_to([[7], [-3], [0], [5]], (2, 4, HORIZON)))
    (low, high), (lower, higher) = found.interval(80), found.interval(95)
    assert (high - low > 0.01).all()
    assert (higher - lower > high - low).all()


def test_each_kind_of_series_gets_its_own_width():
    walks = 200 + np.random.default_rng(1).normal(0, 3, (150, 78)).cumsum(axis=1)
    rows = np.vstack([waves(150, noise=1), walks])
    found = trained(panel_of(rows, 12))()
    low, high = found.interval(80)
    held = (low <= rows[:, -HORIZON:]) & (rows[:, -HORIZON:] <= high)
    assert [held[:150].mean(), held[150:].mean()] == pytest.approx([0.8, 0.8], abs=0.08)
    assert (np.diff(list(found.quantiles.values()), axis=0) > 0).all()


@pytest.mark.parametrize("scaling", ["window", "log"])
def test_skewed_values_get_skewed_intervals_and_a_mean_that_adds_up(scaling):
    rows = 50 * np.random.default_rng(0).lognormal(0, 0.8, (300, 78))
    found, actuals = trained(panel_of(rows, 12), scaling=scaling)(), rows[:, -HORIZON:]
    low, high = found.interval(80)
    assert [(actuals < low).mean(), (actuals > high).mean()] == pytest.approx([0.1, 0.1], abs=0.04)
    assert found.mean.mean() == pytest.approx(rows.mean(), rel=0.08)
    assert found.point.mean() == pytest.approx(50, rel=0.12)


def test_a_promotion_gets_its_whole_effect():
    random = np.random.default_rng(0)
    promoted = (random.random((30, 160)) < 0.1) & (np.arange(160) < 160 - HORIZON)
    panel = panel_of(random.uniform(50, 500, (30, 1)) * random.normal(1, 0.05, (30, 160)) * (1 + promoted))
    forecast = trained(with_regressor(panel, promoted, labels=("radio", "tv")))
    planned = with_regressor(panel, promoted | (np.arange(160) == 161 - HORIZON), labels=("radio", "tv"))
    lift = forecast(planned).point.sum(axis=0) / forecast().point.sum(axis=0)
    assert lift == pytest.approx([1, 2, 1, 1, 1, 1], abs=0.15)


def test_a_new_product_learns_from_its_kind():
    """After six flat months, only its kind says whether a product is about to rise to 130 or to fall to 73."""
    months, kinds = np.arange(-5, 25).clip(0), np.repeat(np.arange(200)[:, None] % 2, 30, axis=1)
    rows = np.where(kinds, 100 * 0.9**months, 100 + 10 * months) * np.random.default_rng(0).normal(1, 0.01, kinds.shape)
    whole, young = (with_regressor(panel_of(rows[:, :end]), kinds[:, :end], labels=("a", "b")) for end in (30, 12))
    third = trained(whole, 12, window=12)(young).point[:, 2]
    assert third[::2].mean() - third[1::2].mean() > 25


def test_a_past_regressor_foretells_what_follows_it():
    random = np.random.default_rng(0)
    leading = random.normal(size=(20, 200))
    rows = 100 + 10 * np.roll(leading, 3, axis=1) + random.normal(size=leading.shape)
    found = trained(with_regressor(panel_of(rows), leading, known=False), 12, horizon=3, window=12)()
    assert np.abs(found.point - rows[:, -3:]).mean() < 4  # It is 8 without the regressor.


def test_a_new_product_has_the_season_that_the_others_share():
    """Its own history has not seen the peak. Nor does its forecast depend on which others are forecast with it."""
    random, weeks = np.random.default_rng(0), np.arange(52 * 3)
    rows = random.uniform(50, 200, (60, 1)) * (1 + (weeks % 52 == 49)) * random.normal(1, 0.15, (60, len(weeks)))
    protocol = StudyProtocol(6, "1", "1", ends="shared")
    (found,) = task_of(panel_of(rows, 52), protocol).learner(NETWORK).train(0, [16])

    def forecast(panel):
        return PredictJob(found.network).perform(task_of(panel, protocol))["forecasts"][0]

    new = replace(panel_of([100 * random.normal(1, 0.15, 30)], 52), starts=np.array([len(weeks) - 30]))
    (path,) = forecast(new)
    assert path[3] > 1.4 * np.delete(path, 3).max()
    assert forecast(panel_of(rows[:1], 52))[0] == pytest.approx(forecast(panel_of(rows, 52))[0], rel=1e-5)
