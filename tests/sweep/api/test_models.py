"""Saved models: what they forecast, and what they refuse."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted import SMALL, frame_of, quarters

import lstmsweep
from lstmsweep.search_spaces import Network
from lstmsweep.storage.documents import write_document

FRAME = frame_of(quarters())
QUIET = {"jobs": 1, "quiet": True}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A study whose data file has gone, its model's folder, and the model's forecasts."""
    folder = tmp_path_factory.mktemp("saved")
    FRAME.to_csv(folder / "sales.csv", index=False)
    study = lstmsweep.run(folder / "sales.csv", dir=folder / "studies", horizon=4, **SMALL)
    (folder / "sales.csv").unlink()
    assert "ensemble" in study.summary.selection.weights
    return study, folder / "model", study.export_model(folder / "model", **QUIET).forecast(FRAME, **QUIET)


def test_refitting_without_the_test_block_gives_the_studys_own_forecasts(saved):
    study, path, _ = saved
    tested = study.test_forecasts.query("cutoff == cutoff.min()")
    found = lstmsweep.load_model(path).forecast(FRAME[FRAME["ds"] <= tested["cutoff"].iloc[0]], refit=True, **QUIET)
    assert found["ds"].tolist() == tested["ds"].tolist()
    np.testing.assert_allclose(found[["forecast", "lo-80", "hi-95"]], tested[["recommended", "lo-80", "hi-95"]], 1e-9)


def test_a_moved_model_forecasts_shuffled_rows_alike_in_a_new_process(saved, cli, tmp_path):
    _, path, expected = saved
    shutil.copytree(path, tmp_path / "copy")
    FRAME.drop(columns="category").sample(frac=1, random_state=0).to_csv(tmp_path / "new.csv", index=False)
    cli("forecast", "copy", "new.csv", "--out", "out.csv", "--plot", "out.html", cwd=tmp_path)
    found = pd.read_csv(tmp_path / "out.csv", float_precision="round_trip")
    assert list(found) == ["unique_id", "ds", "forecast", "mean", "lo-80", "hi-80", "lo-95", "hi-95"]
    assert found["ds"][:4].tolist() == ["2011-01-01", "2011-04-01", "2011-07-01", "2011-10-01"]
    pd.testing.assert_frame_equal(found.iloc[:, 2:], expected.iloc[:, 2:], check_exact=True)
    assert (np.diff(found[["lo-95", "lo-80", "forecast", "hi-80", "hi-95"]]) > 0).all()
    assert "s000" in (tmp_path / "out.html").read_text("utf-8")


def test_series_that_were_never_seen_are_forecast(saved):
    rows = quarters(3, 44, seed=1)
    frame = frame_of(rows[:, :40], categories=("east",)).assign(unique_id=lambda each: "new " + each["unique_id"])
    found = lstmsweep.load_model(saved[1]).forecast(frame, level=50, **QUIET)
    assert list(found)[3:] == ["mean", "lo-50", "hi-50"]
    np.testing.assert_allclose(found["forecast"], rows[:, 40:].ravel(), rtol=0.1)


def test_plain_keras_opens_a_network_in_safe_mode(saved):
    script = (
        "import os, sys; os.environ['KERAS_BACKEND'] = 'jax'; import keras, numpy;"
        "model = keras.saving.load_model(sys.argv[1] + '/network-0.keras', safe_mode=True);"
        "weights = numpy.concatenate([each.ravel() for each in model.get_weights()]);"
        "assert (weights == numpy.load(sys.argv[1] + '/weights.npz')['arr_0'][0]).all()"
    )
    subprocess.run([sys.executable, "-c", script, saved[1]], check=True)


@pytest.mark.parametrize(("scope", "strategy"), [("category", "recursive"), ("series", "direct")])
def test_a_scopes_model_matches_series_by_id(tmp_path, scope, strategy):
    study = lstmsweep.run(FRAME, dir=tmp_path, horizon=4, scope=scope, strategy=strategy, search_only=True, **SMALL)
    model = study.export_model(tmp_path / "model", trial=0, **QUIET)
    whole = model.forecast(FRAME, **QUIET).query("unique_id == 's007'")
    one = FRAME.query("unique_id == 's007'").drop(columns="category")
    np.testing.assert_allclose(model.forecast(one, **QUIET)["forecast"], whole["forecast"], rtol=1e-5)
    with pytest.raises(lstmsweep.InputError, match=r"none for .*stranger"):
        model.forecast(one.assign(unique_id="stranger"), **QUIET)


