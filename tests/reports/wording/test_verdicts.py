import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from planted_studies import TIED, WORSE, changed, plant

from lstmsweep.objectives import CategoryWinner, Comparison, Contrast
from lstmsweep.reports import verdict
from lstmsweep.reports.wording.commands import next_step, repeat_command
from lstmsweep.reports.wording.suites import suite_verdict

BETTER, UNKNOWN = Comparison(-2.0, 0.5, 30, "series"), Comparison(-2.0, None, 2, "periods")


def against_theta(results, comparison):
    return changed(results, test={"lstm": Contrast("ensemble", "theta", comparison)})


def told(results):
    return " ".join(verdict(results))


@pytest.mark.parametrize(
    ("comparison", "opening", "effect"),
    [
        (BETTER, "The LSTM beat theta", "-2.00, 95% interval -2.50 to -1.50 over 30 series"),
        (WORSE, "The LSTM adds nothing in this period", "+2.00, 95% interval +1.50 to +2.50 over 30 series"),
        (TIED, "The LSTM adds nothing measurable in this period", "+0.10, 95% interval -0.40 to +0.60"),
        (UNKNOWN, "There is too little data to say", "-2.00, with no interval from only 2 periods"),
    ],
)
def test_the_first_sentence_judges_the_lstm_and_the_second_gives_the_effect(shop, comparison, opening, effect):
    first, second, *_ = verdict(against_theta(shop, comparison))
    assert first.startswith(opening)
    assert effect in second
    assert "test sMAPE" in second


def test_it_says_what_to_deploy_and_how_that_did(shop):
    scores = shop.summary.test.scores | {"recommended": {"all": 9.0}, "theta": {"all": 12.0}}
    text = told(changed(shop, test={"scores": scores}))
    assert "a blend of the LSTM ensemble (50%) and theta (50%)" in text
    assert "Its test sMAPE is 9.00, 25.0% below that of theta." in text
    assert "theta alone" in told(changed(shop, selection={"recommended": "theta", "weights": {"theta": 1.0}}))


def test_a_baseline_that_won_only_in_hindsight_is_not_hidden(shop):
    assert "hindsight" not in told(shop)
    lucky = changed(shop, test={"scores": shop.summary.test.scores | {"naive": {"all": 2.5}}})
    assert "In hindsight naive did better than both: test sMAPE 2.50." in verdict(lucky)


def test_ties_among_finalists_are_counted_and_never_made_from_too_little_data(shop):
    assert "tied with 1 of 2 other finalists" in told(shop)
    finalists = tuple(replace(each, against_best=UNKNOWN) for each in shop.summary.selection.finalists)
    text = told(changed(shop, selection={"finalists": finalists}))
    assert "too little validation data" in text
    assert "tied with" not in text


@pytest.mark.parametrize(
    ("comparison", "words"),
    [
        (BETTER, "In this period, single did better than stacked"),
        (WORSE, "In this period, single did worse than stacked"),
        (TIED, "In this period, the architectures cannot be told apart"),
        (UNKNOWN, "too little data to say which architecture"),
    ],
)
def test_architectures(shop, comparison, words):
    assert words in told(changed(shop, test={"architectures": (Contrast("single", "stacked", comparison),)}))


@pytest.mark.parametrize(
    ("comparison", "words"),
    [(BETTER, "the regressors helped:"), (TIED, "were no help"), (WORSE, "did harm"), (UNKNOWN, "whether the regr")],
)
def test_regressors(shop, comparison, words):
    test = {"scores": shop.summary.test.scores | {"no_regressors": {"all": 7.0}}}
    text = told(changed(shop, test=test | {"regressors": Contrast("best_config", "no_regressors", comparison)}))
    assert words in text
    assert "against 7.00 without" in text


def test_a_category_winner_is_named_only_when_it_clearly_wins(shop):
    assert "no category's own winner" in told(shop)
    judged = {"north": BETTER, "south": UNKNOWN, "west": None}
    winners = {name: CategoryWinner(0, shop.trials[0].config, each) for name, each in judged.items()}
    text = told(changed(shop, selection={"category_winners": winners}))
    assert "beats the best config in: north. 2 of the 3 categories could not be judged." in text


def test_cautions_appear_only_when_they_apply(shop):
    wary = changed(shop, looks=3, selection={"edges": {"units": "smallest"}}, test={"fallbacks": {"theta": 1200}})
    wary = replace(wary, found_trials=[*shop.trials[:-1], replace(shop.trials[-1], curves={}, failure="diverged")])
    cautions = ("looked at 3 times", "edge of the space, with the smallest units (16)", "theta on 1,200", "1 of 12 tr")
    for words in cautions:
        assert words in told(wary)
    assert len(verdict(wary)) == len(verdict(shop)) + len(cautions)


def test_untested_studies_say_why_and_what_to_do(tmp_path):
    stopped = plant(tmp_path, tested=False)
    command = (*stopped.summary.command, "--search-only")
    searched = changed(stopped, searched=True, plan={"search_only": True}, command=command)
    for results, words, action in (
        (stopped, "was interrupted", ["resume", "shop"]),
        (replace(stopped, running=True), "still running", ["report", "shop"]),
        (searched, "only searched", ["run", "shop.csv"]),
    ):
        assert words in verdict(results)[0]
        assert "the best validation sMAPE is 10.00" in told(results)
        assert shlex.split(next_step(results)[1]) == ["lstmsweep", *action, "--dir", str(tmp_path)]


def test_the_repeating_command_has_the_budget_that_was_spent(shop):
    def words(results, directory):
        return shlex.split(repeat_command(replace(results, folder=replace(shop.folder, directory=Path(directory)))))

    assert words(shop, "studies") == ["lstmsweep", "run", "shop.csv", "--trials", "12", "--ahead", "4"]
    timed_out = changed(shop, plan={"trials": 500, "ahead": 8}, command=("lstmsweep", "run", "Tom's $data.csv"))
    assert words(timed_out, "a b")[2:] == ["Tom's $data.csv", "--trials", "12", "--ahead", "8", "--dir", "a b"]


def test_across_studies_the_bad_news_comes_first(shop):
    studies = [changed(against_theta(shop, each), name=name) for name, each in (("won", BETTER), ("level", TIED))]
    first, second = suite_verdict(studies, {})
    assert "adds nothing measurable on level" in first
    assert second.endswith("best on validation on won.")


def test_a_lead_that_may_be_luck_is_told_as_that(shop):
    lucky = against_theta(shop, Comparison(-1.0, 1.5, 200, "series", periods=4, leads_in_period=True))
    assert told(lucky).startswith("The LSTM was ahead of theta in this period, but that cannot be told from luck")
    assert "over 200 series and 4 periods" in told(lucky)


def test_a_series_that_holds_most_of_the_score_is_named(shop):
    text = told(changed(shop, test={"dominant": {"newcomer": 0.93}}, selection={"dominant": {"a": 0.5, "b": 0.3}}))
    assert '"newcomer" holds 93% of the test sMAPE, so it is left out of that comparison' in text
    assert '"a" holds 50% and "b" holds 30% of the validation sMAPE, so they are left out of the choices' in text
