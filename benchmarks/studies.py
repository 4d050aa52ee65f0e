"""The cost of studies: default ones, long ones, several workers, and commands that train nothing."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from measuring import Bench, against


def whole_study(bench: Bench) -> Iterator[str]:
    """The two releases share no compiled program, so each starts cold."""
    ours = bench.lstmsweep("run m3-monthly")
    yield f"m3-monthly: {ours}"
    if bench.earlier_python:
        earlier = bench.cost(bench.earlier_python, "-m", "lstmsweep", "run", "m3-monthly", "--dir", "earlier")
        yield f"the earlier release: {earlier}"
        yield against("speed-up", earlier.seconds / ours.seconds, least=2)


def long_study(bench: Bench) -> Iterator[str]:
    cost = bench.script("long_study.py")
    found = cost.found
    yield f"{found['trials']} trials over {found['shapes']} network shapes: {cost}"
    yield against("largest process", cost.megabytes / 1000, most=1, unit=" GB")
    yield f"coordinator's CPU time a trial: {found['early']:.0f} ms early, {found['late']:.0f} ms late"
    yield against("late over early", found["late"] / found["early"], most=2)


def throughput(bench: Bench) -> Iterator[str]:
    """One seed gives the same trials on any number of workers, so two one-worker runs do exactly twice the work."""
    study = "run m3-quarterly --search-only"
    bench.lstmsweep(f"{study} --sampler grid --epochs 1 --name warm-up")
    study += " --epochs 40 --trials 40"
    together = bench.lstmsweep(f"{study} --jobs 2")
    with ThreadPoolExecutor(2) as pool:
        apart = max(pool.map(bench.lstmsweep, [f"{study} --jobs 1 --name {name}" for name in "ab"]))
    yield f"40 trials on two workers: {together}; the same on one worker, twice side by side: {apart}"
    yield against("throughput", 100 * apart.seconds / 2 / together.seconds, least=85, unit="%")


def commands(bench: Bench) -> Iterator[str]:
    yield f"run m3-yearly, cold cache: {bench.lstmsweep('run m3-yearly')}"
    for line in (
        "--help",
        "check m3-yearly",
        "list",
        "resume m3-yearly",
        "report m3-yearly",
        "export m3-yearly",
        "export m3-yearly --model model",
        "forecast model m3-yearly --out forecasts.csv",
    ):
        yield f"{line}: {bench.lstmsweep(line)}"
    for call, seconds in bench.script("python_calls.py").found.items():
        yield f"in Python, {call}: {seconds:.2f} s"
    yield f"delete m3-yearly: {bench.lstmsweep('delete m3-yearly --yes')}"
