"""A worker process, as its coordinator sees it. `worker_process.py` is the other end of the pipe.

It is one of joblib's (loky's) processes, without loky's pool. Killing that pool races with its own threads, which
then print tracebacks and warnings of leaked semaphores.
"""

import multiprocessing
import os
import signal
import threading
import typing
from collections.abc import Callable
from contextlib import suppress

import psutil
from joblib.externals.loky.backend.process import LokyProcess
from joblib.externals.loky.backend.reduction import dumps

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
_STARTING = threading.Lock()


class WorkerLostError(Exception):
    def __str__(self) -> str:
        return "its worker was killed, perhaps for lack of memory"


class Process:
    """It trains on one core beside others, or has `cores_alone` to itself. One thread calls it; any may kill it."""

    def __init__(self, cores_alone: int | None = None) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        self._process = LokyProcess(
            target=worker_process.serve,
            args=(far_end, os.getpid(), not cores_alone),
            env=_ENVIRONMENT | {"OMP_NUM_THREADS": str(cores_alone or 1)},
        )
        with _STARTING, far_end:
            _start_deaf(self._process)
        self._system = psutil.Process(self._process.pid)

    def call[Result](self, function: Callable[..., Result], *arguments: object) -> Result:
        """Raises what the function raised, or `WorkerLostError` or `ChildProcessError` if the process has died."""
        try:
            self._pipe.send_bytes(dumps((function, arguments)))
            result, error = self._pipe.recv()
        except (EOFError, OSError) as lost:
            self._process.join()
            # A system that is out of memory sends SIGKILL.
            if self._process.exitcode == -9:
                raise WorkerLostError from lost
            raise ChildProcessError("a worker process crashed") from lost
        if error:
            raise error
        return typing.cast(Result, result)

    @property
    def memory(self) -> int:
        """The bytes that it holds now."""
        with suppress(psutil.NoSuchProcess):
            return self._system.memory_info().rss
        return 0

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._system.kill()
        self._process.join()


def in_a_worker[Result](function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a new process on this machine, which keeps whatever it imports out of this one."""
    process = Process()
    try:
        return process.call(function, *arguments)
    except (WorkerLostError, ChildProcessError) as error:
        raise StudyError("A worker process crashed.") from error
    finally:
        process.kill()


def _start_deaf(process: LokyProcess) -> None:
    """A process inherits its starter's signal mask, so Ctrl-C cannot make it print a traceback while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        process.start()
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
