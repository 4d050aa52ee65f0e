"""A study's folder holds the whole study, and only our own files are ever removed or replaced."""

import os
import shutil
from dataclasses import replace

import pytest
from planted_studies import panel_of, plant

import lstmsweep
from lstmsweep import InputError
from lstmsweep.storage import StudyFolder, TrialLog, output_file


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    results = plant(tmp_path / "studies")
    lstmsweep.load_study("shop").report()
    return results


def test_a_folder_copied_under_another_name_beside_another_database_is_whole(shop, tmp_path):
    plant(tmp_path / "other", "copy", trials=3)
    lstmsweep.load_study("copy", dir="other").report()
    shutil.rmtree("other/copy")
    shutil.copytree(shop.folder.path, "other/copy")
    study = lstmsweep.load_study("copy", dir="~/other")
    study.report()
    assert (study.summary.name, study.results.trials) == ("copy", shop.trials)
    assert study.results.folder.leaderboard_file.read_bytes() == shop.folder.leaderboard_file.read_bytes()
    assert [each.value for each in study.optuna_study.trials] == [each.score for each in shop.trials]


def test_a_line_that_a_kill_left_unfinished_is_dropped(shop):
    with shop.folder.trials_file.open("a") as file:
        file.write('{"number": 12, "con')
    log = TrialLog(shop.folder.trials_file, lstmsweep.load_study("shop").results.trials)
    log.add(shop.trials[0])
    assert lstmsweep.load_study("shop").results.trials == [*shop.trials, replace(shop.trials[0], number=12)]


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("summary.json", lambda text: text.replace('"looks": 1', '"looks": 0'), "was edited: its checksum"),
        ("summary.json", lambda text: text.replace('"checksum"', '"sum"'), "is damaged"),
        ("summary.json", lambda text: text[:200], "is damaged"),
        ("summary.json", lambda text: "[]", "is damaged"),
        ("trials.jsonl", lambda text: text.replace("10.1", "1.1"), "was edited: its checksum"),
        ("trials.jsonl", lambda text: "", "should hold 12 trials, and has 0"),
    ],
)
def test_an_edited_file_is_named_and_nothing_is_rewritten(shop, name, edit, message):
    path, board = shop.folder.path / name, shop.folder.leaderboard_file.read_bytes()
    path.write_text(edit(path.read_text()))
    with pytest.raises(InputError, match=f"{name} .*{message}"):
        lstmsweep.load_study("shop").report()
    assert shop.folder.leaderboard_file.read_bytes() == board
    assert lstmsweep.delete_study("shop") == []
    assert not shop.folder.path.exists()


def test_other_line_endings_are_no_edit(shop):
    for path in (shop.folder.summary_file, shop.folder.trials_file):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert lstmsweep.load_study("shop").results.trials == shop.trials


def test_new_results_replace_the_old_all_together_or_not_at_all(shop):
    folder, old = shop.folder, shop.folder.forecasts_file("test").read_bytes()
    with pytest.raises(KeyboardInterrupt), folder.replacing_results() as new:
        new.forecasts_file("test").write_text("new")
        raise KeyboardInterrupt
    assert (folder.forecasts_file("test").read_bytes(), new.forecasts_file("test").exists()) == (old, False)

    # As a kill leaves them, between the last write and the first move.
    new.forecasts_file("test").write_text("new")
    new.write(replace(shop.summary, looks=2))
    assert lstmsweep.load_study("shop").summary.looks == 2
    assert folder.forecasts_file("test").read_text() == "new"


def test_delete_leaves_every_file_that_is_not_ours(shop):
    (shop.folder.path / "jobs").mkdir()
    theirs = [shop.folder.path / name for name in (".notes.1.part", "jobs/mine.npz", "overall.json", "slides.txt")]
    for path in (*theirs, shop.folder.path / f"jobs/{'0' * 24}.npz", shop.folder.path / ".report.html.7.part"):
        path.write_text("text")
    lstmsweep.delete_study("shop")
    assert sorted(path for path in shop.folder.path.rglob("*") if path.is_file()) == theirs


@pytest.mark.parametrize("name", ["summary.json", "overall.json", ".env"])
def test_another_tools_folder_is_neither_deleted_nor_adopted_nor_listed(shop, name):
    folder = StudyFolder(shop.folder.directory, "notes")
    folder.path.mkdir()
    (folder.path / name).write_text('{"format": 1, "studies": ["shop"]}')
    with pytest.raises(InputError, match='no study "notes"'):
        lstmsweep.delete_study("notes")
    with pytest.raises(InputError, match="holds other files"):
        folder.claim()
    assert [path.name for path in folder.path.iterdir()] == [name]
    assert StudyFolder.all_in(folder.directory) == [shop.folder]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("~/sales.csv", "one of the inputs"),
        ("studies/../sales.csv", "one of the inputs"),
        ("link.csv", "one of the inputs"),
        ("hard.csv", "one of the inputs"),
        ("./first.csv", "two outputs"),
        ("studies/studies.db", "database"),
        ("studies/studies.db-journal", "database"),
        ("~/studies/shop/leaderboard.csv", "a file of a study"),
        ("shortcut/test_forecasts.csv", "a file of a study"),
        ("shortcut/panel.parquet", "a file of a study"),
        ("model/manifest.json", "a file of a saved model"),
        ("studies", "it is a folder"),
        (os.devnull, "not a plain file"),
    ],
)
def test_an_output_replaces_nothing_that_is_needed(shop, tmp_path, request, given, message):
    shutil.copytree(request.config.rootpath / "tests/stored/format-1/model", "model")
    (tmp_path / "sales.csv").write_text("y\n1\n")
    (tmp_path / "link.csv").symlink_to("sales.csv")
    (tmp_path / "hard.csv").hardlink_to("sales.csv")
    (tmp_path / "shortcut").symlink_to("studies/shop")
    with pytest.raises(InputError, match=message):
        output_file(given, ["~/sales.csv"], [tmp_path / "first.csv"])


def test_an_output_may_lie_in_a_study_and_goes_where_its_link_leads(shop, tmp_path):
    (tmp_path / "latest.csv").symlink_to("studies/shop/mine.csv")
    assert output_file("~/latest.csv", []) == shop.folder.path / "mine.csv"


def test_a_name_that_the_terminals_encoding_lacks_is_spelt_out(tmp_path, cli):
    plant(tmp_path / "studies", "東京", panel_of(6, ("Łódź", "north")))
    (tmp_path / "sales.csv").write_text("id,year,sales\nŁódź,2020,1\nŁódź,2021,2\n", "utf-8")
    western = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252", "cwd": tmp_path}
    assert "\\u0141ód\\u017a" in cli("check", "sales.csv", **western).stdout
    assert "\\u0141ód\\u017a" in cli("report", "東京", **western).stdout
    assert "\\u6771\\u4eac" in cli("delete", "東京", input="y\n", **western).stdout
