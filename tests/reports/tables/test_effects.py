"""What mattered, on searches whose true effects are planted."""

from dataclasses import replace

import numpy as np
import pytest
from planted_studies import changed

from lstmsweep.objectives import Trial
from lstmsweep.reports.tables.conclusions import conclusions
from lstmsweep.reports.tables.effects import seed_noise, setting_effects
from lstmsweep.search_spaces import Config, Network, overridden


def searched(shop, counts, noise=0.01, seed=0):
    """`counts` networks of each (units, window). A window of 6 is 20% worse, and units do nothing."""
    random, trials = np.random.default_rng(seed), []
    for units, window in (pair for pair, count in counts.items() for _ in range(count)):
        score = 10 * (1.2 if window == 6 else 1) * np.exp(random.normal(0, noise))
        network = Network("single", units, window, round(random.uniform(0.001, 0.01), 6))
        trials.append(Trial(len(trials), Config(network, 8), {4: {"all": 1.1 * score}, 8: {"all": score}}))
    space = overridden(shop.summary.plan.space, {"learning_rate": {"low": 0.001, "high": 0.01}})
    return replace(changed(shop, plan={"space": space}, selection=None, test=None), found_trials=trials)


def said(results):
    return dict(conclusions(results).lines)


MOSTLY_TOGETHER = {(16, 6): 7, (16, 12): 2, (32, 6): 2, (32, 12): 7}


def test_a_setting_is_not_credited_with_the_effect_of_one_that_it_mostly_went_with(shop):
    results = searched(shop, MOSTLY_TOGETHER)
    effects = {each.setting: each for each in setting_effects(results)}
    assert [(each.label, each.networks) for each in effects["window"].levels] == [("6", 9), ("12", 9)]
    assert effects["window"].levels[0].worse == pytest.approx(20, abs=1.5)
    assert max(each.worse for each in effects["units"].levels) < 1.5
    assert said(results)["window"].startswith("It mattered: 6 (9 networks) did")
    assert said(results)["epochs"] == "It mattered: 4 (18 networks) did 10% worse than 8 (18)."
    assert "mattered" not in said(results)["units"]


def test_settings_that_always_went_together_get_no_conclusion(shop):
    found = said(searched(shop, {(16, 6): 9, (32, 12): 9}))
    assert found["units"] == "Cannot tell: it went together with window in the search."
    assert found["window"] == "Cannot tell: it went together with units in the search."


def test_few_trials_or_much_noise_give_no_conclusion_and_little_noise_gives_a_bound(shop):
    assert "too few trials" in said(searched(shop, dict.fromkeys(MOSTLY_TOGETHER, 1)))["window"]
    assert said(searched(shop, MOSTLY_TOGETHER, noise=0.3))["units"].endswith("which is within the noise.")
    assert said(searched(shop, MOSTLY_TOGETHER, noise=0.001))["units"].startswith("It made little difference")


def test_settings_that_do_nothing_are_seldom_said_to_matter(shop):
    studies = [setting_effects(searched(shop, MOSTLY_TOGETHER, 0.05, seed)) for seed in range(200)]
    false = [any(each.mattered for each in found if each.setting in ("units", "learning_rate")) for found in studies]
    assert np.mean(false) <= 0.05


def test_the_noise_between_seeds_is_that_of_two_scores_of_each_finalist(shop):
    changes = np.log(np.array([10.75, 10.85, 12.75]) / [10.1, 10.0, 10.2])
    assert seed_noise(shop) == pytest.approx(100 * changes.std(ddof=1) / np.sqrt(2))
    # The planted scores follow the settings exactly, but by less than that noise.
    assert "mattered" not in said(shop)["window"]
