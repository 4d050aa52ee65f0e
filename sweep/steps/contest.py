"""Several methods forecast one block: their jobs run together, and each method's forecast is then read off."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Arrays, Forecast, Job, Method, NetworkJob
from lstmsweep.search_spaces import StudyError

from ..execution.scheduler import Assignment, Failure, Runner, finish_together

_FORECAST_ARRAYS = ("forecasts", "offsets")


class Contest:
    def __init__(self, runner: Runner, methods: Iterable[Method]) -> None:
        self.runner, self.block = runner, runner.task.block
        self._runs = _shared_runs([job for method in methods for job in method.jobs(self.block)])

    @property
    def jobs(self) -> list[Job]:
        return list(dict.fromkeys(self._runs.values()))

    def run(self, stage: str, *beside: Assignment) -> Contest:
        finish_together(stage, [*beside, (self.runner, self.jobs)])
        return self

    def works(self, method: Method) -> bool:
        """Whether every job of the method was finished, and none of its networks diverged."""
        return all(
            not isinstance(self.runner.outcome(self._runs[job]), Failure) and _is_finite(self._result(job))
            for job in method.jobs(self.block)
        )

    def forecast(self, method: Method) -> Forecast:
        """Raises `StudyError`, with the cause, unless the method `works`."""
        return method.forecast(self.block, self._finite_result)

    def _finite_result(self, job: Job) -> Arrays:
        if not _is_finite(result := self._result(job)):
            raise StudyError(
                "A network diverged, so its forecasts are not finite. Lower its learning rate, or use --refit."
            )
        return result

    def _result(self, job: Job) -> Arrays:
        run = self._runs[job]
        result = self.runner.result(run)
        if isinstance(job, NetworkJob) and isinstance(run, NetworkJob):
            snapshot = run.epochs.index(job.epochs[0])
            return {name: result[name][snapshot : snapshot + 1] for name in _FORECAST_ARRAYS if name in result}
        return result


def _shared_runs(jobs: list[Job]) -> dict[Job, Job]:
    """The job that will be run for each. Networks that differ only in their epochs share one training run."""
    epochs: dict[Job, set[int]] = {}
    for job in jobs:
        if isinstance(job, NetworkJob):
            epochs.setdefault(replace(job, epochs=()), set()).update(job.epochs)
    return {
        job: replace(job, epochs=tuple(sorted(epochs[replace(job, epochs=())]))) if isinstance(job, NetworkJob) else job
        for job in jobs
    }


def _is_finite(result: Arrays) -> bool:
    return all(np.isfinite(result[name]).all() for name in _FORECAST_ARRAYS if name in result)
