"""Print the seconds of a loaded model's first and second forecast: MODEL DATA."""

import json
import sys
import timeit

import lstmsweep

with lstmsweep.load_model(sys.argv[1]) as model:
    print(json.dumps(timeit.repeat(lambda: model.forecast(sys.argv[2], quiet=True), number=1, repeat=2)))
