"""The contents of `summary.json`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from lstmsweep.objectives import Calendar, Evaluation, Externals, Selection, StudyProtocol, Trial
from lstmsweep.search_spaces import Space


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
    reading: dict[str, Any] = field(default_factory=dict)
    """How to read the next file of this kind. A saved model takes it over."""


@dataclass(frozen=True)
class Plan:
    """What a study is asked to do. Unlike the protocol, it may change from one run to the next."""

    space: Space
    sampler: str
    """Either "tpe", "random" or "grid"; or the class of the user's own sampler."""
    trials: int
    ahead: int
    baselines: tuple[str, ...]
    search_only: bool
    folds: int
    """How many to select on, as far as the history allows."""
    timeout: float | None = None
    """The seconds after which the search ends, with the trials that it has."""
    externals: Externals = field(default_factory=Externals)
    own_sampler: Annotated[Callable[[int], Any] | None, Field(exclude=True)] = field(default=None, compare=False)
    """A function from a seed to an Optuna sampler. It is never stored, so only the call that gave it has it."""

    @property
    def sampler_learns(self) -> bool:
        """Whether its proposals depend on earlier results, and so on `ahead`."""
        return self.sampler not in ("random", "grid")


@dataclass(frozen=True)
class EarlierSearch:
    """A search under another space, sampler or `ahead`. Its trials shape later ones, so a repeat must make them too."""

    plan: Plan
    command: tuple[str, ...]
    trials: int
    """How many trials were stored when the plan changed."""


@dataclass(frozen=True)
class Extension:
    """What a tested study has since been asked to do. It takes the place of the study's plan once it is done."""

    plan: Plan
    command: tuple[str, ...]
    searched: bool
    earlier_searches: tuple[EarlierSearch, ...] = ()


@dataclass(frozen=True)
class Candidates:
    """All that a selection chooses between. Equal candidates give an equal selection, and so equal test scores."""

    space: Space
    trials: int
    """How many trials lie in that space."""
    baselines: tuple[str, ...]
    folds: int

    @classmethod
    def of(cls, plan: Plan, trials: list[Trial]) -> Candidates:
        return cls(plan.space, sum(trial.config in plan.space for trial in trials), plan.baselines, plan.folds)


@dataclass(frozen=True)
class Summary:
    name: str
    recipe: int
    data: Data
    protocol: StudyProtocol
    plan: Plan
    command: tuple[str, ...]
    """The words of a command that repeats the study, without its budget."""
    versions: dict[str, str]
    searched: bool = False
    """Whether the search has ended, by its budget or its timeout."""
    trials: int = 0
    """How many trials were stored when the search ended."""
    candidates: Candidates | None = None
    """What `selection` and `test` were made from. After a later search with --search-only, it differs from the plan."""
    selection: Selection | None = None
    test: Evaluation | None = None
    standing: str | None = None
    """How the LSTM ensemble fared against the folds' best baseline: "better", "tied", "worse" or "too little data"."""
    looks: int = 0
    """How many times test scores have been taken. After the first, a person may have chosen with them in mind."""
    extension: Extension | None = None
    earlier_searches: tuple[EarlierSearch, ...] = ()

    @property
    def requested(self) -> Summary:
        """The study under the plan that it was last given, which is its extension's if it has one."""
        return replace(self, **vars(self.extension), extension=None) if self.extension else self

    @property
    def identity(self) -> dict[str, object]:
        """What two runs must share for their trials to be ranked together, apart from the recipe."""
        return {"data": self.data.fingerprint} | asdict(self.protocol)


@dataclass(frozen=True)
class Suite:
    """The contents of `overall.json`: studies that one command ran, such as M3's four."""

    studies: tuple[str, ...]
    scores: dict[str, float]
    """Each method's test score over all of them. Empty unless every one has been tested."""
