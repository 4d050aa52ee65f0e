"""Several methods forecast every fold, each from what precedes it."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from lstmsweep.objectives import Blend, Block, Calibration, Forecast, Method, Points, blended, joined

from ..execution.scheduler import Runner, finish_together
from .contest import Contest

_MOST_CALIBRATING_POINTS = 200_000
"""Of each fold."""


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

    def by_fold(self, method: Method) -> Iterator[Forecast]:
        """The method's forecast of each fold. They are made one at a time, since a large panel's are large."""
        if isinstance(method, Blend):
            methods, weights = zip(*method.shares, strict=True)
            folds = zip(*map(self.by_fold, methods), strict=True)
            return (blended(zip(forecasts, weights, strict=True)) for forecasts in folds)
        if method.rolls:
            return map(self._rolled.forecast(method).take, self._rows)
        return (contest.forecast(method.in_fold(fold)) for fold, contest in enumerate(self._folds))

    def scored_forecast(self, method: Method, metric: str) -> Forecast:
        """What the metric scores of those forecasts, with the rows of one fold after those of another."""
        return Forecast.stacked([each.scored_by(metric) for each in self.by_fold(method)])

    def calibration(self, method: Method, left_out: Collection[int] = ()) -> Calibration:
        """The correction of the method's intervals, from the series that are not `left_out`, or a sample of them."""
        blocks, forecasts = [], []
        for contest, forecast in zip(self._folds, self.by_fold(method), strict=True):
            rows = np.flatnonzero(~np.isin(contest.block.series, list(left_out)))
            if len(rows := rows[:: 1 + len(rows) * contest.block.horizon // _MOST_CALIBRATING_POINTS]):
                blocks.append(contest.block.take(rows))
                forecasts.append(forecast.take(rows))
        return Calibration.fit(Points.of(*blocks), Forecast.stacked(forecasts))

    def last_forecast(self, method: Method, metric: str) -> Forecast | None:
        """Of the last fold alone, by a method that does not roll. None if it does not work there."""
        contest, method = self._folds[-1], method.in_fold(len(self._folds) - 1)
        return contest.forecast(method).scored_by(metric) if contest.works(method) else None
