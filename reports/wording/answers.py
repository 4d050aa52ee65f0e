"""A study's answer, which opens the terminal's summary, the report and the dashboard's note alike.

It says what to use, how far off that is, whether the LSTM earned its place, and what to do next.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from lstmsweep.objectives import ALL, CHRONOS, ENSEMBLE, RECOMMENDED, Evaluation, Selection
from lstmsweep.storage import Results

from .commands import next_step
from .meanings import explained
from .terms import CONFIDENCE, ensemble_name, evidence, metric_label
from .text import counted, joined, number, percent, printable

_SAME = 0.05
"""A difference of fewer percent than this would be shown as 0.0%."""
_NO_LEAN = 0.5
"""A bias of fewer percent than this is neither high nor low."""
_LSTM = {
    "better": "The {network} earned its place: alone it did {gap} {baseline}, which is more than luck ({sureness}).",
    "worse": "The {network} did not earn its place on test: alone it did {gap} {baseline}, which is more than luck "
    "({sureness}).",
    "tied": "The {network} has not proved itself: alone it did {gap} {baseline} in this period, but that cannot be "
    "told from luck ({sureness}).",
    "too little data": "There is too little data to say whether the {network} earned its place: alone it did {gap} "
    "{baseline} ({sureness}).",
}
_UNTESTED = {
    "running": "This study is still running, so it has no test score yet.",
    "interrupted": "This study was interrupted, so it has no test score yet.",
    "search only": "This study only searched, so it has no test score.",
}


@dataclass(frozen=True)
class Answer:
    sentences: list[str]
    terms: str
    """What the methods and metrics that the sentences name are."""
    next_step: str
    commands: list[str]


def answer(results: Results) -> Answer:
    selection, test, metric = results.summary.selection, results.summary.test, results.summary.protocol.metric
    if not selection or not test:
        return Answer([_UNTESTED[results.state], *_so_far(results)], explained((), [metric]), *next_step(results))
    label, baseline = metric_label(results), selection.best_baseline
    winners = _better_on_test(test, baseline, results.summary.plan.baselines)
    in_percent = "smape" if metric == "smape" else "wape"
    sentences = [
        *_what_to_use(selection, test, winners, label),
        _how_far_off(test.metrics[RECOMMENDED], in_percent),
        _lstm(selection, test, label),
        *dominant_series(test.dominant, f"the test {label}", "that comparison"),
        *seen_in_training(results.summary.plan.baselines),
    ]
    baselines = [name for name in (*selection.weights, baseline, *winners) if name != ENSEMBLE]
    return Answer(sentences, explained(baselines, [metric, in_percent]), *next_step(results))


def dominant_series(shares: Mapping[str, float], score: str, use: str) -> Iterator[str]:
    if shares:
        named = printable(joined([f'"{series}" holds {share:.0%}' for series, share in shares.items()]))
        yield f"The series {named} of {score}, so {'it is' if len(shares) == 1 else 'they are'} left out of {use}."


def seen_in_training(methods: Collection[str]) -> Iterator[str]:
    if CHRONOS in methods:
        yield (
            f"Public data, M3 among it, may have been in the training data of {CHRONOS}, so on such data its "
            "scores, and those of a blend with it, may flatter."
        )


def gap(test: Evaluation, first: str, second: str) -> str:
    """How the first did on test, such as "4.2% better than"."""
    ours, theirs = (test.scores[name].get(ALL, 0.0) for name in (first, second))
    return f"{_amount(ours - theirs, theirs)} than" if _differs(ours - theirs, theirs) else "as well as"


def _so_far(results: Results) -> list[str]:
    if not (board := results.leaderboards[ALL]):
        return ["No trial has been scored."]
    return [
        f"After {counted(len(results.counted), 'trial')}, the best validation {metric_label(results)} is "
        f"{number(board[0].score)} ({board[0].config}).",
        "The best of several scores is partly luck. Nothing has been compared with a baseline.",
    ]


def _better_on_test(test: Evaluation, chosen: str, baselines: tuple[str, ...]) -> list[str]:
    """Of the baseline that was best on validation and the one that was best on test, those that beat `recommended`."""
    scores = {name: test.scores[name][ALL] for name in (chosen, *baselines) if ALL in test.scores.get(name, {})}
    if not scores or (ours := test.scores[RECOMMENDED].get(ALL)) is None:
        return []
    rivals = dict.fromkeys([chosen, min(scores, key=scores.__getitem__)])
    return [name for name in rivals if scores[name] < ours and _differs(ours - scores[name], scores[name])]


def _what_to_use(selection: Selection, test: Evaluation, winners: list[str], label: str) -> list[str]:
    baseline, shares = selection.best_baseline, selection.weights
    names = {name: ensemble_name(selection) if name == ENSEMBLE else name for name in shares}
    if len(shares) > 1:
        choice = "a blend of " + joined([f"{share:.0%} {names[name]}" for name, share in shares.items()])
    else:
        choice = f"the {names[ENSEMBLE]}" if ENSEMBLE in shares else next(iter(shares))
    against = f"{gap(test, RECOMMENDED, baseline)} {baseline}, the best baseline before the test"
    if not winners and set(shares) == {baseline}:
        return [f"Use {choice}, a baseline that did best on earlier data."]
    if not winners:
        return [f"Use {choice}: on test it did {against}."]
    losses = joined([f"{gap(test, RECOMMENDED, name)} {name}" for name in winners])
    if baseline not in winners:
        losses += ", which won only in hindsight" + ("" if set(shares) == {baseline} else f", though {against}")
    return [
        f"The recommendation lost on test: by {label} it did {losses}.",
        f"Still, use {choice}, which was chosen on earlier data, and watch {joined(winners)} as new values come in.",
    ]


def _how_far_off(metrics: Mapping[str, float], in_percent: str) -> str:
    units = f"{number(metrics.get('mae'))} in the data's units"
    # Where every actual is zero, nothing can be put in percent of them.
    if in_percent not in metrics or "bias" not in metrics:
        return f"Its test forecasts were typically off by {units}."
    bias, label = metrics["bias"], "sMAPE" if in_percent == "smape" else "WAPE"
    lean = f"{percent(abs(bias))} {'high' if bias > 0 else 'low'}" if abs(bias) >= _NO_LEAN else "neither high nor low"
    return (
        f"Its test forecasts were typically {percent(metrics[in_percent])} off ({label}), or {units}, and ran {lean}."
    )


def _lstm(selection: Selection, test: Evaluation, label: str) -> str:
    comparison, baseline = test.lstm.comparison, selection.best_baseline
    difference, margin = comparison.difference, comparison.margin
    # The stored scores include a dominant series and the comparison does not, so no percentage can be made of the two.
    base = 0.0 if test.dominant else test.scores[baseline].get(ALL, 0.0)
    if margin is None:
        sureness = f"only {evidence(comparison)}"
    else:
        ends = sorted((difference - margin, difference + margin), reverse=comparison.better)
        sureness = f"with {CONFIDENCE} confidence, between {' and '.join(_amount(end, base) for end in ends)}"
    lead = f"{_amount(difference, base)} than" if _differs(difference, base) else "as well as"
    rival = baseline if base else f"{baseline} in {label}"
    sentence = _LSTM[comparison.standing].format(
        network=ensemble_name(selection), gap=lead, baseline=rival, sureness=sureness
    )
    if comparison.better:
        return sentence if ENSEMBLE in selection.weights else f"{sentence} It was left out for its earlier scores."
    if ENSEMBLE in selection.weights and len(selection.weights) > 1:
        return f"{sentence} It is in the blend because different methods' errors tend to cancel."
    return sentence


def _amount(difference: float, base: float) -> str:
    """In percent of `base`, or as it is where that is zero."""
    size = percent(100 * abs(difference) / base) if base else number(abs(difference))
    # A score cannot fall below zero, though the end of a wide interval can.
    return f"{'100%' if base and difference < -base else size} {'worse' if difference > 0 else 'better'}"


def _differs(difference: float, base: float) -> bool:
    return 100 * abs(difference) > _SAME * base
