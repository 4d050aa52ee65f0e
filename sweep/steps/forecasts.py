"""The jobs behind a set of networks and baselines, and their forecasts once they have run."""

from collections.abc import Iterable, Sequence

import numpy as np

from lstmsweep.objectives import BASELINES, BaselineJob, Floats, Job, Member, NetworkJob
from lstmsweep.search_spaces import Network, StudyError

from ..execution.scheduler import Failure, Runner

_JOBS_PER_FITTED_BASELINE = 32
_VALUES_PER_SIMPLE_JOB = 2_000_000


class NetworkForecasts:
    """Members that differ only in their epochs share one training run."""

    def __init__(self, runner: Runner, members: Iterable[Member], regressors: bool = True) -> None:
        epochs: dict[tuple[Network, int], set[int]] = {}
        for member in members:
            epochs.setdefault((member.config.network, member.seed), set()).add(member.config.epochs)
        self._runner = runner
        self._jobs = {run: NetworkJob(run[0], tuple(sorted(each)), run[1], regressors) for run, each in epochs.items()}
        self.jobs: list[Job] = list(self._jobs.values())

    def usable(self, members: Sequence[Member]) -> bool:
        """Whether all of them were trained, and none diverged."""
        trained = not any(isinstance(self._runner.outcome(self._job(member)), Failure) for member in members)
        return trained and all(np.isfinite(self._forecast(member)).all() for member in members)

    def of(self, members: Sequence[Member]) -> list[Floats]:
        forecasts = [self._forecast(member) for member in members]
        for member, forecast in zip(members, forecasts, strict=True):
            if not np.isfinite(forecast).all():
                raise StudyError(f"The network ({member.config}) diverged when retrained. Try lower learning rates.")
        return forecasts

    def _job(self, member: Member) -> NetworkJob:
        return self._jobs[member.config.network, member.seed]

    def _forecast(self, member: Member) -> Floats:
        job = self._job(member)
        return np.asarray(self._runner.result(job)["forecasts"][job.epochs.index(member.config.epochs)])


class BaselineForecasts:
    """A baseline is shared out between workers by series, in parts that do not depend on how many there are."""

    def __init__(self, runner: Runner, names: Iterable[str]) -> None:
        block = runner.task.block
        scored = np.unique(block.series)
        self._runner, self._jobs = runner, {}
        for name in names:
            fitted = BASELINES[name].fitted
            count = _JOBS_PER_FITTED_BASELINE if fitted else 1 + len(block.panel.values) // _VALUES_PER_SIMPLE_JOB
            parts = np.array_split(scored, min(count, len(scored)))
            self._jobs[name] = [BaselineJob(name, int(part[0]), int(part[-1]) + 1) for part in parts]
        self.jobs: list[Job] = [job for jobs in self._jobs.values() for job in jobs]

    def forecasts(self) -> dict[str, Floats]:
        return {
            name: np.concatenate([self._runner.result(job)["forecasts"] for job in jobs])
            for name, jobs in self._jobs.items()
        }

    def fallbacks(self) -> dict[str, int]:
        counts = {
            name: sum(int(self._runner.result(job)["fallbacks"]) for job in jobs) for name, jobs in self._jobs.items()
        }
        return {name: count for name, count in counts.items() if count}
