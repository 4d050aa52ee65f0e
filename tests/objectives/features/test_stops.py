import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives.features.stops import has_stopped

SELLING, GAP = [5.0] * 12, [np.nan]


@pytest.mark.parametrize(
    ("values", "stopped"),
    [
        (SELLING + [0] * 12, True),
        (SELLING + [0] * 11, False),
        (SELLING + [0] * 12 + [1], False),
        (SELLING + [0] * 6 + GAP * 9, False),
        (SELLING + [0] * 6 + GAP + [0] * 6, True),
        ([0] * 30 + SELLING + [0] * 12, True),  # The wait for its launch is no pause.
        (SELLING + [0] * 4 + SELLING + [0] * 12, False),
        (SELLING + [0] * 4 + SELLING + [0] * 13, True),
        ([1, 2] + [0] * 30, False),  # Too few sales to tell it from a rare one.
    ],
)
def test_a_stop_is_a_season_of_zeros_and_far_longer_than_any_pause(values, stopped):
    paused = [1] + [0] * 40 + [1, 0, 0]
    assert has_stopped(panel_of([paused, values], 12))[-1] == stopped


def test_a_summer_without_sales_is_no_stop_in_daily_data():
    assert not has_stopped(panel_of([[5.0] * 400 + [0] * 200], 7)).any()
