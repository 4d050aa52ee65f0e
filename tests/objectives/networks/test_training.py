"""Training amplifies rounding, so two implementations are compared over ten steps."""

from dataclasses import replace
from operator import itemgetter

import numpy as np
import pytest
from planted import panel_of, quarters, split_of

from lstmsweep.objectives import (
    Block,
    CurveJob,
    FitJob,
    Forecast,
    Member,
    NetworkJob,
    Regressor,
    SearchJob,
    StudyProtocol,
    Task,
    score,
)
from lstmsweep.objectives.features.examples import Targets
from lstmsweep.search_spaces import ARCHITECTURES, METRICS, SCALINGS, Config, Network

PROTOCOL = StudyProtocol(4, "4", "4")
NETWORK = Network("single", 8, 8)


def task_of(panel, test=4, **protocol):
    return Task("test", split_of(panel, 4, test, step=4).test, replace(PROTOCOL, **protocol))


def forecasts(task, network=NETWORK, epochs=(1,), seed=0):
    return NetworkJob(network, epochs, seed).perform(task)["forecasts"]


def whole_forecast(task, network, epochs):
    arrays = NetworkJob(network, (epochs,), 0).perform(task)
    return Forecast.of_networks(arrays["forecasts"], list(arrays["offsets"]))


@pytest.mark.parametrize(
    "change",
    [{"window": 408}, {"batch_size": 32}, {"loss": "rmse"}, {"learning_rate": 0.003}, {"scaling": "log"}],
    ids=str,
)
def test_a_network_gets_the_same_result_from_a_cached_program_as_from_a_new_one(change):
    """Windows of 400 and 408 have one shape, but a call takes fewer of the longer ones."""
    from lstmsweep.objectives.networks import programs

    task, first = task_of(panel_of(quarters(2, 900), 24)), Network("single", 2, 400)
    second = replace(first, **change)
    assert task.learner(first).shape == task.learner(second).shape
    programs.trainer.cache_clear()
    other, cached = forecasts(task, first), forecasts(task, second)
    programs.trainer.cache_clear()
    np.testing.assert_array_equal(cached, forecasts(task, second))
    assert np.isfinite(cached).all()
    assert not np.array_equal(cached, other)


def test_networks_of_one_shape_are_compiled_once():
    task = task_of(panel_of(quarters(), 4))
    forecasts(task)
    job = NetworkJob(replace(NETWORK, learning_rate=0.003, scaling="log"), (2,), seed=1)
    assert job.perform(task_of(panel_of(quarters(15, seed=1), 4)))["compile_seconds"] == 0


def ten_batches(task, network):
    """The shape, initial weights, and ten batches in each of the scope's lanes."""
    from lstmsweep.objectives.networks.keras_model import initial_weights

    learner, size = task.learner(network), 10 * network.batch_size
    randoms = np.random.default_rng(0).spawn(len(task.groups))
    weights = np.stack([initial_weights(learner.shape, each) for each in randoms])
    batcher = replace(learner.batcher(list(task.groups), randoms), room=size)
    return learner.shape, weights, *next(batcher.batches(np.full(len(randoms), size)))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_compiled_loop_agrees_with_keras_over_ten_steps(architecture):
    from lstmsweep.objectives.networks.keras_backend import jax, keras
    from lstmsweep.objectives.networks.keras_model import with_weights
    from lstmsweep.objectives.networks.loss import loss
    from lstmsweep.objectives.networks.programs import ADAMW, Rates, State, trainer

    shape, weights, batches, counts = ten_batches(task_of(panel_of(quarters(), 4)), Network(architecture, 8, 8))
    rates = Rates(np.float32([0.01]), np.full_like(weights, 0.5))
    ours = trainer(shape, False, 1, 64)(State.initial(weights), batches, counts, rates)

    model = with_weights(shape, weights[0])
    model.compile(keras.optimizers.AdamW(0.01, 0.5, **ADAMW), lambda table, found: loss(found, Targets(*table), False))
    for index in range(10):
        inputs, targets, _ = jax.tree.map(itemgetter((0, index)), batches)
        model.train_on_batch([inputs[layer.name] for layer in model.inputs], np.stack(targets))
    theirs = np.concatenate([each.ravel() for each in model.get_weights()])
    assert np.abs(theirs - weights[0]).max() > 0.05
    np.testing.assert_allclose(ours.weights[0], theirs, atol=2e-4)


