"""What the report of a study holds, in the order it is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lstmsweep.objectives import ALL
from lstmsweep.storage import Results

from ..figures.drawing import Figure
from ..figures.outcomes import breakdown_figures, comparison_figure
from ..figures.search import effects_figure, heat_map, loss_curves, progress_figures
from ..figures.series import split_figure
from ..figures.series_data import WORST_KEPT, SeriesView, tested_view
from ..m3.published import published_tables
from ..tables import provenance, scoreboards
from ..tables.conclusions import conclusions
from ..tables.rankings import category_leaders, leaderboard
from ..tables.series import worst_series
from ..tables.table import Table
from ..wording.commands import command, repeat_commands
from ..wording.terms import categories_by_size, largest_note
from ..wording.text import natural

_MOST_ROWS = 1000
_ROWS_FOR_CATEGORIES = 3000
"""Shared between the categories, so that the page stays quick however many there are."""


@dataclass(frozen=True)
class Picker:
    """Tables of which the reader sees one at a time."""

    label: str
    options: Sequence[tuple[str, Table]]


@dataclass(frozen=True)
class Command:
    purpose: str
    lines: Sequence[str]
    note: str = ""


type Part = Table | Figure | Picker | Command | SeriesView


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lead: str
    parts: Sequence[Part]

    @property
    def figures(self) -> Iterator[Figure]:
        return (part for part in self.parts if isinstance(part, Figure))


def study_sections(results: Results, series: Sequence[int] = ()) -> list[Section]:
    """Those that the study, in its state, has something to fill with. The `series` are sure to be in it."""
    sections = [_forecasts(results, series), *(each(results) for each in (_architectures, _configs, _effects, _method))]
    return [section for section in sections if any(section.parts)]


def _configs(results: Results) -> Section:
    names = [name for name in categories_by_size(results.summary) if name in results.leaderboards]
    names, sizes = names[: scoreboards.MOST_CATEGORIES], results.summary.data.categories
    overall = leaderboard(results, _MOST_ROWS)
    boards = [
        (f"{name} ({sizes[name]:,} series)", leaderboard(results, _ROWS_FOR_CATEGORIES // len(names), name))
        for name in sorted(names, key=natural)
    ]
    lead = "A config is one way to build and train the network. Configs are ranked on validation, and lower is better."
    parts: list[Part] = [
        Picker("Category", [(ALL, overall), *boards]) if boards else overall,
        category_leaders(results, top=1, most=scoreboards.MOST_CATEGORIES),
        *heat_map(results),
    ]
    return Section("configs", "Configs", lead + largest_note(len(names), results.summary), parts)


def _architectures(results: Results) -> Section:
    parts: list[Part] = [
        scoreboards.method_scores(results),
        scoreboards.glossary(results),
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
    figures = [*effects_figure(results), *progress_figures(results), *loss_curves(results)]
    lead = "What the search saw on validation. More trials make the conclusions sharper."
    return Section(
        "effects", "What mattered", lead, [conclusions(results), *figures, scoreboards.training_costs(results)]
    )


def _forecasts(results: Results, series: Sequence[int]) -> Section:
    if not (view := tested_view(results, series)):
        return Section("forecasts", "Forecasts", "", [])
    lead = (
        "The test period, or the end of a long one, with the intervals of recommended. Each forecast looks up to one "
        "horizon ahead of the true values before it."
    )
    parts: list[Part] = [view, worst_series(results)]
    if len(view.series) < view.total:
        lead += (
            f" To stay small, this page holds {len(view.series):,} of the {view.total:,} series: up to {WORST_KEPT} "
            "of the worst, and a random sample."
        )
        parts.insert(1, Command("Add any other", [command(results, "report", results.summary.name, "--series", "ID")]))
    elif view.total > 1:
        lead += f" All {view.total:,} series are here."
    return Section("forecasts", "Forecasts", lead, parts)


def _method(results: Results) -> Section:
    parts: list[Part] = [
        *split_figure(results),
        provenance.data_facts(results),
        provenance.protocol_facts(results),
        provenance.search_facts(results),
        provenance.failures(results),
        Command("Repeat this study", repeat_commands(results), _repeat_note(results)),
    ]
    lead = (
        "The search never sees the test block. Its best configs and the baselines then forecast a few periods, called "
        "folds, on which every choice is made. The choices are trained again up to the test block, and scored once."
    )
    return Section("method", "How it was measured", lead, parts)


def _repeat_note(results: Results) -> str:
    summary = results.summary
    if summary.earlier_searches:
        return "The study was searched in stages, and each shaped the next, so run these in order."
    if not summary.extension and len(results.counted) < len(results.trials):
        return "The study had an earlier search whose command was not recorded, so a repeat may try other configs."
    return "DATA stands for the data frame, saved as a file." if summary.data.source == "DATA" else ""
