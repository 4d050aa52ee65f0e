"""Build the report of study NAME as if it had TRIALS trials, and print its seconds and megabytes."""

import json
import sys
import time
from dataclasses import replace
from itertools import cycle, islice

import lstmsweep
from lstmsweep.reports import report_page
from lstmsweep.search_spaces import Config, overridden

results = lstmsweep.load_study(sys.argv[1]).results
summary = results.summary
space = overridden(summary.plan.space, {"units": {"low": 1, "high": 1024}})
copies = [
    replace(trial, number=number, config=Config(replace(trial.config.network, units=number + 1), trial.config.epochs))
    for number, trial in islice(enumerate(cycle(results.trials)), len(results.trials), int(sys.argv[2]))
]
summary = replace(summary, plan=replace(summary.plan, space=space))
started = time.perf_counter()
page = report_page(replace(results, summary=summary, trials=results.trials + copies))
print(json.dumps({"seconds": time.perf_counter() - started, "megabytes": len(page.encode()) / 1e6}))
