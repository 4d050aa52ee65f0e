"""A study's folder: its name, its files and its lock."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from lstmsweep.search_spaces import InputError

from ..atomic import intended_name
from ..documents import Fields, blaming, has_keys, parsed, read_fields, write_document
from .job_cache import is_job_file
from .panel_file import is_panel_file
from .summary import Suite, Summary

DATABASE_NAME = "studies.db"
_LONGEST_NAME = 60
_RESERVED = re.compile(r"studies\.db.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_SUMMARY, _SUITE, _LOCK, _JOBS = "summary.json", "overall.json", ".lock", "jobs"
_RESULTS = ("validation_forecasts.parquet", "test_forecasts.parquet", "test_forecasts.csv", _SUMMARY)
"""The files that must agree with each other. The summary comes last."""
_PUBLISHED = ("leaderboard.csv", "series_scores.csv", "cutoffs.csv", "report.html")
_STUDY_FILES = (*_PUBLISHED, "notes.json", "trials.jsonl", *_RESULTS, "panel.parquet")
_SUITE_FILES = ("report.html", _SUITE)
_NEXT = ".next."
"""The prefix of new results, until all of them are whole."""


def safe_name(text: str) -> str:
    """The nearest name that is a plain folder name on every system."""
    name = re.sub(r"[^\w .+-]+", "-", text)[:_LONGEST_NAME].strip(" .+-") or "study"
    return f"study-{name}"[:_LONGEST_NAME] if _RESERVED.fullmatch(name) else name


def is_study_file(path: Path) -> bool:
    """Whether a study that lies there keeps one of its files at `path`, now or later."""
    if path.parent.name == _JOBS and is_job_file(path.name):
        return _holds_study(path.parents[1])
    name = _final_name(path.name.lower())
    in_study = name in (*_STUDY_FILES, _LOCK, _JOBS) and _holds_study(path.parent)
    return in_study or (name in _SUITE_FILES and _holds_suite(path.parent))


@dataclass(frozen=True)
class StudyFolder:
    directory: Path
    name: str
    prefix: str = ""
    """Of the names of its results. See `replacing_results`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "directory", self.directory.expanduser())
        if self.name != safe_name(self.name):
            raise InputError(
                f'"{self.name}" cannot name a study, since it names a folder. Try "{safe_name(self.name)}".'
            )

    @classmethod
    def all_in(cls, directory: Path) -> list[StudyFolder]:
        paths = sorted(path.parent for path in directory.expanduser().glob(f"*/{_SUMMARY}"))
        return [cls(directory, path.name) for path in paths if path.name == safe_name(path.name) and _holds_study(path)]

    @property
    def path(self) -> Path:
        return self.directory / self.name

    @property
    def summary_file(self) -> Path:
        return self.path / f"{self.prefix}{_SUMMARY}"

    @property
    def panel_file(self) -> Path:
        return self.path / "panel.parquet"

    @property
    def trials_file(self) -> Path:
        return self.path / "trials.jsonl"

    @property
    def notes_file(self) -> Path:
        return self.path / "notes.json"

    @property
    def leaderboard_file(self) -> Path:
        return self.path / "leaderboard.csv"

    @property
    def series_scores_file(self) -> Path:
        return self.path / "series_scores.csv"

    @property
    def cutoffs_file(self) -> Path:
        return self.path / "cutoffs.csv"

    @property
    def report_file(self) -> Path:
        return self.path / "report.html"

    @property
    def jobs_folder(self) -> Path:
        return self.path / _JOBS

    def forecasts_file(self, block: str, suffix: str = "parquet") -> Path:
        return self.path / f"{self.prefix}{block}_forecasts.{suffix}"

    @property
    def is_study(self) -> bool:
        return _holds_study(self.path)

    @property
    def is_suite(self) -> bool:
        return _holds_suite(self.path)

    @property
    def has_results(self) -> bool:
        return all((self.path / name).exists() for name in _RESULTS)

    def require_study(self) -> None:
        if not self.is_study:
            names = ", ".join(folder.name for folder in self.all_in(self.directory))
            hint = (
                f"It has: {names}." if names else "Start one with `lstmsweep run`, or name another folder with --dir."
            )
            raise InputError(f'There is no study "{self.name}" in {self.directory}. {hint}')

    def summary_fields(self) -> Fields:
        if not self.summary_file.is_file():
            raise InputError(f"{self.summary_file} is missing. Restore it from a copy.")
        return read_fields(self.summary_file)

    def parsed_summary(self, fields: Fields) -> Summary:
        """A study is named after its folder, so that the folder can be renamed."""
        with blaming(self.summary_file):
            return replace(parsed(fields, Summary), name=self.name)

    def suite(self) -> Suite:
        with blaming(self.path / _SUITE):
            return parsed(read_fields(self.path / _SUITE), Suite)

    def write(self, document: Summary | Suite) -> None:
        write_document(self.path / _SUITE if isinstance(document, Suite) else self.summary_file, document)

    @contextmanager
    def replacing_results(self) -> Iterator[StudyFolder]:
        """Yield a folder to write forecasts to, and last the summary. They then replace the earlier ones together."""
        try:
            yield replace(self, prefix=_NEXT)
        finally:
            self.finish_replacing()

    def finish_replacing(self) -> None:
        """Move new results into place if they are whole. Remove them, and any other half-written file, if not."""
        if (self.path / f"{_NEXT}{_SUMMARY}").exists():
            for name in _RESULTS:
                with suppress(FileNotFoundError):  # It was moved before a kill.
                    (self.path / f"{_NEXT}{name}").replace(self.path / name)
        for path in self.path.glob(".*"):
            if _final_name(path.name) in _STUDY_FILES:
                path.unlink(missing_ok=True)

    def claim(self, suite: bool = False) -> None:
        """Make the folder, unless it is there and holds something else."""
        leftovers = (_LOCK, _SUITE if suite else _SUMMARY)
        is_free = all(path.name[0] == "." and _final_name(path.name) in leftovers for path in self.path.glob("*"))
        if not (is_free or (self.is_suite if suite else self.is_study)):
            raise InputError(f"{self.path} holds other files. Choose another --name or --dir.")
        self.path.mkdir(parents=True, exist_ok=True)

    def remove(self) -> list[Path]:
        """Remove the files that we wrote, and the folder if it is then empty. Returns what is left."""
        ours = _SUITE_FILES if self.is_suite else _STUDY_FILES
        jobs = [path for path in self.jobs_folder.glob("*") if is_job_file(path.name)]
        files = [path for path in self.path.iterdir() if _final_name(path.name) in ours and not path.is_dir()]
        # The files that mark the folder as ours go last, so that an interrupted removal can be repeated.
        for path in (*jobs, *sorted(files, key=lambda path: ours.index(_final_name(path.name))), self.path / _LOCK):
            path.unlink(missing_ok=True)
        for folder in (self.jobs_folder, self.path):
            with suppress(OSError):
                folder.rmdir()
        return sorted(self.path.glob("*"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the study's only writer. The system frees the lock however this process ends."""
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.path / _LOCK, timeout=2))  # Long enough to outlast a reader.
            except Timeout:
                raise InputError(
                    f'The study "{self.name}" is running. Wait for it, or start another with --name.'
                ) from None
            yield

    @contextmanager
    def locked_if_free(self) -> Iterator[bool]:
        """Yield whether the lock is held: not if the study is running, or its folder cannot be written."""
        self.require_study()
        with ExitStack() as stack:
            held = False
            with suppress(OSError):  # A Timeout is one.
                held = bool(stack.enter_context(FileLock(self.path / _LOCK, timeout=0)))
            yield held

    @property
    def is_running(self) -> bool:
        try:
            with FileLock(self.path / _LOCK, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # Nothing can run in a folder that cannot be written.
            return False


def _holds_study(path: Path) -> bool:
    """Another tool's `summary.json` does not make a study. Where ours is damaged, the panel still does."""
    return has_keys(path / _SUMMARY, "format", "recipe", "protocol", "plan") or is_panel_file(path / "panel.parquet")


def _holds_suite(path: Path) -> bool:
    return has_keys(path / _SUITE, "format", "studies", "scores")


def _final_name(name: str) -> str:
    """The name that a half-written file or a new result is to have. Any other name is returned as it is."""
    return intended_name(name).removeprefix(_NEXT)
