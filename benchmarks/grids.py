"""The same grids in lstmsweep and in plain Keras."""

import csv
import re
from collections.abc import Iterator

from measuring import Bench, against

_SAMPLE = 6


def yearly(bench: Bench) -> Iterator[str]:
    yield from _grid(bench, "yearly", 6, "--units 16,32,64 --window 4,8,12 --epochs 4,8,16,24", cold=10, warm=10)


def monthly(bench: Bench) -> Iterator[str]:
    yield from _grid(bench, "monthly", 18, "--units 16,32,64 --window 24,48 --epochs 20,40", cold=8)


def per_series(bench: Bench) -> Iterator[str]:
    ours = bench.lstmsweep(
        "run m3-yearly --scope series --sampler grid --architecture single --units 16 --window 8 --epochs 50 "
        "--search-only --jobs 1"
    )
    each = bench.script(f"plain_per_series.py {_SAMPLE}").found
    yield f"lstmsweep, 645 networks of 50 epochs on one worker: {ours}"
    yield f"a fresh Model.fit: {each:.2f} s a series, from a sample of {_SAMPLE}, so {645 * each:.0f} s for all"
    yield against("speed-up", 645 * each / ours.seconds, least=100)


def _grid(bench: Bench, frequency: str, validation: int, grid: str, **targets: float) -> Iterator[str]:
    plain = bench.script(f"plain_sweep.py {frequency} {grid}")
    yield f"plain sweep: {plain}, best {re.findall(r'validation sMAPE .*', plain.output)[0]}"
    for cache, target in targets.items():
        ours = bench.lstmsweep(
            f"run m3-{frequency} --sampler grid {grid} --validation {validation} --search-only --name {cache}"
        )
        with (bench.folder / "studies" / cache / "leaderboard.csv").open() as board:
            best = float(next(csv.DictReader(board))["validation_smape"])
        yield f"lstmsweep, {cache} cache: {ours}, best validation sMAPE {best:.2f}"
        yield against(f"speed-up, {cache}", plain.seconds / ours.seconds, least=target)