def test_a_network_trained_among_many_equals_the_same_one_trained_alone():
    from lstmsweep.objectives.networks.keras_backend import jax
    from lstmsweep.objectives.networks.programs import Rates, State, trainer

    shape, weights, batches, counts = ten_batches(task_of(panel_of(quarters(16), 4), scope="series"), NETWORK)
    counts[3], rates = 7, Rates(np.linspace(0.008, 0.012, 16, dtype=np.float32), np.full_like(weights, 0.5))
    arguments = State.initial(weights), batches, counts, rates
    many = trainer(shape, False, 16, 64)(*arguments)
    for lane in ([3], [11]):
        alone = trainer(shape, False, 1, 64)(*jax.tree.map(itemgetter(lane), arguments))
        assert np.abs(alone.average - weights[lane]).max() > 0.03
        np.testing.assert_allclose(many.average[lane[0]], alone.average[0], atol=2e-4)


@pytest.mark.parametrize("strategy", ["direct", "recursive"])
def test_one_run_scores_every_epochs_value(strategy):
    task = task_of(panel_of(quarters(), 4), strategy=strategy)
    curve = forecasts(task, epochs=(1, 2, 3))
    np.testing.assert_array_equal(curve[1], forecasts(task, epochs=(2,))[0])
    assert not np.array_equal(curve[1], curve[2])


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("factor", [2.0**-30, 2.0**40])
def test_scaling_a_series_scales_its_forecast(scaling, factor):
    rows, network = quarters(), replace(NETWORK, scaling=scaling)
    scaled = rows.copy()
    scaled[0] *= factor
    plain, found = (forecasts(task_of(panel_of(each, 4)), network)[0] for each in (rows, scaled))
    np.testing.assert_allclose(found[0], plain[0] * factor, rtol=1e-3)
    np.testing.assert_allclose(found[1:], plain[1:], rtol=1e-3)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_no_forecast_sees_past_its_origin(scaling):
    rows, random = quarters(), np.random.default_rng(0)
    load = random.normal(size=rows.shape)

    def found(rows, load):
        panel = replace(panel_of(rows, 4), regressors=(Regressor("load", False, load.ravel()),))
        return forecasts(task_of(panel, test=8), replace(NETWORK, scaling=scaling))[0]

    later = np.arange(40) >= 32
    plain = found(rows, load)
    for changed in (found(np.where(later, -rows, rows), load), found(rows, load + 9 * later)):
        np.testing.assert_array_equal(changed[::2], plain[::2])
        assert np.isfinite(changed).all()
        assert not np.array_equal(changed[1::2], plain[1::2])


@pytest.mark.parametrize("strategy", ["direct", "recursive"])
@pytest.mark.parametrize(
    ("scope", "architecture"), list(zip(["global", "category", "series", "global"], ARCHITECTURES, strict=True))
)
def test_every_scope_and_strategy_learns_a_season(scope, architecture, strategy):
    task = task_of(panel_of(quarters(), 4, categories=["a", "b"] * 6), scope=scope, strategy=strategy)
    found = whole_forecast(task, Network(architecture, 8, 8, batch_size=16), 20 if scope == "series" else 3)
    actuals, (low, high) = task.block.actuals, found.interval(95)
    assert np.mean(np.abs(found.point / actuals - 1)) < 0.05  # The season alone is worth 0.13, and noise 0.016.
    assert np.mean((low < actuals) & (actuals < high)) > 0.8
    assert np.mean((high - low) / actuals) < 0.4


