"""Local workers, as real processes."""

import multiprocessing
import os
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import cloudpickle
import joblib
import numpy as np
import psutil
from planted import panel_of, quarters, split_of

from lstmsweep.execution.scheduler import Runner, started_workers
from lstmsweep.objectives import Job, StudyProtocol, Task
from lstmsweep.reports import Progress

cloudpickle.register_pickle_by_value(sys.modules[__name__])


@dataclass(frozen=True)
class Holding(Job):
    """Keeps memory in its task, as a large panel's history does."""

    megabytes: int

    def perform(self, task):
        task.__dict__.setdefault(f"{self.megabytes} MB", np.ones(self.megabytes * 125_000))
        return {"process": np.array(os.getpid())}


def test_a_thousand_jobs_start_no_more_workers_than_the_cores_and_the_memory_allow(monkeypatch):
    with started_workers(1000) as workers:
        assert workers.size <= joblib.cpu_count()
    cap = 1_500_000_000
    memory = psutil.virtual_memory()._replace(total=cap)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    task = Task("test", split_of(panel_of(quarters(), 4), 4, 4).test, StudyProtocol(4, "4", "4"))
    with started_workers(1000) as workers:
        futures = [workers.submit(task, Holding(0)) for _ in range(3)]
        (process,) = {int(future.result()["process"]) for future in futures}
        assert psutil.Process(process).memory_info().rss < cap


def test_workers_that_are_stopped_at_any_moment_leave_no_process_thread_or_semaphore():
    task = Task("test", split_of(panel_of(quarters(), 4), 4, 4).test, StudyProtocol(4, "4", "4"))
    task.__dict__["more than a pipe holds"] = np.ones(1_000_000)

    def held():
        semaphores = Path("/dev/shm").glob(f"sem.loky-{os.getpid()}-*")
        return {*threading.enumerate(), *multiprocessing.active_children(), *semaphores}

    before = held()  # Other tests share this process.
    for pause in np.linspace(0, 0.05, 12):
        with started_workers(2) as workers:
            for _ in range(4):
                workers.submit(task, Holding(0))
            time.sleep(pause)
        assert held() <= before


def test_a_large_task_gets_a_worker_replaced_once_and_not_after_every_job():
    task = Task("test", split_of(panel_of(quarters(), 4), 4, 4).test, StudyProtocol(4, "4", "4"))
    with started_workers(1) as workers:
        processes = [int(workers.submit(task, Holding(size)).result()["process"]) for size in (0, 400, 400, 400, 400)]
    first, second = processes[0], processes[-1]
    assert first != second
    assert processes == [first, first, second, second, second]


@dataclass(frozen=True)
class Counting(Job):
    """Says which workers there are while it runs."""

    number: int
    large: bool

    @property
    def alone(self):
        return "large" if self.large else None

    def perform(self, task):
        siblings = psutil.Process().parent().children()
        return {"workers": np.array([each.pid for each in siblings if "LokyProcess" in " ".join(each.cmdline())])}


def test_jobs_that_must_run_alone_share_one_process_with_no_other_beside_it():
    task = Task("test", split_of(panel_of(quarters(), 4), 4, 4).test, StudyProtocol(4, "4", "4"))
    jobs = [Counting(number, large=number % 2 == 0) for number in range(6)]
    with started_workers(2) as workers:
        runner = Runner(task, workers, Progress(quiet=True))
        runner.finish("stage", jobs)
        large, small = (
            {pid for job in some for pid in runner.result(job)["workers"]} for some in (jobs[::2], jobs[1::2])
        )
    assert len(large) == 1
    assert small
    assert not large & small
