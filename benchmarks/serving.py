"""A loaded model's second forecast of 40 series, against the `forecast` command of an earlier release."""

import sys
from collections.abc import Iterator

from measuring import Bench, against


def second_forecast(bench: Bench) -> Iterator[str]:
    """Each release forecasts with the model of its own default study. The command is timed with a warm cache."""
    bench.script("write_series.py sales.csv 40 120 MS 12")
    commands = {}
    for name, python in {"earlier": bench.earlier_python, "this": sys.executable}.items():
        if python:
            program = (python, "-m", "lstmsweep")
            bench.cost(*program, "run", "sales.csv", "--horizon", 12, "--dir", f"{name}-studies")
            bench.cost(*program, "export", "sales", "--dir", f"{name}-studies", "--model", name)
            commands[name] = min(bench.cost(*program, "forecast", name, "sales.csv", "--out", "out.csv") for _ in "12")
            yield f"the forecast command of {name} release: {commands[name]}"
    first, second = bench.script("repeated_forecast.py this sales.csv").found
    yield f"a loaded model: {first:.1f} s for the first forecast, {second:.2f} s for the second"
    if "earlier" in commands:
        yield against("the earlier command over the second forecast", commands["earlier"].seconds / second, least=10)
