"""The cost of coordinating: long studies, several workers, and commands that train nothing."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from measuring import Bench, against


def long_study(bench: Bench) -> Iterator[str]:
    cost = bench.script("long_study.py")
    found = cost.found
    yield f"{found['trials']} trials over {found['shapes']} network shapes: {cost}"
    yield against("largest process", cost.megabytes / 1000, most=1, unit=" GB")
    yield f"coordinator's CPU time a trial: {found['early']:.0f} ms early, {found['late']:.0f} ms late"
    yield against("late over early", found["late"] / found["early"], most=2)


def throughput(bench: Bench) -> Iterator[str]:
    study = "run m3-quarterly --search-only --epochs 40"
    bench.lstmsweep(f"{study} --sampler grid --epochs 1 --name warm-up")
    together = bench.lstmsweep(f"{study} --trials 60 --jobs 2").seconds
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(bench.lstmsweep, [f"{study} --trials 30 --jobs 1 --name {seed} --seed {seed}" for seed in (1, 2)])
        )
    apart = time.perf_counter() - started
    work = {name: bench.script(f"training_seconds.py {name}").found for name in ("m3-quarterly", "1", "2")}
    yield f"60 trials on two workers: {together:.1f} s, for {work['m3-quarterly']:.0f} s of training"
    yield f"twice 30 trials on one worker, side by side: {apart:.1f} s, for {work['1'] + work['2']:.0f} s of training"
    ratio = work["m3-quarterly"] / together / ((work["1"] + work["2"]) / apart)
    yield against("training done a second", 100 * ratio, least=85, unit="%")


def commands(bench: Bench) -> Iterator[str]:
    yield f"run m3-yearly, cold cache: {bench.lstmsweep('run m3-yearly')}"
    for line in (
        "--help",
        "check m3-yearly",
        "list",
        "report m3-yearly",
        "export m3-yearly",
        "export m3-yearly --model model",
        "forecast model m3-yearly --out forecasts.csv",
    ):
        yield f"{line}: {bench.lstmsweep(line)}"
    for call, seconds in bench.script("python_calls.py").found.items():
        yield f"in Python, {call}: {seconds:.2f} s"
