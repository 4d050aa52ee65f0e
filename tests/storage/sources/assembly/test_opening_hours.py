"""Days and hours that are always closed are no steps."""

import numpy as np
import pandas as pd
import pytest

import lstmsweep
from lstmsweep.objectives.features.seasons import seasons_of
from lstmsweep.storage import fingerprint, write_panel
from lstmsweep.storage.studies.panel_file import read_panel

DAYS, HOURS = pd.date_range("2023-01-02", periods=280), pd.date_range("2023-01-02", periods=24 * 70, freq="h")
QUARTERS = pd.date_range("2023-01-02", periods=96 * 42, freq="15min")


def frame_on(times):
    return pd.DataFrame({"ds": times, "y": np.random.default_rng(0).integers(1, 60, len(times))})


@pytest.mark.parametrize(
    ("times", "seasons"),
    [
        (DAYS[DAYS.dayofweek != 6], (6, 312)),
        (DAYS[DAYS.dayofweek != 0], (6, 312)),
        (DAYS[~DAYS.dayofweek.isin([4, 5])], (5, 260)),
        (DAYS[DAYS.dayofweek.isin([0, 2, 4])], (3, 156)),
        (DAYS[DAYS.dayofweek > 4], (2, 104)),
        (HOURS[HOURS.hour.isin(range(8, 20))], (12, 84)),
        (HOURS[HOURS.hour.isin(range(9, 17)) & (HOURS.dayofweek < 5)], (8, 40)),
        (HOURS[HOURS.hour.isin([9, 10, 11, 14, 15, 16]) & (HOURS.dayofweek < 6)], (6, 36)),
        (HOURS[HOURS.hour.isin([20, 21, 22, 23, 0, 1])], (6, 42)),
        (HOURS[HOURS.dayofweek < 5], (24, 120)),
        (HOURS[(HOURS.hour >= 9) & (HOURS.hour < np.array([18] * 5 + [13, 0])[HOURS.dayofweek])], (49,)),
        (QUARTERS[QUARTERS.hour.isin(range(7, 21)) & (QUARTERS.dayofweek < 5)], (56, 280)),
    ],
)
def test_only_open_steps_are_read_and_continued(tmp_path, times, seasons):
    panel = lstmsweep.check(frame_on(times[:-9])).panel
    assert (panel.season, seasons_of(panel.calendar), np.isnan(panel.values).any()) == (seasons[0], seasons, False)
    assert list(pd.to_datetime(panel.calendar.labels(panel.starts[0] + np.arange(len(times))))) == list(times)
    write_panel(panel, tmp_path / "panel")
    assert read_panel(tmp_path / "panel", fingerprint(panel)).calendar == panel.calendar


def test_empty_cells_close_a_day_and_zeros_do_not():
    frame = frame_on(DAYS)
    assert lstmsweep.check(frame.assign(y=frame.y.where(DAYS.dayofweek < 6))).panel.season == 6
    assert lstmsweep.check(frame.assign(y=frame.y.where(DAYS.dayofweek < 6, 0))).panel.season == 7


@pytest.mark.parametrize("options", [{"absent": "zero"}, {"every": "day", "combine": "sum"}])
def test_a_tills_closed_day_gets_no_zeros(options):
    days = DAYS[DAYS.dayofweek < 6]
    sold = pd.concat([frame_on(days).assign(item="a"), frame_on(days[::5]).assign(item="b")])
    table = lstmsweep.check(sold, **options).table
    assert list(pd.to_datetime(table.query("unique_id == 'b'").ds)) == list(days)
    assert table.y.sum() == sold.y.sum()


def test_a_stray_opening_is_named_and_stays_in_the_clean_table():
    frame = frame_on(DAYS[(DAYS.dayofweek < 6) | (DAYS == "2023-04-02")])
    found = lstmsweep.check(frame)
    assert found.panel.season == 6
    assert "2023-04-02" in dict(found.facts)["values in closed steps"]
    assert found.table.y.tolist() == frame.y.tolist()


def test_a_day_is_open_if_any_series_is_or_if_it_has_lately_been():
    shut = frame_on(DAYS[DAYS.dayofweek < 6]).assign(shop="town")
    assert lstmsweep.check(pd.concat([shut, frame_on(DAYS).assign(shop="station")])).panel.season == 7
    lately = frame_on(DAYS[(DAYS.dayofweek < 6) | (DAYS[-22] < DAYS)])
    assert lstmsweep.check(lately, absent="gap").panel.season == 7
