"""One small study from the command line, and all that can be done with it afterwards."""

import json
import os
import re
import shutil
from collections import Counter

import numpy as np
import optuna
import pandas as pd
import pytest
from planted import frame_of, quarters

import lstmsweep
from lstmsweep.execution.workers import LocalWorkers
from lstmsweep.steps.workload import planned_work

OPTIONS = {"horizon": 4, "test": 4, "validation": 4, "units": "4,8", "window": 8, "epochs": "1,2", "trials": 9}
WORDS = ["run", "sales.csv", *(f"--{key}={value}" for key, value in OPTIONS.items())]
FRAME = frame_of(quarters(24))


@pytest.fixture(scope="module")
def original(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("original")
    FRAME.to_csv(folder / "sales.csv", index=False)
    return folder, cli(*WORDS, "--jobs=2", cwd=folder)


@pytest.fixture
def home(original, tmp_path, monkeypatch):
    """A copy of the study in another place, as the working folder."""
    shutil.copytree(original[0], tmp_path / "a ?%# b")
    monkeypatch.chdir(tmp_path / "a ?%# b")
    return tmp_path / "a ?%# b"


def run(data="sales.csv", **options):
    return lstmsweep.run(data, quiet=True, **OPTIONS | {"jobs": 1} | options)


def trials(study):
    return [(trial.number, trial.config, trial.curves) for trial in study.results.trials]


def test_the_files_keep_their_contract(home):
    board = pd.read_csv("studies/sales/leaderboard.csv")
    assert list(board)[:7] == ["category", "rank", "trial", "architecture", "units", "window", "epochs"]
    assert board.groupby("category").size().to_dict() == {"all": 9, "north": 9, "south": 9}
    assert board.groupby("category")["validation_smape"].is_monotonic_increasing.all()

    table = pd.read_csv("studies/sales/test_forecasts.csv")
    assert list(table)[:8] == ["unique_id", "category", "ds", "cutoff", "y", "best_config", "ensemble", "recommended"]
    assert {"single", "stacked", "bidirectional", "naive", "seasonal_naive", "theta", "ets", "hi-95"} <= set(table)
    assert table.loc[0, ["unique_id", "ds", "cutoff"]].tolist() == ["s000", "2010-01-01", "2009-10-01"]
    np.testing.assert_allclose(table["y"], FRAME.groupby("unique_id").tail(4)["y"])

    summary = json.loads((home / "studies/sales/summary.json").read_text())
    for method, scores in summary["test"]["scores"].items():
        errors = 200 * (table["y"] - table[method]).abs() / (table["y"].abs() + table[method].abs())
        assert scores == pytest.approx({"all": errors.mean(), **errors.groupby(table["category"]).mean()})
    blend = sum(weight * table[name] for name, weight in summary["selection"]["weights"].items())
    np.testing.assert_allclose(table["recommended"], blend)
    assert not [path for path in home.rglob("*") if path.is_file() and path.read_bytes()[:1] == b"\x80"]  # a pickle


def test_results_go_to_standard_output_and_progress_to_standard_error(original):
    _, done = original
    assert all(word in done.stdout for word in ("north", "south", "recommended", "report.html"))
    assert "search 9/9: best validation sMAPE" in done.stderr
    assert not re.search(r"\x1b|warn|xla|keras|optuna|jax", done.stderr, re.IGNORECASE)


def test_progress_tells_the_time_left_from_the_work_that_each_stage_will_have(original, home):
    stages = re.findall(r"^(\D+) (\d+)/\2: .*took [\d:]+(, about [\d:]+ left in all)?$", original[1].stderr, re.M)
    assert [bool(left) for *_, left in stages] == [True] * (len(stages) - 1) + [False]
    results = lstmsweep.load_study("sales").results
    planned = planned_work(results.split, results.summary.protocol, results.summary.plan)
    assert ["search", *planned] == [stage for stage, *_ in stages]
    trained = sum("training_seconds" in np.load(path) for path in results.folder.jobs_folder.iterdir())
    assert sum(each.kind == "networks" for work in planned.values() for each in work) == pytest.approx(
        trained, rel=0.35
    )


def test_the_cutoffs_are_those_of_the_stored_forecasts(home):
    listed = pd.read_csv("studies/sales/cutoffs.csv")
    folds = pd.read_parquet("studies/sales/validation_forecasts.parquet")
    tables = [folds.assign(block="fold " + folds["fold"].astype(str)), pd.read_csv("studies/sales/test_forecasts.csv")]
    used = pd.concat(tables).fillna({"block": "test"})[["block", "unique_id", "cutoff"]].drop_duplicates()
    assert listed.to_numpy().tolist() == used.to_numpy().tolist()
    assert listed["block"].nunique() == 4
    assert lstmsweep.load_study("sales").cutoffs["cutoff"].tolist() == pd.to_datetime(listed["cutoff"]).tolist()


def test_there_are_exactly_n_trials_shared_fairly_with_no_config_twice(home):
    stored = lstmsweep.load_study("sales").optuna_study.trials
    assert len({tuple(trial.params.items()) for trial in stored}) == len(stored) == 9
    assert set(Counter(trial.params["architecture"] for trial in stored).values()) == {3}


def test_the_number_of_workers_and_the_order_of_rows_change_nothing(home):
    first, again = lstmsweep.load_study("sales"), run(FRAME.sample(frac=1, random_state=0), name="again")
    assert trials(again) == trials(first)
    pd.testing.assert_frame_equal(again.test_forecasts, first.test_forecasts, check_exact=True)


def test_test_values_change_no_trial_choice_or_forecast(home):
    changed, tested = FRAME.copy(), FRAME.groupby("unique_id").tail(4).index
    changed.loc[tested, "y"] = np.resize([0, -5, np.nan, 1e6, 7], len(tested))
    first, other = lstmsweep.load_study("sales"), run(changed, name="changed")
    assert trials(other) == trials(first)
    assert other.summary.protocol == first.summary.protocol
    assert other.summary.selection.finalists == first.summary.selection.finalists
    assert other.summary.selection.weights == first.summary.selection.weights
    ours, theirs = (each.test_forecasts.set_index(["unique_id", "ds"]).drop(columns="y") for each in (other, first))
    assert len(ours) == changed.loc[tested, "y"].count()
    pd.testing.assert_frame_equal(ours, theirs.loc[ours.index], check_exact=True)


def test_repeating_a_finished_command_trains_nothing(home, monkeypatch):
    monkeypatch.setattr(LocalWorkers, "submit", lambda *_: pytest.fail("a job was started"))
    before = lstmsweep.load_study("sales").summary
    assert run().summary.test == lstmsweep.resume("sales", quiet=True).summary.test == before.test
    assert lstmsweep.load_study("sales").summary.looks == 1


def test_a_higher_budget_adds_trials_and_counts_the_look(home):
    before = trials(lstmsweep.load_study("sales"))
    (home / "sales.csv").unlink()
    study = lstmsweep.resume("sales", trials=11, jobs=1, quiet=True)
    assert (trials(study)[:9], len(trials(study)), study.summary.looks) == (before, 11, 2)


def test_a_changed_space_keeps_old_trials_and_ranks_only_its_own(home):
    before = lstmsweep.load_study("sales")
    forecasts = before.test_forecasts
    study = run(units=6, architecture="single", trials=2, search_only=True)
    assert len(study.optuna_study.trials) == 11
    assert set(study.leaderboard["units"]) == {6}
    assert (study.summary.selection, study.summary.test) == (before.summary.selection, before.summary.test)
    pd.testing.assert_frame_equal(study.test_forecasts, forecasts)
    assert "made from 9 earlier trials" in study.verdict
    assert set(run(search_only=True).leaderboard["trial"]) == set(range(9))
    assert run().summary.looks == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"horizon": 3}, "--horizon 4, not 3"),
        ({"test": 8, "seed": 1}, "--test 4, not 8; --seed 0, not 1"),
        ({"metric": "mae"}, "--metric smape, not mae"),
        ({"scope": "series"}, "--scope global, not series"),
        ({"strategy": "recursive"}, "--strategy direct, not recursive"),
        ({"exclude": "s003"}, "other data.*--config"),
    ],
)
def test_another_protocol_is_never_mixed_in(home, change, message):
    before = (home / "studies/sales/summary.json").read_bytes()
    with pytest.raises(lstmsweep.InputError, match=message) as caught:
        run(**change)
    assert "--name" in str(caught.value)
    assert (home / "studies/sales/summary.json").read_bytes() == before


