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
    bench.script("write_series.py later.csv 40 121 MS 12")
    first, again, later = bench.script("repeated_forecast.py this sales.csv sales.csv later.csv").found
    yield f"a loaded model: {first:.1f} s at first, {again:.2f} s for the same data again, {later:.2f} s for new data"
    if earlier := commands.get("earlier"):
        yield against("the earlier command over the same data again", earlier.seconds / again, least=10)
        yield against("the earlier command over new data", earlier.seconds / later, least=10)
