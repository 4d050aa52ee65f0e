"""`--holidays`, against dates that any calendar shows."""

import pandas as pd
import pytest

import lstmsweep

DAYS = pd.date_range("2023-01-01", "2023-12-31")


def marked(times, code, column="public_holiday"):
    table = lstmsweep.check(pd.DataFrame({"ds": times, "y": range(len(times))}), holidays=code).table
    return {ds[5:]: count for ds, count in zip(table.ds, table[column], strict=True) if count}


def test_a_region_has_its_own_holidays():
    national = {"01-01", "04-07", "04-10", "05-01", "05-18", "05-29", "10-03", "12-25", "12-26"}
    assert set(marked(DAYS, "DE")) == national
    assert set(marked(DAYS, "de-by")) >= national | {"01-06", "06-08", "11-01"}


def test_the_days_around_a_holiday_are_the_nearest_open_ones():
    days = DAYS[DAYS.dayofweek < 6]
    assert "04-29" in marked(days, "DE", "before_public_holiday")
    assert "05-02" in marked(days, "DE", "after_public_holiday")
    assert "12-31" in marked(DAYS, "DE", "before_public_holiday")


def test_hours_take_their_days_holiday_and_months_count_theirs():
    assert len(marked(pd.date_range("2023-07-01", "2023-07-09", freq="h"), "US")) == 24
    months = marked(pd.date_range("2023-01", periods=12, freq="MS"), "DE")
    assert months == {"01-01": 1, "04-01": 2, "05-01": 3, "10-01": 1, "12-01": 2}


def test_sundays_are_no_holidays_in_sweden():
    assert "02-12" not in marked(DAYS, "SE")
    assert "06-06" in marked(DAYS, "SE")


@pytest.mark.parametrize(
    ("times", "code", "message"),
    [(DAYS, "XX", "no known country"), (DAYS, "DE-XX", "regions are .*BY"), (range(1, 40), "DE", "needs dates")],
)
def test_what_has_no_holidays_is_refused(times, code, message):
    with pytest.raises(lstmsweep.InputError, match=message):
        marked(times, code)
