import pytest

from lstmsweep.reports.render.time_left import TimeLeft, Work


def searching(*seconds):
    left = TimeLeft({"folds": [Work(15)], "curves": [Work(3)], "test": [Work(17), Work(3, "ets")]})
    left.begin("search", [Work()] * 40)
    for each in seconds:
        left.record(Work(), each)
    return left


def test_the_time_left_is_that_of_every_stage_to_come():
    assert searching(2, 2, 2).seconds() == pytest.approx(2 * (37 + 15 + 3 + 20))


def test_a_timeout_shortens_only_its_own_stage():
    assert searching(2, 2, 2).seconds(stage_limit=5) == pytest.approx(5 + 2 * 38)


def test_a_stage_brings_its_real_work_and_drops_those_that_were_skipped():
    left = searching(2, 2, 2)
    left.begin("curves", [Work()])
    assert left.seconds() == pytest.approx(2 * (1 + 20))


def test_a_slow_baseline_has_its_own_pace():
    left = searching(2, 2, 2)
    left.begin("folds", [Work(1.5, "ets")] * 2)
    left.record(Work(1.5, "ets"), 50)
    assert left.seconds() == pytest.approx(50 + 2 * (3 + 17) + 100)


def test_a_slow_start_is_not_taken_for_the_pace():
    assert searching().seconds() is searching(30).seconds() is None
    assert searching(30, *[2] * 39).seconds() == pytest.approx(2 * 38, rel=0.05)
    assert searching(600).seconds() == pytest.approx(600 * 77)
