"""The commands that a report offers, ready to paste into a shell."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from lstmsweep.objectives import DEFAULT_FOLDS
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, Range, Space
from lstmsweep.storage import HOLIDAY_REGRESSORS, Plan, Results, safe_name

from .text import printable

_ROOM_FOR_A_NAME = 50


def next_step(results: Results) -> tuple[str, list[str]]:
    """What to do with a study in this state, and the commands that do it."""
    summary, name = results.summary, results.summary.name
    if summary.extension and not results.running:
        return "Next, go on with the extension.", [command(results, "resume", name)]
    if results.state == "finished" and not results.searched_since_test:
        model = f"{name}-model"
        forecast = ["lstmsweep", "forecast", model, summary.data.source, "--out", "forecasts.csv"]
        step = "Next, save the recommended model and forecast with it."
        if _needs_future(results):
            forecast += ["--future", "FUTURE.csv"]
            step += " Put the regressors' coming values in FUTURE.csv."
        return step, [command(results, "export", name, "--model", model), printable(shlex.join(forecast))]
    if results.state == "running":
        return "Next, let it finish, and bring the report up to date.", [command(results, "report", name)]
    if results.state == "interrupted":
        return "Next, go on with the study.", [command(results, "resume", name)]
    words = (word for word in summary.command[1:] if word != "--search-only")
    return "Next, select and test.", [command(results, *words)]


def repeat_commands(results: Results) -> list[str]:
    """Those that give the same study under a new name: one for each search that it has had, since each shaped the next.

    A `--space` or `--config` file may have changed since, so each is written anew from what the study recorded.
    """
    summary, lines = results.summary, list[str]()
    name = safe_name(f"{summary.name[:_ROOM_FOR_A_NAME]}-repeat")

    def search(number: int, plan: Plan, words: Sequence[str], trials: int) -> Iterator[str]:
        words = _with(words[1:], "--name", name)
        if "--config" in words:
            listed = {"protocol": asdict(summary.protocol), "overall": [each.settings for each in plan.space.listed]}
            words = _with(words, "--config", file := f"{name}-{number}.json")
            yield _written(file, [json.dumps(listed)])
        elif "--space" in words:
            words = _with(words, "--space", file := f"{name}-{number}.toml")
            yield _written(file, _as_toml(plan.space))
        ahead = ("--ahead", str(plan.ahead)) if plan.sampler_learns else ()
        yield command(results, *words, "--trials", str(trials), *ahead)

    for number, each in enumerate(summary.earlier_searches, 1):
        trials = sum(trial.config in each.plan.space for trial in results.trials[: each.trials])
        words = [*(word for word in each.command if word != "--search-only"), "--search-only"]
        lines += search(number, each.plan, words, trials)
    plan, words = summary.plan, list(summary.command)
    if plan.folds != DEFAULT_FOLDS or summary.earlier_searches:  # A study keeps the folds of an earlier command.
        words = _with(words, "--folds", str(plan.folds))
    # A search that a timeout ended is repeated by the trials it had, not by those it was allowed.
    trials = len(results.counted) if summary.searched else plan.trials
    return [*lines, *search(len(summary.earlier_searches) + 1, plan, words, trials)]


def command(results: Results, *words: str) -> str:
    directory = str(results.folder.directory)
    where = () if directory == DEFAULT_DIRECTORY else ("--dir", directory)
    return printable(shlex.join(["lstmsweep", *words, *where]))


def _needs_future(results: Results) -> bool:
    """Holidays follow from the dates, so they need no file."""
    data = results.summary.data
    given = set(data.regressors) - set(HOLIDAY_REGRESSORS if "holidays" in data.reading else ())
    return bool(given) and any(each.known and each.name in given for each in results.panel.regressors)


def _with(words: Sequence[str], option: str, value: str) -> list[str]:
    place = words.index(option) if option in words else len(words)
    return [*words[:place], option, value, *words[place + 2 :]]


def _as_toml(space: Space) -> list[str]:
    def spelt(each: object) -> str:
        if isinstance(each, Range):
            return f"{{low = {each.low}, high = {each.high}, log = {json.dumps(each.log)}}}"
        return json.dumps(each)

    return [f"{key} = {spelt(each)}" for key, each in space.dimensions.items()]


def _written(file: str, lines: list[str]) -> str:
    return f"printf '%s\\n' {shlex.join(lines)} > {shlex.quote(file)}"
