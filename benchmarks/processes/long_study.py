"""Run 500 short trials of many shapes, and print the coordinator's CPU time for an early and a late one."""

import json
import time

import numpy as np

import lstmsweep
from lstmsweep.storage import TrialLog

stored_at, add = [], TrialLog.add


def timed_add(*arguments: object) -> object:
    stored_at.append(time.process_time())
    return add(*arguments)


TrialLog.add = timed_add
space = {"units": {"low": 4, "high": 64}, "epochs": 1}
trials = lstmsweep.run("m3-yearly", space=space, trials=500, search_only=True, quiet=True).results.trials
costs = 1000 * np.diff(stored_at)
shapes = {(trial.config.network.architecture, trial.config.network.units) for trial in trials}
# The first ten proposals are random, and cost next to nothing.
early, late = costs[10:60].mean(), costs[-60:-10].mean()
print(json.dumps({"trials": len(trials), "shapes": len(shapes), "early": early, "late": late}))
