"""What earlier releases stored opens whole. Each folder in `stored` was made once, by the release of its format:

    lstmsweep run sales.csv --horizon 4 --architecture single --units 4 --window 8 --epochs 1,2 --trials 2
    lstmsweep export sales > configs.json
    lstmsweep export sales --model model
    lstmsweep forecast model sales.csv --out forecasts.csv

The data is generated, and `report.html` and `jobs` are left out for their size.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lstmsweep


@pytest.fixture(params=sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_a_stored_study_opens_whole(stored):
    study, folder = lstmsweep.load_study("sales", dir=stored / "studies"), stored / "studies" / "sales"
    assert study.configs() == json.loads((stored / "configs.json").read_bytes())
    assert len(study.optuna_study.trials) == 2
    assert len(study.results.panel) == 6
    written = pd.read_csv(folder / "test_forecasts.csv")
    pd.testing.assert_frame_equal(study.test_forecasts.iloc[:, 4:], written.iloc[:, 4:])
    board = pd.read_csv(folder / "leaderboard.csv")
    assert "Test scores" in study.report().read_text("utf-8")
    pd.testing.assert_frame_equal(pd.read_csv(folder / "leaderboard.csv")[board.columns], board)


def test_a_stored_model_gives_its_forecasts(stored):
    found = lstmsweep.load_model(stored / "model").forecast(stored / "sales.csv", jobs=1, quiet=True)
    pd.testing.assert_frame_equal(
        found, pd.read_csv(stored / "forecasts.csv", parse_dates=["ds"]), check_dtype=False, rtol=1e-4
    )
