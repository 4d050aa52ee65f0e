"""What runs inside a local worker process."""

import gc
import importlib
import os
import signal
import sys
import threading
import time
import warnings
from contextlib import suppress

import psutil

from lstmsweep.objectives import Arrays, Job, Task

_task: Task | None = None


def start(coordinator: int, trains: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The coordinator decides what Ctrl-C stops.
    warnings.simplefilter("ignore")
    threading.Thread(target=_exit_with, args=(coordinator,), daemon=True).start()
    if not trains:
        return
    gc.disable()  # Modules are never garbage, and looking through them again and again slows the start.
    # Keras would spend a third of the start on SciPy's signal processing, for its audio reader. It can do without.
    sys.modules["scipy.signal"] = None  # type: ignore[assignment]
    # Import before loky takes the size that it measures growth from. An error here would be printed as a traceback;
    # the first job that needs the module meets it again, and reports it.
    with suppress(Exception):
        importlib.import_module("lstmsweep.objectives.networks.training")
    del sys.modules["scipy.signal"]
    gc.freeze()
    gc.enable()


def perform(job: Job, task: Task | None) -> Arrays | None:
    """Perform `job` on `task`, or on the last task that this process was given. None if there is neither."""
    global _task
    _task = task or _task
    return job.perform(_task) if _task else None


def _exit_with(coordinator: int) -> None:
    """A coordinator that is killed outright cannot stop its workers, so they watch for it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(coordinator)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
