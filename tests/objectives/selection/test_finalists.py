import numpy as np
import pytest
from planted import panel_of, split_of, walks

from lstmsweep.objectives import Entry, Forecast, Points, ranked, shortlist
from lstmsweep.search_spaces import Config, Network


def entry(trial, units, epochs=8, scaling="window"):
    return Entry(trial, Config(Network("single", units, 8, scaling=scaling), epochs), 10 + trial / 100)


def test_the_finalists_are_three_different_networks_with_the_scalings_in_turn():
    board = [entry(0, 8), entry(1, 8, epochs=4), entry(2, 16), entry(3, 24), entry(4, 32), entry(5, 40)]
    board += [entry(6, 8, scaling="log"), entry(7, 48)]
    assert [each.trial for each in shortlist(board)] == [0, 6, 2]
    assert [each.trial for each in shortlist([*board[:6], entry(60, 8, scaling="log")])] == [0, 2, 3]


@pytest.mark.parametrize(("handicap", "order"), [(1.001, [2, 0, 1, 3]), (1.3, [0, 1, 2, 3])])
def test_best_config_is_the_simplest_within_one_standard_error_of_the_best(handicap, order):
    points, random = Points.of(split_of(panel_of(walks(100, 30)), 4).validation), np.random.default_rng(0)
    errors = random.normal(size=points.actuals.shape)
    finalists = [entry(0, 64), entry(1, 16, epochs=8), entry(2, 16, epochs=4), entry(3, 4)]
    sizes = [errors, *(factor * random.permutation(errors) for factor in (handicap, handicap * 1.001, 2))]
    forecasts = {each: Forecast(points.actuals + size) for each, size in zip(finalists, sizes, strict=True)}
    parameters = {each.trial: each.config.network.units for each in finalists}
    assert [each.trial for each in ranked("mae", points, forecasts, parameters)] == order
