"""Studies of format 1, which kept their trials in `studies.db` alone. They migrate when they are first opened."""

import csv
from contextlib import suppress
from dataclasses import replace

import optuna

from lstmsweep.objectives import ALL, BASELINES, DEFAULT_FOLDS, Comparison, Cost, Trial
from lstmsweep.search_spaces import SETTINGS, Config

from ..documents import Fields, blaming, parsed
from ..format_1_checks import check_members, check_protocol, require
from .database import Database
from .folder import StudyFolder
from .summary import Candidates, Summary
from .trials import write_trials


def migrated_study(folder: StudyFolder, fields: Fields, writable: bool) -> tuple[Summary, list[Trial] | None]:
    """The summary in the present format, and the trials. If those cannot be found, nothing is written."""
    with blaming(folder.summary_file):
        summary = folder.parsed_summary(_in_present_form(fields))
        _check(summary)
    trials = _find_trials(folder, summary, names=(fields["name"], folder.name))
    if trials is None:
        return summary, None
    summary = replace(
        summary, trials=len(trials), candidates=Candidates.of(summary.plan, trials) if summary.test else None
    )
    if writable:
        with suppress(OSError):  # It migrates again the next time.
            write_trials(trials, folder.trials_file)
            folder.write(summary)
    return summary, trials


def _in_present_form(fields: Fields) -> Fields:
    """A tested study keeps the results that it has, which were selected on the validation block alone."""
    selection, test = fields["selection"], fields["test"]
    fields = fields | {"plan": fields["plan"] | {"folds": 1 if test else DEFAULT_FOLDS}}
    if not (selection and test):
        return fields
    additions = {"learning_curves": selection["behaviour"], "folds": [], "fold_scores": {}, "dominant": {}}
    metrics = {method: _with_bias_in_percent(scores) for method, scores in test["metrics"].items()}
    return fields | {
        "selection": selection | additions,
        "test": test | {"metrics": metrics, "dominant": {}},
        "standing": parsed(test["lstm"]["comparison"], Comparison).standing,
    }


def _with_bias_in_percent(scores: dict[str, float]) -> dict[str, float]:
    """The bias was the mean error, in the data's units. WAPE is MAE in percent, so the two give the factor."""
    others = {name: value for name, value in scores.items() if name != "bias"}
    if "wape" not in scores:
        return others
    return others | {"bias": scores["bias"] * scores["wape"] / scores["mae"] if scores["mae"] else 0.0}


def _check(summary: Summary) -> None:
    selection, test, plan = summary.selection, summary.test, summary.plan
    check_protocol(summary.protocol, summary.data.calendar, selection.calibration if selection else None)
    require(plan.space.dimensions.keys() == SETTINGS.keys(), "the space lacks a setting")
    require(all(plan.space.values.values()), "a setting has no values")
    require(set(plan.baselines) <= BASELINES.keys(), "it names an unknown baseline")
    require(bool(selection) == bool(test), "it has only one of the selection and the test")
    if selection and test:
        check_members(selection.members)
        require(bool(selection.finalists and selection.members), "the selection has no finalist")
        require(abs(sum(selection.weights.values()) - 1) < 1e-9, "the weights do not add up to 1")
        methods = {"recommended", "ensemble", "best_config", selection.best_baseline, *selection.weights}
        tables = (test.scores, test.metrics, test.by_step, test.up_to_step)
        require(all(table.keys() == test.scores.keys() >= methods for table in tables), "a method has no test score")


def _find_trials(folder: StudyFolder, summary: Summary, names: tuple[str, ...]) -> list[Trial] | None:
    """The name does not settle it: the study may have been renamed, or the database may be another folder's."""
    database = Database(folder.directory)
    if not database.path.exists():
        return None
    identity = summary.identity | {"recipe": summary.recipe}
    ranked = _leaderboard(folder)
    finalists = {each.trial: each.config for each in summary.selection.finalists} if summary.selection else {}
    with database.opened() as storage:
        alike = [each.study_name for each in storage.get_all_studies() if each.user_attrs.get("identity") == identity]
        for name in sorted(alike, key=lambda name: name not in names):
            trials = _trials(optuna.load_study(study_name=name, storage=storage))
            scores, configs = ({each.number: getattr(each, key) for each in trials} for key in ("score", "config"))
            agrees = ranked.items() <= scores.items() and finalists.items() <= configs.items()
            has_evidence = ranked or finalists or (name in names and (trials or not summary.searched))
            if agrees and has_evidence:
                return trials
    return None


def _leaderboard(folder: StudyFolder) -> dict[int, float]:
    """The overall validation score of each trial in `leaderboard.csv`, if that is as it was written."""
    try:
        rows = csv.reader(folder.leaderboard_file.read_text("utf-8").splitlines())
        return {int(row[2]): float(row[-1]) for row in rows if row[0] == ALL}
    except OSError, ValueError, IndexError:
        return {}


def _trials(study: optuna.Study) -> list[Trial]:
    # The dashboard lets a visitor enqueue trials of their own, which have no curves.
    return [
        Trial(
            number=frozen.number,
            config=Config.of(frozen.params),
            curves={int(epochs): scores for epochs, scores in frozen.user_attrs["curves"].items()},
            cost=Cost(**frozen.user_attrs["cost"]) if "cost" in frozen.user_attrs else None,
            failure=frozen.user_attrs.get("failure"),
        )
        for frozen in study.trials
        if "curves" in frozen.user_attrs and frozen.params.keys() == SETTINGS.keys()
    ]
