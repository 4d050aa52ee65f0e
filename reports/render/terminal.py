"""Lines, sentences and tables on standard output."""

import textwrap
from collections.abc import Callable, Iterable

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from ..tables.table import Table
from ..wording.text import printable

_UNLIMITED_WIDTH = 100_000


class Screen:
    """Fits a terminal's width. In a pipe nothing is folded, so that every row and sentence is one line."""

    def __init__(self, write: Callable[[str], object] = print) -> None:
        self._write = write
        self._console = Console(markup=False, emoji=False, highlight=False)
        if not self._console.is_terminal:
            self._console.width = _UNLIMITED_WIDTH

    def line(self, text: str, style: str = "") -> None:
        """Never folded, so that a path or a command can be copied."""
        self._print(Text(printable(text), style), soft_wrap=True)

    def sentences(self, heading: str, sentences: Iterable[str]) -> None:
        self.line(heading, "bold")
        for sentence in sentences:
            self.paragraph(sentence, "- ")
        self.line("")

    def table(self, table: Table) -> None:
        if table:
            self.line(table.title, "bold")
            self.grid(table)
            self.paragraph(table.note, style="dim")
            self.line("")

    def height(self, texts: Iterable[str]) -> int:
        """How many of the screen's lines these texts take, where the terminal itself folds the long ones."""
        lines = (Text.from_ansi(line) for text in texts for line in text.split("\n"))
        return sum(max(1, -(-line.cell_len // self._console.width)) for line in lines)

    def grid(self, table: Table, ruled: bool = True) -> None:
        widths = [max(map(cell_len, column.texts)) for column in table.columns]
        roomy = sum(max(width, len(column.heading)) + 2 for width, column in zip(widths, table.columns, strict=True))
        tight = roomy > self._console.width
        rule = box.SIMPLE_HEAD if ruled and not table.headless else None
        gap = (1 if tight else 2) - bool(rule)  # A ruled grid has a space between its columns already.
        grid = Grid(box=rule, show_header=not table.headless, show_edge=False, pad_edge=False, padding=(0, gap, 0, 0))
        for width, column in zip(widths, table.columns, strict=True):
            # A heading gives way before a number does.
            heading = textwrap.fill(column.heading, max(width, 1), break_long_words=False) if tight else column.heading
            grid.add_column(Text(heading), justify="right" if column.numeric else "left", overflow="fold")
        for index, line in enumerate(table.lines):
            grid.add_row(*map(Text, line), style="bold" if index == table.marked else None)
        self._print(grid)

    def paragraph(self, text: str, bullet: str = "", style: str = "") -> None:
        indent = " " * len(bullet)
        for line in textwrap.TextWrapper(self._console.width, bullet, indent, break_on_hyphens=False).wrap(text):
            self.line(line, style)

    def _print(self, renderable: Text | Grid, soft_wrap: bool = False) -> None:
        with self._console.capture() as captured:
            self._console.print(renderable, soft_wrap=soft_wrap)
        self._write("\n".join(line.rstrip() for line in captured.get().splitlines()))
