"""What earlier releases stored opens whole. Each folder in `stored` was made once, by the release of its format:

    lstmsweep run sales.csv --horizon 4 --architecture single --units 4 --window 8 --epochs 1,2 --trials 2
    lstmsweep export sales > configs.json
    lstmsweep export sales --model model
    lstmsweep forecast model sales.csv --out forecasts.csv

The data is generated, and `report.html` and `jobs` are left out for their size.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import optuna
import pandas as pd
import pytest
from optuna_dashboard import get_note, save_note

import lstmsweep

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(params=sorted(STORED.glob("format-*")), ids=lambda path: path.name)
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


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "format-1", tmp_path / "old")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.name != ".lock"}


def rename(database, name, new_name):
    """As the dashboard does."""
    optuna.copy_study(from_study_name=name, from_storage=database, to_storage=database, to_study_name=new_name)
    optuna.delete_study(study_name=name, storage=database)


def test_a_study_of_format_1_takes_its_trials_from_the_database_under_any_name(old):
    rename(f"sqlite:///{old}/studies/studies.db", "sales", "renamed")
    trials = lstmsweep.load_study("sales", dir=old / "studies").results.trials
    (old / "studies/studies.db").unlink()
    study = lstmsweep.load_study("sales", dir=old / "studies")
    assert json.loads((old / "studies/sales/summary.json").read_bytes())["format"] == 2
    assert (study.results.trials, study.configs()) == (trials, json.loads((old / "configs.json").read_bytes()))


def test_a_note_of_format_1_keeps_the_users_text_and_not_the_old_verdict(old):
    view = optuna.load_study(study_name="sales", storage=f"sqlite:///{old}/studies/studies.db")
    verdict = get_note(view)
    save_note(view, f"Ask Finance.\n{verdict}\n\n- The north shop was closed.")
    note = get_note(lstmsweep.load_study("sales", dir=old / "studies").optuna_study)
    assert note.endswith("\n\nAsk Finance.\n\n\n- The north shop was closed.")
    headings = [line for line in note.splitlines() if line.startswith("## ")]
    assert headings
    assert len(headings) == len(set(headings))
    assert max(verdict.splitlines(), key=len) not in note


@pytest.mark.parametrize("beside", ["no database", "another study of the same name, data and protocol"])
def test_a_study_of_format_1_without_its_trials_says_so_and_is_not_rewritten(old, cli, beside):
    if beside == "no database":
        (old / "studies/studies.db").unlink()
    else:
        with closing(sqlite3.connect(old / "studies/studies.db")) as database, database:
            database.execute("UPDATE trial_values SET value = value + 1")
            database.execute("UPDATE trial_params SET param_value = 16 WHERE param_name = 'units'")
    before = contents(old / "studies/sales"), contents(old / "studies")
    for words in (["report", "sales"], ["resume", "sales"], ["export", "sales"]):
        assert "cannot be found" in cli(*words, cwd=old, status=2).stderr
    assert len(lstmsweep.load_study("sales", dir=old / "studies").test_forecasts) == 24
    assert (contents(old / "studies/sales"), contents(old / "studies")) == before


@pytest.mark.parametrize(
    ("file", "text", "edit"),
    [
        ("model/manifest.json", '"horizon": 4', '"horizon": 6'),
        ("model/manifest.json", '"scope": "global"', '"scope": "all"'),
        ("model/manifest.json", '"networks_weight": ', '"networks_weight": 1'),
        ("model/manifest.json", '"units": 4', '"units": -4'),
        ("studies/sales/summary.json", '"metric": "smape"', '"metric": "mape"'),
        ("studies/sales/summary.json", '"best_baseline": "', '"best_baseline": "x'),
        ("studies/sales/summary.json", '"test": "4"', '"test": "four"'),
    ],
)
def test_an_edit_that_makes_no_sense_is_noticed_in_format_1(old, file, text, edit):
    content = (old / file).read_text()
    assert text in content
    (old / file).write_text(content.replace(text, edit, 1))
    with pytest.raises(lstmsweep.InputError, match="is damaged or was edited"):
        lstmsweep.load_model(old / "model") if "model" in file else lstmsweep.load_study("sales", dir=old / "studies")
