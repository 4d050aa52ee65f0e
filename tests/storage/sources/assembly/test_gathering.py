"""--every, --combine and --ignore, against what pandas makes of the same rows."""

import numpy as np
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, panel_frame, read_data, read_future


def steps(frame, **options):
    """The clean values, by id and date."""
    clean = panel_frame(read_data(frame, Reading(**options)).panel)
    return {name: pd.Series(rows.y.to_numpy(), pd.to_datetime(rows.ds)) for name, rows in clean.groupby("unique_id")}


def assert_same(found, expected):
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected)


def meter(start, end, freq="D", **columns):
    dates = pd.date_range(start, end, freq=freq)
    return pd.DataFrame({"date": dates, "y": np.random.default_rng(0).normal(50, 9, len(dates)).round(2), **columns})


def orders(seed=0, count=900, unit="D", span=730):
    random = np.random.default_rng(seed)
    dates = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, span, count), unit)
    return pd.DataFrame({"date": dates, "y": random.integers(5, 300, count)})


@pytest.mark.parametrize("how", ["sum", "mean", "last"])
@pytest.mark.parametrize(
    ("every", "rule", "fine", "end"),
    [
        ("hour", "h", "10min", "2018-01-03 23:50"),
        ("day", "D", "h", "2018-01-31 23:00"),
        ("week", "W-MON", "D", "2018-04-29"),
        ("month", "MS", "B", "2018-09-30"),
        ("quarter", "QS", "ME", "2020-12-31"),
        ("year", "YS", "QS", "2024-12-31"),
    ],
)
def test_finer_data(every, rule, fine, end, how):
    rows = meter("2018-01-01", end, fine)
    expected = rows.resample(rule, on="date", label="left", closed="left").y.agg(how)
    assert_same(steps(rows.sample(frac=1, random_state=0), every=every, combine=how)["y"], expected)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("unit", "span"), [("D", 730), ("s", 730 * 86_400)])
def test_order_lines_keep_their_quiet_first_and_last_days(seed, unit, span):
    rows = orders(seed, unit=unit, span=span)
    assert_same(steps(rows, every="month", combine="sum")["y"], rows.resample("MS", on="date").y.sum())


def test_a_step_without_orders_is_zero_up_to_the_files_end():
    rows = pd.concat([orders().assign(item="a"), orders(1, 8, span=500).assign(item="b")])
    rows["Order ID"] = [f"o{number}" for number in rows.date.factorize()[0]]
    found = steps(rows, every="month", combine="sum")
    expected = rows[rows.item == "b"].resample("MS", on="date").y.sum()
    assert_same(found["b"], expected.reindex(found["a"].index[found["a"].index >= expected.index[0]], fill_value=0))
    assert steps(rows, every="month", combine="sum", absent="gap")["b"].isna().any()
    assert steps(rows, every="month", combine="mean")["b"].isna().any()
    assert_same(
        steps(rows, every="month", combine="sum", id_column="none")["y"], rows.resample("MS", on="date").y.sum()
    )


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (meter("2022-01-02", "2022-12-30"), {}),
        (meter("2022-01-02", "2022-12-30").drop(range(100, 110)), {}),
        (meter("2022-01-04", "2022-12-29", "B"), {}),
        (orders().query("'2022-01-15' < date < '2022-12-15'"), {}),
        (orders(), {"start": "2022-01-02", "end": "2022-12-30"}),
    ],
)
def test_partial_steps_are_left_out_and_named(rows, options):
    options = options | {"every": "month", "combine": "sum"}
    assert_same(steps(rows, **options)["y"], rows.resample("MS", on="date").y.sum()["2022-02":"2022-11"])
    assert '"2022-01-01", "2022-12-01"' in dict(read_data(rows, Reading(**options)).facts)["steps covered only in part"]


def test_a_shops_nights_are_not_partial_but_its_last_morning_is():
    rows = orders(count=9000, unit="s", span=int(29.5 * 86_400)).query("9 <= date.dt.hour < 18")
    assert_same(steps(rows, every="day", combine="sum")["y"], rows.resample("D", on="date").y.sum()[:29])


