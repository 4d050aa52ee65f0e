"""What the report of a study holds, in the order it is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results

from ..figures.drawing import Figure
from ..figures.examples import tested_examples
from ..figures.outcomes import breakdown_figures, comparison_figure
from ..figures.search import heat_map, loss_curves, progress_figures, setting_figures
from ..figures.series import example_figure, split_figure
from ..m3.published import published_tables
from ..tables import provenance, scoreboards
from ..tables.rankings import category_leaders, leaderboard
from ..tables.table import Table
from ..wording.commands import repeat_command
from ..wording.terms import categories_by_size, largest_note

_MOST_ROWS = 1000
_ROWS_FOR_CATEGORIES = 3000
"""Shared between the categories, so that the page stays quick however many there are."""


@dataclass(frozen=True)
class Picker:
    """Tables or figures of which the reader sees one at a time."""

    label: str
    options: Sequence[tuple[str, Table | Figure]]


@dataclass(frozen=True)
class Command:
    purpose: str
    text: str


Part: TypeAlias = Table | Figure | Picker | Command


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lead: str
    parts: Sequence[Part]

    @property
    def figures(self) -> Iterator[Figure]:
        for part in self.parts:
            options = [each for _, each in part.options] if isinstance(part, Picker) else [part]
            yield from (each for each in options if isinstance(each, Figure))


def study_sections(results: Results) -> list[Section]:
    """Those that the study, in its state, has something to fill with."""
    sections = [section(results) for section in (_configs, _architectures, _effects, _forecasts, _method)]
    return [section for section in sections if any(section.parts)]


def _configs(results: Results) -> Section:
    names = [name for name in categories_by_size(results.summary) if name in results.leaderboards]
    names, sizes = names[: scoreboards.MOST_CATEGORIES], results.summary.data.categories
    overall = leaderboard(results, _MOST_ROWS)
    boards = [
        (f"{name} ({sizes[name]:,} series)", leaderboard(results, _ROWS_FOR_CATEGORIES // len(names), name))
        for name in sorted(names)
    ]
    lead = "A config is one way to build and train the network. Configs are ranked on validation, and lower is better."
    parts: list[Part] = [
        Picker("Category", [(ALL, overall), *boards]) if boards else overall,
        *heat_map(results),
        category_leaders(results, top=1, most=scoreboards.MOST_CATEGORIES),
    ]
    return Section("configs", "Configs", lead + largest_note(len(names), results.summary), parts)


def _architectures(results: Results) -> Section:
    parts: list[Part] = [
        scoreboards.method_scores(results),
        scoreboards.fold_scores(results),
        *comparison_figure(results),
        scoreboards.fixed_comparisons(results),
        *breakdown_figures(results),
        scoreboards.category_scores(results),
        scoreboards.step_scores(results),
        *published_tables(results),
    ]
    lead = "Every method forecast the same test values, after every choice had been made."
    return Section("architectures", "Architectures and baselines", lead, parts)


def _effects(results: Results) -> Section:
    figures = [*setting_figures(results), *progress_figures(results), *loss_curves(results)]
    lead = "What the search saw on validation. Mind the axes: a steep line may span a small difference."
    return Section("effects", "What mattered", lead, [*figures, scoreboards.training_costs(results)])


def _forecasts(results: Results) -> Section:
    examples = tested_examples(results)
    options = [(each.label, example_figure(f"forecast_{place}", each)) for place, each in enumerate(examples, 1)]
    lead = (
        "The test block, or the end of a long one, with the intervals of recommended. Each forecast looks up to one "
        "horizon ahead of the true values before it. test_forecasts.csv has every series."
    )
    return Section("forecasts", "Forecasts", lead, [Picker("Series", options)] if options else [])


def _method(results: Results) -> Section:
    parts: list[Part] = [
        *split_figure(results),
        provenance.data_facts(results),
        provenance.protocol_facts(results),
        provenance.search_facts(results),
        provenance.failures(results),
        Command("Repeat this study", repeat_command(results)),
    ]
    lead = (
        "The search never sees the test block. What it chose is trained again with validation added, and scored once."
    )
    return Section("method", "How it was measured", lead, parts)
