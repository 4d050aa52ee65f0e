"""Times with a zone lie on the local clock, and are written with their offset."""

import numpy as np
import pandas as pd
import pytest

import lstmsweep
from lstmsweep.objectives import StudyProtocol, future_block
from lstmsweep.storage import Horizon, forecast_table


def load(times, spelt=True):
    """Each value is its own local hour."""
    return pd.DataFrame({"ds": [each.isoformat() for each in times] if spelt else times, "y": times.hour + 1.0})


@pytest.mark.parametrize("spelt", [True, False])
@pytest.mark.parametrize("step", ["h", "30min"])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Adelaide", "Asia/Kolkata", "UTC"])
def test_a_year_keeps_its_hours_in_place_and_is_written_as_it_was_read(zone, step, spelt):
    times = pd.date_range("2023-02-01", "2023-11-20", freq=step, tz=zone)
    found = lstmsweep.check(load(times, spelt))
    seen = ~np.isnan(found.panel.values)
    hours = found.panel.ticks % found.panel.season * 24 // found.panel.season
    assert (found.panel.values == hours + 1)[seen].all()
    assert found.table.ds.tolist() == [each.isoformat() for each in times]
    assert found.table.y.tolist() == (times.hour + 1).tolist()


@pytest.mark.parametrize("end", ["2023-03-25 23:00", "2023-03-26 01:00", "2023-10-28 23:00", "2023-10-29 01:00"])
def test_a_forecast_has_the_hours_that_really_come(end):
    times = pd.date_range("2023-01-10", end, freq="h", tz="Europe/Berlin")
    block = future_block(lstmsweep.check(load(times, spelt=False)).panel, StudyProtocol(48, "48", "48"))
    own_hours = (block.panel.starts[0] + block.positions) % 24
    table = forecast_table(Horizon.of(block), {"forecast": own_hours}, None)
    coming = pd.date_range(times[-1], periods=49, freq="h")[1:]
    assert table.ds.tolist() == [each.isoformat() for each in coming]
    assert table.forecast.tolist() == coming.hour.tolist()


def test_timezone_moves_utc_to_a_local_clock_and_marks_bare_times():
    times = pd.date_range("2023-03-01", "2023-04-10", freq="h", tz="America/Chicago")
    for stamps in (times.tz_convert("UTC"), times.tz_localize(None)):
        table = lstmsweep.check(load(times).assign(ds=stamps), timezone="america/chicago").table
        assert table.ds.tolist() == [each.isoformat() for each in times]
    with pytest.raises(lstmsweep.InputError, match="no time zone"):
        lstmsweep.check(load(times), timezone="Berlin time")


def test_parquet_and_workbooks_keep_the_instants(tmp_path):
    times = pd.date_range("2023-10-20", "2023-11-03", freq="h", tz="Europe/London")
    found = lstmsweep.check(load(times, spelt=False))
    found.write(tmp_path / "clean.parquet")
    found.write(tmp_path / "clean.xlsx")
    assert pd.read_parquet(tmp_path / "clean.parquet").ds.tolist() == list(times)
    assert lstmsweep.check(tmp_path / "clean.xlsx").table.ds.tolist() == found.table.ds.tolist()


def test_abbreviations_and_objects_with_their_own_offsets_show_the_zone():
    times = pd.date_range("2023-03-01", "2023-04-10", freq="h", tz="America/Los_Angeles")
    objects = pd.Series([pd.Timestamp(each.isoformat()) for each in times], dtype=object)
    for stamps in (times.strftime("%b %d, %Y %I:%M %p %Z"), objects):
        assert lstmsweep.check(load(times).assign(ds=stamps)).table.ds.tolist() == [each.isoformat() for each in times]


def test_days_keep_their_local_date():
    days = pd.date_range("2023-03-01", periods=60, tz="Europe/Berlin")
    assert lstmsweep.check(load(days)).table.ds.tolist() == days.strftime("%Y-%m-%d").tolist()