@pytest.mark.parametrize("scaling", SCALINGS)
def test_training_sees_nothing_of_the_block(scaling):
    """It shares its history with forecasting. One series is so short that its first season ends inside the block."""
    rows = [*quarters(), quarters(1, 7)[0]]
    panel, random = panel_of(rows, 4), np.random.default_rng(0)
    in_block, extras = panel.ticks >= (panel.lengths - 4)[panel.owners], random.normal(size=(2, len(panel.values)))

    def weights(factor):
        values, known, past = (np.where(in_block, factor * each, each) for each in (panel.values, *extras))
        changed = replace(panel, values=values, regressors=(Regressor("a", True, known), Regressor("b", False, past)))
        task = Task("test", Block.after(changed, panel.lengths - 4, 4), PROTOCOL)
        return next(task.learner(replace(NETWORK, scaling=scaling)).train(0, [1])).network.weights

    np.testing.assert_array_equal(weights(-1000), weights(1))


@pytest.mark.parametrize("metric", ["pinball", "mase"])
def test_a_search_and_a_curve_score_what_the_network_forecasts(metric):
    task, network = task_of(panel_of(quarters(), 4), metric=metric), replace(NETWORK, loss=metric)
    found = whole_forecast(task, network, 2)
    expected = score(metric, task.block, found)
    assert (expected < 0.9 * score(metric, task.block, found.point)) == (metric == "pinball")
    assert SearchJob(network, (1, 2), 0).perform(task)["scores"][1, 0] == pytest.approx(expected)
    assert CurveJob(network, (1, 2), 0).perform(task)["validation"][1] == pytest.approx(expected)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_keras_file_holds_stock_layers_and_agrees_with_the_compiled_program(architecture, tmp_path):
    from lstmsweep.objectives.networks.keras_backend import keras

    task, network = task_of(panel_of(quarters(), 4)), Network(architecture, 8, 8)
    FitJob(Member(Config(network, 1), 0)).perform(task)["keras"].tofile(tmp_path / "network.keras")
    model = keras.saving.load_model(tmp_path / "network.keras", safe_mode=True)
    assert all(type(layer) is getattr(keras.layers, type(layer).__name__) for layer in model.layers)
    assert not any(isinstance(layer, keras.layers.Lambda) for layer in model.layers)

    layout, block = task.layout(network), task.block
    window = layout.window_at(task.learner(network).history, block.series, block.origins, np.arange(4)[None])
    inputs = layout.inputs(window)
    outputs = np.asarray(model([inputs[layer.name] for layer in model.inputs]))
    np.testing.assert_allclose(layout.paths(window, outputs).median, forecasts(task, network)[0], rtol=1e-5)


def test_a_series_own_network_knows_no_other_series():
    rows = quarters(3)
    others = np.vstack([rows[0], rows[1:, ::-1]])
    first, second = (forecasts(task_of(panel_of(each, 4), scope="series"), epochs=(5,))[0] for each in (rows, others))
    np.testing.assert_array_equal(first[0], second[0])


def test_dropout_changes_training_and_is_seeded():
    task, dropping = task_of(panel_of(quarters(), 4)), Network("stacked", 8, 8, dropout=0.3)
    np.testing.assert_array_equal(forecasts(task, dropping), forecasts(task, dropping))
    assert not np.array_equal(forecasts(task, dropping), forecasts(task, replace(dropping, dropout=0)))


@pytest.mark.parametrize("loss", METRICS)
def test_each_loss_aims_where_its_metric_is_lowest(loss):
    """Noise that is 11 in a quarter of the steps and 1 in the rest has a median of 1 and a mean of 3.5."""
    rows = np.where(np.random.default_rng(0).random((30, 200)) < 0.25, 11, 1)
    found = forecasts(task_of(panel_of(rows)), replace(NETWORK, loss=loss), (8,))
    assert np.median(found) == pytest.approx(3.5 if METRICS[loss].power == 2 else 1, abs=0.5)


def test_a_compiler_option_that_xla_has_dropped_is_left_out(monkeypatch):
    from lstmsweep.objectives.networks import keras_backend

    monkeypatch.setitem(keras_backend._COMPILER_OPTIONS, "xla_option_of_another_release", True)
    assert keras_backend.compiled(keras_backend.jax.jit(lambda value: value + 1).lower(1.0))(2.0) == 3