def test_a_model_keeps_the_scales_that_it_was_trained_with(tmp_path):
    """Under minmax a network reads its window and its series' bounds, so the rest of the history must not matter."""
    study = lstmsweep.run(FRAME, dir=tmp_path, horizon=4, space={"scaling": ["minmax"]}, search_only=True, **SMALL)
    study.export_model(tmp_path / "model", trial=0, **QUIET)
    recent = FRAME[FRAME["ds"] >= "2008"]
    renamed = recent.assign(unique_id="z" + recent["unique_id"])
    model = lstmsweep.load_model(tmp_path / "model")
    known, new = np.split(model.forecast(pd.concat([recent, renamed]), **QUIET)["forecast"].to_numpy(), 2)
    np.testing.assert_allclose(known, model.forecast(FRAME, **QUIET)["forecast"], rtol=1e-6)
    assert not np.allclose(new, known, rtol=1e-3)


def rewritten(saved, tmp_path, **layout):
    """A copy of the model, as a release with another recipe and these changes to the layouts might have saved it."""
    path = shutil.copytree(saved[1], tmp_path / "model")
    manifest = lstmsweep.load_model(path).manifest
    layouts = tuple(replace(each, **layout) for each in manifest.layouts)
    members = tuple(
        replace(each, config=replace(each.config, network=Network("stacked", 3, 5, scaling="minmax")))
        for each in manifest.members
    )
    write_document(path / "manifest.json", replace(manifest, recipe=99, members=members, layouts=layouts))
    return path


def test_forecasts_come_from_the_saved_graph_and_layout_whatever_the_recipe_and_configs(saved, tmp_path):
    found = lstmsweep.load_model(rewritten(saved, tmp_path)).forecast(FRAME, **QUIET)
    pd.testing.assert_frame_equal(found, saved[2], check_exact=True)


def test_a_name_from_a_newer_release_is_a_clear_error(saved, tmp_path):
    with pytest.raises(lstmsweep.InputError, match=r'uses "cube_root", which came with a newer lstmsweep'):
        lstmsweep.load_model(rewritten(saved, tmp_path, transform="cube_root"))


def test_another_frequency_is_refused(saved):
    with pytest.raises(lstmsweep.InputError, match="forecasts quarterly series, and this data is monthly"):
        lstmsweep.load_model(saved[1]).forecast(frame_of(quarters(), "MS"))


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("weights.npz", lambda content: content[:-9], "weights.npz is missing or damaged"),
        ("scales.npz", lambda content: content[:-9], "scales.npz is missing or damaged"),
        ("network-1.keras", lambda content: content[:-9], "network-1.keras is missing or damaged"),
        ("manifest.json", lambda content: content[:99], "manifest.json is damaged"),
        (
            "manifest.json",
            lambda content: json.dumps(json.loads(content) | {"format": 99}).encode(),
            "format 99.*Upgrade",
        ),
        ("manifest.json", lambda content: content.replace(b'"horizon": 4', b'"horizon": 3'), "was edited"),
        ("manifest.json", lambda content: content.replace(b'"format": 2', b'"format": "x"'), "was edited"),
    ],
)
def test_a_damaged_or_newer_model_is_a_clear_error(saved, tmp_path, name, edit, message):
    path = shutil.copytree(saved[1], tmp_path / "model")
    (path / name).write_bytes(edit((path / name).read_bytes()))
    with pytest.raises(lstmsweep.InputError, match=message):
        lstmsweep.load_model(path)


def test_a_folder_with_anything_else_in_it_is_left_alone(saved, tmp_path):
    path = shutil.copytree(saved[1], tmp_path / "model")
    (path / "notes.txt").write_text("mine")
    with pytest.raises(lstmsweep.InputError, match="left alone"):
        saved[0].export_model(path)
    assert (path / "notes.txt").read_text() == "mine"


def test_a_script_needs_no_main_guard_and_keeps_its_frame_logging_and_signals(tmp_path):
    FRAME.to_parquet(tmp_path / "sales.parquet")
    (tmp_path / "script.py").write_text(f"""
import logging, os, signal, sys
import optuna, pandas, lstmsweep

os.environ["KERAS_BACKEND"] = "torch"
frame = pandas.read_parquet("sales.parquet")
def state():
    handlers = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)]
    return frame.to_csv(), optuna.logging.get_verbosity(), logging.root.handlers[:], handlers, dict(os.environ)
before = state()
study = lstmsweep.run(frame, horizon=4, **{SMALL!r})
assert state() == before and "keras" not in sys.modules
print(len(study.optuna_study.trials), len(study.leaderboard), "heat_map" in study.figures)
""")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2 6 True\n", "")
