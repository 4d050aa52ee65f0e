"""How a study was measured: its split, its data, its space, its failures and its versions."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lstmsweep.search_spaces import Range
from lstmsweep.storage import Manifest, Results

from ..wording.meanings import meanings
from ..wording.text import counted, set_aside_lines, some_of
from .table import Row, Table, facts_table

_MOST_REASONS = 20


class Stretch(NamedTuple):
    block: str
    length: int
    first: str
    last: str
    """The `ds` of its ends."""


def typical_split(results: Results) -> tuple[str, list[Stretch]]:
    """The id of the validated series of median length, and where its blocks fall."""
    panel, split = results.panel, results.split
    scored = np.unique(split.validation.series)
    series = scored[np.argsort(panel.lengths[scored], kind="stable")[len(scored) // 2]]
    edges = [0, split.validation.starts[series], split.test.starts[series], split.test.panel.lengths[series]]
    stretches = []
    for block, start, stop in zip(("training", "validation", "test"), edges, edges[1:], strict=False):
        first, last = panel.calendar.labels(panel.starts[series] + np.array([start, stop - 1]))
        stretches.append(Stretch(block, int(stop - start), str(first), str(last)))
    return panel.ids[series], stretches


def data_facts(results: Results) -> Table:
    data = results.summary.data
    size = f"{data.series:,} {data.calendar.name} series in {counted(len(data.categories), 'category', 'categories')}"
    facts = [("data", data.source), ("size", f"{size}; {counted(data.values, 'value')}; season {data.calendar.season}")]
    facts += data.facts
    if data.regressors and "regressors" not in dict(facts):
        facts.append(("regressors", ", ".join(data.regressors)))
    facts += [("set aside", line) for line in set_aside_lines(data.set_aside)]
    return facts_table("What was read", [*facts, ("fingerprint", data.fingerprint[:16])])


def protocol_facts(results: Results) -> Table:
    summary, protocol = results.summary, results.summary.protocol
    points = f"; {counted(summary.test.points, 'point')} scored" if summary.test else ""
    ends = "each series' own end" if protocol.ends == "own" else "one date for all series"
    facts = [
        ("blocks", f"validation {protocol.validation}, test {protocol.test}, counted back from {ends}"),
        ("folds", _folds(results)),
        ("horizon", f"{protocol.horizon}" + (f", from origins {protocol.step} apart" if protocol.step else "")),
        ("networks", f"scope {protocol.scope}, strategy {protocol.strategy}, seed {protocol.seed}"),
        ("baselines", ", ".join(summary.plan.baselines)),
        ("test block", f"{counted(summary.looks, 'look')}{points}"),
        ("versions", ", ".join(f"{name} {version}" for name, version in summary.versions.items())),
        ("recipe", str(summary.recipe)),
    ]
    return facts_table("The rules", facts)


def search_facts(results: Results) -> Table:
    plan, outside = results.summary.plan, len(results.trials) - len(results.counted)
    trials = f"{len(results.counted):,} of {plan.trials:,}, by the {plan.sampler} sampler"
    facts = [("trials", trials + (f"; {outside:,} more lie outside this space and are not ranked" if outside else ""))]
    for key, each in plan.space.dimensions.items():
        values = f"{each.low:g} to {each.high:g}" if isinstance(each, Range) else ", ".join(map(str, each))
        facts.append((key.replace("_", " "), values))
    return facts_table("What was searched", facts)


def model_facts(manifest: Manifest) -> Table:
    configs = dict.fromkeys(str(member.config) for member in manifest.members)
    networks = f"{manifest.networks_weight:.0%}: the median of {counted(len(manifest.members), 'network')}"
    known = meanings(manifest.baseline_weights)
    facts = [
        ("forecasts", f"{counted(manifest.protocol.horizon, 'step')} of {manifest.calendar.name} series"),
        ("LSTM", f"{networks} ({'; '.join(configs)})" if configs else ""),
        *((name, f"{share:.0%}: {known.get(name, 'a baseline')}") for name, share in manifest.baseline_weights.items()),
        ("regressors", ", ".join(manifest.regressors)),
        ("past regressors", ", ".join(manifest.past_regressors)),
    ]
    return facts_table("", [(heading, text) for heading, text in facts if text])


def failures(results: Results) -> Table:
    numbers: defaultdict[str, list[str]] = defaultdict(list)
    for trial in results.counted:
        if trial.score is None:
            numbers[trial.failure or "no score"].append(str(trial.number))
    commonest = sorted(numbers, key=lambda reason: -len(numbers[reason]))[:_MOST_REASONS]
    rows: list[Row] = [
        {"count": len(numbers[why]), "reason": why, "trials": some_of(numbers[why])} for why in commonest
    ]
    return Table("Failed trials", rows, "The dashboard has each trial's reason." if len(rows) < len(numbers) else "")


def _folds(results: Results) -> str:
    selection = results.summary.selection
    if not selection:
        return f"up to {results.summary.plan.folds}"
    return "; ".join(f"after {each.cutoff}, to {each.end}" for each in selection.folds) or "the validation block alone"
