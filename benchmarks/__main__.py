"""Print every figure of docs/benchmarks.md: `python benchmarks`, or name the groups to run."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import field
import grids
import peer
import reading
import scale
import serving
import studies
from measuring import Bench

GROUPS = {
    "yearly-grid": grids.yearly,
    "monthly-grid": grids.monthly,
    "per-series": grids.per_series,
    "peer": peer.auto_lstm,
    "whole-study": studies.whole_study,
    "long-study": studies.long_study,
    "throughput": studies.throughput,
    "commands": studies.commands,
    "serving": serving.second_forecast,
    "reading": reading.check,
    "scale": scale.many_series,
    "shapes": scale.shapes,
    "m3": accuracy.m3,
    "field": field.suite,
    "field-chronos": field.with_chronos,
}

parser = argparse.ArgumentParser(prog="python benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--peer-python", type=Path, help="a Python with neuralforecast; default: install one")
parser.add_argument("--field", type=Path, help="the folder of the field suite")
parser.add_argument("--earlier-python", type=Path, help="a Python with lstmsweep 0.2.0, to compare with")
parser.add_argument("--keep", type=Path, help="a new folder to leave each group's studies in")
options = parser.parse_args()
if unknown := set(options.groups) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")
for name in options.groups or GROUPS:
    print(f"\n{name}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(options.keep or scratch, name).absolute()).mkdir(parents=True)
        for line in GROUPS[name](Bench(folder, options.peer_python, options.field, options.earlier_python)):
            print(f"  {line}", flush=True)