def test_each_meter_has_its_own_ends():
    rows = pd.concat([meter("2022-01-01", "2022-06-30", id="a"), meter("2022-02-10", "2022-05-20", id="b")])
    found = steps(rows, every="month", combine="sum")
    assert (list(found["a"].index.month), list(found["b"].index.month)) == ([1, 2, 3, 4, 5, 6], [3, 4])


def test_a_meters_sum_is_a_gap_where_a_reading_is():
    rows = meter("2022-01-01", "2022-04-30")
    for short, absent in ((rows.assign(y=rows.y.drop(40)), None), (rows.drop(40), "gap")):
        assert list(steps(short, every="month", combine="sum", absent=absent)["y"].isna()) == [
            False,
            True,
            False,
            False,
        ]


def test_days_follow_the_local_clock():
    hours = pd.date_range("2023-03-24", "2023-03-27 23:00", freq="h", tz="Europe/Berlin")
    assert list(steps(pd.DataFrame({"ds": hours, "y": 1}), every="day", combine="sum")["y"]) == [24, 24, 23, 24]


def test_the_order_of_the_rows_changes_no_bit():
    rows = orders().assign(y=np.random.default_rng(0).normal(size=900))
    first, second = (steps(each, every="month", combine="sum")["y"] for each in (rows, rows[::-1]))
    assert list(first) == list(second)


def test_regressors_are_averaged_in_the_future_too():
    rows = meter("2022-01-01", "2022-04-30").assign(price=lambda rows: rows.date.dt.day)
    reading = Reading(every="month", combine="sum", regressors=("price",))
    panel = read_data(rows[:90], reading).panel
    assert list(read_future(rows[90:], reading, panel, np.array([4])).regressors[0].values) == [16, 14.5, 16, 15.5]


def test_two_values_for_one_time(series, refusal, read):
    text = "ds,y\n2024-01-01,2\n2024-01-02,3\n2024-01-02,{}\n2024-01-04,1\n"
    assert "--combine sum" in refusal(text.format(4))
    assert list(series(text.format(3), combine="sum")["y"].values()) == [2, 6, 0, 1]
    assert list(series(text.format(4), combine="last")["y"].values()) == [2, 4, None, 1]
    assert list(series(text.format(3))["y"].values()) == [2, 3, None, 1]
    assert "repeated rows" in dict(read(text.format(3)).facts)
    assert "--combine sum" in refusal("ds,y\n2024-01-01,1\n2024-01-02,1\n2024-01-02,1\n")


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (orders(), {"every": "month"}, "--combine sum"),
        (orders(unit="s", span=10**7), {}, "--every"),
        (meter("2020", "2023", "MS"), {"every": "day", "combine": "sum"}, "is monthly"),
        (meter("2022-01-05", "2022-02-20"), {"every": "month", "combine": "sum"}, "a whole month"),
        ("m3-yearly", {"every": "year"}, "no dates"),
        (orders(), {"ignore": "2022..", "combine": "sum"}, "Write it like"),
        (orders(), {"ignore": "2023..2022", "combine": "sum"}, "ends before it starts"),
        (orders(), {"ignore": "2000..2030", "combine": "sum"}, "--ignore"),
    ],
)
def test_refusals(rows, options, message):
    with pytest.raises(InputError, match=message):
        read_data(rows, Reading(**options))


def test_ignored_stretches_are_gaps_and_keep_the_last_date():
    rows = meter("2020-01-01", "2020-12-31")
    found = steps(rows, ignore=("2020-03-15..2020-05", "2020-12-24..2021"))["y"]
    assert_same(
        found,
        rows.set_index("date").y.mask(
            rows.date.between("2020-03-15", "2020-05-31").values | (rows.date >= "2020-12-24").values
        ),
    )
    months = steps(rows, ignore="2020-03-15..2020-05-02", every="month", combine="sum")["y"]
    assert list(months.index.month[months.isna()]) == [3, 4, 5]
    assert steps(rows.drop(range(60, 90)), ignore="2020-03..2020-03", absent="zero")["y"].isna().sum() == 31
    assert np.isnan(read_data("m3-yearly", Reading(ignore=("3..4",))).panel.series(0)).nonzero()[0].tolist() == [2, 3]
