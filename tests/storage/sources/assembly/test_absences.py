"""What a date without a row means: when that is asked, and what each answer gives."""

import numpy as np
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, panel_frame, read_data

TILL = "item,date,sold\na,2024-01-01,2\na,2024-01-02,\na,2024-01-04,1\nb,2024-01-03,5\nb,2024-01-06,4\nb,2024-01-07,3\n"


def table(draw, count=1, freq="D", steps=200):
    random, times = np.random.default_rng(0), pd.date_range("2015-01-01", periods=steps, freq=freq)
    parts = [pd.DataFrame({"id": f"s{i}", "ds": times, "y": draw(random, steps)}) for i in range(count)]
    return pd.concat(parts, ignore_index=True)


def rare(random, steps):
    return random.poisson(0.3, steps)


def busy(random, steps):
    return random.integers(1, 50, steps)


def dropped(frame, share):
    return frame.sample(frac=1 - share, random_state=0)


TILLS = {
    "daily": table(rare, 20),
    "one series": table(rare),
    "two series": table(rare, 2),
    "weekly": table(rare, 5, "W", 100),
    "monthly": table(rare, 20, "MS", 36),
    "hourly": table(rare, 3, "h", 500),
    "money": table(lambda random, steps: rare(random, steps) * 4.99, 5),
    "baskets": table(lambda random, steps: (rare(random, steps) * random.gamma(3, 9, steps)).round(2)),
    "very rare": table(lambda random, steps: random.poisson(0.02, steps), 100),
    "most days": table(lambda random, steps: random.poisson(1.5, steps), 5),
    "one rare among steady": pd.concat([table(busy, 30), table(rare).assign(id="rare")]),
}


@pytest.mark.parametrize("kind", TILLS)
def test_a_till_is_refused_until_the_option_says_what_it_means(kind):
    full = TILLS[kind].sort_values(["id", "ds"])
    sold = full[full.y > 0]
    with pytest.raises(InputError, match=r"--absent zero.*--absent gap"):
        read_data(sold, Reading())
    assert np.nanmin(read_data(sold, Reading(absent="gap")).panel.values) > 0
    expected = full[(full.groupby("id").y.cumsum() > 0) & (full.ds <= sold.ds.max())]
    found = panel_frame(read_data(sold, Reading(absent="zero")).panel)
    assert list(zip(found.unique_id, pd.to_datetime(found.ds), found.y, strict=True)) == list(
        expected.itertuples(index=False, name=None)
    )


NO_TILLS = {
    "outages": table(busy, 3).query("index % 70 < 40"),
    "lost readings": dropped(table(lambda random, steps: random.normal(20, 1, steps).round(1), 3), 0.3),
    "lost smooth readings": dropped(table(lambda _, steps: (9 + 8 * np.sin(np.arange(steps) / 9)).round(1)), 0.3),
    "lost fine readings": dropped(table(lambda random, steps: random.gamma(2, 3, steps)), 0.3),
    "Sundays and holidays": dropped(table(busy).query("ds.dt.dayofweek < 6"), 0.04),
    "own closing day": table(busy, 2).query("ds.dt.dayofweek != id.str[1].astype('int')"),
    "nights": table(busy, 1, "h", 500).query("9 <= ds.dt.hour < 15"),
    "days closed for all": table(busy, 4).query("ds.dt.day % 4 > 0"),
    "empty cells": table(rare, 3).replace({"y": {0: np.nan}}),
    "zeros are written": dropped(table(rare, 3), 0.3),
}


@pytest.mark.parametrize("kind", NO_TILLS)
def test_other_absences_are_gaps_without_an_option(kind):
    values = read_data(NO_TILLS[kind], Reading()).panel.values
    assert np.isnan(values).any() == (kind != "nights")  # Closed hours are no steps.
    assert np.count_nonzero(~np.isnan(values)) == NO_TILLS[kind].y.count()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"a": [2, None, 0, 1, 0, 0, 0], "b": [5, 0, 0, 4, 3]}),
        ({"series": ("a",)}, {"a": [2, None, 0, 1, 0, 0, 0]}),
        ({"exclude": ("a",)}, {"b": [5, 0, 0, 4, 3]}),
        ({"end": "2024-01-05"}, {"a": [2, None, 0, 1, 0], "b": [5, 0, 0]}),
        ({"end": "2030"}, {"a": [2, None, 0, 1, 0, 0, 0], "b": [5, 0, 0, 4, 3]}),
        ({"start": "2024-01-04"}, {"a": [1, 0, 0, 0], "b": [0, 0, 4, 3]}),
    ],
)
def test_zeros_fill_the_part_that_is_kept(series, options, expected):
    found = series(TILL, absent="zero", **options)
    assert {name: list(values.values()) for name, values in found.items()} == expected


def test_a_stray_date_is_named_and_can_be_cut_off(series, refusal):
    text = TILL + "b,2204-01-08,1\n"
    assert "2204-01-08 (line 8)" in refusal(text, absent="zero")
    assert series(text, absent="zero", end="2024") == series(TILL, absent="zero")


def test_a_pivot_tables_blank_is_absent_and_its_mark_is_a_gap(series):
    found = series("date,a,b\n2024-01-01,1,\n2024-01-02,NA,2\n2024-01-04,3, \n", absent="zero")
    assert {name: list(values.values()) for name, values in found.items()} == {"a": [1, None, 0, 3], "b": [2, 0, 0]}


def test_a_zero_has_its_category_and_no_known_regressor_gives_it_away(read):
    text = (
        "id,category,ds,y,price,holiday,visits\n"
        "a,x,2024-01-02,1,8,0,5\na,x,2024-01-01,1,9,0,4\nb,z,2024-01-02,3,7,0,5\nb,z,2024-01-03,2,7,1,6\n"
    )
    panel = read(text, absent="zero", regressors=("price", "holiday"), past_regressors=("visits",)).panel
    assert (list(panel.categories), list(panel.values)) == (["x", "z"], [1, 1, 0, 3, 2])
    np.testing.assert_array_equal(
        [each.values for each in panel.regressors], [[9, 8, 8, 7, 7], [0, 0, 1, 0, 1], [4, 5, np.nan, 5, 6]]
    )


def test_the_option_is_refused_where_it_means_nothing(refusal):
    assert "Choose from: gap, zero" in refusal(TILL, absent="0")
    assert "--time-column" in refusal("id,y\na,1\na,2\nb,3\n", absent="zero")
    with pytest.raises(InputError, match="Leave out --absent"):
        read_data("m3-yearly", Reading(absent="zero"))
