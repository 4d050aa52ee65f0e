"""Several methods forecast every fold, each from what precedes it."""

from collections.abc import Callable, Sequence

import numpy as np

from lstmsweep.objectives import Block, Forecast, Method, joined

from ..execution.scheduler import Runner, finish_together
from .contest import Contest


class FoldContest:
    """A `Contest` on each fold, and one on all of them together for the methods that are fitted once and rolled."""

    def __init__(
        self,
        blocks: tuple[Block, ...],
        runner: Callable[[str, Block], Runner],
        methods: Sequence[Method],
        last_only: Sequence[Method] = (),
    ) -> None:
        """`runner` makes a runner for a block. Its results are stored under the name that it is given."""
        block, self._rows = joined(blocks)
        self._rolled = Contest(runner(f"{len(blocks)} folds", block), [each for each in methods if each.rolls])
        self._folds = []
        for fold, block in enumerate(blocks):
            entrants = [*methods, *last_only] if block is blocks[-1] else methods
            name = f"fold {fold + 1} of {len(blocks)}"
            self._folds.append(Contest(runner(name, block), [m.in_fold(fold) for m in entrants if not m.rolls]))

    def run(self, stage: str) -> FoldContest:
        finish_together(stage, [(each.runner, each.jobs) for each in (*self._folds, self._rolled)])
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

    def last_forecast(self, method: Method, metric: str) -> Forecast | None:
        """Of the last fold alone, by a method that does not roll. None if it does not work there."""
        contest, method = self._folds[-1], method.in_fold(len(self._folds) - 1)
        return contest.forecast(method).scored_by(metric) if contest.works(method) else None
