"""The default `run m3` under three seeds."""

from collections.abc import Iterator
from statistics import mean

from measuring import Bench

_POINTS = {"yearly": 645 * 6, "quarterly": 756 * 8, "monthly": 1428 * 18, "other": 174 * 8}


def m3(bench: Bench) -> Iterator[str]:
    seeds = []
    for seed in range(3):
        cost = bench.lstmsweep(f"run m3 --seed {seed} --name {seed}")
        seeds.append({frequency: bench.summary(f"{seed}-{frequency}")["test"] for frequency in _POINTS})
        coverage = ", ".join(
            f"{test['coverage']['80']:.0f}/{test['coverage']['95']:.0f}" for test in seeds[-1].values()
        )
        yield f"seed {seed}: {cost}; the 80/95% intervals cover {coverage}"
    yield f"test sMAPE, mean (lowest–highest): {', '.join(_POINTS)}, overall"
    for method in ("recommended", "ensemble", "best_config", "theta", "ets"):
        rows = [[test["scores"][method]["all"] for test in tests.values()] for tests in seeds]
        for row in rows:
            row.append(sum(map(float.__mul__, row, _POINTS.values())) / sum(_POINTS.values()))
        cells = [f"{mean(each):.2f} ({min(each):.2f}–{max(each):.2f})" for each in zip(*rows, strict=True)]
        yield f"{method:<12}{'  '.join(cells)}"
