import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives import Scales
from lstmsweep.objectives.features.scales import NO_SCALES


def bounds(scales):
    return np.column_stack([scales.columns["lowest"], scales.columns["highest"]]).tolist()


@pytest.mark.parametrize(
    ("now", "expected"),
    [([500, 600], [0, 900]), ([800, 5000], [0, 900]), ([0, 0.2, 0.9], [0, 0.9]), ([0, 2e5, 9e5], [0, 9e5])],
    ids=["a part of its history", "grown", "in thousands", "in thousandths"],
)
def test_a_series_keeps_its_saved_scales_unless_its_sizes_are_all_new(now, expected):
    saved = Scales.fit(panel_of([[0, 200, np.nan, 900]]))
    assert bounds(saved.over(Scales.fit(panel_of([now, [300, 400]])))) == [expected, [300, 400]]


def test_scales_are_matched_by_id_and_not_by_place():
    later = Scales.fit(panel_of([[1, 9], [3, 4]]).take(np.array([1])))
    assert bounds(Scales.fit(panel_of([[1, 9], [2, 8]])).over(later)) == [[2, 8]]
    assert bounds(NO_SCALES.over(later)) == [[3, 4]]
