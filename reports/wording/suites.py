"""What several studies of one command, such as M3's four, found together."""

from collections.abc import Mapping, Sequence

from lstmsweep.objectives import ENSEMBLE, RECOMMENDED
from lstmsweep.storage import Results

from .answers import seen_in_training
from .terms import metric_label
from .text import joined, number

_ANSWERS = {
    "worse": "The LSTM did not earn its place on {names}: alone it did worse than the best baseline.",
    "tied": "The LSTM has not proved itself on {names}: its gap to the best baseline cannot be told from luck.",
    "better": "The LSTM earned its place on {names}: it beat the best baseline by more than luck.",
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
        baselines = [name for name in studies[0].summary.plan.baselines if name in overall]
        best = min(baselines, key=overall.__getitem__, default=None)
        rival = f", against {number(overall[best])} for {best}, the best baseline" if best else ""
        sentences.append(
            f"Over all of them, the recommended forecasts have a test {metric_label(studies[0])} of "
            f"{number(overall[RECOMMENDED])} and the LSTM alone of {number(overall[ENSEMBLE])}{rival}. Lower is better."
        )
    sentences += seen_in_training(
        [name for each in studies if each.summary.test for name in each.summary.plan.baselines]
    )
    return sentences or ["None of these studies is left."]
