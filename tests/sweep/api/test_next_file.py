"""One shop's data through study, export, forecast, compare and score: closed Sundays, a zone, holidays and labels."""

import gc
import multiprocessing
import pickle

import numpy as np
import pandas as pd
import psutil
import pytest
from planted import SMALL

import lstmsweep

QUIET = {"jobs": 1, "quiet": True}
HOURS = pd.date_range("2023-02-06", "2023-03-28", freq="h", tz="Europe/Berlin")
OPEN = HOURS[HOURS.hour.isin(range(10, 14)) & (HOURS.dayofweek < 6)]
NOW = pd.Timestamp("2023-03-25", tz="Europe/Berlin")
"""The clocks change in the horizon, which is Saturday and Monday."""
ALL_ROWS = pd.concat(
    pd.DataFrame(
        {
            "shop": shop,
            "time": OPEN,
            "units": 20 * shop + 30 * (OPEN.hour == 12) + np.random.default_rng(shop).normal(size=len(OPEN)),
            "cost": 2.5,
            "advert": np.resize(["tv", "radio", "none"], len(OPEN)),
        }
    )
    for shop in (2, 10, 11)
)
PAST, PLANNED = ALL_ROWS[ALL_ROWS.time < NOW], ALL_ROWS[ALL_ROWS.time >= NOW][["shop", "time", "advert"]]
READING = {"id_column": "shop", "value_column": "units"}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    options = READING | {"regressors": "advert", "holidays": "DE", "baselines": "naive,seasonal_naive", "folds": 1}
    return lstmsweep.run(PAST, dir=tmp_path_factory.mktemp("shops"), horizon=8, **options, **SMALL)


@pytest.fixture(scope="module")
def model(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("shops") / "model"
    study.export_model(path, **QUIET)
    with lstmsweep.load_model(path) as model:
        yield model


@pytest.fixture(scope="module")
def ahead(model):
    return model.forecast(PAST, future=PLANNED, **QUIET)


def test_forecasts_join_the_users_table_on_its_own_ids_and_times(ahead):
    assert list(ahead)[:4] == ["unique_id", "shop", "ds", "forecast"]
    assert ahead.unique_id.dtype == ahead.shop.dtype == np.int64
    both = ahead.merge(ALL_ROWS, left_on=["shop", "ds"], right_on=["shop", "time"])
    assert len(both) == len(ahead) == len(PLANNED)
    np.testing.assert_allclose(both.forecast, both.units, atol=12)


def test_a_studys_tables_have_the_same_types(study):
    for table in (study.test_forecasts, study.cutoffs):
        assert (table.unique_id.dtype, str(table.cutoff.dt.tz)) == (np.int64, "Europe/Berlin")


def test_files_carry_the_offset_and_can_be_scored(model, ahead, tmp_path):
    for name, table in {"past": PAST, "planned": PLANNED}.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    for out in (tmp_path / "ahead.csv", tmp_path / "ahead.parquet", tmp_path / "ahead.xlsx"):
        files = {"future": tmp_path / "planned.csv", "out": out, "plot": tmp_path / "ahead.html"}
        pd.testing.assert_frame_equal(model.forecast(tmp_path / "past.csv", **files, **QUIET), ahead)
        found = lstmsweep.score(out, ALL_ROWS, metric="mae", **READING).scores.set_index("method")
        truth = ahead.merge(ALL_ROWS, left_on=["shop", "ds"], right_on=["shop", "time"])
        assert list(found.index) == ["forecast", "naive", "seasonal_naive"]
        assert found.mae["forecast"] == pytest.approx((truth.forecast - truth.units).abs().mean())
    assert pd.read_csv(tmp_path / "ahead.csv").ds[3:5].tolist() == [
        "2023-03-25T13:00:00+01:00",
        "2023-03-27T10:00:00+02:00",
    ]
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "ahead.parquet"), ahead, check_dtype=False)


def test_a_rivals_times_in_utc_are_matched(study):
    rival = study.test_forecasts[["unique_id", "ds", "cutoff", "recommended"]].rename(columns={"recommended": "twin"})
    rival = rival.assign(ds=rival.ds.dt.tz_convert("UTC"), cutoff=rival.cutoff.dt.tz_convert("UTC"))
    assert lstmsweep.compare(study, rival).standings.difference[0] == 0


def test_ids_that_came_as_text_go_back_as_text(model):
    found = model.forecast(PAST.astype({"shop": str}), future=PLANNED, **QUIET)
    assert set(found.shop) == set(found.unique_id) == {"2", "10", "11"}


def test_a_label_matches_in_any_case_and_a_new_one_is_refused(model, ahead):
    shouted = model.forecast(PAST, future=PLANNED.assign(advert=PLANNED.advert.str.upper()), **QUIET)
    pd.testing.assert_frame_equal(shouted, ahead)
    with pytest.raises(lstmsweep.InputError, match=r'"cinema" for "advert".*never trained on'):
        model.forecast(PAST, future=PLANNED.replace({"tv": "cinema"}), **QUIET)


def test_an_ended_series_is_named_and_needs_no_future(model, capsys, tmp_path):
    past = PAST[(PAST.shop != 10) | (PAST.time < "2023-03-01")]
    found = model.forecast(past, future=PLANNED.query("shop != 10"), plot=tmp_path / "ahead.html", jobs=1)
    assert set(found.shop) == {2, 11}
    assert "ended long before the others: 10 (2023-02-28T13:00:00+01:00)" in capsys.readouterr().err.replace('"', "")


def test_a_late_series_is_forecast_with_the_others(model, ahead):
    past = PAST[(PAST.shop != 10) | (PAST.time < "2023-03-24")]
    assert model.forecast(past, future=PLANNED, **QUIET).ds.tolist() == ahead.ds.tolist()


def workers():
    return {each for each in psutil.Process().children() if "LokyProcess" in " ".join(each.cmdline())}


def test_a_model_keeps_its_workers_until_it_is_freed(model, ahead):
    others, copy = workers(), pickle.loads(pickle.dumps(model))
    copy.forecast(PAST, future=PLANNED, **QUIET)
    own = workers() - others
    pd.testing.assert_frame_equal(copy.forecast(PAST, future=PLANNED, **QUIET), ahead)
    assert len(own) == 1
    assert workers() - others == own
    del copy
    gc.collect()
    assert not workers() - others


def test_a_process_that_still_holds_a_model_can_end(model):
    child = multiprocessing.get_context("spawn").Process(
        target=model.forecast, args=(PAST,), kwargs={"future": PLANNED, **QUIET}
    )
    child.start()
    child.join(200)
    status = child.exitcode
    child.kill()
    assert status == 0
