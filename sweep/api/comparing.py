"""A study beside other forecasts, and a past forecast beside what happened: `compare` and `score`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstmsweep.objectives import ALL, BASELINES, ENSEMBLE, RECOMMENDED, Flags, Panel
from lstmsweep.reports import Compared, Scored
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, METRICS, InputError, matching, one_of
from lstmsweep.storage import ForecastRows, Reading, Results, StudyFolder, read_data, read_forecasts, safe_name

from ..options import Source
from ..steps.compare import compared, own_forecasts
from ..steps.score import scored
from .studies import Study, load_study


@dataclass(frozen=True)
class Standings:
    """What `compare` or `score` found."""

    found: Compared | Scored

    def __repr__(self) -> str:
        return f"<Standings: {self.verdict}>"

    @property
    def verdict(self) -> str:
        """How many points were scored, and each standing, in sentences."""
        return " ".join(self.found.sentences)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method and category, with its score and its bias in percent.

        The rows for "all" also have each interval's coverage, and the standing of each method that was compared with
        this one: `standing_of_recommended` is "better" where `recommended` is the better of the two.
        """
        card, rows = self.found.card, []
        coverage = self.found.coverage if isinstance(self.found, Scored) else {}
        for method, scores in card.scores.items():
            overall: dict[str, object] = {f"coverage_{key}": each for key, each in coverage.get(method, {}).items()}
            overall |= {f"standing_of_{a}": each.standing for (a, b), each in card.comparisons.items() if b == method}
            for category, value in scores.items():
                row = {
                    "method": method,
                    "category": category,
                    card.metric: value,
                    "bias": card.biases[method].get(category),
                }
                rows.append(row | (overall if category == ALL else {}))
        return pd.DataFrame(rows)

    @property
    def standings(self) -> pd.DataFrame:
        """A row for each comparison: the difference in score, the half-width of its 95% interval, and the standing."""
        rows = [
            (*pair, each.difference, each.margin, each.standing) for pair, each in self.found.card.comparisons.items()
        ]
        return pd.DataFrame(rows, columns=["method", "against", "difference", "margin", "standing"])


def compare(
    study: str | Study, *others: Source | Study, dir: str | Path = DEFAULT_DIRECTORY, **options: Any
) -> Standings:
    """Set a study beside other forecasts, on the test points that they all cover.

    Args:
        study: A finished study, or its name.
        *others: Data frames or files of forecasts, or other studies or their names.
        dir: The folder that holds the studies.
        **options: How to read the files, such as `sheet`. With `series`, `exclude` or `category`, only that part of
            the study is compared.

    Raises:
        InputError: If a file's actuals are not the study's, or too few of its points match.

    Example:
        >>> found = lstmsweep.compare("sales", StatsForecast([AutoETS(12)], "MS").cross_validation(12, frame))
        >>> found.standings
    """
    reading, results = Reading.of(options), _tested(study, Path(dir))
    if not others:
        raise InputError("There is nothing to compare the study with. Name another study, or a file of forecasts.")
    taken, on_test, on_folds = {RECOMMENDED, ENSEMBLE, *BASELINES}, [], []
    for number, other in enumerate(others, 1):
        label, test, folds = _forecasts_of(other, number, results, reading)
        names = {name: _free_name(name, label, taken) for name in test.methods}
        on_test.append(replace(test, methods={names[name]: each for name, each in test.methods.items()}))
        on_folds.append(replace(folds, methods={names[name]: each for name, each in folds.methods.items()}))
    return Standings(compared(results, on_test, on_folds, _kept_series(results.panel, reading)))


def score(forecasts: Source, data: Source, *, metric: str | None = None, **options: Any) -> Standings:
    """Score a past forecast on the actuals that have come in since, beside the naive forecasts from its cutoff.

    Args:
        forecasts: A data frame or a file, such as `Model.forecast` gives.
        data: The series, with their history and the new values.
        metric: The default is that which a study on this data would take.
        **options: How to read `data`, as for `run`.

    Example:
        >>> print(lstmsweep.score("forecasts.csv", "sales.csv").verdict)
    """
    reading = Reading.of(options)
    panel = read_data(data, reading).panel
    spelling = Reading(date_order=reading.date_order, decimal=reading.decimal)
    file = read_forecasts(
        forecasts, spelling, panel, Path(forecasts).stem if isinstance(forecasts, str | Path) else "forecasts"
    )
    if reading.keeps_part:
        file = replace(file, unknown_ids=[])
    return Standings(scored(file, panel, metric and one_of(METRICS, metric, "--metric")))


def _tested(given: str | Study, directory: Path) -> Results:
    study = given if isinstance(given, Study) else load_study(given, dir=directory)
    if not isinstance(study, Study):
        raise InputError(f"A comparison is of one frequency. Name one of: {', '.join(study.studies)}.")
    study.results.require_test()
    return study.results


def _forecasts_of(
    other: Source | Study, number: int, onto: Results, reading: Reading
) -> tuple[str, ForecastRows, ForecastRows]:
    """A name for the other forecasts, and their rows for the test block and for the folds."""
    directory = onto.folder.directory
    is_name = isinstance(other, str) and other == safe_name(other) and not Path(other).is_file()
    if isinstance(other, Study) or (is_name and (StudyFolder(directory, str(other)).is_study or "." not in str(other))):
        results = _tested(other if isinstance(other, Study) else str(other), directory)
        names = {method: f"{results.summary.name} {method}" for method in (RECOMMENDED, ENSEMBLE)}
        test, folds = (own_forecasts(results, block, names, onto) for block in ("test", "validation"))
        return results.summary.name, test, folds
    label = Path(other).stem if isinstance(other, str | Path) else f"frame {number}"
    rows = read_forecasts(other, replace(reading, series=(), exclude=(), category=()), onto.panel, label)
    return label, rows, rows


def _free_name(name: str, label: str, taken: set[str]) -> str:
    """A method's name, with its source's in front of it for as long as another method has that name."""
    while name in taken:
        name = f"{label} {name}"
    taken.add(name)
    return name


def _kept_series(panel: Panel, reading: Reading) -> Flags:
    def among(labels: Any, wanted: Sequence[str], kind: str) -> Flags:
        names = set(labels)
        found = {each: matching(names, each) for each in wanted}
        if absent := [each for each, matches in found.items() if not matches]:
            raise InputError(f'The study has no {kind} "{absent[0]}".')
        return np.isin(labels, [name for matches in found.values() for name in matches])

    kept = ~among(panel.ids, reading.exclude, "series")
    for labels, wanted, kind in (
        (panel.ids, reading.series, "series"),
        (panel.categories, reading.category, "category"),
    ):
        kept &= among(labels, wanted, kind) if wanted else True
    return kept
