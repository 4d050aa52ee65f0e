"""What a model's fitted baselines forecast last time, for the series that have not changed since.

Fitting ETS takes many times as long as running the networks, and other levels or another `future` need no new fit.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import BASELINES, Arrays, BaselineJob, Block
from lstmsweep.storage import fingerprint

from .contest import Contest


class KeptBaselines:
    def __init__(self) -> None:
        self._results: dict[Hashable, Arrays] = {}

    def run(self, contest: Contest, stage: str) -> None:
        """Run the contest, but for the jobs whose results are kept. Then keep this contest's in their place."""
        jobs = [job for job in contest.jobs if isinstance(job, BaselineJob) and BASELINES[job.name].fitted]
        keys = {job: _key(job, contest.block) for job in jobs}
        for job, key in keys.items():
            if key in self._results:
                contest.runner.adopt(job, self._results[key])
        contest.run(stage)
        self._results = {key: contest.runner.result(job) for job, key in keys.items()}


def _key(job: BaselineJob, block: Block) -> Hashable:
    """All that the job's result depends on, in one model."""
    own = block.of_series(np.arange(job.first, job.stop))
    panel = own.panel if BASELINES[job.name].reads_regressors else replace(own.panel, regressors=())
    return job.name, fingerprint(panel), own.series.tobytes(), own.origins.tobytes()
