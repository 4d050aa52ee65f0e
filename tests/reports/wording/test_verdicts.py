import shlex
from dataclasses import replace

import pytest
from planted_studies import TIED, WORSE, changed, plant

from lstmsweep.objectives import CategoryWinner, Comparison, Contrast
from lstmsweep.reports import verdict
from lstmsweep.reports.wording.answers import answer
from lstmsweep.reports.wording.commands import next_step
from lstmsweep.reports.wording.suites import suite_verdict

BETTER, UNKNOWN = Comparison(-2.0, 0.5, 30, "series"), Comparison(-2.0, None, 2, "periods")


def against_theta(results, comparison):
    return changed(results, test={"lstm": Contrast("ensemble", "theta", comparison)})


def told(results):
    return " ".join(verdict(results))


def scoring(results, **scores):
    return changed(results, test={"scores": results.summary.test.scores | {k: {"all": v} for k, v in scores.items()}})


@pytest.mark.parametrize(
    ("comparison", "opening", "words"),
    [
        (BETTER, "The LSTM earned its place", "20% better than theta, which is more than luck (with 95% confidence"),
        (WORSE, "The LSTM did not earn its place", "(with 95% confidence, between 15% worse and 25% worse)"),
        (TIED, "The LSTM has not proved itself", "from luck (with 95% confidence, between 4.0% better and 6.0% worse)"),
        (UNKNOWN, "There is too little data to say", "20% better than theta (only 2 periods)"),
    ],
)
def test_the_third_sentence_judges_the_lstm_and_says_how_sure_that_is(shop, comparison, opening, words):
    sentence = answer(against_theta(scoring(shop, theta=10.0), comparison)).sentences[2]
    assert sentence.startswith(opening)
    assert words in sentence
    assert ("It is in the blend because" in sentence) == (comparison is not BETTER)


def test_it_opens_with_what_to_use_and_explains_its_names(shop):
    found = answer(scoring(shop, recommended=9.0, theta=12.0))
    assert found.sentences[0].startswith("Use a blend of 50% LSTM and 50% theta: on test it did 25% better than theta")
    assert found.terms == "theta: a smoothed level plus part of the trend. sMAPE: the average error in percent."
    alone = changed(scoring(shop, recommended=12.0, theta=12.0), selection={"weights": {"theta": 1.0}})
    assert verdict(alone)[0].startswith("Use theta, a baseline")


@pytest.mark.parametrize(("bias", "lean"), [(3.21, "3.2% high"), (-12.0, "12% low"), (0.3, "neither high nor low")])
def test_it_says_how_far_off_in_percent_and_in_units_and_which_way(shop, bias, lean):
    metrics = {"recommended": {"smape": 7.77, "wape": 21.0, "mae": 1234.5, "bias": bias}}
    results = changed(shop, test={"metrics": metrics})
    assert verdict(results)[1].endswith(f"typically 7.8% off (sMAPE), or 1,234 in the data's units, and ran {lean}.")
    assert "21% off (WAPE)" in verdict(changed(results, protocol={"metric": "mase"}))[1]
    assert "off by 2.00 in the data's" in told(changed(shop, test={"metrics": {"recommended": {"mae": 2.0}}}))


def test_a_recommendation_that_lost_says_so_first(shop):
    first, second, *_ = verdict(scoring(shop, recommended=15.0, theta=12.0))
    assert first == "The recommendation lost on test: by sMAPE it did 25% worse than theta."
    assert second.startswith("Still, use a blend")
    first = verdict(scoring(shop, recommended=9.0, theta=12.0, naive=6.0))[0]
    assert "50% worse than naive, which won only in hindsight, though 25% better than theta" in first


def test_a_baseline_that_beat_the_lstm_only_in_hindsight_is_not_hidden(shop):
    assert "hindsight" not in told(shop)
    lucky = scoring(shop, recommended=1.0, naive=2.0, ensemble=4.0)
    assert "In hindsight the best baseline was naive, which did 50% better than the LSTM alone." in verdict(lucky)


