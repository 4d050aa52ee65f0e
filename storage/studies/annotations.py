"""What changes on a view's trials after they have finished: their notes, and the marks of the finalists.

These are written to Optuna's tables directly. It refuses to change a finished trial, and the dashboard's own calls read
every note of a study for each one that they read or write.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from optuna.storages import RDBStorage
from optuna.trial import FrozenTrial
from sqlalchemy import text

from .optuna_trials import FINALIST

_NOTE_PART = re.compile(r"dashboard:(\d+):note_str:(\d+)")
_SET_ATTRIBUTE = text(
    "INSERT OR REPLACE INTO study_system_attributes (study_id, key, value_json) VALUES (:study, :key, :value)"
)
_SET_MARK = text("UPDATE trial_user_attributes SET value_json = :value WHERE trial_id = :trial AND key = :key")


class TrialNotes:
    """The notes of a view's trials. The dashboard keeps them in the study's system attributes, in parts."""

    def __init__(self, attributes: Mapping[str, Any]) -> None:
        self._attributes, self._changes = attributes, dict[str, object]()
        self._parts: dict[int, dict[int, str]] = {}
        for key, part in attributes.items():
            if match := _NOTE_PART.fullmatch(key):
                self._parts.setdefault(int(match[1]), {})[int(match[2])] = part

    def whole(self, trial_id: int) -> str:
        return "".join(part for _, part in sorted(self._parts.get(trial_id, {}).items()))

    def ours(self, trial_id: int) -> str | None:
        """The text that we put in the note. None where there is no record of any, as in a user's copy of a view."""
        return self._attributes.get(_record(trial_id))

    @property
    def has_users_text(self) -> bool:
        return any(self.whole(trial_id) not in ("", self.ours(trial_id)) for trial_id in self._parts)

    def set(self, trial_id: int, ours: str, theirs: str = "") -> None:
        """Until `save`, nothing is written."""
        whole, version = f"{ours}\n\n{theirs}".strip(), f"dashboard:{trial_id}:note_ver"
        if (whole, ours) != (self.whole(trial_id), self.ours(trial_id) or ""):
            parts = dict.fromkeys(self._parts.get(trial_id, {}), "") | {0: whole}
            self._changes |= {f"dashboard:{trial_id}:note_str:{place}": part for place, part in parts.items()}
            self._changes |= {version: self._attributes.get(version, 0) + 1, _record(trial_id): ours}

    def save(self, storage: RDBStorage, study_id: int) -> None:
        rows = [{"study": study_id, "key": key, "value": json.dumps(value)} for key, value in self._changes.items()]
        if rows:
            with storage.engine.begin() as connection:
                connection.execute(_SET_ATTRIBUTE, rows)


def mark_finalists(storage: RDBStorage, trials: list[FrozenTrial], marks: list[str]) -> None:
    rows = [
        {"trial": frozen._trial_id, "key": FINALIST, "value": json.dumps(mark)}
        for frozen, mark in zip(trials, marks, strict=True)
        if frozen.user_attrs[FINALIST] != mark
    ]
    if rows:
        with storage.engine.begin() as connection:
            connection.execute(_SET_MARK, rows)


def _record(trial_id: int) -> str:
    return f"lstmsweep:{trial_id}:note"
