"""`studies.db`: Optuna's SQLite storage, beside the studies' folders."""

import logging
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import optuna
from filelock import FileLock
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.pool import NullPool

from lstmsweep.search_spaces import StudyError

from ..atomic import replacing
from .folder import DATABASE_NAME

_BUSY_SECONDS = 60


class Database:
    def __init__(self, directory: Path) -> None:
        self.path = directory.absolute() / DATABASE_NAME

    @contextmanager
    def opened(self) -> Iterator[optuna.storages.RDBStorage]:
        """The storage of an existing database. Any failure of the database inside the block becomes one line."""
        try:
            with quiet_optuna():
                yield self._storage
        except (SQLAlchemyError, sqlite3.Error, optuna.exceptions.StorageInternalError) as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            raise StudyError(f"Cannot use {self.path}: {cause}.") from error

    @contextmanager
    def opened_to_write(self) -> Iterator[optuna.storages.RDBStorage]:
        """The same, for one of our processes at a time. The database is made if there is none."""
        with FileLock(self.path.with_name(".lock")):
            if not self.path.exists():
                # Built aside and moved into place, so that neither the dashboard nor a kill meets half of the tables.
                with replacing(self.path) as temporary:
                    _storage(temporary, create=True)
            with self.opened() as storage:
                yield storage

    def rename(self, name: str, new_name: str) -> None:
        """Optuna has no call for this, and a copy would leave the notes behind."""
        with closing(_connect(self.path)) as connection, connection:
            connection.execute("UPDATE studies SET study_name = ? WHERE study_name = ?", (new_name, name))

    @cached_property
    def _storage(self) -> optuna.storages.RDBStorage:
        return _storage(self.path, create=False)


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
    # A connection of our own, because a path in a URL would have to survive its "?" and "%".
    options = {"creator": lambda: _connect(path), "poolclass": NullPool}
    return optuna.storages.RDBStorage("sqlite://", options, skip_table_creation=not create)


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
