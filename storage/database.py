"""`studies.db`: Optuna's SQLite storage, which receives finished trials only."""

import logging
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.pool import NullPool

from lstmsweep.objectives import ALL, Cost, Trial
from lstmsweep.search_spaces import METRICS, SETTINGS, Config, Names, Numbers, StudyError

from .atomic import replacing

FILE_NAME = "studies.db"
_BUSY_SECONDS = 60


class Database:
    def __init__(self, directory: Path) -> None:
        self.path = directory.absolute() / FILE_NAME
        with self._explained():
            if not self.path.exists():
                # Built aside and moved into place, so that neither another study nor a kill meets half of the tables.
                with FileLock(directory / ".lock"):
                    if not self.path.exists():
                        with replacing(self.path) as temporary:
                            _storage(temporary, create=True)
            self.storage = _storage(self.path, create=False)

    def identity(self, name: str) -> dict[str, Any] | None:
        """What the stored trials of this name were scored under; None if there is no such study."""
        with self._explained():
            if name not in optuna.get_all_study_names(self.storage):
                return None
            study = self.study(name)
            return dict(study.user_attrs.get("identity", {})) or ({} if study.trials else None)

    def create(self, name: str, metric: str, identity: dict[str, object]) -> None:
        with self._explained():
            study = optuna.create_study(
                storage=self.storage, study_name=name, direction="minimize", load_if_exists=True
            )
            study.set_metric_names([f"validation {METRICS[metric].label}"])
            study.set_user_attr("identity", identity)

    def study(self, name: str) -> optuna.Study:
        with self._explained():
            return optuna.load_study(study_name=name, storage=self.storage)

    def trials(self, name: str) -> list[Trial]:
        with self._explained():
            if name not in optuna.get_all_study_names(self.storage):
                return []
            # The dashboard lets a visitor enqueue trials of their own, which no worker of ours has scored.
            stored = self.storage.get_all_trials(self._id(name), deepcopy=False)
            return [_ours(frozen) for frozen in stored if "curves" in frozen.user_attrs]

    def add(self, name: str, trial: Trial) -> Trial:
        """Store a trial in one transaction, and return it with its number."""
        with self._explained():
            stored = self.storage.create_new_trial(self._id(name), _theirs(trial))
            return replace(trial, number=self.storage.get_trial_number_from_id(stored))

    def write_note(self, name: str, markdown: str) -> None:
        """The note that the dashboard shows on the study's page."""
        from optuna_dashboard import save_note

        with self._explained():
            save_note(self.study(name), markdown)

    def delete(self, name: str) -> None:
        with self._explained():
            if name in optuna.get_all_study_names(self.storage):
                self.storage.delete_study(self._id(name))

    def _id(self, name: str) -> int:
        try:
            return self.storage.get_study_id_from_name(name)
        except KeyError:
            raise StudyError(f'The study "{name}" was deleted from {self.path} while it was running.') from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with quiet_optuna():
                yield
        except (SQLAlchemyError, sqlite3.Error, optuna.exceptions.StorageInternalError) as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            raise StudyError(f"Cannot use {self.path}: {cause}.") from error


@contextmanager
def quiet_optuna() -> Iterator[None]:
    """Silence Optuna's log and its warnings about experimental features, and leave both as they were."""
    logger = logging.getLogger("optuna")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            yield
    finally:
        logger.setLevel(level)


def _storage(path: Path, create: bool) -> optuna.storages.RDBStorage:
    def connect() -> sqlite3.Connection:
        return sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)

    # A connection of our own, because a path in a URL would have to survive its "?" and "%".
    options = {"creator": connect, "poolclass": NullPool}
    return optuna.storages.RDBStorage("sqlite://", options, skip_table_creation=not create)


def _distribution(setting: Names | Numbers) -> BaseDistribution:
    """As wide as the setting's limits, since Optuna refuses a study whose distributions change."""
    if isinstance(setting, Names):
        return CategoricalDistribution(setting.valid)
    if setting.whole:
        return IntDistribution(int(setting.low), int(setting.high), log=setting.log)
    return FloatDistribution(setting.low, setting.high, log=setting.log)


def _theirs(trial: Trial) -> FrozenTrial:
    details = {
        "scores": trial.curves.get(trial.config.epochs),
        "curves": trial.curves,
        "cost": trial.cost and asdict(trial.cost),
        "failure": trial.failure,
    }
    frozen = optuna.create_trial(
        state=TrialState.FAIL if trial.score is None else TrialState.COMPLETE,
        value=trial.score,
        params=trial.config.settings,
        distributions={key: _distribution(setting) for key, setting in SETTINGS.items()},
        intermediate_values={epochs: scores[ALL] for epochs, scores in trial.curves.items() if scores},
        user_attrs={key: value for key, value in details.items() if value},
    )
    if trial.cost and frozen.datetime_start:
        frozen.datetime_start -= timedelta(seconds=trial.cost.training_seconds + trial.cost.compile_seconds)
    return frozen


def _ours(frozen: FrozenTrial) -> Trial:
    details = frozen.user_attrs
    return Trial(
        number=frozen.number,
        config=Config.of(frozen.params),
        curves={int(epochs): scores for epochs, scores in details.get("curves", {}).items()},
        cost=Cost(**details["cost"]) if "cost" in details else None,
        failure=details.get("failure"),
    )
