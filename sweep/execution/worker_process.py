"""What runs inside a local worker process."""

import gc
import importlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from lstmsweep.objectives import Arrays, Job, Task

_task: Task | None = None


def serve(pipe: Connection, coordinator: int, trains: bool) -> None:
    """Answer each call that comes down the pipe with its result and its error, one of which is None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The coordinator decides what Ctrl-C stops.
    warnings.simplefilter("ignore")
    threading.Thread(target=_exit_with, args=(coordinator,), daemon=True).start()
    if trains:
        _import_training()
    with suppress(EOFError, OSError):  # The coordinator has gone.
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def keep(task: Task | None) -> None:
    global _task
    _task = task


def perform(job: Job) -> Arrays:
    """On the task that this process keeps."""
    assert _task
    return job.perform(_task)


def _answer(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def _import_training() -> None:
    gc.disable()  # Modules are never garbage, and looking through them again and again slows the start.
    # Keras would spend a third of the start on SciPy's signal processing, for its audio reader. It can do without.
    sys.modules["scipy.signal"] = None  # type: ignore[assignment]
    # An error here would be printed as a traceback. The first job that needs the module meets it again, and reports it.
    with suppress(Exception):
        importlib.import_module("lstmsweep.objectives.networks.training")
    del sys.modules["scipy.signal"]
    gc.freeze()
    gc.enable()


def _exit_with(coordinator: int) -> None:
    """A coordinator that is killed outright cannot stop its workers, so they watch for it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(coordinator)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
