"""Tables and verdicts as Markdown: for pasting, and for the dashboard's notes."""

from collections.abc import Iterable, Mapping, Sequence

from lstmsweep.storage import Results

from ..m3.published import published_suite_tables, published_tables
from ..tables.conclusions import conclusions
from ..tables.rankings import every_leaderboard
from ..tables.scoreboards import (
    category_scores,
    fixed_comparisons,
    fold_scores,
    glossary,
    method_scores,
    step_scores,
    training_costs,
)
from ..tables.series import named_series, worst_series
from ..tables.suites import suite_scores
from ..tables.table import Table
from ..wording.answers import answer
from ..wording.suites import suite_verdict
from ..wording.terms import description
from ..wording.text import markdown_text
from ..wording.verdicts import cautions, findings


def study_markdown(results: Results, series: Sequence[int] = ()) -> str:
    tables = [
        named_series(results, series),
        *every_leaderboard(results),
        method_scores(results),
        glossary(results),
        fold_scores(results),
        fixed_comparisons(results),
        category_scores(results),
        step_scores(results),
        worst_series(results),
        *published_tables(results),
        conclusions(results),
        training_costs(results),
    ]
    heading = [f"# {markdown_text(results.summary.name)}", markdown_text(description(results)) + "."]
    return document([*heading, markdown_answer(results), *map(markdown_table, tables)])


def suite_markdown(name: str, studies: Sequence[Results], overall: Mapping[str, float]) -> str:
    tables = [suite_scores(studies, overall), *published_suite_tables(studies, overall)]
    together = [f"# {markdown_text(name)}", *map(markdown_table, tables), _bullets(suite_verdict(studies, overall))]
    return document([*together, *map(study_markdown, studies)])


def markdown_table(table: Table) -> str:
    if not table:
        return ""
    lines = [
        [markdown_text(column.heading) for column in table.columns],
        ["---:" if column.numeric else "---" for column in table.columns],
        *(map(markdown_text, line) for line in table.lines),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return document([f"## {markdown_text(table.title)}", grid, markdown_text(table.note)])


def markdown_answer(results: Results) -> str:
    found = answer(results)
    # The commands are indented, because no text inside such a block can close it.
    parts = [markdown_text(" ".join(found.sentences)), markdown_text(found.terms), found.next_step]
    parts.append("\n".join(f"    {command}" for command in found.commands))
    for heading, sentences in (("Bear in mind:", cautions(results)), ("Also found:", findings(results))):
        parts += [heading, _bullets(sentences)] if sentences else []
    return document(["## Answer", *parts])


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(sentence)}" for sentence in sentences)


def document(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
