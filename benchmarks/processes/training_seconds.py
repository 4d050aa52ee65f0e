"""Print the seconds that a study trained for. Two searches try different networks, so trials are no measure."""

import sys

import lstmsweep

print(sum(trial.cost.training_seconds for trial in lstmsweep.load_study(sys.argv[1]).results.trials))
