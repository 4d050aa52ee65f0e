import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from planted_studies import HOSTILE, changed, panel_of, plant

from lstmsweep import reports
from lstmsweep.objectives import StudyProtocol, future_block
from lstmsweep.steps.publish import publish_suite
from lstmsweep.storage import StudyFolder, future_table


@pytest.fixture
def printed(capsys):
    def output(results, markdown=False):
        reports.print_study(results, markdown)
        return capsys.readouterr().out

    return output


def without_scripts(page):
    return BeautifulSoup(re.sub(r"<script>.*?</script>", "", page, flags=re.DOTALL), "html.parser")


def test_the_terminal_goes_from_configs_to_scores_to_verdict_to_report(shop, printed):
    text = printed(shop)
    parts = ("Top configs overall", "Top configs per category", "Test scores", "Verdict", str(shop.folder.report_file))
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "\x1b" not in text


def test_one_series_is_scored_in_its_own_units(tmp_path, printed):
    results = plant(tmp_path, panel=panel_of(1, ("all",), 200), horizon=1, test="20%", metric="rmse")
    table, lines = pd.read_parquet(results.folder.forecasts_file("test")), printed(results).splitlines()
    errors = table.y - table.theta
    assert "method validation RMSE test RMSE test bias % test MAE test MSE" in [
        " ".join(line.split()) for line in lines
    ]
    shown = next(line for line in lines if line.startswith("theta")).replace(",", "").split()[2:]
    expected = [np.sqrt(np.mean(errors**2)), errors.abs().mean(), np.mean(errors**2)]
    assert list(map(float, shown)) == pytest.approx(expected, rel=1e-3)


def test_many_categories_fit_a_screen_or_two_and_say_what_is_left_out(crowd, printed):
    text = printed(crowd)
    assert len(text.splitlines()) < 80
    assert "the 20 largest of 200 categories" in text


def test_a_narrow_terminal_folds_headings_and_never_numbers(shop, printed, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    lines = re.sub(r"\x1b\[[\d;]*m", "", printed(shop)).splitlines()
    assert max(len(line) for line in lines if str(shop.folder.directory) not in line) <= 80
    assert ["3", "2", "bidirectional", "16", "6", "8", "10.20", "12.50", "worse"] in [line.split() for line in lines]


def test_users_text_stays_text_in_the_terminal(hostile, printed):
    text = printed(hostile)
    assert "\x1b" not in text
    assert all(name in text for name in (HOSTILE, "[red]d[/red]", r"\x1b[2J"))


def test_users_text_stays_text_in_markdown(hostile, printed):
    hostile = changed(hostile, data={"set_aside": {"too short": (HOSTILE, "![a](b)")}})
    text, note = (
        BeautifulSoup(MarkdownIt().enable("table").render(each), "html.parser")
        for each in (printed(hostile, markdown=True), reports.dashboard_note(hostile))
    )
    assert {HOSTILE, "a|b *c* [red]d[/red] $e$", "best_config"} < {cell.text for cell in text.find_all("td")}
    assert [item.text for item in note.find_all("li")] == reports.verdict(hostile)
    assert not text.find_all(["b", "em", "img"])


@pytest.mark.parametrize("trials", [0, 1, 12])
def test_an_untested_study_shows_no_test_score_even_if_old_forecasts_lie_there(tmp_path, printed, trials):
    plant(tmp_path)
    results = plant(tmp_path, trials=trials, tested=False)
    page = without_scripts(reports.report_page(results))
    for text in (printed(results), printed(results, markdown=True), page.body.text, page.find(id="specs").text):
        assert "test smape" not in text.lower()
    assert "no test score" in page.h1.text
    assert not page.find(id="forecasts")


def test_a_study_stopped_before_its_panel_was_written_has_a_report(tmp_path):
    results = plant(tmp_path, trials=0, tested=False)
    results.folder.panel_file.unlink()
    assert "No trial has been scored." in reports.report_page(results)


@pytest.mark.parametrize("metric", ["smape", "mase", "rmsse", "wape", "mae", "rmse"])
def test_gaps_and_flat_or_short_series_break_no_page(tmp_path, metric):
    panel = panel_of()
    panel.values[:48], panel.values[90:96], panel.values[96:140], panel.values[191] = 0, np.nan, np.nan, np.nan
    page = without_scripts(reports.report_page(plant(tmp_path, panel=panel, metric=metric)))
    assert [each["id"] for each in page.find_all("section")] == [
        "verdict",
        "configs",
        "architectures",
        "effects",
        "forecasts",
        "method",
    ]
    assert not re.search(r"\b(nan|None)\b", page.main.get_text(" "))


def test_the_list_gives_each_studys_state_and_labels_its_scores(shop, tmp_path, capsys):
    reports.print_list([shop, replace(plant(tmp_path, "new", tested=False), running=True)], ["old is damaged"])
    out, err = capsys.readouterr()
    heading, _, finished, running = out.splitlines()
    assert heading.endswith("best validation  recommended test")
    assert running.split() == ["new", "shop.csv", "36", "running", "12", "sMAPE", "10.00"]
    assert float(finished.split()[-1]) == pytest.approx(shop.summary.test.scores["recommended"]["all"], abs=0.005)
    assert err == "old is damaged\n"


@pytest.mark.parametrize("metric", ["smape", "rmse"])
def test_the_overall_score_weighs_every_point_the_same(tmp_path, capsys, metric):
    studies = [plant(tmp_path, f"part {size}", panel_of(size), metric=metric) for size in (5, 40)]
    folder = StudyFolder(tmp_path, "both")
    folder.claim(suite=True)
    suite = publish_suite(folder, ("part 5", "part 40"), studies)
    table = pd.concat(pd.read_parquet(each.folder.forecasts_file("test")) for each in studies)
    errors = (table.y - table.naive).abs()
    expected = np.mean(200 * errors / (table.y + table.naive)) if metric == "smape" else np.sqrt(np.mean(errors**2))
    assert suite.scores["naive"] == pytest.approx(expected)
    links = without_scripts(folder.report_file.read_text("utf-8")).select("article a")
    assert [link["href"] for link in links] == ["../part%205/report.html", "../part%2040/report.html"]
    for markdown in (False, True):
        reports.print_suite(folder, studies, suite.scores, markdown)
        assert f"{expected:.2f}" in capsys.readouterr().out.split("in each study")[1]


def test_the_forecast_page_holds_a_bounded_sample_on_true_dates():
    block = future_block(panel_of(5000), StudyProtocol(3, "3", "3"))
    forecast = np.arange(15000.0).reshape(-1, 3)
    table = future_table(block, {"forecast": forecast, "lo-80": forecast - 1, "hi-80": forecast + 1})
    page = without_scripts(reports.forecast_page(block.training, table))
    specs = json.loads(page.find(id="specs").text)
    assert len(specs) == 50
    assert "50 of the 5,000 series" in page.main.text
    assert page.find_all("option")[-1].text == "item 004999"
    line = specs["forecast_50"]["data"][-1]
    assert (line["x"][-3:], line["y"][-4:]) == (table.ds[-3:].tolist(), [None, 14997, 14998, 14999])


def test_reports_import_nothing_heavy(shop):
    script = """
import sys, pathlib
from lstmsweep import reports, storage
results = storage.Results.load(storage.StudyFolder(pathlib.Path(sys.argv[1]), "shop"))
reports.print_study(results)
reports.report_page(results)
print("loaded:", *sorted({"plotly", "optuna", "keras", "jax"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script, shop.folder.directory], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"loaded:"
