import numpy as np
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, read_future

HISTORY = """id,ds,y,price,promo,event,visits
b,2024-01-01,5,9.5,no,none,1
a,2024-01-03,3,,TRUE,fair,2
a,2024-01-01,1,2.5,false,,3
b,2024-01-02,6,9.5,Yes,none,4
"""
OPTIONS = {"regressors": ("Price", "promo", "event"), "past_regressors": ("visits",)}
FUTURE = pd.DataFrame(
    {
        "id": ["b", "a", "b", "other"],
        "ds": ["2024-01-04", "2024-01-04", "2024-01-03", "2024-01-04"],
        "price": [8, 3, 7, 0],
        "promo": [True, False, False, False],
        "event": ["derby", "fair", None, "fair"],
    }
)
NAN = np.nan


def test_numbers_flags_and_labels(read):
    price, promo, event, visits = read(HISTORY, **OPTIONS).panel.regressors
    np.testing.assert_array_equal(price.values, [2.5, NAN, NAN, 9.5, 9.5])
    np.testing.assert_array_equal(promo.values, [0, NAN, 1, 0, 1])
    np.testing.assert_array_equal(event.values, [NAN, NAN, 0, 1, 1])
    assert (price.name, price.known, visits.known, promo.labels, event.labels) == (
        "price",
        True,
        False,
        (),
        ("fair", "none"),
    )


def test_refusals(refusal):
    assert "limit is 50" in refusal("t,y,x\n" + "".join(f"{t},1,note {t}\n" for t in range(60)), regressors=("x",))
    assert "long table" in refusal("id,x,2020,2021\na,1,5,6\nb,2,7,8\n", regressors=("x",))


def test_future_fills_known_regressors(read):
    panel = read(HISTORY, **OPTIONS).panel
    longer = read_future(FUTURE, Reading(**OPTIONS), panel, np.array([4, 4]))
    price, promo, event, visits = longer.regressors
    np.testing.assert_array_equal(longer.values, [1, NAN, 3, NAN, 5, 6, NAN, NAN])
    np.testing.assert_array_equal(price.values, [2.5, NAN, NAN, 3, 9.5, 9.5, 7, 8])
    np.testing.assert_array_equal(promo.values, [0, NAN, 1, 0, 0, 1, 0, 1])
    np.testing.assert_array_equal(event.values, [NAN, NAN, 0, 0, 1, 1, NAN, 2])
    np.testing.assert_array_equal(visits.values, [3, NAN, 2, NAN, 1, 4, NAN, NAN])
    assert (event.labels, panel.regressors[2].labels) == (("fair", "none", "derby"), ("fair", "none"))


def test_future_of_one_series_needs_no_id(read, tmp_path):
    panel = read("date,sales,x\n2024-01-31,1,5\n2024-02-29,2,6\n", regressors=("x",)).panel
    (tmp_path / "next.csv").write_text("date,x\n2024-03,7\n")
    assert read_future(tmp_path / "next.csv", Reading(), panel, np.array([3])).regressors[0].values.tolist() == [
        5,
        6,
        7,
    ]


@pytest.mark.parametrize(
    ("future", "message"),
    [
        (FUTURE.drop(columns="promo"), 'no column "promo"'),
        (FUTURE.drop(columns="id"), "ids of the series"),
        (FUTURE.drop(columns="ds"), "no column of times"),
        (FUTURE.drop(index=1), 'series "a" has no rows'),
        (FUTURE.drop(index=2), 'series "b" has no row for 2024-01-03'),
        (FUTURE.iloc[[0, 1, 2, 2]].assign(price=range(4)), "two values for 2024-01-03"),
        (FUTURE.assign(price="high"), "not a number"),
    ],
)
def test_what_the_future_lacks_is_named(read, future, message):
    with pytest.raises(InputError, match=message):
        read_future(future, Reading(**OPTIONS), read(HISTORY, **OPTIONS).panel, np.array([4, 4]))


def test_labels_that_differ_only_in_case_are_one(read):
    rows = [f"2024-01-0{day},{day},{label}" for day, label in enumerate(["tv", "TV", "radio", "Tv"], 1)]
    [advert] = read("\n".join(["ds,y,advert", *rows]), regressors=("advert",)).panel.regressors
    assert [advert.labels[int(code)] for code in advert.values] == ["TV", "TV", "radio", "TV"]
