import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives.features.typos import without_typos

CALM = 100 + np.random.default_rng(0).normal(size=60)


def mended_at(changes, season=1, fitted=60):
    values = CALM.copy()
    values[list(changes)] = list(changes.values())
    found = without_typos(panel_of([CALM, values], season), np.array([60, fitted]))
    np.testing.assert_array_equal(found[:60], CALM)
    mended = np.flatnonzero(found[60:] != values)
    assert found[60:][mended] == pytest.approx(100, abs=5)
    return mended.tolist()


@pytest.mark.parametrize("position", [0, 1, 5, 30, 59])
def test_a_lone_spike_gives_way_to_its_neighbours(position):
    assert mended_at({position: 1e5}) == [position]


def test_a_dip_is_mended_and_a_mere_peak_is_not():
    assert mended_at({20: 0.001, 40: 300}) == [20]


def test_spikes_that_come_back_are_part_of_the_series():
    assert mended_at({20: 1e4, 32: 1e4}, season=12) == [20]
    assert mended_at({20: 1e4, 31: 1e4, 45: 1e4}, season=12) == [20, 31]


def test_a_change_of_level_loses_only_its_first_value():
    assert mended_at(dict(zip(range(30, 60), 5000 + CALM, strict=False))) == [30]


def test_values_of_the_block_judge_no_earlier_one():
    assert mended_at({0: 1e5}, fitted=2) == []
