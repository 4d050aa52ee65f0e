"""Print the seconds of each command's Python twin, on M3 yearly."""

import json
import timeit

import lstmsweep

CALLS = {
    "check": lambda: lstmsweep.check("m3-yearly"),
    "run, warm cache": lambda: lstmsweep.run("m3-yearly", name="twin", quiet=True),
    "list_studies": lstmsweep.list_studies,
    "resume": lambda: lstmsweep.resume("twin", quiet=True),
    "report": lambda: lstmsweep.load_study("twin").report(),
    "configs": lambda: lstmsweep.load_study("twin").configs(),
    "export_model": lambda: lstmsweep.load_study("twin").export_model("twin-model", quiet=True),
    "forecast": lambda: lstmsweep.load_model("twin-model").forecast("m3-yearly", quiet=True),
    "delete_study": lambda: lstmsweep.delete_study("twin"),
}
for name in lstmsweep.__all__:  # The exports are lazy, and their imports are not to be timed.
    getattr(lstmsweep, name)
print(json.dumps({name: timeit.timeit(call, number=1) for name, call in CALLS.items()}))
