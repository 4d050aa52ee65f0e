"""Print the seconds that one loaded model takes to forecast each file in turn: MODEL DATA..."""

import json
import sys
import timeit
from functools import partial

import lstmsweep

with lstmsweep.load_model(sys.argv[1]) as model:
    print(json.dumps([timeit.timeit(partial(model.forecast, data, quiet=True), number=1) for data in sys.argv[2:]]))
