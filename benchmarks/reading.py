"""Time `lstmsweep check` against a bare `pandas.read_csv`, and its growth with the number of series.

    python benchmarks/reading.py [--rows 10000000] [--repeats 3]

Each figure is the best of several whole processes, start-up included. The exit status is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

DAYS = 1_000


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_long_csv(path: Path, series: int) -> None:
    import numpy as np
    import pandas as pd

    from lstmsweep.storage import write_table

    frame = {
        "unique_id": np.repeat(np.array([f"item_{number}" for number in range(series)], dtype=object), DAYS),
        "ds": np.tile(pd.date_range("2020-01-01", periods=DAYS).strftime("%Y-%m-%d"), series),
        "y": np.random.default_rng(0).gamma(2, 50, series * DAYS).round(2),
    }
    write_table(pd.DataFrame(frame), path)


def cost_of(arguments: list[str], repeats: int) -> Cost:
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{' '.join(arguments)} ended with status {process.returncode}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)))
    return min(costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    series = options.rows // DAYS
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        # A child's peak memory starts at its parent's, so this process never holds the data.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write_long_csv, (small, large), (series // 10, series)))
        bare = cost_of(["-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", str(large)], options.repeats)
        tenth, whole = (cost_of(["-m", "lstmsweep", "check", str(path)], options.repeats) for path in (small, large))

    for name, count, cost in (("read_csv", series, bare), ("check", series, whole), ("check", series // 10, tenth)):
        print(f"{name:<9}{count:>8,} series {count * DAYS:>12,} rows {cost.seconds:7.2f} s {cost.megabytes:7.0f} MB")
    ratios = (
        ("time of check over read_csv", whole.seconds / bare.seconds, 3),
        ("time for ten times the series", whole.seconds / tenth.seconds, 10),
        ("memory for ten times the series", whole.megabytes / tenth.megabytes, 10),
    )
    for name, ratio, target in ratios:
        print(f"{name}: {ratio:.1f}× (at most {target}×)")
    return int(any(ratio > target for _, ratio, target in ratios))


if __name__ == "__main__":
    sys.exit(main())
