"""How long a study still has to run, from the work that it plans and its pace so far."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_REMEMBERED = 0.9
"""After each unit of work, the weight that the earlier pace keeps. So the workers' slow start is soon forgotten."""
_LEAST_WORK, _LEAST_SECONDS = 3, 60
"""Until one of these has been timed, the pace is mostly that of starting the workers."""


class Work(NamedTuple):
    amount: float = 1.0
    """In trainings of one network. For any other kind it is a guess, which matters only until that kind is timed."""
    kind: str = "networks"


class TimeLeft:
    def __init__(self, planned: Mapping[str, Iterable[Work]] | None = None) -> None:
        """`planned` is the work of each stage to come, by its label and in order."""
        self._later = {stage: _by_kind(work) for stage, work in (planned or {}).items()}
        self._in_stage, self._seconds, self._amounts = _by_kind(()), _by_kind(()), _by_kind(())
        self._total_seconds = self._total_amount = 0.0

    @property
    def has_later_stages(self) -> bool:
        return bool(self._later)

    def begin(self, stage: str, work: Iterable[Work]) -> None:
        """The stage's real work replaces what was planned for it, and for any stage that was skipped."""
        while stage in self._later:
            del self._later[next(iter(self._later))]
        self._in_stage = _by_kind(work)

    def record(self, work: Work, seconds: float) -> None:
        amount, kind = work
        self._in_stage[kind] = max(0.0, self._in_stage[kind] - amount)
        self._seconds[kind] = self._seconds[kind] * _REMEMBERED**amount + seconds
        self._amounts[kind] = self._amounts[kind] * _REMEMBERED**amount + amount
        self._total_seconds += seconds
        self._total_amount += amount

    def seconds(self, stage_limit: float | None = None) -> float | None:
        """None until enough has been timed. The present stage ends within `stage_limit` seconds."""
        paces = {kind: self._seconds[kind] / amount for kind, amount in self._amounts.items() if amount}
        if not paces or (self._total_amount < _LEAST_WORK and self._total_seconds < _LEAST_SECONDS):
            return None
        first = next(iter(paces.values()))
        in_stage, *later = (
            sum(amount * paces.get(kind, first) for kind, amount in stage.items())
            for stage in (self._in_stage, *self._later.values())
        )
        return sum(later) + (in_stage if stage_limit is None else min(in_stage, max(0.0, stage_limit)))


def _by_kind(work: Iterable[Work]) -> defaultdict[str, float]:
    totals = defaultdict[str, float](float)
    for amount, kind in work:
        totals[kind] += amount
    return totals
