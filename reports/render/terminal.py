"""What `run`, `report` and `list` print on standard output."""

import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Results, StudyFolder

from ..m3.published import published_suite_tables
from ..tables.rankings import category_leaders, leaderboard
from ..tables.scoreboards import method_scores, study_list
from ..tables.suites import suite_scores
from ..tables.table import Table
from ..wording.commands import next_step
from ..wording.suites import suite_verdict
from ..wording.terms import categories_by_size, description
from ..wording.text import printable
from ..wording.verdicts import verdict
from .markdown import study_markdown, suite_markdown

_TOP = 10
_FEW_CATEGORIES = 8
_MOST_CATEGORIES = 20
_UNLIMITED_WIDTH = 100_000


def print_study(results: Results, markdown: bool = False) -> None:
    if markdown:
        print(study_markdown(results))
        return
    screen = Screen()
    _show_study(screen, results, _TOP, top_in_category=3)
    screen.line(f"Report: {results.folder.report_file}")


def print_suite(
    folder: StudyFolder, studies: Sequence[Results], scores: Mapping[str, float], markdown: bool = False
) -> None:
    if markdown:
        print(suite_markdown(folder.name, studies, scores))
        return
    screen = Screen()
    for results in studies:
        _show_study(screen, results, _TOP // 2, top_in_category=1)
        screen.line(f"Report: {results.folder.report_file}")
        screen.line("")
    for table in (suite_scores(studies, scores), *published_suite_tables(studies, scores)):
        screen.table(table)
    screen.sentences("Verdict across the studies", suite_verdict(studies, scores))
    screen.line(f"Report: {folder.report_file}")


def print_list(studies: Sequence[Results], errors: Sequence[str]) -> None:
    if studies:
        Screen().grid(study_list(studies))
    elif not errors:
        print("There are no studies here. Start one with `lstmsweep run`, or name another folder with --dir.")
    for error in errors:
        print(printable(error), file=sys.stderr)


def _show_study(screen: "Screen", results: Results, top: int, top_in_category: int) -> None:
    summary = results.summary
    few = len(categories_by_size(summary)) <= _FEW_CATEGORIES
    # Across series of many sizes, a mean square says little but which series is largest.
    in_units = summary.data.series == 1 or METRICS[summary.protocol.metric].divisor == "none"
    screen.line(f"{summary.name}: {description(results)}", "bold")
    screen.line("")
    screen.table(leaderboard(results, top))
    screen.table(category_leaders(results, top_in_category if few else 1, _MOST_CATEGORIES))
    screen.table(method_scores(results, ("mae", "mse", "rmse", "pinball") if in_units else ("mae", "rmse", "pinball")))
    screen.sentences("Verdict", verdict(results))
    screen.line(": ".join(next_step(results)))


class Screen:
    """Fits a terminal's width. In a pipe nothing is folded, so that every row and sentence is one line."""

    def __init__(self) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False)
        if not self._console.is_terminal:
            self._console.width = _UNLIMITED_WIDTH

    def line(self, text: str, style: str = "") -> None:
        """Never folded, so that a path or a command can be copied."""
        self._print(Text(printable(text), style), soft_wrap=True)

    def sentences(self, heading: str, sentences: Iterable[str]) -> None:
        self.line(heading, "bold")
        for sentence in sentences:
            self._paragraph(sentence, "- ")
        self.line("")

    def table(self, table: Table) -> None:
        if table:
            self.line(table.title, "bold")
            self.grid(table)
            self._paragraph(table.note, style="dim")
            self.line("")

    def grid(self, table: Table) -> None:
        widths = [max(map(cell_len, column.texts)) for column in table.columns]
        roomy = sum(max(width, len(column.heading)) + 2 for width, column in zip(widths, table.columns, strict=True))
        tight = roomy > self._console.width
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0 if tight else 1, 0, 0))
        for width, column in zip(widths, table.columns, strict=True):
            # A heading gives way before a number does.
            heading = textwrap.fill(column.heading, max(width, 1), break_long_words=False) if tight else column.heading
            grid.add_column(Text(heading), justify="right" if column.numeric else "left", overflow="fold")
        for index, line in enumerate(table.lines):
            grid.add_row(*map(Text, line), style="bold" if index == table.marked else None)
        self._print(grid)

    def _paragraph(self, text: str, bullet: str = "", style: str = "") -> None:
        indent = " " * len(bullet)
        for line in textwrap.TextWrapper(self._console.width, bullet, indent, break_on_hyphens=False).wrap(text):
            self.line(line, style)

    def _print(self, renderable: Text | Grid, soft_wrap: bool = False) -> None:
        with self._console.capture() as captured:
            self._console.print(renderable, soft_wrap=soft_wrap)
        print("\n".join(line.rstrip() for line in captured.get().splitlines()))
