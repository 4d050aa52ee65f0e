"""The contents of `summary.json`."""

from dataclasses import asdict, dataclass

from lstmsweep.objectives import Calendar, Evaluation, Protocol, Selection
from lstmsweep.search_spaces import Space

STUDY_FORMAT = 1


@dataclass(frozen=True)
class Data:
    source: str
    """The built-in name or the file, as it was given."""
    fingerprint: str
    calendar: Calendar
    series: int
    values: int
    """Observed values, without gaps."""
    categories: dict[str, int]
    """The number of series in each."""
    regressors: tuple[str, ...]
    facts: tuple[tuple[str, str], ...]
    """How the source was read and which defaults were chosen, as (heading, text) lines."""
    set_aside: dict[str, tuple[str, ...]]
    """The ids of series that are not scored in full, by the reason."""


@dataclass(frozen=True)
class Plan:
    """What a study is asked to do. Unlike the protocol, it may change from one run to the next."""

    space: Space
    sampler: str
    trials: int
    ahead: int
    baselines: tuple[str, ...]
    search_only: bool


@dataclass(frozen=True)
class Summary:
    name: str
    recipe: int
    data: Data
    protocol: Protocol
    plan: Plan
    command: tuple[str, ...]
    """The words of a command that repeats the study, without its budget."""
    versions: dict[str, str]
    searched: bool = False
    """Whether the search has ended, by its budget or its timeout."""
    selection: Selection | None = None
    test: Evaluation | None = None
    looks: int = 0
    """How many times test scores have been taken. After the first, a person may have chosen with them in mind."""

    @property
    def identity(self) -> dict[str, object]:
        """What two runs must share for their trials to be ranked together."""
        return {"data": self.data.fingerprint, "recipe": self.recipe} | asdict(self.protocol)


@dataclass(frozen=True)
class Suite:
    """The contents of `overall.json`: studies that one command ran, such as M3's four."""

    studies: tuple[str, ...]
    scores: dict[str, float]
    """Each method's test score over all of them. Empty unless every one has been tested."""
