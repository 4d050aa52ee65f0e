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
from lstmsweep.storage import Manifest, Results

from ..figures.drawing import COLOURS, DARK, Figure
from ..figures.outcomes import forest, score_bars
from ..figures.series import series_template
from ..figures.series_data import SeriesView, future_view
from ..m3.published import published_suite_tables
from ..tables.provenance import model_facts
from ..tables.rankings import winners
from ..tables.scoreboards import method_scores
from ..tables.suites import suite_glossary, suite_scores
from ..tables.table import Table
from ..wording.answers import answer
from ..wording.suites import suite_verdict
from ..wording.terms import description, metric_label
from ..wording.text import joined, printable
from ..wording.verdicts import cautions, findings
from .sections import Command, Part, Section, study_sections


def report_page(results: Results, series: Sequence[int] = ()) -> str:
    """The `series`, by their places in the panel, are in the page however large the study is."""
    found = answer(results)
    return _page(
        "report.html",
        results.summary.name,
        description(results),
        study_sections(results, series),
        list(score_bars(results)),
        answer=found,
        findings=findings(results),
        cautions=cautions(results),
        command=Command(found.next_step, found.commands),
    )


def overall_page(name: str, studies: Sequence[Results], scores: Mapping[str, float]) -> str:
    parts: list[Part] = [suite_scores(studies, scores), suite_glossary(studies)]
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


def forecast_page(history: Panel, table: pd.DataFrame, data: str, model: str) -> str:
    view = future_view(history, table)
    lead = f"Data: {data}. Model: {model}."
    if len(view.series) < view.total:
        lead += (
            f" To stay small, this page holds a random {len(view.series):,} of the {view.total:,} series. Draw others "
            "with --series."
        )
    subtitle = f"{len(history):,} {history.calendar.name} series, horizon {len(table) // len(history)}"
    return _page("layout.html", f"Forecasts of {data}", subtitle, [Section("forecasts", "Forecasts", lead, [view])])


def study_card(results: Results) -> str:
    """What a notebook shows for a study."""
    sentences = [*answer(results).sentences, *cautions(results)]
    tables = [method_scores(results, metrics=()), winners(results, top=3, most_categories=10)]
    return _card(f"{results.summary.name}: {description(results)}", sentences, tables, answer(results).terms)


def suite_card(name: str, studies: Sequence[Results], scores: Mapping[str, float]) -> str:
    return _card(name, suite_verdict(studies, scores), [suite_scores(studies, scores)])


def model_card(manifest: Manifest) -> str:
    return _card(f"Model: {manifest.description}", [], [model_facts(manifest)])


def _card(title: str, sentences: Sequence[str], tables: Sequence[Table], terms: str = "") -> str:
    return _environment().get_template("card.html").render(title=title, sentences=sentences, tables=tables, terms=terms)


def _page(
    template: str, title: str, subtitle: str, sections: Sequence[Section], top: Sequence[Figure] = (), **more: Any
) -> str:
    view = next((part for section in sections for part in section.parts if isinstance(part, SeriesView)), None)
    figures = [*top, *(figure for section in sections for figure in section.figures)]
    specs = {figure.name: figure.spec for figure in [*figures, *([series_template(view)] if view else [])]}
    values = {"title": title, "subtitle": subtitle, "sections": sections, "top": top, "specs": specs, "view": view}
    colours = {"colours": COLOURS, "dark": DARK}
    return _environment().get_template(template).render(values | colours | more, plotly=_plotly_script())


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
