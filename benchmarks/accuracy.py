"""The default `run m3` under three seeds."""

from collections.abc import Iterator
from statistics import mean

from measuring import Bench

_FREQUENCIES = ("yearly", "quarterly", "monthly", "other")
_METHODS = ("recommended", "ensemble", "best_config", "theta", "ets")


def m3(bench: Bench) -> Iterator[str]:
    seeds = []
    for seed in range(3):
        cost = bench.lstmsweep(f"run m3 --seed {seed} --name {seed}")
        tests = [bench.summary(f"{seed}-{frequency}")["test"] for frequency in _FREQUENCIES]
        overall = bench.summary(str(seed), "overall.json")["scores"]
        seeds.append({name: [*(test["scores"][name]["all"] for test in tests), overall[name]] for name in _METHODS})
        coverage = ", ".join(f"{test['coverage']['80']:.0f}/{test['coverage']['95']:.0f}" for test in tests)
        yield f"seed {seed}: {cost}; the 80/95% intervals cover {coverage}"
    yield f"test sMAPE, mean (lowest–highest): {', '.join(_FREQUENCIES)}, overall"
    for method in _METHODS:
        columns = zip(*(scores[method] for scores in seeds), strict=True)
        cells = [f"{mean(each):.2f} ({min(each):.2f}–{max(each):.2f})" for each in columns]
        yield f"{method:<12}{'  '.join(cells)}"
