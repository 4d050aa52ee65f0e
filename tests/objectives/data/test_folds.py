import numpy as np
import pytest
from planted import panel_of, walks

from lstmsweep.objectives import StudyProtocol, default_validation, fold_blocks, joined, split_panel


def folds_of(panel, horizon, wanted=3, **rules):
    protocol = StudyProtocol(horizon, str(horizon), str(horizon), **rules)
    return fold_blocks(split_panel(panel, protocol), protocol, wanted)


@pytest.mark.parametrize(
    ("length", "wanted", "starts"),
    [(120, 3, [72, 84, 96]), (120, 1, [96]), (54, 3, [18, 24, 30]), (34, 3, [6, 10]), (28, 3, [4])],
)
def test_folds_follow_each_other_and_on_a_short_history_overlap_or_are_fewer(length, wanted, starts):
    folds = folds_of(panel_of(walks(2, length)), 12, wanted)
    assert [(each.starts[0], each.panel.lengths[0]) for each in folds] == [(start, start + 12) for start in starts]


def test_no_fold_holds_a_value_from_after_its_end_or_trains_on_its_own_period():
    # One series starts late, and one stops inside the first fold.
    rows = [*walks(3, 60), walks(1, 14)[0], walks(1, 46)[0]]
    for fold, start in zip(
        folds_of(panel_of(rows, starts=[0, 0, 0, 46, 0]), 4, ends="shared"), (44, 48, 52), strict=True
    ):
        assert (fold.training.ticks.max(), fold.panel.ticks.max()) == (start - 1, start + 3)


def test_the_joined_block_starts_at_the_first_fold_that_each_series_has():
    folds = folds_of(panel_of([*walks(3, 60), walks(1, 14)[0]], starts=[0, 0, 0, 46]), 4, ends="shared")
    block, rows = joined(folds)
    assert block.starts.tolist() == [44, 44, 44, 2]
    for fold, own in zip(folds, rows, strict=True):
        np.testing.assert_array_equal(block.actuals[own], fold.actuals)


@pytest.mark.parametrize(("test", "validation"), [("6", "6"), ("24", "24"), ("20%", "20%"), ("60", "20")])
def test_a_long_test_block_lengthens_validation_as_far_as_the_history_allows(test, validation):
    assert default_validation(panel_of(walks(100, 120)), 6, test) == validation
