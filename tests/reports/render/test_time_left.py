import pytest

from lstmsweep.reports.render.time_left import TimeLeft


def searching(*seconds):
    left = TimeLeft({"folds": 15, "curves": 3, "test": 20})
    left.begin("search", 40)
    for each in seconds:
        left.record(1, each)
    return left


def test_the_time_left_is_that_of_every_stage_to_come():
    assert searching().seconds() is None
    assert searching(2, 2).seconds() == pytest.approx(2 * (38 + 15 + 3 + 20))


def test_a_timeout_shortens_only_its_own_stage():
    assert searching(2, 2).seconds(stage_limit=5) == pytest.approx(5 + 2 * 38)


def test_a_stage_brings_its_real_work_and_drops_those_that_were_skipped():
    left = searching(2, 2)
    left.begin("curves", 1)
    assert left.seconds() == pytest.approx(2 * (1 + 20))


def test_a_slow_start_is_forgotten():
    assert searching(30, *[2] * 39).seconds() == pytest.approx(2 * 38, rel=0.05)
