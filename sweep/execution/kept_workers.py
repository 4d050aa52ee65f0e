"""Workers that outlive a call, so that the next one finds its modules imported and its programs compiled."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.util import Finalize

from .scheduler import worker_count
from .workers import LocalWorkers, Workers


class KeptWorkers:
    """They start at their first job, and stop at `close` or when this object is freed. A copy has none yet."""

    def __init__(self) -> None:
        self._process, self._lock, self._workers = os.getpid(), threading.Lock(), LocalWorkers(0)
        # A process of `multiprocessing` waits for its children at its end, so `weakref.finalize` would be too late.
        Finalize(self, self._workers.stop, exitpriority=0)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return KeptWorkers, ()

    @property
    def is_inherited(self) -> bool:
        """Whether this process was forked from the workers' owner, and so cannot reach them."""
        return os.getpid() != self._process

    @contextmanager
    def lent(self, jobs: int | None) -> Iterator[Workers]:
        """To one caller at a time. An error or an interrupt stops them, since they may still be at its jobs."""
        size = worker_count(jobs)
        with self._lock:
            if size != self._workers.size:
                self._workers.stop()
                self._workers.size = size
            try:
                yield self._workers
            except BaseException:
                self._workers.stop()
                raise

    def close(self) -> None:
        if not self.is_inherited:
            with self._lock:
                self._workers.stop()
