"""How long a study still has to run, from the work that it plans and its pace so far."""

from collections.abc import Mapping

_REMEMBERED = 0.9
"""After each unit of work, the weight that the earlier pace keeps. So the workers' slow start is soon forgotten."""


class TimeLeft:
    """Work is counted in any one unit, such as the training of one network."""

    def __init__(self, planned: Mapping[str, float] | None = None) -> None:
        """`planned` is the work of each stage to come, by its label and in order."""
        self._later = dict(planned or {})
        self._in_stage = self._seconds = self._work = 0.0

    @property
    def has_later_stages(self) -> bool:
        return bool(self._later)

    def begin(self, stage: str, work: float) -> None:
        """The stage's real work replaces what was planned for it, and for any stage that was skipped."""
        while stage in self._later:
            del self._later[next(iter(self._later))]
        self._in_stage = work

    def record(self, work: float, seconds: float) -> None:
        self._in_stage = max(0.0, self._in_stage - work)
        self._seconds = self._seconds * _REMEMBERED**work + seconds
        self._work = self._work * _REMEMBERED**work + work

    def seconds(self, stage_limit: float | None = None) -> float | None:
        """None until some work has been timed. The present stage ends within `stage_limit` seconds."""
        if not self._work:
            return None
        pace = self._seconds / self._work
        in_stage = self._in_stage * pace
        if stage_limit is not None:
            in_stage = min(in_stage, max(0.0, stage_limit))
        return in_stage + sum(self._later.values()) * pace
