"""HTML pages that open offline: one file each, with Plotly inside."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import pandas as pd

from lstmsweep.objectives import Panel
from lstmsweep.storage import Results

from ..figures.drawing import COLOURS, Figure
from ..figures.examples import future_examples
from ..figures.outcomes import forest, score_bars
from ..figures.series import example_figure
from ..m3.published import published_suite_tables
from ..tables.suites import suite_scores
from ..wording.commands import next_step
from ..wording.suites import suite_verdict
from ..wording.terms import description, metric_label
from ..wording.text import joined, printable
from ..wording.verdicts import answer, cautions, findings
from .sections import Command, Part, Picker, Section, study_sections


def report_page(results: Results) -> str:
    return _page(
        "report.html",
        results.summary.name,
        description(results),
        study_sections(results),
        list(score_bars(results)),
        answer=answer(results),
        findings=findings(results),
        cautions=cautions(results),
        command=Command(*next_step(results)),
    )


def overall_page(name: str, studies: Sequence[Results], scores: Mapping[str, float]) -> str:
    parts: list[Part] = [suite_scores(studies, scores)]
    tests = {each: each.summary.test for each in studies if each.summary.test}
    metrics = set(map(metric_label, tests))
    if len(metrics) == 1:  # Differences in two metrics cannot share an axis.
        named = {f"{each.summary.name}: ensemble − {test.lstm.second}": test.lstm for each, test in tests.items()}
        parts.append(forest("comparisons", "The LSTM against the best baseline", named, metrics.pop()))
    sections = [
        Section("scores", "Scores", "Lower is better.", parts),
        Section("published", "Published scores", "", published_suite_tables(studies, scores)),
    ]
    members = [
        {
            "name": each.summary.name,
            "link": f"../{quote(each.folder.name)}/{each.folder.report_file.name}",
            "description": description(each),
            "answer": answer(each),
            "cautions": cautions(each),
        }
        for each in studies
    ]
    subtitle = joined([each.summary.name for each in studies])
    shown = [section for section in sections if any(section.parts)]
    return _page("overall.html", name, subtitle, shown, answer=suite_verdict(studies, scores), studies=members)


def forecast_page(history: Panel, table: pd.DataFrame) -> str:
    examples = future_examples(history, table)
    options = [(each.label, example_figure(f"forecast_{place}", each)) for place, each in enumerate(examples, 1)]
    lead = ""
    if len(examples) < len(history):
        lead = f"These are {len(examples)} of the {len(history):,} series, evenly spread. Draw others with --series."
    subtitle = f"{len(history):,} {history.calendar.name} series, horizon {len(table) // len(history)}"
    return _page(
        "layout.html", "forecasts", subtitle, [Section("forecasts", "Forecasts", lead, [Picker("Series", options)])]
    )


def _page(
    template: str, title: str, subtitle: str, sections: Sequence[Section], top: Sequence[Figure] = (), **more: Any
) -> str:
    figures = [*top, *(figure for section in sections for figure in section.figures)]
    specs = {figure.name: figure.spec for figure in figures}
    values = {"title": title, "subtitle": subtitle, "sections": sections, "top": top, "specs": specs}
    return _environment().get_template(template).render(values | more, plotly=_plotly_script(), colours=COLOURS)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["printable"] = printable
    environment.filters["kind"] = lambda part: type(part).__name__
    return environment


def _plotly_script() -> str:
    """Found without importing Plotly, which the page has no other use for."""
    spec = find_spec("plotly")
    if not spec or not spec.origin:
        raise ModuleNotFoundError("No module named 'plotly'", name="plotly")
    return Path(spec.origin).with_name("package_data").joinpath("plotly.min.js").read_text("utf-8")
