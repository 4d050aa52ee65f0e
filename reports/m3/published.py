"""Published M3 scores, set beside a study's own only where the two are scores of the same thing."""

import csv
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lstmsweep.objectives import ALL, Evaluation
from lstmsweep.storage import M3_NAMES, Results, Summary

from ..tables.scoreboards import scores_along_horizon, side_by_side
from ..tables.table import Row, Table
from ..wording.terms import CHOICES, OVERALL

_PART_OF_THE_DATA = {"--series", "--exclude", "--start", "--end"}
_RESCORED = (
    "The entrants' own forecasts (R package Mcomp, by Rob Hyndman and others) are rescored with this sMAPE, so they "
    "differ a little from the competition's printed tables. The entrants had no earlier results on M3 to learn from."
)


@dataclass(frozen=True)
class Field:
    """The entrants' scores on one set of series."""

    series: int
    scores: dict[str, float]

    def places(self, ours: Mapping[str, float]) -> Row:
        leader = min(self.scores, key=self.scores.__getitem__)
        row: Row = {"series": self.series, "best entrant": leader, "its test sMAPE": self.scores[leader]}
        for method in CHOICES:
            # The entrants are known to two decimals, so a third must not decide a place.
            place = 1 + sum(score < round(ours[method], 2) for score in self.scores.values())
            row[method] = f"{ours[method]:.2f} ({place} of {len(self.scores) + 1})"
        return row


@dataclass(frozen=True)
class Match:
    """A tested study that M3's published scores can be compared with."""

    frequency: str
    categories: tuple[str, ...]
    """Those it holds whole; "all" among them only if it holds every one."""
    test: Evaluation


def match(summary: Summary) -> Match | None:
    source, protocol = summary.data.source.lower(), summary.protocol
    # A user's file may be named like the built-in data, but only that says where it is from.
    built_in = source in M3_NAMES and ("source", "the M3 competition") in summary.data.facts
    if not summary.test or not built_in or _PART_OF_THE_DATA & set(summary.command):
        return None
    frequency = source.removeprefix("m3-")
    horizon = _printed()["horizons"][frequency]
    if (protocol.metric, protocol.horizon, protocol.test, protocol.ends) != ("smape", horizon, str(horizon), "own"):
        return None
    sizes = summary.data.categories | {ALL: summary.data.series}
    whole = tuple(name for name, field in _entrants()[frequency].items() if sizes.get(name) == field.series)
    return Match(frequency, whole, summary.test) if whole else None


def published_tables(results: Results) -> list[Table]:
    if not (found := match(results.summary)):
        return []
    ours = found.test.scores
    places = [
        {"category": name} | _entrants()[found.frequency][name].places({each: ours[each][name] for each in CHOICES})
        for name in sorted(found.categories, key=lambda name: name != ALL)
    ]
    tables = [Table("Test sMAPE and place among the M3 entrants", places, _RESCORED)]
    if ALL in found.categories:
        tables.append(_best_known({found.frequency: {each: ours[each][ALL] for each in CHOICES}}))
    return tables + (_paper_tables(results.summary, found) if found.frequency == "yearly" else [])


def published_suite_tables(studies: Sequence[Results], overall: Mapping[str, float]) -> list[Table]:
    matches = [found for each in studies if (found := match(each.summary)) and ALL in found.categories]
    if not matches:
        return []
    ours = {found.frequency: {each: found.test.scores[each][ALL] for each in CHOICES} for found in matches}
    fields = {frequency: _entrants()[frequency][ALL] for frequency in ours}
    if overall and len(ours) == len(M3_NAMES):
        ours[OVERALL], fields[OVERALL] = {each: overall[each] for each in CHOICES}, _pooled(fields)
    places = [{"frequency": name} | field.places(ours[name]) for name, field in fields.items()]
    return [_best_known(ours), Table("Test sMAPE and place among the M3 entrants", places, _RESCORED)]


def _best_known(ours: Mapping[str, Mapping[str, float]]) -> Table:
    known = _printed()["best_known"]
    rows: list[Row] = [
        {"method": each, "from": "here", **{name: ours[name][each] for name in ours}} for each in CHOICES
    ]
    for method, scores in known["scores"].items():
        if any(name in scores for name in ours):
            rows.append({"method": method, "from": "published", **{name: scores.get(name) for name in ours}})
    return Table("Test sMAPE beside the best published", rows, f"As printed in {known['credit']}.", marked=0)


def _paper_tables(summary: Summary, found: Match) -> list[Table]:
    paper, methods = _printed()["paper"], side_by_side(summary)
    note = (
        f"The paper's rows are as printed in {paper['credit']}. Its networks are recursive; this study's are "
        f"{summary.protocol.strategy}, with scope {summary.protocol.scope}."
    )

    def table(by: str, headings: list[str], shown: Sequence[str], ours: Mapping[str, Mapping[str, Any]]) -> Table:
        theirs = {name: dict(zip(headings, each, strict=True)) for name, each in paper[f"by_{by}"].items()}
        rows = [
            {"method": name, "from": origin, **{heading: scores[heading] for heading in headings if heading in shown}}
            for origin, group in (("here", ours), ("paper", theirs))
            for name, scores in group.items()
        ]
        return Table(f"Test sMAPE by {by}, beside the M3 paper", rows, note)

    tables = [
        table("category", paper["categories"], found.categories, {each: found.test.scores[each] for each in methods})
    ]
    if ALL in found.categories:
        steps = {each: scores_along_horizon(found.test, each) for each in methods}
        tables.append(table("step", paper["steps"], paper["steps"], steps))
    return tables


def _pooled(fields: Mapping[str, Field]) -> Field:
    """The entrants that forecast every frequency, with each forecast point weighing the same."""
    points = {name: field.series * _printed()["horizons"][name] for name, field in fields.items()}
    everywhere = set.intersection(*(set(field.scores) for field in fields.values()))
    scores = {
        method: sum(field.scores[method] * points[name] for name, field in fields.items()) / sum(points.values())
        for method in sorted(everywhere)
    }
    return Field(sum(field.series for field in fields.values()), scores)


@cache
def _printed() -> dict[str, Any]:
    # Kept as text, so that 27.7 is not shown as a 27.70 that nobody printed.
    return tomllib.loads(Path(__file__).with_name("printed.toml").read_text("utf-8"), parse_float=str)


@cache
def _entrants() -> dict[str, dict[str, Field]]:
    """By frequency, then by category."""
    fields: dict[str, dict[str, Field]] = {}
    for row in csv.DictReader(Path(__file__).with_name("entrants.csv").read_text("utf-8").splitlines()):
        field = fields.setdefault(row["frequency"], {}).setdefault(row["category"], Field(int(row["series"]), {}))
        field.scores[row["method"]] = float(row["smape"])
    return fields
