"""Stored models of every kind still give their forecasts. `stored/make_models.py` made them."""

from pathlib import Path

import pandas as pd
import pytest

import lstmsweep
from lstmsweep.storage import read_model

MODELS = sorted(path.parent for path in (Path(__file__).parents[1] / "stored").glob("*/models/*/forecasts.csv"))


def test_the_stored_models_cover_every_kind():
    words = {word for folder in MODELS for word in folder.name.split("-")}
    assert words >= {"global", "category", "series", "direct", "recursive", "window", "log", "minmax"}
    assert words >= {"single", "stacked", "bidirectional"}


def test_members_of_one_shape_share_a_graph_and_so_its_compiled_program():
    graphs = [{network.graph for network in read_model(folder / "model")[1]} for folder in MODELS]
    assert [len(each) for each in graphs] == [1] * len(MODELS)
    assert len(set.union(*graphs)) == len(MODELS)


@pytest.mark.parametrize("folder", MODELS, ids=lambda folder: f"{folder.parents[1].name} {folder.name}")
def test_a_stored_model_gives_the_forecasts_of_its_release(folder, tmp_path):
    future, out = next(folder.glob("future.csv"), None), tmp_path / "forecasts.csv"
    lstmsweep.load_model(folder / "model").forecast(folder / "data.csv", future=future, out=out, jobs=1, quiet=True)
    # Another processor rounds float32 differently.
    pd.testing.assert_frame_equal(pd.read_csv(out), pd.read_csv(folder / "forecasts.csv"), rtol=1e-5)
