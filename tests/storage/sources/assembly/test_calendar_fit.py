"""Dates that would be mostly gaps on a daily calendar."""

import numpy as np
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, fingerprint, read_data, write_panel
from lstmsweep.storage.studies.panel_file import read_panel


def panel_on(*dates, **options):
    """Series that count their own rows, under a header that does not suggest an id."""
    parts = [
        pd.DataFrame({"gauge": f"g{i}", "date": each, "y": np.arange(len(each)) + 1.0}) for i, each in enumerate(dates)
    ]
    return read_data(pd.concat(parts), Reading(**options)).panel


def moved(freq, low, high, unit="D", seed=0):
    shifts = pd.to_timedelta(np.random.default_rng(seed).integers(low, high, 40), unit)
    return pd.date_range("2018-01-01", periods=40, freq=freq) + shifts


def fiscal(weeks, years=8, long_years=(2,)):
    lengths = np.resize(weeks, (years, 13 if len(weeks) == 1 else 12))
    lengths[list(long_years), -1] += 1
    return pd.Timestamp("2015-01-31") + pd.to_timedelta(7 * lengths.cumsum(), "D")


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("monthly", [moved("MS", 0, 28)]),
        ("monthly", [moved("MS", -4, 4)]),
        ("monthly", [moved("MS", 0, 28, seed=seed) for seed in range(4)]),
        ("monthly", [moved("MS", 0, 1), moved("MS", 14, 15), moved("MS", 14, 15)]),
        ("quarterly", [moved("QS", 0, 80)]),
        ("yearly", [moved("YS", 100, 300)]),
        ("weekly", [moved("W-MON", 0, 1), moved("W-MON", 2, 3), moved("W-MON", 6, 7)]),
        ("weekly", [moved("W-SUN", 0, 1), moved("W-SUN", 1, 2)]),
        ("weekly", [moved("W-MON", 0, 5)]),
        ("daily", [moved("D", 6 * 60, 20 * 60, "min")]),
        ("hourly", [moved("h", -90, 90, "s")]),
    ],
)
@pytest.mark.parametrize("absent", [None, "zero"])
def test_a_coarser_calendar_fits(name, dates, absent):
    panel = panel_on(*dates, absent=absent)
    assert (panel.calendar.name, len(set(panel.starts))) == (name, 1)
    assert list(panel.values) == list(range(1, 41)) * len(dates)


def test_a_moved_day_keeps_the_weekday_of_the_others():
    fridays = pd.date_range("2024-01-05", periods=30, freq="7D")
    panel = panel_on(fridays.delete(12).insert(12, fridays[12] - pd.Timedelta(days=1)))
    assert list(pd.to_datetime(panel.calendar.labels(panel.ticks))) == list(fridays)


@pytest.mark.parametrize(
    ("dates", "known", "season"),
    [
        (pd.date_range("2019", periods=60, freq="SMS"), 30, 24),
        (pd.date_range("2019", periods=60, freq="SME"), 31, 24),
        (fiscal((4, 4, 5)), 50, 12),
        (fiscal((4, 5, 4))[4:], 50, 12),
        (fiscal((5, 4, 4), long_years=()), 20, 12),
        (fiscal((4,)), 50, 13),
    ],
)
def test_uneven_calendars_continue(tmp_path, dates, known, season):
    panel = panel_on(dates[:known].delete(7))
    assert (panel.season, np.flatnonzero(np.isnan(panel.values)).tolist()) == (season, [7])
    ticks = panel.starts[0] + np.arange(len(dates))
    assert list(pd.to_datetime(panel.calendar.labels(ticks))) == list(dates)
    later = panel_on(dates[5:])
    assert (later.calendar.same_frequency(panel.calendar), later.starts[0]) == (True, ticks[5])
    write_panel(panel, tmp_path / "panel")
    assert read_panel(tmp_path / "panel", fingerprint(panel)).calendar == panel.calendar


def test_irregular_times_are_refused():
    dates = pd.Timestamp("2020") + pd.to_timedelta(np.random.default_rng(0).integers(1, 30, 60).cumsum(), "D")
    with pytest.raises(InputError, match="--every"):
        panel_on(dates)
    assert panel_on(dates, absent="gap").calendar.name == "daily"


@pytest.mark.parametrize(
    ("usual", "mark", "named"),
    [
        (20, -200, True),
        (1000, -200, True),
        (20, -999, True),
        (20, 9999, True),
        (20, -99.9, True),
        (-190, -200, False),
        (20, 200, False),
    ],
)
def test_a_mark_for_missing_is_pointed_out(usual, mark, named):
    values = np.random.default_rng(0).normal(usual, 3, 50).round(1)
    values[[7, 20]] = mark
    facts = read_data(pd.DataFrame({"y": values}), Reading()).facts
    assert [text for heading, text in facts if "--missing" in heading] == [f'"{mark}"'] * named


@pytest.mark.parametrize("first", range(2000, 2012))
@pytest.mark.parametrize("variation", ["nearest", "last"])
def test_a_53rd_week_is_foreseen_once_one_has_been_seen(first, variation):
    ends = pd.date_range(
        str(first), periods=20, freq=pd.offsets.FY5253(weekday=5, startingMonth=1, variation=variation)
    )
    inner = pd.to_timedelta(7 * np.resize((4, 5, 4), 11).cumsum(), "D")
    dates = pd.DatetimeIndex([date for end in ends for date in (end, *(end + inner))])
    panel = panel_on(dates[: 12 * 12])
    assert list(pd.to_datetime(panel.calendar.labels(panel.starts[0] + np.arange(len(dates))))) == list(dates)
