import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from lstmsweep.objectives import Calendar
from lstmsweep.storage import Reading, read_data
from lstmsweep.storage.documents import parsed


def panel_on(dates):
    return read_data(pd.DataFrame({"y": 1.0}, index=dates), Reading()).panel


@pytest.mark.parametrize(
    ("frequency", "sizes"),
    [
        ("YS", []),
        ("QE", [4]),
        ("ME", [12]),
        ("W-FRI", [12]),
        ("B", [5, 12]),
        ("D", [7, 12]),
        ("h", [24, 7, 12]),
        ("30min", [24, 7, 12]),
    ],
)
def test_future_ticks_agree_with_pandas(frequency, sizes):
    dates = pd.date_range("1969-12-03", periods=200, freq=frequency)
    early, late = panel_on(dates[:20]), panel_on(dates[33:60])
    calendar, ticks = early.calendar, early.starts[0] + np.arange(200)
    assert list(pd.to_datetime(calendar.labels(ticks))) == list(dates)
    assert (late.calendar, late.starts[0]) == (calendar, ticks[33])
    assert parsed(json.loads(json.dumps(asdict(calendar))), Calendar) == calendar
    places = {24: dates.hour, 7: dates.day_of_week, 5: dates.day_of_week, 12: dates.month - 1, 4: dates.quarter - 1}
    cycles = calendar.cycles(ticks)
    assert {size: list(place) for size, place in cycles.items()} == {size: list(places[size]) for size in sizes}
    if calendar.season in cycles:
        assert list(ticks % calendar.season) == list(cycles[calendar.season])


def test_undated():
    calendar = Calendar.undated(12)
    assert (calendar.dated, calendar.cycles(np.arange(3)), list(calendar.labels(np.arange(2)))) == (False, {}, [1, 2])


def test_same_frequency_ignores_the_labelling_day():
    starts, ends, days = (panel_on(pd.date_range("2020", periods=9, freq=each)).calendar for each in ("MS", "ME", "D"))
    assert starts.same_frequency(ends)
    assert not starts.same_frequency(days)
    assert not starts.same_frequency(Calendar.undated(12))
