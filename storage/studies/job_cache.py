"""The results of finished jobs, so that an interrupted or extended study repeats none of them."""

import hashlib
import re
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lstmsweep.objectives import RECIPE, Arrays

from ..atomic import intended_name, replacing


def is_job_file(name: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{24}\.npz", intended_name(name)))


class JobCache:
    """Jobs are pure and a study's data never changes, so the recipe and a job's description are its key."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._used: set[Path] = set()

    def get(self, key: str) -> Arrays | None:
        try:
            with self._path(key).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return dict(arrays)
        except FileNotFoundError, BadZipFile, ValueError, EOFError:
            return None  # A damaged result is computed again.

    def put(self, key: str, arrays: Arrays) -> None:
        self._directory.mkdir(exist_ok=True)
        with replacing(self._path(key)) as temporary, temporary.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    def discard(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def prune(self) -> None:
        """Remove every result that this run has not asked for."""
        for path in set(self._directory.glob("*")) - self._used:
            if is_job_file(path.name):
                path.unlink()

    def _path(self, key: str) -> Path:
        digest = hashlib.sha256(f"{RECIPE} {key}".encode()).hexdigest()
        path = self._directory / f"{digest[:24]}.npz"
        self._used.add(path)
        return path
