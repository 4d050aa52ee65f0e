"""What `run`, `report` and `list` print on standard output."""

import sys
from collections.abc import Mapping, Sequence

from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Results, StudyFolder

from ..m3.published import published_suite_tables
from ..tables.conclusions import conclusions
from ..tables.rankings import every_leaderboard, winners
from ..tables.scoreboards import fold_scores, glossary, method_scores, study_list
from ..tables.series import named_series, worst_series
from ..tables.suites import suite_scores
from ..wording.answers import answer
from ..wording.commands import command
from ..wording.meanings import explained
from ..wording.suites import suite_verdict
from ..wording.terms import CHOICES, categories_by_size, description
from ..wording.text import counted, printable
from ..wording.verdicts import cautions, findings, regressors_finding
from .latex import study_latex, suite_latex
from .markdown import study_markdown, suite_markdown
from .spreadsheet import study_csv, suite_csv
from .terminal import Screen

_MOST_SUMMARY_LINES = 30
_TOP_IN_SUMMARY = 3
_FEW_CATEGORIES = 6


def print_summary(results: Results) -> None:
    """What `run` ends with. To fit one screen, it gives up categories beyond a few, then cautions, then the rest."""
    notes = [*cautions(results), *regressors_finding(results)]
    notes_kept = 1 if results.summary.selection and results.summary.selection.dominant else 0
    categories = min(len(categories_by_size(results.summary)), _MOST_SUMMARY_LINES)
    shown = len(notes)
    while Screen().height(texts := _summary(results, categories, notes, shown)) > _MOST_SUMMARY_LINES:
        if shown > notes_kept and categories <= _FEW_CATEGORIES:
            shown -= 1
        elif categories:
            categories -= 1
        else:
            break
    print(*texts, sep="\n")


def print_study(results: Results, form: str = "text", series: Sequence[int] = ()) -> None:
    """What `report` prints, as "text", "markdown", "csv" or "latex"."""
    if form == "markdown":
        print(study_markdown(results, series))
    elif form == "latex":
        print(study_latex(results, series))
    elif form == "csv":
        print(study_csv(results, series), end="")
    else:
        _print_text(results, series)


def _print_text(results: Results, series: Sequence[int] = ()) -> None:
    """The answer comes last, so that it is what stays on the screen."""
    screen, summary = Screen(), results.summary
    # Across series of many sizes, a mean square says little but which series is largest.
    in_units = summary.data.series == 1 or METRICS[summary.protocol.metric].divisor == "none"
    metrics = ("mae", "mse", "rmse", "pinball") if in_units else ("mae", "rmse", "pinball")
    screen.line(f"{summary.name}: {description(results)}", "bold")
    screen.line("")
    boards = every_leaderboard(results)
    scores = [fold_scores(results), method_scores(results, metrics), glossary(results, metrics)]
    for table in (*boards, conclusions(results), *scores, worst_series(results), named_series(results, series)):
        screen.table(table)
    for heading, sentences in (("Also found", findings(results)), ("Bear in mind", cautions(results))):
        if sentences:
            screen.sentences(heading, sentences)
    screen.line("Answer", "bold")
    _show_answer(screen, results)
    screen.line(f"Report: {results.folder.report_file}")


def print_suite_summary(folder: StudyFolder, studies: Sequence[Results], scores: Mapping[str, float]) -> None:
    screen, table = Screen(), suite_scores(studies, scores)
    screen.table(table)
    screen.paragraph(" ".join(suite_verdict(studies, scores)))
    screen.paragraph(explained(CHOICES, [each.summary.protocol.metric for each in studies]), style="dim")
    screen.line(f"Report: {folder.report_file}")
    if studies:
        screen.line(f"Each study's answer: {command(studies[0], 'report', folder.name)}")


def print_suite(
    folder: StudyFolder, studies: Sequence[Results], scores: Mapping[str, float], form: str = "text"
) -> None:
    if form == "markdown":
        print(suite_markdown(folder.name, studies, scores))
    elif form == "latex":
        print(suite_latex(studies, scores))
    elif form == "csv":
        print(suite_csv(studies, scores), end="")
    else:
        _print_suite_text(folder, studies, scores)


def _print_suite_text(folder: StudyFolder, studies: Sequence[Results], scores: Mapping[str, float]) -> None:
    screen = Screen()
    for results in studies:
        _print_text(results)
        screen.line("")
    for table in (suite_scores(studies, scores), *published_suite_tables(studies, scores)):
        screen.table(table)
    screen.sentences("Across the studies", suite_verdict(studies, scores))
    screen.line(f"Report: {folder.report_file}")


def print_list(studies: Sequence[Results], errors: Sequence[str]) -> None:
    if studies:
        Screen().grid(study_list(studies))
    elif not errors:
        print("There are no studies here. Start one with `lstmsweep run`, or name another folder with --dir.")
    for error in errors:
        print(printable(error), file=sys.stderr)


def _summary(results: Results, categories: int, notes: list[str], shown: int) -> list[str]:
    texts: list[str] = []
    screen, table = Screen(texts.append), winners(results, _TOP_IN_SUMMARY, categories)
    if table:
        screen.line(f"{results.summary.name}: {table.title}", "bold")
        screen.grid(table, ruled=False)
        screen.line("")
    _show_answer(screen, results, notes[:shown])
    more = f" ({counted(len(notes) - shown, 'more note')} to bear in mind)" if shown < len(notes) else ""
    screen.line(f"Report: {results.folder.report_file}{more}")
    return texts


def _show_answer(screen: Screen, results: Results, notes: Sequence[str] = ()) -> None:
    found = answer(results)
    for sentence in found.sentences:
        screen.paragraph(sentence, style="bold" if sentence is found.sentences[0] else "")
    screen.paragraph(found.terms, style="dim")
    for note in notes:
        screen.paragraph(note, "- ")
    screen.line("")
    screen.line(found.next_step)
    for each in found.commands:
        screen.line(f"  {each}")