def test_a_folder_removed_by_hand_frees_its_name(home):
    shutil.rmtree(home / "studies/sales")
    study = run(seed=1, trials=1, search_only=True)
    assert len(study.results.trials) == len(study.optuna_study.trials) == 1


@pytest.mark.parametrize(("edit", "message"), [({"recipe": 0}, "recipe"), ({"format": 99}, "format 99.*Upgrade")])
def test_another_recipe_or_a_newer_format_is_refused_by_name(home, edit, message):
    path = home / "studies/sales/summary.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(lstmsweep.InputError, match=message):
        lstmsweep.resume("sales", trials=12)
    if "recipe" in edit:
        study = run()
        assert (len(study.configs(top=2)["overall"]), study.summary.looks) == (2, 1)
        study.export_model(home / "model", trial=0, jobs=1, quiet=True)


def test_exported_configs_score_the_same_again(home, cli):
    text = cli("export", "sales", "--top=2", cwd=home).stdout
    (home / "best.json").write_text(text)
    exported = json.loads(text)
    assert exported["overall"][0]["tied_with_winner"]
    assert set(exported["categories"]) == {"north", "south"}
    again = lstmsweep.run("sales.csv", name="again", config="best.json", jobs=1, quiet=True).configs(top=99)
    scores = {(row["learning_rate"], row["units"], row["epochs"]): row["validation_smape"] for row in again["overall"]}
    for row in exported["overall"]:
        assert scores[row["learning_rate"], row["units"], row["epochs"]] == row["validation_smape"]
    assert again["overall"][0]["test_smape"] == exported["overall"][0]["test_smape"]


