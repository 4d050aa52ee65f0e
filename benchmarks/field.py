"""The default study on each task of a field suite, beside a pretrained model."""

import sys
from collections.abc import Iterator

from measuring import Bench


def suite(bench: Bench) -> Iterator[str]:
    """The suite's tables are not ours to ship. Its folder has them, the reference scores and the script that scores."""
    if bench.field is None:
        yield "skipped: name the suite's folder with --field"
        return
    cost = bench.cost(sys.executable, bench.field.resolve() / "score.py", bench.folder)
    yield from cost.output.splitlines()
    yield f"in all: {cost}"
