"""What a study says on standard error while it runs: a bar in a terminal, plain lines in a pipe."""

import time
import typing
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console

from lstmsweep.search_spaces import METRICS

from ..wording.text import printable, set_aside_lines
from .time_left import TimeLeft, Work

if TYPE_CHECKING:
    from lstmsweep.storage import Summary

_SECONDS_BETWEEN_LINES = 5


class Advance(typing.Protocol):
    def __call__(self, note: str = "") -> None: ...


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False)
        self._left = TimeLeft()

    def expect(self, stages: Mapping[str, Sequence[Work]]) -> None:
        """The work of the stages to come, by label and in order. The time left then includes them."""
        self._left = TimeLeft(stages)

    def say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)

    def introduce(self, summary: Summary) -> None:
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
    def stage(
        self, label: str, total: int, done: int = 0, work: Sequence[Work] = (), deadline: float | None = None
    ) -> Iterator[Advance]:
        """Yields a function to call after each of the stage's `total` steps.

        `work` is that of each step, by default one training. The stage ends by the `deadline` of `time.monotonic()`.
        """
        work = work or [Work()] * total
        self._left.begin(label, work[done:])
        columns = (
            bars.TextColumn(label),
            bars.BarColumn(24),
            bars.MofNCompleteColumn(),
            bars.TextColumn("{task.description}"),
        )
        bar = bars.Progress(*columns, console=self._console, disable=not self._console.is_interactive)
        task = bar.add_task("", total=total, completed=done)
        started = last_step = last_line = time.monotonic()

        def advance(note: str = "") -> None:
            nonlocal done, last_step, last_line
            now = time.monotonic()
            self._left.record(work[done] if done < total else Work(0), now - last_step)
            done, last_step = done + 1, now
            parts = [note, f"took {_clock(now - started)}" if done >= total else ""]
            left = self._left.seconds(None if deadline is None else deadline - now)
            # A bar stays on the screen when its stage ends, where a time left would go out of date.
            if left is not None and (done < total or (bar.disable and self._left.has_later_stages)):
                parts.append(f"about {_clock(left)} left in all")
            status = ", ".join(filter(None, parts))
            bar.update(task, completed=done, description=status)
            if bar.disable and (done == total or now - last_line >= _SECONDS_BETWEEN_LINES):
                last_line = now
                self.say(f"{label} {done}/{total}{status and ': '}{status}")

        with nullcontext() if bar.disable else bar:
            yield advance


def _clock(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
