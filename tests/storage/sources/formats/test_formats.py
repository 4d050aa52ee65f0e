"""Formats, frames, M3, the keeping options and the limits."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, read_data

SHOPS = "id,category,ds,y\n" + "".join(
    f"{name},{category},{year}-{month:02}-15,{month}\n"
    for name, category in (("a", "Food"), ("b", "Food"), ("c", "Toys"))
    for year in (2020, 2021)
    for month in range(1, 13)
)
TSF = """# 451\x96476
@relation shop
@attribute series_name string
@attribute start_timestamp date
@frequency quarterly
@horizon 2
@data
T1:1975-04-01 00-00-00:940.66,?,3
T2:1811-01-01 00-00-00:4,5
"""


@pytest.mark.parametrize(("encoding", "name"), [("utf-8-sig", "Zoë €"), ("utf-16", "東京"), ("cp1252", "Zoë €")])
def test_encodings_that_excel_writes(series, encoding, name):
    assert series(f"t\t{name}\r\n1\t5\r\n2\t6\r\n".encode(encoding)) == {name: {1: 5, 2: 6}}


def test_another_encoding(series, refusal):
    text = "t,Омск\n1,5\n2,6\n".encode("cp1251")
    assert list(series(text, encoding="cp1251")) == ["Омск"]
    assert "--encoding" in refusal(text, encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Ü", "£", "°C", "½", "ÅÄÖ", "Müller’s"])
def test_a_few_letters_are_enough_for_the_guess(series, encoding, name):
    assert list(series(f"store,year,sales\n{name},2020,1\n{name},2021,2\n".encode(encoding))) == [name]


def test_a_named_encoding_is_obeyed_or_refused(series, refusal):
    text = "id,t,y\nBern,1,5\nZürich,1,6\n"
    assert list(series(text, encoding="cp1252")) == ["Bern", "ZÃ¼rich"]
    assert list(series(text.encode("utf-8-sig"), encoding="UTF8")) == ["Bern", "Zürich"]
    assert 'line 3 is not in the encoding "utf-8"' in refusal(text.encode("cp1252"), encoding="utf-8")
    assert "--encoding" in refusal(text.encode("utf-16"), encoding="utf-8")
    assert "--encoding" in refusal(text, encoding="hex")
    assert "--encoding" in refusal(text.encode("cp850"))


def test_tsf(read, series, refusal):
    assert series(TSF.encode("latin-1"), name="shop.tsf") == {
        "T1": {"1975-04-01": 940.66, "1975-07-01": None, "1975-10-01": 3},
        "T2": {"1811-01-01": 4, "1811-04-01": 5},
    }
    data = read(TSF, name="shop.tsf")
    assert (data.name, data.horizon, data.own_ends, data.panel.season) == ("shop", 2, True, 4)
    assert 'line 9 holds "x"' in refusal(TSF.replace("4,5", "4,x"), name="shop.tsf")
    assert "line 10" in refusal(TSF + "T3:1,2\n", name="shop.tsf")


def test_workbook_sheets(tmp_path):
    path, days = tmp_path / "book.xlsx", pd.date_range("2024-01-01", periods=4)
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Our sales", "by day"]}).to_excel(book, sheet_name="Notes", index=False)
        for name, values in (("North", [0.1, 2, 3, 4]), ("South", [5, 6, "oops", 8])):
            pd.DataFrame({"day": days, "y": values}).to_excel(
                book, sheet_name=name, index=False, startrow=2, startcol=1
            )
    assert read_data(path, Reading(sheet="north")).panel.values.tolist() == [0.1, 2, 3, 4]
    for sheet, message in ((None, '"North", "South". Choose one with --sheet'), ("East", "Notes"), ("South", "row 6")):
        with pytest.raises(InputError, match=message):
            read_data(path, Reading(sheet=sheet))


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.parquet", "a.tsf", "a.csv", "a.zip"])
def test_a_damaged_file_is_an_input_error(refusal, name):
    assert name in refusal(np.random.default_rng(0).bytes(3000), name=name)


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2024-01-01", periods=3, freq="MS", tz="Asia/Tokyo"),
        pd.period_range("2024-01", periods=3, freq="M"),
        pd.Index(["2024-01", "2024-02", "2024-03"]),
        pd.Index(pd.date_range("2024-01-01", periods=3, freq="MS").date),
    ],
)
def test_frames_with_a_date_index(index):
    frame = pd.DataFrame({7: pd.array([1, None, 3], dtype="Int64"), "b": [0.1, "2", None]}, index=index)
    before = frame.copy()
    data = read_data(frame, Reading())
    assert (data.name, list(data.panel.ids)) == ("data", ["7", "b"])
    np.testing.assert_array_equal(data.panel.values, [1, np.nan, 3, 0.1, 2])
    assert list(data.panel.calendar.labels(data.panel.starts)) == ["2024-01-01"] * 2
    pd.testing.assert_frame_equal(frame, before)


def test_m3_by_any_case_and_in_part():
    whole = read_data("M3-Yearly", Reading()).panel
    part = read_data("m3-yearly", Reading(category=("FINANCE",), exclude=("n0333",), start="3", end="10"))
    assert (len(part.panel), part.horizon, part.own_ends, part.panel.calendar) == (57, 6, True, whole.calendar)
    assert part.panel.series(0).tolist() == whole.series(list(whole.ids).index("N0332"))[2:10].tolist()


def test_m3_loads_no_reader():
    code = (
        "import sys; from lstmsweep.storage import Reading, read_data; read_data('m3-other', Reading());"
        "print({'pandas', 'pyarrow', 'optuna', 'keras', 'jax', 'lstmsweep.storage.sources.files'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("source", "message"), [("m3-montly", "m3-monthly"), ("no.csv", "no file"), (".", "not a file")]
)
def test_a_source_that_is_not_there(source, message):
    with pytest.raises(InputError, match=message):
        read_data(source, Reading())


def test_keeping(series):
    assert list(series(SHOPS, category=("food",), exclude=("a",))) == ["b"]
    assert list(series(SHOPS, series=("c", "a"))) == ["a", "c"]
    assert list(series(SHOPS, start="2020-11", end="2020")["a"]) == ["2020-11-15", "2020-12-15"]
    assert list(series(SHOPS, start="2020-01-16", end="2020-03")["a"]) == ["2020-02-15", "2020-03-15"]
    assert len(series(SHOPS + "a,Food,1900-01-03,1\n", start="2020")["a"]) == 24


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": ("cars",)}, 'no category "cars" for --category. Choose from "Food", "Toys"'),
        ({"exclude": ("z",)}, 'Choose from "a", "b", "c"'),
        ({"series": ("a",), "category": ("Toys",)}, "leave no series"),
        ({"start": "2030"}, "runs from 2020-01-15 to 2021-12-15"),
        ({"end": "01/02/2021"}, "not one clear date"),
        ({"value_column": "sales"}, 'no column "sales" for --value-column'),
        ({"value_column": "y", "regressors": ("Y",)}, "twice"),
        ({"season": 0}, "--season"),
    ],
)
def test_wrong_options(refusal, options, message):
    assert message in refusal(SHOPS, **options)


@pytest.mark.parametrize("limit", ["files.MAX_FILE_BYTES", "assembly.panels.MAX_SERIES", "assembly.panels.MAX_STEPS"])
def test_limits(refusal, monkeypatch, limit):
    monkeypatch.setattr(f"lstmsweep.storage.sources.{limit}", 2)
    assert "limit" in refusal(SHOPS)
