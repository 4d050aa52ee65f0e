"""What a study says on standard error while it runs: a bar in a terminal, plain lines in a pipe."""

import time
import typing
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console

from lstmsweep.search_spaces import METRICS

from ..wording.text import printable, set_aside_lines

if TYPE_CHECKING:
    from lstmsweep.storage import Summary

_SECONDS_BETWEEN_LINES = 5


class Advance(typing.Protocol):
    def __call__(self, note: str = "") -> None: ...


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False)

    def say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)

    def introduce(self, summary: "Summary") -> None:
        """What is about to be studied, and everything about the reading that could surprise."""
        data, protocol = summary.data, summary.protocol
        self.say(
            f"{summary.name}: {data.series:,} {data.calendar.name} series, horizon {protocol.horizon}, validation "
            f"{protocol.validation}, test {protocol.test}, ranked by {METRICS[protocol.metric].label}"
        )
        for heading, text in data.facts:
            self.say(f"  {heading}: {text}")
        for line in set_aside_lines(data.set_aside):
            self.say(f"  {line}")

    @contextmanager
    def stage(self, label: str, total: int, done: int = 0) -> Iterator[Advance]:
        """Yields a function to call after each of the stage's `total` steps."""
        columns = (
            bars.TextColumn(label),
            bars.BarColumn(24),
            bars.MofNCompleteColumn(),
            bars.TextColumn("{task.description}"),
        )
        bar = bars.Progress(*columns, console=self._console, disable=not self._console.is_interactive)
        task, first, started = bar.add_task("", total=total, completed=done), done, time.monotonic()
        last_line = started

        def advance(note: str = "") -> None:
            nonlocal done, last_line
            done, now = done + 1, time.monotonic()
            seconds = (now - started) * ((total - done) / (done - first) if done < total else 1)
            timing = (
                f"{timedelta(seconds=round(seconds))} left"
                if done < total
                else f"took {timedelta(seconds=round(seconds))}"
            )
            status = ", ".join(filter(None, [note, timing]))
            bar.update(task, completed=done, description=status)
            if bar.disable and (done == total or now - last_line >= _SECONDS_BETWEEN_LINES):
                last_line = now
                self.say(f"{label} {done}/{total}: {status}")

        with nullcontext() if bar.disable else bar:
            yield advance
