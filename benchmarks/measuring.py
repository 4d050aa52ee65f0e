"""Whole processes, timed. This process imports nothing large, because a child's peak memory starts at its parent's."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent / "processes"


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the process, or of the largest of its workers."""
    output: str = field(compare=False)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"

    @property
    def found(self) -> Any:
        """The JSON on the last line of the output."""
        return json.loads(self.output.splitlines()[-1])


@dataclass(frozen=True)
class Bench:
    """A working folder, with a compile cache that starts empty."""

    folder: Path
    peer_python: Path | None = None
    field: Path | None = None
    earlier_python: Path | None = None

    def cost(self, *command: object) -> Cost:
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            words = [str(word) for word in command]
            process = subprocess.Popen(words, cwd=self.folder, env=environment, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
            output.seek(0), errors.seek(0)
            if process.returncode:
                raise SystemExit(f"{shlex.join(words)} failed:\n{errors.read()[-2000:]}")
            return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output.read())

    def lstmsweep(self, line: str) -> Cost:
        return self.cost(sys.executable, "-m", "lstmsweep", *shlex.split(line))

    def script(self, line: str, python: Path | None = None) -> Cost:
        name, *words = shlex.split(line)
        return self.cost(python or sys.executable, SCRIPTS / name, *words)

    def summary(self, name: str, file: str = "summary.json") -> Any:
        return json.loads((self.folder / "studies" / name / file).read_bytes())


def against(name: str, value: float, *, least: float = 0, most: float = float("inf"), unit: str = "×") -> str:
    target = f"at least {least:g}" if least else f"at most {most:g}"
    return f"{name}: {value:.2f}{unit} ({target}{unit}: {'met' if least <= value <= most else 'MISSED'})"
