"""What `write_table` writes, and that it reads back."""

import numpy as np
import pandas as pd
import pytest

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


@pytest.mark.parametrize("times", [range(1, 41), pd.date_range("2020", periods=40, freq="ME")])
def test_a_panel_reads_back_bit_for_bit(tmp_path, times):
    ids = ["007", "NA", "=cmd()", "'=x", "@a", "+b", "-c", "-5", 'say "hi", twice', "a;b", "Total", "2024-01"]
    frame = pd.MultiIndex.from_product([ids, times], names=["id", "ds"]).to_frame(index=False)
    random = np.random.default_rng(0)
    values = random.normal(size=len(frame)) * 10.0 ** random.integers(-300, 300, len(frame))
    frame = frame.assign(y=np.where(random.random(len(frame)) < 0.1, np.nan, values), category=frame["id"].str[0])
    frame["event"] = random.choice(["-sale", "fair", ""], len(frame))
    reading = Reading(regressors=("event",))
    panel = read_data(frame, reading).panel
    write_table(panel_frame(panel), tmp_path / "out.csv")
    again = read_data(tmp_path / "out.csv", reading).panel
    assert (list(again.ids), again.calendar) == (sorted(ids), panel.calendar)
    assert list(panel_frame(again)) == ["unique_id", "category", "ds", "y", "event"]
    pd.testing.assert_frame_equal(panel_frame(again), panel_frame(panel), check_exact=True)
