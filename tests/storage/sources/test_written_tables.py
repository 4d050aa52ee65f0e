"""What `write_table` writes, and that it reads back."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Reading, panel_frame, read_data, write_table


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    frame = pd.DataFrame(
        {"=id": ["007", "=1+1", "-5", 'a,"b"', None], "y": [-1.5, np.nan, 1e-9, 0.1, 2], "n": range(5)}
    )
    write_table(frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == (
        '\'=id,y,n\n007,-1.5,0\n\'=1+1,,1\n-5,1e-9,2\n"a,""b""",0.1,3\n,2,4\n'
    )
    write_table(frame.iloc[:0], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "'=id,y,n\n"


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.parquet", "out.Xlsx"])
@pytest.mark.parametrize(
    "times",
    [
        range(1, 41),
        pd.date_range("2020", periods=40, freq="ME"),
        pd.date_range("2020", periods=40, freq="50min"),
        pd.date_range("1880", periods=40, freq="YS"),
    ],
)
def test_a_panel_reads_back_bit_for_bit(tmp_path, times, name):
    ids = ["007", "NA", "=cmd()", "'=x", "@a", "+b", "-c", "-5", 'say "hi", twice', "a;b", "Total", "2024-01"]
    ids += ["<r>x</r>", "{=1}", "_x0041_"]
    frame = pd.MultiIndex.from_product([ids, times], names=["id", "ds"]).to_frame(index=False)
    random = np.random.default_rng(0)
    values = random.normal(size=len(frame)) * 10.0 ** random.integers(-300, 300, len(frame))
    frame = frame.assign(y=np.where(random.random(len(frame)) < 0.1, np.nan, values), category=frame["id"].str[0])
    frame["event"] = random.choice(["-sale", "fair", ""], len(frame))
    reading = Reading(regressors=("event",))
    panel = read_data(frame, reading).panel
    write_table(panel_frame(panel), tmp_path / name)
    again = read_data(tmp_path / name, reading).panel
    assert (list(again.ids), again.calendar) == (sorted(ids), panel.calendar)
    assert list(panel_frame(again)) == ["unique_id", "category", "ds", "y", "event"]
    pd.testing.assert_frame_equal(panel_frame(again), panel_frame(panel), check_exact=True)


def test_each_format_is_what_its_name_says(tmp_path):
    ids = ["=1+1", "007", "https://example.org", "2024-01-01"]
    frame = pd.DataFrame({"unique_id": ids, "ds": "2024-01-31", "y": [1.5, np.nan, 2, 3]})
    for name in ("out.tsv", "out.txt", "out", "out.parquet", "out.xlsx"):
        write_table(frame, tmp_path / name)
    assert (tmp_path / "out.tsv").read_text().startswith("unique_id\tds\ty\n'=1+1\t2024-01-31\t1.5\n")
    assert {(tmp_path / name).read_text()[:14] for name in ("out", "out.txt")} == {"unique_id,ds,y"}
    assert list(pd.read_parquet(tmp_path / "out.parquet").iloc[0]) == ["=1+1", pd.Timestamp("2024-01-31"), 1.5]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [(i, "s", None) for i in ids]
    assert [sheet[cell].value for cell in ("B2", "C2", "C3")] == [pd.Timestamp("2024-01-31"), 1.5, None]


@pytest.mark.parametrize(
    ("name", "frame", "cause"),
    [
        ("out.JSON", pd.DataFrame({"y": [1]}), ".json files are not written"),
        ("out.xls", pd.DataFrame({"y": [1]}), ".xls files are not written"),
        ("out.csv.gz", pd.DataFrame({"y": [1]}), ".gz files are not written"),
        ("out.xlsx", pd.DataFrame({"y": np.zeros(1_048_576)}), "1,048,577 rows"),
        ("out.xlsx", pd.DataFrame(np.zeros((1, 16_385))), "16,385 columns"),
        ("out.xlsx", pd.DataFrame({"id": ["x" * 32_768]}), "32,768 characters"),
    ],
)
def test_what_cannot_be_written_leaves_the_old_file(tmp_path, name, frame, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=cause):
        write_table(frame, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
