"""`trials.jsonl`: a study's finished trials, one line each, in the order that they were proposed."""

import json
from dataclasses import replace
from pathlib import Path

from lstmsweep.objectives import Trial
from lstmsweep.search_spaces import InputError

from ..atomic import write_text
from ..documents import blaming, parsed, sealed, verified


def read_trials(path: Path, at_least: int) -> list[Trial]:
    """Every whole line's trial. A kill can leave the last line unfinished, and that trial is then run again."""
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    if len(lines) < at_least:
        raise InputError(f"{path} should hold {at_least:,} trials, and has {len(lines):,}. Restore it from a copy.")
    with blaming(path):
        return [parsed(verified(json.loads(line)), Trial) for line in lines]


def write_trials(trials: list[Trial], path: Path) -> None:
    write_text("".join(map(_line, trials)), path)


class TrialLog:
    """Adds trials to the file. Only the holder of the study's lock may."""

    def __init__(self, path: Path, trials: list[Trial]) -> None:
        self._path, self.trials = path, list(trials)
        with path.open("a+b") as file:
            file.seek(0)
            file.truncate(file.read().rfind(b"\n") + 1)  # Drops an unfinished line.

    def add(self, trial: Trial) -> Trial:
        """Store a trial, and return it with its number."""
        trial = replace(trial, number=self.trials[-1].number + 1 if self.trials else 0)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_line(trial))
        self.trials.append(trial)
        return trial


def _line(trial: Trial) -> str:
    return json.dumps(sealed(trial), allow_nan=False) + "\n"
