"""What else a study found, and what a reader must bear in mind. Both follow its answer."""

from collections.abc import Iterator

from lstmsweep.objectives import ALL, BEST_CONFIG, ENSEMBLE, NO_REGRESSORS, Contrast, Evaluation, Selection
from lstmsweep.search_spaces import METRICS
from lstmsweep.storage import Results

from .answers import answer, dominant_series, gap
from .terms import categories_by_size, ensemble_name, metric_label
from .text import counted, joined, number, printable, set_aside_lines, some_of

_REGRESSOR_ANSWERS = {
    "better": "In this period, the regressors helped: {found}, which is more than luck",
    "worse": "In this period, the regressors were no help, and did harm: {found}, which is more than luck",
    "tied": "The regressors have not proved themselves: {found} in this period, but that cannot be told from luck",
    "too little data": "There is too little data to say whether the regressors helped: {found}",
}


def verdict(results: Results) -> list[str]:
    found = answer(results)
    return [*found.sentences, found.next_step, *cautions(results), *findings(results)]


def findings(results: Results) -> list[str]:
    selection, test, metric = results.summary.selection, results.summary.test, metric_label(results)
    if not selection or not test:
        return []
    found = [
        *_hindsight(results, selection, test),
        *regressors_finding(results),
        _best_config(selection),
        *_edges(selection),
    ]
    found += _architectures(test, metric)
    if categories_by_size(results.summary):
        found.append(_categories(selection))
    if test.coverage:
        held = [f"the {level}% interval held {share:.0f}%" for level, share in test.coverage.items()]
        found.append(f"Around the recommended forecast, {joined(held)} of the test values.")
    return [printable(sentence) for sentence in found]


def regressors_finding(results: Results) -> Iterator[str]:
    if (test := results.summary.test) and (contrast := test.regressors):
        found = f"the best config did {gap(test, BEST_CONFIG, NO_REGRESSORS)} without them"
        sentence = _REGRESSOR_ANSWERS[contrast.comparison.standing].format(found=found)
        yield f"{sentence} ({metric_label(results)} {_scores(test, contrast)})."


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
    if summary.selection:
        score = f"the validation {metric_label(results)}"
        found = [*dominant_series(summary.selection.dominant, score, "the choices"), *found]
    for block, outcome in (("validation", summary.selection), ("test", summary.test)):
        if outcome and outcome.fallbacks:
            failed = [f"{name} on {count:,} series" for name, count in outcome.fallbacks.items()]
            found.append(f"On {block}, a simpler forecast stood in for {joined(failed)}.")
    if failures := sum(trial.score is None for trial in results.counted):
        found.append(f"{failures:,} of {counted(len(results.counted), 'trial')} failed.")
    if summary.test and summary.test.unscaled_series and METRICS[summary.protocol.metric].divisor == "series":
        found.append(
            f"Test {metric_label(results)} leaves out {summary.test.unscaled_series:,} series whose scale is zero."
        )
    found += [f"{line}." for line in set_aside_lines(summary.data.set_aside)]
    return [printable(sentence) for sentence in found]


def _scores(test: Evaluation, contrast: Contrast) -> str:
    first, second = (test.scores[name].get(ALL) for name in (contrast.first, contrast.second))
    return f"{number(first)}, against {number(second)}"


def _hindsight(results: Results, selection: Selection, test: Evaluation) -> Iterator[str]:
    """Names a baseline that beat both on the test, so that a win over one baseline is not read as a win over all."""
    names = (ENSEMBLE, test.lstm.second, *results.summary.plan.baselines)
    scores = {name: test.scores[name][ALL] for name in names if ALL in test.scores.get(name, {})}
    best = min(scores, key=scores.__getitem__, default=ENSEMBLE)
    if best not in names[:2]:
        lead = f"{gap(test, best, ENSEMBLE)} the {ensemble_name(selection)} alone"
        yield f"In hindsight the best baseline was {best}, which did {lead}."


def _edges(selection: Selection) -> Iterator[str]:
    if selection.edges:
        edges = [f"the {end} {key} ({selection.best.config.settings[key]})" for key, end in selection.edges.items()]
        flags = joined([f"--{key}" for key in selection.edges])
        yield f"It lies at the edge of the space, with {joined(edges)}. Try widening {flags}."


def _best_config(selection: Selection) -> str:
    sentence, others = f"The best config is {selection.best.config}.", selection.finalists[1:]
    if not others:
        return sentence
    if all(each.against_best.margin is None for each in others):
        return f"{sentence} There is too little validation data to tell it from the other finalists."
    if not (tied := sum(each.tied for each in others)):
        return f"{sentence} On validation it beat every other finalist."
    rivals = "every other finalist" if tied == len(others) else f"{tied} of {len(others)} other finalists"
    return f"{sentence} On validation it is tied with {rivals}."


def _architectures(test: Evaluation, metric: str) -> Iterator[str]:
    if not test.architectures:
        return
    clear = [each for each in test.architectures if each.comparison.better or each.comparison.worse]
    if all(each.comparison.margin is None for each in test.architectures):
        yield "There is too little data to say which architecture is best."
    elif not clear:
        yield "In this period, the architectures cannot be told apart at equal settings."
    for each in clear:
        yield (
            f"In this period, {each.first} did {gap(test, each.first, each.second)} {each.second} at equal settings, "
            f"which is more than luck ({metric} {_scores(test, each)})."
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