def test_scores_of_zero_are_told_without_percentages(shop):
    assert "did 3.00 worse than theta" in verdict(scoring(shop, recommended=3.0, theta=0.0))[0]
    assert "did as well as theta" in verdict(scoring(shop, recommended=0.0, theta=0.0))[0]


def test_ties_among_finalists_are_counted_and_never_made_from_too_little_data(shop):
    assert "tied with 1 of 2 other finalists" in told(shop)
    finalists = tuple(replace(each, against_best=UNKNOWN) for each in shop.summary.selection.finalists)
    text = told(changed(shop, selection={"finalists": finalists}))
    assert "too little validation data" in text
    assert "tied with" not in text


@pytest.mark.parametrize(
    ("comparison", "words"),
    [
        (BETTER, "better than stacked at equal settings, which is more than luck"),
        (TIED, "In this period, the architectures cannot be told apart"),
        (UNKNOWN, "too little data to say which architecture"),
    ],
)
def test_architectures(shop, comparison, words):
    assert words in told(changed(shop, test={"architectures": (Contrast("single", "stacked", comparison),)}))


@pytest.mark.parametrize(
    ("comparison", "words"),
    [
        (BETTER, "the regressors helped:"),
        (TIED, "not proved"),
        (WORSE, "did harm"),
        (UNKNOWN, "whether the regr"),
    ],
)
def test_regressors(shop, comparison, words):
    test = {"scores": shop.summary.test.scores | {"best_config": {"all": 4.8}, "no_regressors": {"all": 7.0}}}
    text = told(changed(shop, test=test | {"regressors": Contrast("best_config", "no_regressors", comparison)}))
    assert words in text
    assert "the best config did 31% better than without them" in text
    assert "(sMAPE 4.80, against 7.00)" in text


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
        assert shlex.split(next_step(results)[1][0]) == ["lstmsweep", *action, "--dir", str(tmp_path)]


def test_across_studies_the_bad_news_comes_first(shop):
    studies = [changed(against_theta(shop, each), name=name) for name, each in (("won", BETTER), ("level", TIED))]
    first, second = suite_verdict(studies, {})
    assert "has not proved itself on level" in first
    assert second.startswith("The LSTM earned its place on won")
    last = suite_verdict(studies, {"recommended": 9.0, "ensemble": 8.0, "naive": 20.0, "theta": 7.0})[-1]
    assert "of 9.00 and the LSTM alone of 8.00, against 7.00 for theta, the best baseline" in last


def test_a_lead_that_may_be_luck_is_told_as_that(shop):
    lucky = against_theta(shop, Comparison(-1.0, 1.5, 200, "series", periods=4, leads_in_period=True))
    assert "better than theta in this period, but that cannot be told from luck" in verdict(lucky)[2]


def test_a_series_that_holds_most_of_the_score_is_named(shop):
    text = told(changed(shop, test={"dominant": {"newcomer": 0.93}}, selection={"dominant": {"a": 0.5, "b": 0.3}}))
    assert '"newcomer" holds 93% of the test sMAPE, so it is left out of that comparison' in text
    assert '"a" holds 50% and "b" holds 30% of the validation sMAPE, so they are left out of the choices' in text
    # The scores include that series, so they are no base for a percentage of a difference that does not.
    assert "1.100 better than theta in sMAPE" in told(
        changed(against_theta(shop, Comparison(-1.1, 0.5, 30, "series")), test={"dominant": {"newcomer": 0.93}})
    )


def test_a_pretrained_baseline_may_have_seen_public_data(shop):
    entered = changed(shop, plan={"baselines": (*shop.summary.plan.baselines, "chronos")})
    warning = "Public data, M3 among it, may have been in the training data of chronos"
    assert warning not in told(shop)
    assert answer(entered).sentences[-1].startswith(warning)
    assert sum(warning in each for each in suite_verdict([entered, entered], {})) == 1
