"""What several studies of one command, such as M3's four, found together."""

from collections.abc import Mapping, Sequence

from lstmsweep.objectives import ENSEMBLE, RECOMMENDED
from lstmsweep.storage import Results

from .terms import metric_label
from .text import joined, number

_ANSWERS = {
    "worse": "In this period, the LSTM adds nothing on {names}: it did worse than the baseline that was best on "
    "validation.",
    "tied": "In this period, the LSTM adds nothing measurable on {names}.",
    "better": "The LSTM beat the baseline that was best on validation on {names}.",
    "too little data": "There is too little data to judge the LSTM on {names}.",
    "untested": "There is no test score for {names}.",
}
"""In the order they are told: bad news first."""


def suite_verdict(studies: Sequence[Results], overall: Mapping[str, float]) -> list[str]:
    names: dict[str, list[str]] = {outcome: [] for outcome in _ANSWERS}
    for summary in (each.summary for each in studies):
        names[summary.test.lstm.comparison.standing if summary.test else "untested"].append(summary.name)
    sentences = [_ANSWERS[outcome].format(names=joined(each)) for outcome, each in names.items() if each]
    if overall:
        sentences.append(
            f"Over all of them, recommended has a test {metric_label(studies[0])} of {number(overall[RECOMMENDED])}, "
            f"and the LSTM ensemble of {number(overall[ENSEMBLE])}."
        )
    return sentences or ["None of these studies is left."]
