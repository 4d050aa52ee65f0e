"""Optuna's view follows the folder, whatever is done to it in the dashboard."""

import json
from dataclasses import replace

import optuna
import pytest
from optuna.distributions import IntDistribution
from optuna_dashboard import get_note, save_note
from planted_studies import changed, plant

import lstmsweep
from lstmsweep.search_spaces import overridden
from lstmsweep.storage import View


@pytest.fixture
def shop(tmp_path):
    return plant(tmp_path)


@pytest.fixture
def database(shop):
    return f"sqlite:///{shop.folder.directory}/studies.db"


def shown(results, note="Verdict\n- ours", trial_note=""):
    return View(results.folder).update(results, note, lambda trial: trial_note)


def widened(results, **values):
    return changed(results, searched=False, plan={"space": overridden(results.summary.plan.space, values)})


def trial_note(study, number):
    return optuna.Trial(study, study.trials[number]._trial_id)


def test_it_has_the_ranges_that_were_searched_and_no_constant(shop):
    study = shown(shop)
    assert {key for trial in study.trials for key in trial.params} == {"architecture", "units", "window", "epochs"}
    assert study.trials[0].distributions["units"] == IntDistribution(16, 32, log=True)
    assert study.user_attrs["fixed settings"]["batch_size"] == 64
    assert "dropout" not in optuna.importance.get_param_importances(study)

    study = shown(widened(shop, units="64,128", dropout="0,0.2"))
    assert {trial.distributions["units"] for trial in study.trials} == {IntDistribution(16, 128, log=True)}
    assert [trial.params["dropout"] for trial in study.trials] == [0] * 12


@pytest.mark.parametrize("edit", ["Mine.\n{}", "{} Mine.", "Verdict\nMine.\n- ours"])
def test_what_the_user_wrote_outlives_a_new_verdict_a_wider_space_and_the_database(shop, edit):
    study = shown(shop)
    save_note(study, edit.format(get_note(study)))
    save_note(trial_note(study, 3), "A fluke?")
    assert get_note(shown(shop, "New")) == "New\n\nMine."
    wider = shown(widened(shop, units="8,64"), "Newer")
    assert (get_note(wider), get_note(trial_note(wider, 3))) == ("Newer\n\nMine.", "A fluke?")
    (shop.folder.directory / "studies.db").unlink()
    again = shown(shop, "Newest")
    assert (get_note(again), get_note(trial_note(again, 3))) == ("Newest\n\nMine.", "A fluke?")


def test_after_a_rename_the_view_is_back_with_its_note_and_the_users_copy_stays(shop, database):
    note = get_note(shown(shop))
    optuna.copy_study(from_study_name="shop", from_storage=database, to_storage=database, to_study_name="mine")
    save_note(optuna.load_study(study_name="mine", storage=database), f"{note}\n\nMine.")
    optuna.delete_study(study_name="shop", storage=database)
    study = shown(shop)
    assert (len(study.trials), get_note(study)) == (12, f"{note}\n\nMine.")
    assert sorted(optuna.get_all_study_names(View.tidied_storage(shop.folder.directory))) == ["mine", "shop"]


@pytest.mark.parametrize("edit", ["Mine.\n{}", "{}\n\nMine.", "Ours\nMine.\n| --- |", "Mine."])
def test_a_trials_note_keeps_the_users_text_beside_ours(shop, edit):
    study = shown(shop, trial_note="Ours\n| --- |")
    mine = "Mine.\n| --- |" + "." * 3000 if "{}" in edit else "Mine."
    save_note(trial_note(study, 3), edit.format(get_note(trial_note(study, 3))).replace("Mine.", mine))
    study = shown(shop, trial_note="New")
    assert [get_note(trial_note(study, number)) for number in (2, 3)] == ["New", f"New\n\n{mine}"]
    save_note(trial_note(study, 3), "New")
    assert get_note(trial_note(shown(shop, trial_note="Newer"), 3)) == "Newer"
    assert json.loads(shop.folder.notes_file.read_bytes())["trials"] == {}


def test_the_finalists_are_marked_in_the_view_that_is_open(shop):
    before = shown(changed(shop, selection=None, test=None))
    before.set_user_attr("still the same view", True)
    study = shown(shop)
    assert "still the same view" in study.user_attrs
    assert [trial.user_attrs["finalist"] for trial in study.trials[:4]] == ["yes", "best_config", "yes", "no"]
    assert study.trials[1].user_attrs["score in south"] == 20
    assert {type(value) for trial in study.trials for value in trial.user_attrs.values()} == {str, int, float}


def test_an_enqueued_trial_does_not_shift_the_numbers(shop):
    shown(replace(shop, found_trials=shop.trials[:5])).enqueue_trial({"units": 16})
    assert [(each.number, each.value) for each in shown(shop).trials] == [(t.number, t.score) for t in shop.trials]


def test_the_users_own_optuna_study_of_the_same_name_is_kept(shop, database):
    optuna.create_study(study_name="shop", storage=database).optimize(lambda trial: 7.0, n_trials=1)
    assert len(shown(shop).trials) == 12
    lstmsweep.delete_study("shop", dir=shop.folder.directory)
    (name,) = optuna.get_all_study_names(database)
    assert optuna.load_study(study_name=name, storage=database).best_value == 7


def test_the_view_of_a_folder_that_is_gone_goes_too(shop):
    shown(shop, trial_note="Ours")
    shop.folder.remove()
    assert optuna.get_all_study_names(View.tidied_storage(shop.folder.directory)) == []


def test_a_damaged_database_costs_no_report_and_is_left_as_it_is(shop, capsys):
    (shop.folder.directory / "studies.db").write_text("not a database, but long enough to be read as one")
    assert lstmsweep.load_study("shop", dir=shop.folder.directory).report().exists()
    assert "The dashboard will be out of date" in capsys.readouterr().err
    assert (shop.folder.directory / "studies.db").read_text().startswith("not a database")