def test_list_and_delete(home, cli):
    assert re.search(r"sales .*finished", cli("list", cwd=home).stdout)
    cli("delete", "sales", cwd=home, input="n\n", status=1)
    assert (home / "studies/sales/summary.json").exists()
    (home / "studies/sales/slides.txt").write_text("mine")
    assert "were left: studies/sales/slides.txt" in cli("delete", "sales", cwd=home, input="y\n").stdout
    assert [path.name for path in (home / "studies/sales").iterdir()] == ["slides.txt"]
    assert optuna.get_all_study_names("sqlite:///studies/studies.db") == []
    assert 'no study "sales"' in cli("report", "sales", cwd=home, status=2).stderr


@pytest.mark.parametrize(
    ("words", "absent"),
    [
        (["--help"], {"keras", "jax", "pandas", "optuna", "numpy"}),
        (["check", "sales.csv", "--horizon=4"], {"keras", "jax", "optuna"}),
        (["report", "sales"], {"keras", "jax"}),
        (["export", "sales"], {"keras", "jax", "optuna"}),
        (WORDS, {"keras", "jax"}),
    ],
)
def test_a_command_imports_only_what_it_needs(home, cli, words, absent):
    log = cli(*words, cwd=home, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = set(re.findall(r"^import time:.*\| +(\w+)", log, re.MULTILINE))
    assert "typer" in imported
    assert not imported & absent


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "sales.csv"], "--horizon"),
        (["run", "absent.csv", "--horizon=4"], "absent.csv"),
        ([*WORDS, "--space=wrong.toml"], 'wrong.toml: "layers" is not a valid setting. Choose from: architecture'),
        ([*WORDS, "--baselines=prophet"], "Choose from: naive"),
        ([*WORDS, "--name=../up"], "cannot name a study"),
        ([*WORDS, "--jobs=0"], "--jobs"),
        (["check", "sales.csv", "--out=sales.csv"], "one of the inputs"),
        (["check", "sales.csv", "--out=nowhere/clean.csv"], "its folder does not exist"),
        (["export", "sales", "--category=east"], "It has: all, north, south"),
    ],
)
def test_wrong_input_is_one_clear_line(home, cli, words, message):
    (home / "wrong.toml").write_text("layers = 3")
    done = cli(*words, cwd=home, status=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
