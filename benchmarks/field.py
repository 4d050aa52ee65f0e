"""The default study on each task of a field suite, beside a pretrained model and an earlier release.

The suite's tables are not ours to ship. Its folder has them, the reference scores and the script that scores.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import Bench, Cost, against

_NO_SUITE = "skipped: name the suite's folder with --field"


def suite(bench: Bench) -> Iterator[str]:
    if bench.field is None:
        yield _NO_SUITE
        return
    ours = _scored(bench, sys.executable, "this")
    yield from [*ours.output.splitlines(), f"in all: {ours}"]
    if bench.earlier_python:
        earlier = _scored(bench, bench.earlier_python, "earlier")
        yield from [*earlier.output.splitlines(), f"the earlier release, in all: {earlier}"]
        yield against("speed-up", earlier.seconds / ours.seconds, least=2)


def with_chronos(bench: Bench) -> Iterator[str]:
    if bench.field is None:
        yield _NO_SUITE
        return
    cost = _scored(bench, sys.executable, "chronos", "--", "--baselines", "chronos")
    yield from [*cost.output.splitlines(), f"in all: {cost}"]


def _scored(bench: Bench, python: str | Path, name: str, *options: str) -> Cost:
    assert bench.field
    return bench.cost(python, bench.field.resolve() / "score.py", bench.folder / name, *options)
