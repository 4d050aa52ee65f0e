"""An interrupt that lands where it would be swallowed is raised just after."""

import subprocess
import sys

import pytest

SCRIPT = """
import signal, time, weakref, sqlalchemy
from lstmsweep.execution.interrupts import handle_interrupts

def interrupt(*_):
    signal.raise_signal(signal.SIGTERM)
    print("finished")

class Doomed:
    def __del__(self):
        interrupt()

handle_interrupts()
try:
    {}
    for _ in range(3000):
        time.sleep(0.01)
except KeyboardInterrupt:
    print("heard")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    "place",
    [
        "weakref.finalize(set(), interrupt)",
        "Doomed()",
        "import interrupting",
        "db = sqlalchemy.create_engine('sqlite://'); sqlalchemy.event.listen(db, 'connect', interrupt); db.connect()",
    ],
)
def test_it_waits_for_a_finaliser_an_import_or_a_database_call(place, tmp_path):
    (tmp_path / "interrupting.py").write_text("import __main__; __main__.interrupt()")
    done = subprocess.run([sys.executable, "-c", SCRIPT.format(place)], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("finished\nheard\n", "")
