"""Gets each job's result: from the study's folder if it was ever finished, or else from a worker, with one retry.

A job that runs out of memory twice is a `Failure`, which counts against its config. Any other error says nothing about
the config, so it stops the run.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass

from lstmsweep.objectives import Arrays, BaselineJob, Job, Task, baseline_method
from lstmsweep.reports import Progress, Work
from lstmsweep.search_spaces import InputError, StudyError
from lstmsweep.storage import JobCache

from ..options import JOBS
from .processes import WorkerLostError
from .workers import LocalWorkers, Workers, most_workers

_ATTEMPTS = 2
_POLL_SECONDS = 0.5
_TRAININGS_PER_FITTED_BASELINE = 3
"""A rough figure, which serves only to tell the time left."""
_HOW_TO_GO_ON = "Finished work is kept; run the command again."


@dataclass(frozen=True)
class Failure:
    reason: str


def worker_count(jobs: int | None) -> int:
    """How many local workers `--jobs` gives."""
    most = most_workers()
    return most if jobs is None else min(int(JOBS.parse("--jobs", jobs)), most)


@contextmanager
def started_workers(jobs: int | None = None, dask: str | None = None) -> Iterator[Workers]:
    """Workers that are all gone when the block ends, however it ends. Local ones start at their first job."""
    if dask:
        from .cluster import ClusterWorkers

        cluster = ClusterWorkers(dask)
        try:
            yield cluster
        finally:
            cluster.close()
    else:
        local = LocalWorkers(worker_count(jobs))
        try:
            yield local
        finally:
            local.stop()


class Runner:
    """Runs jobs on one task."""

    def __init__(self, task: Task, workers: Workers, progress: Progress, cache: JobCache | None = None) -> None:
        self.task, self.workers, self.progress, self._cache = task, workers, progress, cache
        self._running: dict[Future[Arrays], tuple[Job, int]] = {}
        self._done: dict[Job, Arrays | Failure | None] = {}
        """None for a result that the cache holds. Those of a large panel would not all fit in memory."""

    def start(self, job: Job) -> None:
        if job in self._done or any(job == running for running, _ in self._running.values()):
            return
        if self._cache and self._cache.get(self._key(job)):
            self._done[job] = None
        else:
            self._running[self.workers.submit(self.task, job)] = job, 1

    def adopt(self, job: Job, result: Arrays) -> None:
        """Take a result that is known already, so that the job is never started."""
        self._done[job] = result

    def has(self, job: Job) -> bool:
        return job in self._done

    def outcome(self, job: Job, deadline: float | None = None) -> Arrays | Failure:
        """Wait for a started job. Raises TimeoutError once `time.monotonic()` passes the deadline."""
        while job not in self._done:
            if deadline is not None and time.monotonic() >= deadline:
                raise TimeoutError
            for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                self._settle(future)
        if outcome := self._done[job] or (self._cache and self._cache.get(self._key(job))):
            return outcome
        raise StudyError(f"A stored result has gone from the study's folder. {_HOW_TO_GO_ON}")

    def finish(self, stage: str, jobs: Sequence[Job]) -> None:
        """Run these jobs to their end, as one stage of the progress display."""
        finish_together(stage, [(self, jobs)])

    def result(self, job: Job) -> Arrays:
        """The result of a job that the study cannot do without."""
        outcome = self.outcome(job)
        if isinstance(outcome, Failure):
            raise StudyError(f"A job failed twice: {outcome.reason}. {_HOW_TO_GO_ON}")
        return outcome

    def forget(self, job: Job) -> None:
        """Drop a result that is now stored somewhere better."""
        del self._done[job]
        if self._cache:
            self._cache.discard(self._key(job))

    def abandon(self) -> None:
        """Keep what has finished, and stop the rest."""
        for future in [each for each in self._running if each.done() and not (each.cancelled() or each.exception())]:
            self._settle(future)
        if self._running:
            self.workers.stop()
        self._running.clear()

    def _settle(self, future: Future[Arrays]) -> None:
        job, attempt = self._running.pop(future)
        try:
            result = future.result()
        except InputError:
            raise
        except Exception as error:
            if attempt < _ATTEMPTS:
                self._running[self.workers.submit(self.task, job)] = job, attempt + 1
            elif _lacked_memory(error):
                self._done[job] = Failure(_first_line(error))
            else:
                cause = f"{type(error).__name__}: {_first_line(error)}"
                raise StudyError(f"A job could not be finished ({cause}). {_HOW_TO_GO_ON}") from error
            return
        if self._cache:
            try:
                self._cache.put(self._key(job), result)
            except OSError as error:
                raise StudyError(f"Cannot store a result: {error.strerror or error}. {_HOW_TO_GO_ON}") from error
        self._done[job] = None if self._cache else result

    def _key(self, job: Job) -> str:
        return f"{self.task.name} {job.key(self.task)}"


type Assignment = tuple[Runner, Sequence[Job]]
"""Some jobs, with the runner of their task."""


def finish_together(stage: str, assignments: Sequence[Assignment]) -> None:
    """Run the jobs of several tasks as one stage, so that no worker waits for a task to end.

    Those that must run alone come last, one at a time.
    """
    pairs = [(runner, job) for runner, jobs in assignments for job in dict.fromkeys(jobs)]
    pairs.sort(key=lambda pair: bool(pair[1].alone))
    for runner, job in pairs:
        if not job.alone:
            runner.start(job)
    shares = zip(pairs, work_of([job for _, job in pairs]), strict=True)
    left = [Work(0) if runner.has(job) else share for (runner, job), share in shares]
    with assignments[0][0].progress.stage(stage, len(pairs), work=left) as advance:
        for runner, job in pairs:
            if job.alone:
                runner.start(job)
            runner.outcome(job)
            advance(job.alone or "")


def work_of(jobs: Sequence[Job]) -> list[Work]:
    """Each job's work. A baseline's jobs share its work, and a simple one has none."""
    parts = Counter(job.name for job in jobs if isinstance(job, BaselineJob))
    shares = {name: baseline_method(name).rolls * _TRAININGS_PER_FITTED_BASELINE / parts[name] for name in parts}
    return [Work(shares[job.name], job.name) if isinstance(job, BaselineJob) else Work() for job in jobs]


def _lacked_memory(error: Exception) -> bool:
    # Dask is optional and JAX stays out of this process, so their errors are told by name and by code.
    theirs = type(error).__name__ == "KilledWorker" or "RESOURCE_EXHAUSTED" in str(error)
    return theirs or isinstance(error, WorkerLostError | MemoryError)


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:300]
