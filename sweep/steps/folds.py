"""Several methods forecast every fold, each from what precedes it."""

from collections.abc import Callable, Sequence

import numpy as np

from lstmsweep.objectives import Block, Forecast, Method, joined

from ..execution.scheduler import Runner, finish_together
from .contest import Contest


class FoldContest:
    """A `Contest` on each fold, and one on all of them together for the methods that are fitted once and rolled."""

    def __init__(
        self, runners: Sequence[Runner], new_runner: Callable[[str, Block], Runner], methods: Sequence[Method]
    ) -> None:
        self.blocks = tuple(runner.task.block for runner in runners)
        block, self._rows = joined(self.blocks)
        self._rolled = Contest(new_runner(f"{len(runners)} folds", block), [each for each in methods if each.rolls])
        self._folds = [
            Contest(runner, [each.in_fold(fold) for each in methods if not each.rolls])
            for fold, runner in enumerate(runners)
        ]

    def run(self, stage: str) -> "FoldContest":
        # The last fold goes first, since the workers still hold it from the search.
        finish_together(stage, [(each.runner, each.jobs) for each in (*self._folds[::-1], self._rolled)])
        return self

    def works(self, method: Method) -> bool:
        if method.rolls:
            return self._rolled.works(method)
        return all(contest.works(method.in_fold(fold)) for fold, contest in enumerate(self._folds))

    def forecast(self, method: Method) -> Forecast:
        """Its rows are those of the first fold, then those of the second, and so on."""
        if method.rolls:
            return self._rolled.forecast(method).take(np.concatenate(self._rows))
        return Forecast.stacked([contest.forecast(method.in_fold(fold)) for fold, contest in enumerate(self._folds)])

    def clear(self) -> None:
        """Free the memory of the jobs' results."""
        for contest in (*self._folds, self._rolled):
            contest.runner.clear()
