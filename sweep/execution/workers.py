"""Where jobs run: joblib's processes on this machine. `cluster.py` puts Dask behind the same interface."""

import os
import signal
import threading
import typing
import warnings
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import joblib
import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from lstmsweep.objectives import Arrays, Job, Task
from lstmsweep.search_spaces import StudyError

from . import worker_process

_ENVIRONMENT = {
    # The cores are shared out between workers, so each keeps to one.
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # glibc would hand every large temporary array back to the system, and fault it in again for the next batch.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
_BYTES_PER_WORKER = 10**9


def most_workers() -> int:
    """How many this machine can keep busy. More would only share its cores, and each holds its own JAX and data."""
    return max(1, min(int(joblib.cpu_count()), psutil.virtual_memory().total // _BYTES_PER_WORKER))


def in_a_worker[Result](function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a new process on this machine, which keeps whatever it imports out of this one."""
    executor = _executor(None)
    try:
        return typing.cast(Result, executor.submit(function, *arguments).result())
    except BrokenProcessPool as error:
        raise StudyError("A worker process crashed.") from error
    finally:
        executor.shutdown(kill_workers=True)


def _executor(cores_alone: int | None) -> Any:
    """One process. It trains on one core beside others, or else has this many to itself."""
    environment = _ENVIRONMENT | {"OMP_NUM_THREADS": str(cores_alone or 1)}
    return ProcessPoolExecutor(
        1, initializer=worker_process.start, initargs=(os.getpid(), not cores_alone), env=environment
    )


class WorkerLostError(Exception):
    def __str__(self) -> str:
        return "its worker was killed, perhaps for lack of memory"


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

    When a process dies, loky fails every job of its executor. So each process has an executor of its own, and a thread
    that feeds it. For jobs that must run alone, all the processes give way to a single one, which gets their cores.
    """

    def __init__(self, size: int) -> None:
        # loky replaces a process that has grown by 300 MB, which bounds its memory and is nothing to warn of.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
        self.size, self._alone = size, False
        self._threads: ThreadPoolExecutor | None = None
        self._processes: dict[int, _Process] = {}
        self._waiting: list[_Waiting] = []
        self._unfinished: set[Future[Arrays]] = set()
        self._holders: dict[Hashable, _Process] = {}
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
            for process in list(self._processes.values()):
                process.kill()
            self._threads.shutdown()
        self._threads, self._stopping = None, threading.Event()
        self._processes, self._waiting, self._holders, self._unfinished = {}, [], {}, set()

    def _perform_one(self) -> None:
        process = self._processes.setdefault(
            threading.get_ident(), _Process(self._stopping, self.size if self._alone else None)
        )
        task, job, future = self._next_for(process)
        try:
            future.set_result(process.perform(task, job))
        except BaseException as error:
            future.set_exception(error)

    def _next_for(self, process: _Process) -> _Waiting:
        """The next job for this process, chosen so that few programs are compiled twice.

        It prefers a job whose programs this process has compiled, then one whose programs no process has, and otherwise
        takes the first that is waiting.
        """
        with self._lock:
            holders = [self._holders.get(each.job.programs) for each in self._waiting]
            waiting = self._waiting.pop(next((holders.index(each) for each in (process, None) if each in holders), 0))
            if waiting.job.programs:
                self._holders[waiting.job.programs] = process
            return waiting


class _Process:
    def __init__(self, stopping: threading.Event, cores_alone: int | None) -> None:
        self._cores_alone = cores_alone
        self._stopping, self._lock = stopping, threading.Lock()
        self._executor: Any = None
        self._task: Task | None = None

    def perform(self, task: Task, job: Job) -> Arrays:
        try:
            if task is self._task:
                if result := self._call(job, None):
                    return result
                # No result means that loky has replaced the process, and the new one has no task. loky measures a
                # process's growth from the end of its first job, which was this empty call. A large task would then
                # count as growth, and get every later process replaced too. So start afresh, with the task.
                self.kill()
            self._task = task
            return typing.cast(Arrays, self._call(job, task))
        except BrokenProcessPool as error:
            self.kill()
            # A system that is out of memory sends SIGKILL. loky gives the signal in its message alone.
            if "SIGKILL" in str(error):
                raise WorkerLostError from error
            raise ChildProcessError("a worker process crashed") from error

    def kill(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            self._executor, self._task = None, None

    def _call(self, job: Job, task: Task | None) -> Arrays | None:
        with self._lock:
            if self._stopping.is_set():
                raise WorkerLostError
            self._executor = self._executor or _executor(self._cores_alone)
            # A process inherits this thread's mask, so Ctrl-C cannot make it print a traceback while it starts.
            if hasattr(signal, "pthread_sigmask"):
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            future = self._executor.submit(worker_process.perform, job, task)
        return typing.cast(Arrays | None, future.result())
