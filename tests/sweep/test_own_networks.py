"""A GRU, the user's own encoder, and their own sampler."""

import json
import sys
import zipfile
from dataclasses import replace

import numpy as np
import optuna
import pandas as pd
import pytest
from planted import frame_of, walks

import lstmsweep
from lstmsweep.objectives import Trial
from lstmsweep.search_spaces import Config, EncoderConfig, Range, Space
from lstmsweep.steps.proposals import Proposer
from lstmsweep.storage import Plan, StudyFolder

MODULE = """
import pathlib
import keras
from keras import layers

pathlib.Path("imported").touch()

def mixed(config):
    window = keras.Input((None, 1))
    steps = layers.Dense(config.units)(window)
    steps = layers.LayerNormalization()(steps + layers.MultiHeadAttention(1, 2)(steps, steps))
    return keras.Model(window, layers.Dropout(0.1)(layers.GlobalAveragePooling1D()(steps)))
"""
RUN = {"horizon": 4, "units": 4, "window": 8, "epochs": 2, "folds": 1, "jobs": 1, "quiet": True}
OWN = RUN | {"architecture": "mine:mixed,gru", "trials": 2}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with a finished study. The module is still there, and says if it is imported again."""
    folder = tmp_path_factory.mktemp("own")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        frame_of(walks(4, 40), "QS").to_csv("sales.csv", index=False)
        (folder / "mine.py").write_text(MODULE)
        lstmsweep.run("sales.csv", **OWN)
        (folder / "imported").unlink()
        yield folder


def test_an_own_encoder_and_a_gru_are_searched_tested_and_reported_like_any_architecture(home):
    study = lstmsweep.load_study("sales")
    assert [trial.config.network.architecture for trial in study.results.trials] == ["gru", "mine:mixed"]
    (contrast,) = study.summary.test.architectures
    assert (contrast.first, contrast.second) == ("gru", "mine:mixed")
    assert not np.allclose(study.test_forecasts["gru"], study.test_forecasts["mine:mixed"])
    assert "mine:mixed" in study.report().read_text("utf-8")
    assert {trial.params["architecture"] for trial in study.optuna_study.trials} == {"gru", "mine:mixed"}
    assert "LSTM" not in study.verdict
    assert "mine" not in sys.modules


def test_a_study_resumes_exports_and_forecasts_without_its_module(home):
    before = lstmsweep.load_study("sales").results.trials
    trials = home / "studies/sales/trials.jsonl"
    summary = lstmsweep.load_study("sales").summary
    # As if it had been interrupted after its first trial.
    trials.write_text(trials.read_text().splitlines(keepends=True)[0])
    interrupted = replace(summary, searched=False, trials=0, candidates=None, selection=None, test=None)
    StudyFolder(home / "studies", "sales").write(interrupted)
    study = lstmsweep.resume("sales", jobs=1, quiet=True)
    assert [each.curves for each in study.results.trials] == [each.curves for each in before]

    study.export_model("model", trial=1, jobs=1, quiet=True)
    assert b"MultiHeadAttention" in zipfile.ZipFile("model/network-0.keras").read("config.json")
    model = lstmsweep.load_model("model")
    saved, again = (model.forecast("sales.csv", refit=refit, jobs=1, quiet=True) for refit in (False, True))
    pd.testing.assert_frame_equal(saved, again, rtol=1e-4)
    assert not (home / "imported").exists()


def test_a_file_cannot_have_a_module_imported(home):
    (home / "best.json").write_text(json.dumps(lstmsweep.load_study("sales").configs()))
    (home / "space.toml").write_text('architecture = ["mine:mixed"]')
    for given in ({"config": "best.json"}, {"space": "space.toml", "horizon": 4}):
        with pytest.raises(lstmsweep.InputError, match="name it with --architecture too"):
            lstmsweep.run("sales.csv", name="other", **given)
    assert not (home / "imported").exists()
    assert not (home / "studies/other").exists()


def test_trials_of_a_changed_encoder_are_not_ranked_with_the_old_ones(home):
    (home / "mine.py").write_text(MODULE.replace("Average", "Max"))
    with pytest.raises(lstmsweep.InputError, match="mine:mixed has changed"):
        lstmsweep.run("sales.csv", **OWN)


def described(tmp_path, monkeypatch, layer):
    from lstmsweep.objectives import described_encoders

    name = f"module_{abs(hash(layer))}"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    head = "import keras\nfrom keras.layers import *\nclass Mine(Flatten): pass\n"
    (tmp_path / f"{name}.py").write_text(f"{head}def make(config):\n    return {layer}\n")
    return described_encoders([EncoderConfig(f"{name}:make", 4, 8, 0.0)]).popitem()[1]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ("Mine()", "Mine is not a stock part"),
        ("Lambda(lambda x: x[:, -1])", "Lambda is not a stock part"),
        ("GRU(4, activation=make)", "make is not a stock part"),
        ("Dense(4)", r"shape \(8, 4\) for a window"),
        ("Conv2D(4, 2)", "cannot read 8 steps"),
        ("keras.Sequential([BatchNormalization(), Flatten()])", "use LayerNormalization"),
        ("GRU(4, kernel_regularizer='l2')", "would ignore its kernel_regularizer"),
        ("None", "must return a Keras layer"),
        ("config.size", "AttributeError in line 5"),
    ],
)
def test_an_encoder_that_cannot_be_trained_or_saved_is_refused_with_the_cause(tmp_path, monkeypatch, layer, message):
    with pytest.raises(lstmsweep.InputError, match=message):
        described(tmp_path, monkeypatch, layer)


def test_an_encoder_starts_from_its_own_initialisers_under_the_studys_seed(tmp_path, monkeypatch):
    from lstmsweep.objectives.networks.encoders import encoder_weights

    encoder = described(tmp_path, monkeypatch, "keras.Sequential([LayerNormalization(), LSTM(4)])")
    first, again, other = (encoder_weights(encoder, 3, 5, np.random.default_rng(seed)) for seed in (0, 0, 1))
    gain, _, kernel, recurrent, bias = first
    assert gain.tolist() == [1] * 5
    assert bias.tolist() == [0] * 4 + [1] * 4 + [0] * 8
    np.testing.assert_allclose(recurrent @ recurrent.T, np.eye(4), atol=1e-5)
    assert np.array_equal(kernel, again[2])
    assert not np.array_equal(kernel, other[2])


def proposals(sampler, count, rates=(0.005,), done=()):
    """The networks of a search in which fewer units score better."""
    space = Space({"architecture": ("gru", "single"), "units": (4, 8, 16), "window": (8,), "epochs": (1,)})
    space = Space(space.dimensions | {"learning_rate": rates})
    proposer, trials = Proposer(Plan(space, "own", count, 2, (), False, 1, own_sampler=sampler), 0), list(done)
    for position in range(len(trials), count):
        taken = {trial.config.network for trial in trials}
        network = proposer.propose(position, trials[: max(0, position - 1)], taken)
        trials.append(Trial(position, Config(network, 1), {1: {"all": float(network.units)}}))
    return trials


@pytest.mark.filterwarnings("ignore::optuna.exceptions.ExperimentalWarning")
@pytest.mark.parametrize(
    "sampler",
    [
        lambda seed: optuna.samplers.QMCSampler(seed=seed),
        lambda seed: optuna.samplers.NSGAIISampler(population_size=3, seed=seed),
        lambda seed: optuna.samplers.TPESampler(n_startup_trials=2, seed=seed),
    ],
)
def test_a_search_with_an_own_sampler_goes_on_as_if_it_had_not_stopped(sampler):
    rates = Range(0.001, 0.1, log=True)
    whole = proposals(sampler, 12, rates)
    assert len({trial.config for trial in whole}) == 12
    assert proposals(sampler, 12, rates, whole[:7]) == whole


def test_an_own_sampler_sees_the_settings_own_values_and_the_scores():
    def grid(seed):
        return optuna.samplers.GridSampler({"architecture": ["gru", "single"], "units": [4, 16]}, seed)

    assert sorted(trial.config.network.units for trial in proposals(grid, 4)) == [4, 4, 16, 16]

    told = []

    class Listening(optuna.samplers.RandomSampler):
        def after_trial(self, study, trial, state, values):
            told.append((trial.params["units"], *values))

    proposals(Listening, 6)
    assert len(told) == 4
    assert all(units == score for units, score in told)


def test_run_takes_a_sampler_and_resume_asks_for_it_again(home):
    def fixed(seed):
        return optuna.samplers.GridSampler({"window": [6], "learning_rate": [0.004], "scaling": ["log"]}, seed)

    options = RUN | {"name": "fixed", "architecture": "gru", "window": range(4, 30), "trials": 1, "search_only": True}
    study = lstmsweep.run("sales.csv", **options, sampler=fixed)
    assert study.results.trials[0].config.network.window == 6
    assert lstmsweep.load_study("fixed").summary.plan.sampler == "GridSampler"
    with pytest.raises(lstmsweep.InputError, match="again with the same sampler="):
        lstmsweep.resume("fixed", trials=2)
    for wrong in (fixed(0), lambda: fixed(0), lambda seed: "tpe"):
        with pytest.raises(lstmsweep.InputError, match="sampler= takes a function"):
            lstmsweep.run("sales.csv", **options, sampler=wrong)
