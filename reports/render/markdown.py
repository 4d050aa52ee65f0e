"""Tables and verdicts as Markdown: for pasting, and for the dashboard's note."""

from collections.abc import Iterable, Mapping, Sequence

from lstmsweep.storage import Results

from ..m3.published import published_suite_tables, published_tables
from ..tables.rankings import category_leaders, leaderboard
from ..tables.scoreboards import (
    MOST_CATEGORIES,
    category_scores,
    fixed_comparisons,
    fold_scores,
    method_scores,
    step_scores,
    training_costs,
)
from ..tables.suites import suite_scores
from ..tables.table import Table
from ..wording.commands import next_step
from ..wording.suites import suite_verdict
from ..wording.terms import description
from ..wording.text import markdown_text
from ..wording.verdicts import verdict

_TOP = 10


def study_markdown(results: Results) -> str:
    tables = [
        leaderboard(results, _TOP),
        category_leaders(results, top=1, most=MOST_CATEGORIES),
        method_scores(results),
        fold_scores(results),
        fixed_comparisons(results),
        category_scores(results),
        step_scores(results),
        *published_tables(results),
        training_costs(results),
    ]
    heading = [f"# {markdown_text(results.summary.name)}", markdown_text(description(results)) + "."]
    return _document([*heading, *map(markdown_table, tables), *_verdict(results)])


def suite_markdown(name: str, studies: Sequence[Results], overall: Mapping[str, float]) -> str:
    tables = [suite_scores(studies, overall), *published_suite_tables(studies, overall)]
    together = [f"# {markdown_text(name)}", *map(markdown_table, tables), _bullets(suite_verdict(studies, overall))]
    return _document([*map(study_markdown, studies), *together])


def dashboard_note(results: Results) -> str:
    return _document([*_verdict(results), markdown_table(method_scores(results, metrics=()))])


def markdown_table(table: Table) -> str:
    if not table:
        return ""
    lines = [
        [markdown_text(column.heading) for column in table.columns],
        ["---:" if column.numeric else "---" for column in table.columns],
        *(map(markdown_text, line) for line in table.lines),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return _document([f"## {markdown_text(table.title)}", grid, markdown_text(table.note)])


def _verdict(results: Results) -> list[str]:
    purpose, command = next_step(results)
    # Indented, because no text inside such a block can close it.
    return ["## Verdict", _bullets(verdict(results)), f"{purpose}:", f"    {command}"]


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(sentence)}" for sentence in sentences)


def _document(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
