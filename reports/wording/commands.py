"""The commands that a report offers, ready to paste into a shell."""

import shlex

from lstmsweep.search_spaces import DEFAULT_DIRECTORY
from lstmsweep.storage import Results

from .text import printable


def repeat_command(results: Results) -> str:
    plan = results.summary.plan
    # A search that a timeout ended is repeated by the trials it had, not by those it was allowed.
    trials = len(results.counted) if results.summary.searched else plan.trials
    ahead = ("--ahead", str(plan.ahead)) if plan.sampler == "tpe" else ()
    return _command(results, *results.summary.command, "--trials", str(trials), *ahead)


def next_step(results: Results) -> tuple[str, str]:
    """What to do with a study in this state, and the command that does it."""
    name = results.summary.name
    if results.summary.extension and not results.running:
        return "Go on with the extension", _command(results, "lstmsweep", "resume", name)
    if results.state == "finished" and not results.searched_since_test:
        return "Save the recommended model", _command(results, "lstmsweep", "export", name, "--model", f"{name}-model")
    if results.state == "running":
        return "Bring this report up to date", _command(results, "lstmsweep", "report", name)
    if results.state == "interrupted":
        return "Go on with the study", _command(results, "lstmsweep", "resume", name)
    return "Select and test", _command(results, *(word for word in results.summary.command if word != "--search-only"))


def _command(results: Results, *words: str) -> str:
    directory = str(results.folder.directory)
    return printable(shlex.join([*words, *(() if directory == DEFAULT_DIRECTORY else ("--dir", directory))]))
