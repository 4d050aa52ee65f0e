import numpy as np
import pytest
from planted import panel_of, split_of, walks

from lstmsweep.objectives import StudyProtocol, block_length, default_block, default_ends, future_block
from lstmsweep.search_spaces import InputError


def test_the_validation_block_holds_no_test_value():
    split = split_of(panel_of([np.arange(20), np.arange(100, 112)]), 3)
    assert split.validation.panel.values.tolist() == [*range(17), *range(100, 109)]
    assert split.validation.actuals.tolist() == [[14, 15, 16], [106, 107, 108]]
    assert split.validation.training.values.tolist() == [*range(14), *range(100, 106)]
    assert split.test.actuals.tolist() == [[17, 18, 19], [109, 110, 111]]


def test_a_long_block_is_forecast_from_rolling_origins():
    block = split_of(panel_of([np.arange(50)]), 4, test="20%", step=3).test
    assert block.origins.tolist() == [40, 43, 46]
    assert block.actuals[-1].tolist() == [46, 47, 48, 49]


def test_shared_ends_put_the_blocks_on_the_same_dates():
    panel = panel_of(
        [np.arange(30), np.arange(10, 30), np.arange(30), np.arange(29), np.arange(15)], starts=[0, 10, 0, 0, 0]
    )
    assert default_ends(panel) == "shared"
    split = split_of(panel, 3, ends="shared")
    np.testing.assert_array_equal(split.test.actuals, [[27, 28, 29]] * 3 + [[27, 28, np.nan]])
    assert split.set_aside == {"ended before the validation block, so used for training only": ("s0004",)}
    assert split.validation.training.series(4).tolist() == list(range(15))
    assert future_block(panel, StudyProtocol(3, "3", "3", ends="shared")).origins.tolist() == [30, 20, 30, 30]


def test_a_series_too_short_to_score_is_named_and_still_forecast():
    panel = panel_of([np.arange(20), [1, 2, 3]])
    split = split_of(panel, 3)
    assert split.set_aside == {"too short or too empty to score": ("s0001",)}
    assert split.test.series.tolist() == split.validation.series.tolist() == [0]
    assert future_block(panel, StudyProtocol(3, "3", "3")).series.tolist() == [0, 1]


def test_few_series_get_enough_origins_by_default():
    many, one = panel_of(walks(200, 100)), panel_of(walks(1, 1000))
    assert default_block(many, 6) == "6"
    length = default_block(one, 6)
    assert int(length) <= 200
    assert len(split_of(one, 6, length, length).validation) >= 100


def test_blocks_that_leave_nothing_to_train_on_are_refused():
    with pytest.raises(InputError, match="No series is long enough"):
        split_of(panel_of([np.arange(12)]), 6)


def test_a_block_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 50,000,000"):
        split_of(panel_of(walks(1, 100_000)), 5000, test=40_000, step=1)


@pytest.mark.parametrize("given", ["0", "-3", "1.5", "100%", "a year"])
def test_a_length_is_a_count_or_a_percentage(given):
    assert [block_length(each, "--test") for each in (12, " 012", "20.0 %")] == ["12", "12", "20%"]
    with pytest.raises(InputError, match="--test takes a count"):
        block_length(given, "--test")
