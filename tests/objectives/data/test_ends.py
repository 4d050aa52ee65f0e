"""No default lets a series train on a period that another is scored in."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import panel_of, split_of

from lstmsweep.objectives import StudyProtocol, future_block
from lstmsweep.options import RunOptions
from lstmsweep.steps.prepare import prepare
from lstmsweep.storage import Reading, read_data

MONTHS = pd.date_range("1980-01-01", periods=600, freq="MS")


def prepared(spans, times=MONTHS, **options):
    """A study's split of a series for each (first, stop). Every value is its own month's number, from 1."""
    frame = pd.concat(
        pd.DataFrame({"unique_id": f"s{number:02}", "ds": times[first:stop], "y": np.arange(first, stop) + 1.0})
        for number, (first, stop) in enumerate(spans)
    )
    return prepare(read_data(frame, Reading()), RunOptions.of({"horizon": 3, "test": 3, "validation": 3} | options))


def scored_months(block):
    return set(block.actuals[~np.isnan(block.actuals)])


@given(
    st.lists(st.tuples(st.integers(0, 150), st.integers(30, 60)), min_size=1, max_size=6), st.sampled_from([3, "10%"])
)
def test_by_default_no_month_is_both_trained_on_and_scored(lives, test):
    split = prepared([(first, first + length) for first, length in lives], test=test).split
    for block in (split.validation, split.test):
        assert not scored_months(block) & set(block.training.values)


@pytest.mark.parametrize("options", [{}, {"ends": "shared"}])
def test_staggered_series_end_where_most_still_run_and_a_stray_does_not_decide(options):
    stops = [*range(80, 90), 300]
    study = prepared([(0, stop) for stop in stops], **options)
    assert scored_months(study.split.test) == {82, 83, 84}
    assert len(np.unique(study.split.test.series)) == 9
    assert future_block(study.dataset.panel, study.protocol).origins.tolist() == [86, 86, 86, 86, 87, 88, 89, 300]


def test_series_from_different_years_are_all_scored():
    study = prepared([(0, 40), (0, 40), (100, 140), (200, 240)])
    assert (study.protocol.ends, study.split.set_aside) == ("own", {})


def test_undated_series_and_those_who_ask_keep_their_own_ends():
    spans = [(0, stop) for stop in range(80, 90)]
    assert prepared(spans, times=np.arange(600)).protocol.ends == "own"
    assert prepared(spans, ends="own").split.leaks


def test_a_stored_shared_protocol_keeps_the_commonest_end():
    panel = panel_of([np.arange(stop) for stop in (20, 20, 30, 31, 32)])
    assert scored_months(split_of(panel, 3, ends="shared").test) == {17, 18, 19}


def test_a_series_has_ended_only_after_a_longer_silence_than_it_has_had_before():
    frame = pd.concat(
        pd.DataFrame({"unique_id": name, "ds": MONTHS[places], "y": 1.5})
        for name, places in {
            "ended": np.arange(50),
            "late": np.arange(58),
            "running": np.arange(60),
            "running too": np.arange(60),
            "running also": np.arange(60),
            "summers": np.flatnonzero(np.arange(60) % 12 < 3),
        }.items()
    )
    panel = read_data(frame, Reading(absent="gap")).panel
    block = future_block(panel, StudyProtocol(3, "3", "3", ends="shared"))
    assert (block.series.tolist(), block.origins.tolist()) == ([1, 2, 3, 4, 5], [60] * 5)
