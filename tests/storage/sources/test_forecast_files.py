"""A file of forecasts, as a spreadsheet may have saved it again."""

import pandas as pd
import pytest

from lstmsweep.storage import Reading, read_data, read_forecasts

PANEL = read_data(pd.DataFrame({"ds": pd.date_range("2023-01-01", periods=60), "y": range(60)}), Reading()).panel


@pytest.mark.parametrize("header", ["ds,forecast,mean,lo-80", "DS,FORECAST,MEAN,LO-80", "Ds,Forecast,Mean,Lo 80"])
@pytest.mark.parametrize("date", ["2023-02-0{}", "0{}.02.2023", "2/{}/2023"])
def test_any_headers_and_dates_that_only_the_datas_calendar_settles(tmp_path, header, date):
    (tmp_path / "past.csv").write_text("\n".join([header, *(f"{date.format(day)},{day},9,1" for day in (6, 7, 8))]))
    found = read_forecasts(tmp_path / "past.csv", Reading(), PANEL, "past")
    assert PANEL.calendar.labels(found.ticks).tolist() == ["2023-02-06", "2023-02-07", "2023-02-08"]
    assert [each.tolist() for each in found.methods.values()] == [[6, 7, 8]]
    assert [list(each) for each in found.bounds.values()] == [["lo-80"]]
