"""A study as Optuna and its dashboard see it. The folder is the truth, and this view is brought into line with it.

Users can rename, delete and annotate studies in the dashboard, and can keep studies of their own in the database. So a
view is removed only if we made it, and only once what they wrote in it is safe.
"""

import itertools
from collections.abc import Callable
from pathlib import Path

import optuna
from optuna.storages import RDBStorage
from optuna.study._frozen import FrozenStudy
from optuna.trial import FrozenTrial

from lstmsweep.objectives import Trial
from lstmsweep.search_spaces import METRICS

from .annotations import TrialNotes, mark_finalists
from .database import Database
from .folder import StudyFolder
from .notes import Notes, users_part
from .optuna_trials import FINALIST, Distributions, as_optuna, finalist_mark, fixed_settings, searched_ranges, shows
from .results import Results

_OUR_NOTE = "lstmsweep:note"
"""The system attribute that holds our part of the note. A copy that a user makes does not have it."""


class View:
    def __init__(self, folder: StudyFolder) -> None:
        self._folder, self._database = folder, Database(folder.directory)
        self._ranges: Distributions = {}

    def update(self, results: Results, note: str, trial_note: Callable[[Trial], str]) -> optuna.Study:
        """Bring the view into line with the study, with these texts of ours at the top of the notes."""
        from optuna_dashboard import get_note, save_note

        requested, trials = results.summary.requested, results.trials
        self._ranges = searched_ranges(requested.plan.space, trials, requested.searched)
        with self._database.opened_to_write() as storage:
            notes = self._saved_notes(storage, results, note, trial_note)
            study = self._reusable(storage, results) or self._created(storage, results)
            for trial in trials[storage.get_n_trials(study._study_id) :]:
                storage.create_new_trial(study._study_id, as_optuna(trial, self._ranges))
            shown = storage.get_all_trials(study._study_id, deepcopy=False)[: len(trials)]
            mark_finalists(storage, shown, [finalist_mark(trial, requested.selection) for trial in trials])
            trial_notes = TrialNotes(storage.get_study_system_attrs(study._study_id))
            for frozen, trial in zip(shown, trials, strict=True):
                trial_notes.set(frozen._trial_id, trial_note(trial), notes.trials.get(trial.number, ""))
            trial_notes.save(storage, study._study_id)
            if (fixed := fixed_settings(trials, self._ranges)) != study.user_attrs.get("fixed settings"):
                study.set_user_attr("fixed settings", fixed)
            if (whole := f"{note}\n\n{notes.study}".strip()) != get_note(study):
                save_note(study, whole)
                storage.set_study_system_attr(study._study_id, _OUR_NOTE, note)
            return study

    def append(self, trials: list[Trial], note: str) -> bool:
        """The quick way to show the last of `trials`. False if the view has been changed, and needs an `update`."""
        with self._database.opened_to_write() as storage:
            try:
                study_id = storage.get_study_id_from_name(self._folder.name)
                if storage.get_n_trials(study_id) != len(trials) - 1:
                    return False
                notes = TrialNotes({})
                notes.set(storage.create_new_trial(study_id, as_optuna(trials[-1], self._ranges)), note)
                notes.save(storage, study_id)
            except KeyError:
                return False
            return True

    def remove(self) -> None:
        if self._database.path.exists():
            with self._database.opened_to_write() as storage:
                if (found := self._named(storage)) and "identity" in found.user_attrs:
                    storage.delete_study(found._study_id)

    @staticmethod
    def tidied_storage(directory: Path) -> RDBStorage:
        """The database, without the untouched views of folders that are gone."""
        names = {folder.name for folder in StudyFolder.all_in(directory)}
        with Database(directory).opened_to_write() as storage:
            for each in storage.get_all_studies():
                if each.study_name not in names and _is_untouched(storage, each):
                    storage.delete_study(each._study_id)
            return storage

    def _named(self, storage: RDBStorage) -> FrozenStudy | None:
        return next((each for each in storage.get_all_studies() if each.study_name == self._folder.name), None)

    def _saved_notes(
        self, storage: RDBStorage, results: Results, our_note: str, our_trial_note: Callable[[Trial], str]
    ) -> Notes:
        """The folder's notes, first brought up to date from the view, or from a copy that a rename has left."""
        from optuna_dashboard import get_note

        notes, named = Notes.read(self._folder.notes_file), self._named(storage)
        candidates = [named] if named else storage.get_all_studies()
        others = {folder.name for folder in StudyFolder.all_in(self._folder.directory)} - {self._folder.name}
        for found in candidates:
            if found.study_name in others or (pairs := _paired(storage, found, results)) is None:
                continue
            study = optuna.load_study(study_name=found.study_name, storage=storage)
            is_format_1 = "fixed settings" not in found.user_attrs
            if text := get_note(study):
                notes.study = users_part(text, found.system_attrs.get(_OUR_NOTE, None if is_format_1 else our_note))
            trial_notes = TrialNotes(found.system_attrs)
            for frozen, trial in pairs:
                text, ours = trial_notes.whole(frozen._trial_id), trial_notes.ours(frozen._trial_id)
                if text or ours is not None:
                    notes.trials[trial.number] = users_part(text, our_trial_note(trial) if ours is None else ours)
        notes.trials = {number: text for number, text in notes.trials.items() if text}
        notes.write(self._folder.notes_file)
        return notes

    def _reusable(self, storage: RDBStorage, results: Results) -> optuna.Study | None:
        """The view, if it lacks nothing but later trials. Otherwise its name is made free."""
        if not (found := self._named(storage)):
            return None
        pairs = _paired(storage, found, results)
        if pairs is not None and _OUR_NOTE in found.system_attrs:
            alike = all(frozen.distributions == as_optuna(trial, self._ranges).distributions for frozen, trial in pairs)
            marked = all(FINALIST in frozen.user_attrs for frozen, _ in pairs)
            if alike and marked and len(pairs) == storage.get_n_trials(found._study_id):
                return optuna.load_study(study_name=found.study_name, storage=storage)
        if pairs is not None or _is_untouched(storage, found):
            storage.delete_study(found._study_id)
        else:
            taken = optuna.get_all_study_names(storage)
            names = (f"{found.study_name} (earlier {count})" for count in itertools.count(1))
            self._database.rename(found.study_name, next(name for name in names if name not in taken))
        return None

    def _created(self, storage: RDBStorage, results: Results) -> optuna.Study:
        study = optuna.create_study(storage=storage, study_name=self._folder.name, direction="minimize")
        storage.set_study_system_attr(study._study_id, _OUR_NOTE, "")
        study.set_user_attr("identity", results.summary.identity)
        study.set_metric_names([f"validation {METRICS[results.summary.protocol.metric].label}"])
        return study


def _paired(storage: RDBStorage, found: FrozenStudy, results: Results) -> list[tuple[FrozenTrial, Trial]] | None:
    """Each of an Optuna study's trials with ours. None if it shows some other study."""
    if not results.summary.identity.items() <= found.user_attrs.get("identity", {}).items():
        return None
    # The dashboard lets a visitor enqueue trials, which never finish.
    finished = [each for each in storage.get_all_trials(found._study_id, deepcopy=False) if each.state.is_finished()]
    pairs = list(zip(finished, results.trials, strict=False))
    return pairs if len(pairs) == len(finished) and all(shows(*pair) for pair in pairs) else None


def _is_untouched(storage: RDBStorage, found: FrozenStudy) -> bool:
    """Whether it is a view that we made from a folder, and holds no text of the user's."""
    from optuna_dashboard import get_note

    note = get_note(optuna.load_study(study_name=found.study_name, storage=storage))
    return found.system_attrs.get(_OUR_NOTE) == note and not TrialNotes(found.system_attrs).has_users_text
