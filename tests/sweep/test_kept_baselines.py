"""A model fits a baseline again only to the series that have changed."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest
from planted import panel_of, walks

from lstmsweep.execution.scheduler import Runner
from lstmsweep.objectives import Regressor, StudyProtocol, Task, baseline_method, future_block
from lstmsweep.reports import Progress
from lstmsweep.steps.contest import Contest
from lstmsweep.steps.kept_baselines import KeptBaselines

PROTOCOL = StudyProtocol(2, "2", "2")


class InThisProcess:
    size, performed = 1, 0

    def submit(self, task, job):
        self.performed += 1
        (future := Future()).set_result(job.perform(task))
        return future


def forecast(kept, name, rows, price):
    """The forecasts, and the number of jobs that they took."""
    block = future_block(panel_of(rows), PROTOCOL)
    prices = Regressor("price", True, np.resize([1.0, price, 3.0], len(block.panel.values)))
    block, workers = replace(block, panel=replace(block.panel, regressors=(prices,))), InThisProcess()
    contest = Contest(Runner(Task("forecast", block, PROTOCOL), workers, Progress(quiet=True)), [baseline_method(name)])
    kept.run(contest, "forecasting")
    return contest.forecast(baseline_method(name)).point, workers.performed


@pytest.mark.parametrize(
    ("name", "change", "price", "jobs"),
    [("theta", 0, 2, 0), ("theta", 9, 2, 1), ("theta", 0, 7, 0), ("linear", 0, 2, 0), ("linear", 0, 7, 3)],
)
def test_kept_fits_give_what_new_ones_would(name, change, price, jobs):
    kept, rows = KeptBaselines(), walks(3, 40)
    forecast(kept, name, rows, 2)
    rows[1, -1] += change
    found, performed = forecast(kept, name, rows, price)
    assert performed == jobs
    np.testing.assert_array_equal(found, forecast(KeptBaselines(), name, rows, price)[0])
