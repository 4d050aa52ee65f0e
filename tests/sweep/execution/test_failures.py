"""Only a config's own fault makes a failed trial. Anything else stops the search, and stores nothing."""

import errno
import os
import sys
import threading
import time
from dataclasses import dataclass

import cloudpickle
import pytest
from planted import panel_of, quarters, split_of

from lstmsweep.execution.scheduler import Failure, Runner, started_workers
from lstmsweep.objectives import Job, StudyProtocol, Task
from lstmsweep.options import RunOptions
from lstmsweep.reports import Progress
from lstmsweep.search_spaces import StudyError
from lstmsweep.steps.plan import budgeted, new_plan
from lstmsweep.steps.search import search

cloudpickle.register_pickle_by_value(sys.modules[__name__])

TASK = Task("validation", split_of(panel_of(quarters(), 4), 4).validation, StudyProtocol(4, "4", "4"))
PLAN = new_plan(TASK.block.training, TASK.protocol, RunOptions(), [])


@dataclass(frozen=True)
class Raising(Job):
    error: Exception

    def perform(self, task):
        raise self.error


class Exiting(Job):
    def perform(self, task):
        os._exit(3)


class Sleeping(Job):
    def perform(self, task):
        time.sleep(3)


@pytest.fixture(scope="module")
def workers():
    with started_workers(1) as workers:
        yield workers


def outcome(workers, job):
    runner = Runner(TASK, workers, Progress(True))
    runner.start(job)
    return runner.outcome(job, time.monotonic() + 100)


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("RESOURCE_EXHAUSTED: Out of memory")])
def test_a_job_that_runs_out_of_memory_fails_alone(workers, error):
    assert isinstance(outcome(workers, Raising(error)), Failure)


@pytest.mark.parametrize("error", [TypeError("a bug\nof ours"), OSError(errno.ENOSPC, "No space left on device")])
def test_any_other_error_stops_the_search_with_one_line_and_no_trial(workers, monkeypatch, error):
    submit, stored = workers.submit, []
    monkeypatch.setattr(workers, "submit", lambda task, job: submit(task, Raising(error)))
    with pytest.raises(StudyError, match=rf"\A.*{type(error).__name__}.*run the command again\.\Z"):
        search(Runner(TASK, workers, Progress(True)), PLAN, [], stored.append, None)
    assert stored == []


def test_a_worker_that_crashes_is_not_blamed_on_the_config(workers):
    with pytest.raises(StudyError, match="a worker process crashed"):
        outcome(workers, Exiting())


def test_a_lost_scheduler_stops_the_run():
    import dask
    from distributed import LocalCluster

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as cluster,
        started_workers(dask=cluster.scheduler_address) as workers,
    ):
        closing = threading.Timer(0.5, cluster.sync, [cluster.scheduler.close])
        closing.start()
        with pytest.raises(StudyError, match=r"The Dask scheduler at \S+ was lost"):
            outcome(workers, Sleeping())
        closing.join()


def test_how_far_tpe_runs_ahead_does_not_depend_on_the_machine():
    assert budgeted(PLAN, None, RunOptions(jobs=128)).ahead == 4
