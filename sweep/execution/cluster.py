"""Workers on a Dask cluster. They need lstmsweep installed, and no shared disk."""

import logging
import typing
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from lstmsweep.objectives import RECIPE, Arrays, Job, Task
from lstmsweep.search_spaces import InputError, StudyError

_CONNECT_SECONDS = 5
_WAIT_FOR_WORKERS_SECONDS = 120


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--dask needs the "dask" extra. Install lstmsweep with it: pip install ".[dask]".'
            ) from None
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}. Check the address given to --dask.") from error
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            self.close()
            raise StudyError(f"The Dask cluster at {address} has no workers. Start some with `dask worker`.") from None
        self._address = address
        self._executor = self._client.get_executor(pure=False)
        self._task: Task | None = None
        self._remote_task: Any = None
        self._futures: list[Future[Arrays]] = []

    @property
    def size(self) -> int:
        with self._connected():
            return max(1, sum(self._client.nthreads().values()))

    def submit(self, task: Task, job: Job) -> Future[Arrays]:
        with self._connected():
            if task is not self._task:
                # A result of its own, not scattered data: Dask copies it to each worker once, and remakes it if lost.
                self._task, self._remote_task = task, self._client.submit(_held, task, pure=False)
            executor = self._executor
            if job.alone:  # They all go to one worker while it lives, so that only one holds their model.
                first = sorted(self._client.nthreads())[:1] or None
                executor = self._client.get_executor(pure=False, workers=first, allow_other_workers=bool(first))
            future = executor.submit(_perform, job, self._remote_task, RECIPE)
        self._futures = [*(each for each in self._futures if not each.done()), future]
        return typing.cast(Future[Arrays], future)

    def stop(self) -> None:
        for future in self._futures:
            future.cancel()

    def close(self) -> None:
        # A client that is trying to reconnect logs a traceback as it is closed.
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask cancels every job when its scheduler goes, so the retry of any of them ends here."""
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError) as error:
            raise StudyError(
                f"The Dask scheduler at {self._address} was lost. Finished work is kept; start the scheduler and run "
                "the command again."
            ) from error


def _held(task: Task) -> Task:
    return task


def _perform(job: Job, task: Task, recipe: int) -> Arrays:
    if recipe != RECIPE:
        raise StudyError("a Dask worker has another version of lstmsweep")
    return job.perform(task)
