"""What a study found, in plain sentences. The first is the answer."""

from collections.abc import Iterator, Mapping

from lstmsweep.objectives import ALL, ENSEMBLE, RECOMMENDED, Comparison, Contrast, Evaluation, Selection
from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Results

from .terms import categories_by_size, effect, metric_label
from .text import counted, joined, number, printable, set_aside_lines, some_of

_LSTM_ANSWERS = {
    "better": "The LSTM beat {baseline}, the baseline that was best on validation, by more than one period's luck.",
    "worse": "The LSTM adds nothing in this period: it did worse than {baseline}, the baseline that was best on "
    "validation.",
    "tied": "The LSTM adds nothing measurable in this period: it cannot be told from {baseline}, the baseline that was "
    "best on validation.",
    "too little data": "There is too little data to say whether the LSTM adds anything to {baseline}, the baseline "
    "that was best on validation.",
}
_LUCKY_ANSWER = (
    "The LSTM was {side} {baseline} in this period, but that cannot be told from luck: a lead of this size can come "
    "and go from one period to the next. {baseline} was the best baseline on validation."
)
_REGRESSOR_ANSWERS = {
    "better": "In this period, the regressors helped",
    "worse": "In this period, the regressors were no help, and did harm",
    "tied": "In this period, the regressors were no help that can be told from noise",
    "too little data": "There is too little data to say whether the regressors helped",
}
_UNTESTED = {
    "running": "This study is still running, so it has no test score yet.",
    "interrupted": "This study was interrupted, so it has no test score yet.",
    "search only": "This study only searched, so it has no test score.",
}


def verdict(results: Results) -> list[str]:
    return [*answer(results), *findings(results), *cautions(results)]


def answer(results: Results) -> list[str]:
    """Whether the LSTM is any good, how sure that is, and what to deploy."""
    selection, test, metric = results.summary.selection, results.summary.test, metric_label(results)
    if not selection or not test:
        return [_UNTESTED[results.state], *_so_far(results)]
    baseline = selection.best_baseline
    return [
        _lstm_answer(test.lstm.comparison, baseline),
        f"The LSTM ensemble has a test {metric} of {_scores(test, test.lstm)} for {baseline} "
        f"({effect(test.lstm.comparison)}). Lower is better.",
        *_dominant(test.dominant, f"the test {metric}", "that comparison"),
        *_hindsight(results, test, baseline),
        f"Deploy the recommended forecast: {_recommended(selection)}, chosen before the test. "
        f"{_against_baseline(test, baseline, metric)}",
    ]


def findings(results: Results) -> list[str]:
    selection, test, metric = results.summary.selection, results.summary.test, metric_label(results)
    if not selection or not test:
        return []
    found = [_best_config(selection), *_architectures(test, metric)]
    if contrast := test.regressors:
        found.append(
            f"{_REGRESSOR_ANSWERS[contrast.comparison.standing]}: with them best_config has a test {metric} of "
            f"{_scores(test, contrast)} without ({effect(contrast.comparison)})."
        )
    if categories_by_size(results.summary):
        found.append(_categories(selection))
    if test.coverage:
        held = [f"the {level}% interval held {share:.0f}%" for level, share in test.coverage.items()]
        found.append(f"Around the recommended forecast, {joined(held)} of the test values.")
    return [printable(sentence) for sentence in found]


def cautions(results: Results) -> list[str]:
    """What a reader must know before trusting the rest."""
    summary, found = results.summary, []
    if summary.extension:
        state = "is running" if results.running else "was interrupted"
        found.append(f"An extension of this study {state}. These are the results from before it.")
    elif results.searched_since_test and summary.candidates:
        found.append(
            f"The search has gone on since the test. The choices and test scores are those that were made from "
            f"{counted(summary.candidates.trials, 'earlier trial')}."
        )
    if summary.looks > 1 and summary.test:
        found.append(
            f"The test block has been looked at {summary.looks} times. Choices made after the first look may have "
            "followed it, so these test scores may flatter."
        )
    elif summary.looks and not summary.test:
        found.append(f"The test block was looked at {counted(summary.looks, 'time')} before the study was extended.")
    if summary.selection and summary.selection.edges:
        settings = summary.selection.best.config.settings
        edges = [f"the {end} {key} ({settings[key]})" for key, end in summary.selection.edges.items()]
        flags = joined([f"--{key}" for key in summary.selection.edges])
        found.append(f"The best config lies at the edge of the space, with {joined(edges)}. Try widening {flags}.")
    if summary.selection:
        found += _dominant(summary.selection.dominant, f"the validation {metric_label(results)}", "the choices")
    for block, outcome in (("validation", summary.selection), ("test", summary.test)):
        if outcome and outcome.fallbacks:
            failed = [f"{name} on {count:,} series" for name, count in outcome.fallbacks.items()]
            found.append(f"On the {block} block, a simpler forecast stood in for {joined(failed)}.")
    if failures := sum(trial.score is None for trial in results.counted):
        found.append(f"{failures:,} of {counted(len(results.counted), 'trial')} failed.")
    if summary.test and summary.test.unscaled_series and METRICS[summary.protocol.metric].divisor == "series":
        found.append(
            f"Test {metric_label(results)} leaves out {summary.test.unscaled_series:,} series whose scale is zero."
        )
    found += [f"{line}." for line in set_aside_lines(summary.data.set_aside)]
    return [printable(sentence) for sentence in found]


