"""`lstmsweep check` against a bare `pandas.read_csv`, each the best of three."""

import sys
from collections.abc import Iterator

from measuring import Bench, against


def check(bench: Bench) -> Iterator[str]:
    for series in (1000, 10_000):
        bench.script(f"write_series.py {series}.csv {series} 1000 D 7")
    bare = min(bench.cost(sys.executable, "-c", "import pandas; pandas.read_csv('10000.csv')") for _ in range(3))
    tenth, whole = (min(bench.lstmsweep(f"check {series}.csv") for _ in range(3)) for series in (1000, 10_000))
    yield f"10 million rows: read_csv {bare}; check {whole}. One million: check {tenth}"
    yield against("check over read_csv", whole.seconds / bare.seconds, most=3)
    yield against("time for ten times the series", whole.seconds / tenth.seconds, most=10)
    yield against("memory for ten times the series", whole.megabytes / tenth.megabytes, most=10)
