"""Where jobs run: joblib's processes on this machine. `cluster.py` puts Dask behind the same interface."""

import threading
import typing
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait

import joblib
import psutil

from lstmsweep.objectives import Arrays, Job, Task

from . import worker_process
from .processes import Process, WorkerLostError

_MOST_GROWTH = 300_000_000
"""A process is replaced once it holds this many bytes more than after its first job. Compiled programs pile up."""
_BYTES_PER_WORKER = 10**9


def most_workers() -> int:
    """How many this machine can keep busy. More would only share its cores, and each holds its own JAX and data."""
    return max(1, min(int(joblib.cpu_count()), psutil.virtual_memory().total // _BYTES_PER_WORKER))


class Workers(typing.Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, task: Task, job: Job) -> Future[Arrays]: ...

    def stop(self) -> None:
        """Abandon every job at once. The next `submit` starts afresh."""


class _Waiting(typing.NamedTuple):
    task: Task
    job: Job
    future: Future[Arrays]


class LocalWorkers:
    """Worker processes on this machine.

    Each has a thread that feeds it. For jobs that must run alone, all give way to a single one, which gets their cores.
    """

    def __init__(self, size: int) -> None:
        self.size, self._alone = size, False
        self._threads: ThreadPoolExecutor | None = None
        self._workers: dict[int, _Worker] = {}
        self._waiting: list[_Waiting] = []
        self._unfinished: set[Future[Arrays]] = set()
        self._holders: dict[Hashable, _Worker] = {}
        self._lock, self._stopping = threading.Lock(), threading.Event()

    def submit(self, task: Task, job: Job) -> Future[Arrays]:
        if bool(job.alone) != self._alone:
            wait(self._unfinished.copy())
            self.stop()
            self._alone = bool(job.alone)
        waiting = _Waiting(task, job, Future())
        self._unfinished.add(waiting.future)
        waiting.future.add_done_callback(self._unfinished.discard)
        with self._lock:
            self._waiting.append(waiting)
        self._threads = self._threads or ThreadPoolExecutor(1 if self._alone else self.size)
        self._threads.submit(self._perform_one)
        return waiting.future

    def stop(self) -> None:
        if self._threads:
            self._stopping.set()
            self._threads.shutdown(wait=False, cancel_futures=True)
            for worker in list(self._workers.values()):
                worker.kill()
            self._threads.shutdown()
        self._threads, self._stopping = None, threading.Event()
        self._workers, self._waiting, self._holders, self._unfinished = {}, [], {}, set()

    def _perform_one(self) -> None:
        worker = self._workers.setdefault(
            threading.get_ident(), _Worker(self._stopping, self.size if self._alone else None)
        )
        task, job, future = self._next_for(worker)
        try:
            future.set_result(worker.perform(task, job))
        except BaseException as error:
            future.set_exception(error)

    def _next_for(self, worker: _Worker) -> _Waiting:
        """The next job for this worker, chosen so that few programs are compiled twice.

        It prefers a job whose programs this worker has compiled, then one whose programs no worker has, and otherwise
        takes the first that is waiting.
        """
        with self._lock:
            holders = [self._holders.get(each.job.programs) for each in self._waiting]
            waiting = self._waiting.pop(next((holders.index(each) for each in (worker, None) if each in holders), 0))
            if waiting.job.programs:
                self._holders[waiting.job.programs] = worker
            return waiting


class _Worker:
    """Performs jobs in a process, which it replaces when that has died or grown too large."""

    def __init__(self, stopping: threading.Event, cores_alone: int | None) -> None:
        self._cores_alone = cores_alone
        self._stopping, self._lock = stopping, threading.Lock()
        self._process: Process | None = None
        self._task: Task | None = None
        self._first_memory = 0

    def perform(self, task: Task, job: Job) -> Arrays:
        process = self._started()
        try:
            if task is not self._task:
                self._task = None
                process.call(worker_process.keep, None)  # Or it would hold both tasks for a moment.
                process.call(worker_process.keep, task)
                self._task = task
            result = process.call(worker_process.perform, job)
        except WorkerLostError, ChildProcessError:
            self.kill()
            raise
        self._first_memory = self._first_memory or process.memory
        if process.memory > self._first_memory + _MOST_GROWTH:
            self.kill()
        return result

    def kill(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
            self._process, self._task, self._first_memory = None, None, 0

    def _started(self) -> Process:
        with self._lock:
            if self._stopping.is_set():
                raise WorkerLostError
            self._process = self._process or Process(self._cores_alone)
            return self._process