def _lstm_answer(comparison: Comparison, baseline: str) -> str:
    if comparison.standing == "tied" and comparison.leads_in_period:
        return _LUCKY_ANSWER.format(side="ahead of" if comparison.difference < 0 else "behind", baseline=baseline)
    return _LSTM_ANSWERS[comparison.standing].format(baseline=baseline)


def _dominant(shares: Mapping[str, float], score: str, use: str) -> Iterator[str]:
    if shares:
        named = printable(joined([f'"{series}" holds {share:.0%}' for series, share in shares.items()]))
        yield f"The series {named} of {score}, so {'it is' if len(shares) == 1 else 'they are'} left out of {use}."


def _so_far(results: Results) -> list[str]:
    if not (board := results.leaderboards[ALL]):
        return ["No trial has been scored."]
    return [
        f"After {counted(len(results.counted), 'trial')}, the best validation {metric_label(results)} is "
        f"{number(board[0].score)} ({board[0].config}).",
        "That score picked its own winner, so it flatters. Nothing has been compared with a baseline.",
    ]


def _scores(test: Evaluation, contrast: Contrast) -> str:
    first, second = (test.scores[name].get(ALL) for name in (contrast.first, contrast.second))
    return f"{number(first)}, against {number(second)}"


def _hindsight(results: Results, test: Evaluation, baseline: str) -> Iterator[str]:
    """Names a baseline that beat both on the test, so that a win over one baseline is not read as a win over all."""
    names = (ENSEMBLE, baseline, *results.summary.plan.baselines)
    scores = {name: test.scores[name][ALL] for name in names if ALL in test.scores.get(name, {})}
    best = min(scores, key=scores.__getitem__, default=baseline)
    if best not in (ENSEMBLE, baseline):
        yield f"In hindsight {best} did better than both: test {metric_label(results)} {number(scores[best])}."


def _recommended(selection: Selection) -> str:
    shares = {"the LSTM ensemble" if name == ENSEMBLE else name: share for name, share in selection.weights.items()}
    if len(shares) == 1:
        return f"{next(iter(shares))} alone"
    return "a blend of " + joined([f"{name} ({share:.0%})" for name, share in shares.items()])


def _against_baseline(test: Evaluation, baseline: str, metric: str) -> str:
    ours, theirs = (test.scores[name].get(ALL) for name in (RECOMMENDED, baseline))
    if ours is None or not theirs or ours == theirs:
        return f"Its test {metric} is {number(ours)}."
    side = "below" if ours < theirs else "above"
    return f"Its test {metric} is {number(ours)}, {abs(ours / theirs - 1):.1%} {side} that of {baseline}."


def _best_config(selection: Selection) -> str:
    sentence, others = f"The best config is {selection.best.config}.", selection.finalists[1:]
    if not others:
        return sentence
    if all(each.against_best.margin is None for each in others):
        return f"{sentence} There is too little validation data to tell it from the other finalists."
    if tied := sum(each.tied for each in others):
        return f"{sentence} On the folds it is tied with {tied} of {counted(len(others), 'other finalist')}."
    return f"{sentence} On the folds it beat every other finalist."


def _architectures(test: Evaluation, metric: str) -> Iterator[str]:
    if not test.architectures:
        return
    clear = [each for each in test.architectures if each.comparison.better or each.comparison.worse]
    if all(each.comparison.margin is None for each in test.architectures):
        yield "There is too little data to say which architecture is best."
    elif not clear:
        widest = max(test.architectures, key=lambda each: abs(each.comparison.difference))
        yield (
            f"In this period, the architectures cannot be told apart at equal settings. Furthest apart in test "
            f"{metric} are {widest.first} and {widest.second} ({effect(widest.comparison)})."
        )
    for each in clear:
        yield (
            f"In this period, {each.first} did {each.comparison.standing} than {each.second} at equal settings: test "
            f"{metric} {_scores(test, each)} ({effect(each.comparison)})."
        )


def _categories(selection: Selection) -> str:
    winners = selection.category_winners
    judged = {name: each.against_best for name, each in winners.items() if each.against_best}
    judged = {name: each for name, each in judged.items() if each.margin is not None}
    if not judged:
        return "There is too little data to say whether any category needs a config of its own."
    rest = f" {len(winners) - len(judged):,} of the {len(winners):,} categories could not be judged."
    rest = rest if len(judged) < len(winners) else ""
    if better := [name for name, each in judged.items() if each.better]:
        return f"On validation, a category's own winner clearly beats the best config in: {some_of(better)}.{rest}"
    return f"On validation, no category's own winner clearly beats the best config there.{rest}"
