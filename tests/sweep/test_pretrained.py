"""Chronos-2 as a baseline. The tests marked `pretrained` download and run the real model."""

import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted import frame_of, panel_of, split_of, walks

import lstmsweep
from lstmsweep.objectives import ChronosWeights, Externals, Regressor, StudyProtocol, Task, baseline_method

RUN = {"horizon": 4, "architecture": "single", "units": 4, "window": 8, "epochs": 1, "trials": 1, "quiet": True}


def test_without_the_extra_the_message_gives_the_command_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "chronos", None)
    with pytest.raises(lstmsweep.InputError, match=r'pip install "\.\[pretrained\]"'):
        lstmsweep.run(frame_of(walks(2, 40), "QS"), dir=tmp_path, baselines="chronos", **RUN)
    assert not list(tmp_path.iterdir())


def test_more_regressors_than_fit_into_memory_are_refused(tmp_path):
    frame, names = frame_of(walks(1, 2100), "D"), [f"x{index}" for index in range(130)]
    frame = frame.join(pd.DataFrame(np.random.default_rng(0).normal(size=(2100, 130)), frame.index, names))
    with pytest.raises(lstmsweep.InputError, match=r"can read \d+ regressors"):
        lstmsweep.run(frame, dir=tmp_path, baselines="chronos", regressors=names, **RUN)


@pytest.fixture(scope="module")
def weights():
    return ChronosWeights.find()


def forecast(weights, panel, metric="mase"):
    block = split_of(panel, 4, 4).test
    task = Task("test", block, StudyProtocol(4, "4", "4", metric=metric), Externals(weights))
    return baseline_method("chronos").forecast(block, lambda job: job.perform(task)), block


@pytest.mark.pretrained
def test_it_gives_what_the_published_pipeline_gives_in_any_units(weights):
    from chronos import Chronos2Pipeline

    series = np.array(walks(1, 60)[0])
    (theirs,), _ = Chronos2Pipeline.from_pretrained(weights.path()).predict_quantiles(
        [series[:-4]], 4, quantile_levels=[0.1, 0.5, 0.9]
    )
    ours, _ = forecast(weights, panel_of([series, series + 1e10, np.full(60, 7.0)], 4))
    for row, shift in enumerate((0, 1e10)):
        found = np.array([ours.quantile(each)[row] - shift for each in (0.1, 0.5, 0.9)])
        np.testing.assert_allclose(found.T, theirs[0], rtol=1e-4)
    assert ours.point[2].tolist() == [7] * 4


@pytest.mark.pretrained
def test_a_squared_metric_gets_the_mean(weights):
    panel = panel_of([np.random.default_rng(0).lognormal(0, 1, 200)], 4)
    median, squared = (forecast(weights, panel, metric)[0] for metric in ("mase", "rmse"))
    assert np.array_equal(squared.point, median.mean)
    assert squared.point == pytest.approx(np.exp(0.5), abs=0.4)
    assert median.point == pytest.approx(1, abs=0.25)


@pytest.mark.pretrained
@pytest.mark.parametrize("labels", [(), ("none", "sale")])
def test_it_reads_a_known_regressor_and_nothing_else_past_the_origin(weights, labels):
    random = np.random.default_rng(0)
    sale = np.r_[random.random(116) < 0.3, 0, 1, 0, 1]
    values = 100 + 50 * sale + random.normal(size=120)
    values[50] = np.nan

    def with_regressor(known, values, sale):
        return forecast(weights, replace(panel_of([values], 4), regressors=(Regressor("x", known, sale, labels),)))[0]

    assert with_regressor(True, values, 1.0 * sale).point[0] == pytest.approx([100, 150, 100, 150], abs=8)
    other = with_regressor(False, np.r_[values[:-4], 1, 2, 3, 4], np.r_[sale[:-4], 1.0, 1, 1, 0])
    assert np.array_equal(with_regressor(False, values, 1.0 * sale).point, other.point)


@pytest.mark.pretrained
def test_a_folder_gives_only_safetensors_and_sizes(weights, tmp_path):
    config = json.loads((weights.path() / "config.json").read_bytes())
    config |= {"auto_map": {"AutoConfig": "extra.Config"}, "_attn_implementation": "not-built-in"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(lstmsweep.InputError, match=r"has no model\.safetensors"):
        ChronosWeights.find(tmp_path)
    (tmp_path / "model.safetensors").write_text("cut short")
    panel = panel_of(walks(1, 40), 4)
    with pytest.raises(lstmsweep.InputError, match="does not hold a Chronos-2 model"):
        forecast(ChronosWeights.find(tmp_path), panel)
    shutil.copyfile(weights.path() / "model.safetensors", tmp_path / "model.safetensors")
    assert np.array_equal(*(forecast(each, panel)[0].point for each in (ChronosWeights.find(tmp_path), weights)))
    with pytest.raises(lstmsweep.InputError, match="not those that the study was run with"):
        weights.at(tmp_path).path()


@pytest.mark.pretrained
def test_it_is_chosen_blended_and_saved_with_its_revision(weights, tmp_path):
    # A cycle of five quarters, which no method that goes by the calendar's season can follow.
    random = np.random.default_rng(0)
    frame = frame_of([100 + np.tile(random.uniform(0, 60, 5), 16) + random.normal(size=80) for _ in range(4)], "QS")
    study = lstmsweep.run(frame, dir=tmp_path, baselines="chronos", jobs=2, **RUN)
    assert study.summary.selection.best_baseline == "chronos"
    assert study.summary.selection.weights["chronos"] >= 0.5

    model = study.export_model(tmp_path / "model", jobs=1, quiet=True)
    saved = json.loads((tmp_path / "model/manifest.json").read_bytes())["externals"]["chronos"]
    assert len(saved["revision"]) == 40
    assert saved["revision"] == weights.revision
    from_hub = lstmsweep.load_model(tmp_path / "model").forecast(frame, jobs=2, quiet=True)
    from_folder = model.forecast(frame, chronos_folder=shutil.copytree(weights.path(), tmp_path / "copy"), jobs=1)
    pd.testing.assert_frame_equal(from_hub, from_folder, check_exact=True)
    cycle = frame.groupby("unique_id").tail(5).groupby("unique_id").head(4)
    assert np.corrcoef(from_hub["forecast"], cycle["y"])[0, 1] > 0.8
