"""Our part of the dashboard's notes, on a study and on its trials."""

from dataclasses import replace
from urllib.parse import quote

from lstmsweep.objectives import ALL, Trial
from lstmsweep.storage import Results

from ..tables.rankings import leaderboard
from ..tables.scoreboards import glossary, method_scores
from ..tables.table import Row, Table
from ..wording.terms import categories_by_size, largest_note, metric_label
from ..wording.text import markdown_text, number
from .markdown import document, markdown_answer, markdown_table

REPORTS_PATH = "/reports/"
_MOST_CATEGORIES = 30
_MOST_NOTED_TRIALS = 500
"""The dashboard reads every note for each trial, so later trials have a note only if they are finalists."""


def report_path(name: str) -> str:
    """Where the dashboard serves a study's report."""
    return f"{REPORTS_PATH}{quote(name)}/report.html"


def dashboard_note(results: Results) -> str:
    tables = (method_scores(results, metrics=()), glossary(results, metrics=()))
    link = f"[Open the report]({report_path(results.folder.name)})"
    return document([link, markdown_answer(results), *_best_trial(results), *map(markdown_table, tables)])


def trial_note(results: Results, trial: Trial) -> str:
    selection, label = results.summary.selection, metric_label(results)
    finalist = next((each for each in selection.finalists if each.trial == trial.number), None) if selection else None
    if trial.number >= _MOST_NOTED_TRIALS and not finalist:
        return ""
    if trial.score is None:
        return markdown_text(f"This trial failed: {trial.failure or 'it has no score'}.")
    role = ""
    if selection and finalist:
        role = "**Chosen as best_config.**" if finalist is selection.best else "**A finalist.**"
        role += f" Retrained with fresh seeds, its validation {label} was {number(finalist.mean)}."
    scores, names = trial.curves[trial.config.epochs], categories_by_size(results.summary)[:_MOST_CATEGORIES]
    rows: list[Row] = [{"category": name, label: scores[name]} for name in (ALL, *names) if name in scores]
    table = Table(f"Validation {label}", rows, largest_note(len(names), results.summary).strip())
    return document([role, markdown_table(table)])


def _best_trial(results: Results) -> list[str]:
    if not (selection := results.summary.selection):
        return []
    lowest = min((trial for trial in results.trials if trial.score is not None), key=lambda trial: trial.score or 0)
    chosen = selection.best.trial
    which = "the same trial" if lowest.number == chosen else f"trial {chosen}"
    return [
        '## "Best Trial" and best_config',
        f'The dashboard\'s "Best Trial" is trial {lowest.number}, which had the lowest score in one training run. The '
        f"report's best_config is {which}. One run is partly luck, so the choice is made among retrained finalists, "
        "which the `finalist` attribute marks.",
        markdown_table(replace(leaderboard(results, top=0), title="The finalists")),
    ]
