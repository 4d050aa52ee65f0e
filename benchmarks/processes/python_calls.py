"""Print the seconds of each command's Python twin, on the study and the model in the working folder."""

import json
import timeit

import lstmsweep

CALLS = {
    "check": lambda: lstmsweep.check("m3-yearly"),
    "list_studies": lstmsweep.list_studies,
    "report": lambda: lstmsweep.load_study("m3-yearly").report(),
    "configs": lambda: lstmsweep.load_study("m3-yearly").configs(),
    "forecast": lambda: lstmsweep.load_model("model").forecast("m3-yearly", quiet=True),
}
print(json.dumps({name: min(timeit.repeat(call, number=1, repeat=2)) for name, call in CALLS.items()}))
