"""A study's folder: its name, its files and its lock."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from lstmsweep.search_spaces import InputError

from .documents import read_document, write_document
from .summary import STUDY_FORMAT, Suite, Summary

_LONGEST_NAME = 60
_RESERVED = re.compile(r"studies\.db.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_name(text: str) -> str:
    """The nearest name that is a plain folder name on every system."""
    name = re.sub(r"[^\w .+-]+", "-", text)[:_LONGEST_NAME].strip(" .+-") or "study"
    return f"study-{name}"[:_LONGEST_NAME] if _RESERVED.fullmatch(name) else name


@dataclass(frozen=True)
class StudyFolder:
    directory: Path
    name: str

    def __post_init__(self) -> None:
        if self.name != safe_name(self.name):
            raise InputError(
                f'"{self.name}" cannot name a study, since it names a folder. Try "{safe_name(self.name)}".'
            )

    @classmethod
    def all_in(cls, directory: Path) -> list["StudyFolder"]:
        names = sorted(path.parent.name for path in directory.glob("*/summary.json"))
        return [cls(directory, name) for name in names if name == safe_name(name)]

    @property
    def path(self) -> Path:
        return self.directory / self.name

    @property
    def panel_file(self) -> Path:
        return self.path / "panel.parquet"

    @property
    def leaderboard_file(self) -> Path:
        return self.path / "leaderboard.csv"

    @property
    def report_file(self) -> Path:
        return self.path / "report.html"

    @property
    def jobs_folder(self) -> Path:
        return self.path / "jobs"

    def forecasts_file(self, block: str, suffix: str = "parquet") -> Path:
        return self.path / f"{block}_forecasts.{suffix}"

    @property
    def is_study(self) -> bool:
        return (self.path / "summary.json").is_file()

    @property
    def is_suite(self) -> bool:
        return (self.path / "overall.json").is_file()

    def summary(self) -> Summary:
        if not self.is_study:
            names = ", ".join(folder.name for folder in self.all_in(self.directory))
            hint = (
                f"It has: {names}." if names else "Start one with `lstmsweep run`, or name another folder with --dir."
            )
            raise InputError(f'There is no study "{self.name}" in {self.directory}. {hint}')
        return read_document(self.path / "summary.json", Summary, STUDY_FORMAT)

    def suite(self) -> Suite:
        return read_document(self.path / "overall.json", Suite, STUDY_FORMAT)

    def write(self, document: Summary | Suite) -> None:
        write_document(
            self.path / ("overall.json" if isinstance(document, Suite) else "summary.json"), document, STUDY_FORMAT
        )

    def claim(self, suite: bool = False) -> None:
        """Make the folder, unless it is there and holds something else."""
        ours = self.is_suite if suite else self.is_study
        if not ours and any(not path.name.startswith(".") for path in self.path.glob("*")):
            raise InputError(f"{self.path} holds other files. Choose another --name or --dir.")
        self.path.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the study's only writer. The system frees the lock however this process ends."""
        lock = FileLock(self.path / ".lock")
        try:
            lock.acquire(timeout=0.5)  # Long enough to outlast a look by `is_running`.
        except Timeout:
            raise InputError(
                f'The study "{self.name}" is running. Wait for it, or start another with --name.'
            ) from None
        try:
            yield
        finally:
            lock.release()

    @property
    def is_running(self) -> bool:
        try:
            with FileLock(self.path / ".lock", timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # Nothing can run in a folder that cannot be written.
            return False

    @property
    def has_outcome(self) -> bool:
        return all(path.exists() for path in self._outcome_files)

    def remove_outcome(self) -> None:
        """Remove the files that a longer search outdates, and any that a kill left half written."""
        for path in [*self._outcome_files, self.leaderboard_file, self.report_file, *self.path.glob(".*.part")]:
            path.unlink(missing_ok=True)

    @property
    def _outcome_files(self) -> list[Path]:
        return [self.forecasts_file("validation"), self.forecasts_file("test"), self.forecasts_file("test", "csv")]

    def remove(self) -> None:
        shutil.rmtree(self.path)
