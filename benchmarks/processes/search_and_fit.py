"""Only what AutoLSTM does, a search and a final fit: FREQUENCY WINDOWS TRIALS EPOCHS. Prints the test sMAPE."""

import sys

import numpy as np

import lstmsweep

frequency, windows, trials, epochs = sys.argv[1:]
data = f"m3-{frequency}"
study = lstmsweep.run(
    data, name=frequency, units="16,32,64", window=windows, trials=int(trials), epochs=epochs, search_only=True
)
model = study.export_model(f"{frequency}-model", trial=study.configs()["overall"][0]["trial"])
table = lstmsweep.check(data).table
in_test = table.groupby("unique_id").cumcount(ascending=False) < study.summary.protocol.horizon
# An export has trained on the test block too, so it is trained again without it.
forecasts, actuals = model.forecast(table[~in_test], refit=True)["forecast"].to_numpy(), table["y"][in_test].to_numpy()
print(np.mean(200 * np.abs(actuals - forecasts) / (np.abs(actuals) + np.abs(forecasts))))
