import numpy as np
import pytest
from scipy.stats import norm

from lstmsweep.objectives import Forecast, blended
from lstmsweep.objectives.data.protocol import PROBABILITIES


def networks_at(centre, origins=1):
    """Their 95% interval reaches 9.8 to each side."""
    point = np.full((origins, 4), float(centre))
    return Forecast(point, point, {each: point + 5 * norm.ppf(each) for each in PROBABILITIES})


@pytest.mark.parametrize("share", [0, 0.75])
def test_the_networks_quantiles_move_with_the_mean(share):
    found = blended([(networks_at(100), share), (Forecast(np.full((1, 4), 108.0)), 1 - share)])
    expected = networks_at(108 - 8 * share)
    np.testing.assert_allclose([found.point, found.mean], [expected.point, expected.mean])
    np.testing.assert_allclose(found.interval(80), expected.interval(80))


def test_a_baseline_gives_way_only_where_it_has_gone_astray():
    typo, old_level, peak, usual = [100, 5000, 100, 100], [20] * 4, [100, 100, 100, 130], [104] * 4
    baseline = Forecast(np.array([typo, old_level, peak, usual], float))
    found = blended([(networks_at(100, 4), 0), (baseline, 1)])
    np.testing.assert_allclose(found.point, [[100] * 4, [100] * 4, peak, usual])


def test_a_forecast_with_quantiles_of_its_own_keeps_its_weight():
    found = blended([(networks_at(100), 0.5), (networks_at(200), 0.5)])
    np.testing.assert_allclose(found.interval(80), networks_at(150).interval(80))
