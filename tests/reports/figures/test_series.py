"""Single series: their scores in `series_scores.csv`, and which of them a page holds."""

import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from planted_studies import panel_of, plant
from typer.testing import CliRunner

import lstmsweep
from lstmsweep import reports, storage
from lstmsweep.cli.commands import app
from lstmsweep.objectives import StudyProtocol, future_block
from lstmsweep.reports.figures import series_data
from lstmsweep.reports.figures.series import series_figure


def embedded(page):
    return json.loads(page.split('id="series-data">')[1].split("</script>")[0])


def test_series_scores_has_a_row_for_every_series_and_is_the_studys_own_file(tmp_path):
    panel = panel_of()
    panel.values[90:96] = np.nan
    folder = plant(tmp_path, panel=panel).folder
    page = lstmsweep.load_study("shop", dir=tmp_path).report().read_text("utf-8")
    written = pd.read_csv(folder.series_scores_file, index_col="unique_id")
    table = pd.read_parquet(folder.forecasts_file("test"))
    errors = (200 * (table.y - table.theta).abs() / (table.y + table.theta)).groupby(table.unique_id).mean()
    totals = table.groupby("unique_id")[["recommended", "y"]].sum()
    assert written.theta.dropna().to_dict() == pytest.approx(errors.to_dict())
    assert written.bias.dropna().to_dict() == pytest.approx((100 * (totals.recommended / totals.y - 1)).to_dict())
    assert len(written) == len(embedded(page)["series"]) == 36
    assert written.loc["item 000001"].dropna().to_dict() == {"category": "south"}
    with pytest.raises(lstmsweep.InputError, match="a file of a study"):
        storage.output_file(folder.series_scores_file, [])
    assert lstmsweep.delete_study("shop", dir=tmp_path) == []


def test_a_study_too_large_for_a_page_keeps_the_worst_and_any_that_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(series_data, "MOST_BYTES", 12_000)
    monkeypatch.setattr(series_data, "WORST_KEPT", 5)
    results = plant(tmp_path)
    page = reports.report_page(results)
    shown = {each[0] for each in embedded(page)["series"]}
    assert set(results.series_scores.nlargest(5, "recommended").unique_id) < shown
    assert f"holds {len(shown)} of the 36 series" in page

    missing = min(set(results.panel.ids) - shown)
    done = CliRunner().invoke(app, ["report", "shop", "--dir", str(tmp_path), "--series", missing.upper()])
    assert missing in done.output.split("that you named")[1]
    assert embedded(results.folder.report_file.read_text("utf-8"))["first"] == missing
    with pytest.raises(lstmsweep.InputError, match=r'no series "35"\. It has: item 000035\.'):
        lstmsweep.Study(results).report("35")


def test_each_forecast_of_a_rolling_test_is_drawn_on_its_date(tmp_path):
    results = plant(tmp_path, panel=panel_of(1, ("all",), 1800), horizon=4, test="701", step=1)
    view, table = series_data.tested_view(results), pd.read_parquet(results.folder.forecasts_file("test"))
    traces = {each["name"]: each for each in series_figure("", view, view.series[0]).traces}
    drawn = {day: value for day, value in zip(traces["theta"]["x"], traces["theta"]["y"], strict=True) if value}
    assert len(drawn) == 600
    assert set(drawn.items()) <= set(zip(table.ds, table.theta.round(3), strict=True))
    assert list(traces["80% interval"]["x"]) == list(drawn)
    assert view.series[0].actuals == pytest.approx(results.panel.values, rel=1e-5)


def test_the_forecast_page_names_its_sources_and_holds_every_series_in_the_order_of_their_numbers():
    block = future_block(panel_of(60, ids=sorted(map(str, range(60)))), StudyProtocol(3, "3", "3"))
    forecast = np.arange(180.0).reshape(-1, 3)
    table = storage.future_table(block, {"forecast": forecast, "lo-80": forecast - 1, "hi-80": forecast + 1})
    page = reports.forecast_page(block.training, table.assign(shop="north"), "<b>.csv", "theta alone")
    assert "Data: <b>.csv. Model: theta alone." in BeautifulSoup(page.split("<script")[0], "html.parser").text
    data = embedded(page)
    assert [each[0] for each in data["series"]] == list(map(str, range(60)))
    last, rows = series_data.Series(*data["series"][-1]), table[table.unique_id == "59"]
    assert last.forecasts == rows[["forecast", "lo-80", "hi-80"]].T.to_numpy().tolist()
    assert [data["dates"][str(last.start + last.past + step)] for step in range(3)] == rows.ds.tolist()
    assert 3 / (3 + last.recent) >= 0.2
