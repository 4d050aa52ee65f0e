import io
import re
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from planted_studies import HOSTILE, changed, panel_of, plant
from typer.testing import CliRunner

import lstmsweep
from lstmsweep import reports
from lstmsweep.cli.commands import app
from lstmsweep.search_spaces import InputError
from lstmsweep.steps.publish import publish_suite
from lstmsweep.storage import StudyFolder


@pytest.fixture
def printed(capsys):
    def output(results, form="text", series=()):
        reports.print_study(results, form, series)
        return capsys.readouterr().out

    return output


def without_scripts(page):
    return BeautifulSoup(re.sub(r"<script>.*?</script>", "", page, flags=re.DOTALL), "html.parser")


def test_the_terminal_goes_from_configs_to_scores_to_answer_to_report(shop, printed):
    text = printed(shop)
    parts = ("Top configs overall", "Top configs in west", "in each fold", "Test scores", "Use a blend", "report.html")
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "\x1b" not in text


def test_one_series_is_scored_in_its_own_units(tmp_path, printed):
    results = plant(tmp_path, panel=panel_of(1, ("all",), 200), horizon=1, test="20%", metric="rmse")
    table, lines = pd.read_parquet(results.folder.forecasts_file("test")), printed(results).splitlines()
    errors = table.y - table.theta
    assert "method test RMSE test bias % test MAE test MSE test quantile loss validation RMSE" in [
        " ".join(line.split()) for line in lines
    ]
    lines = lines[lines.index("Test scores") :]
    shown = next(line for line in lines if line.startswith("theta")).replace(",", "").split()[1:5]
    expected = [
        np.sqrt(np.mean(errors**2)),
        -100 * errors.sum() / table.y.sum(),
        errors.abs().mean(),
        np.mean(errors**2),
    ]
    assert list(map(float, shown)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("columns", [None, 80, 120])
def test_a_run_ends_with_one_screen_however_much_there_is_to_say(shop, crowd, capsys, monkeypatch, columns):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(columns)}.items() if columns else ():
        monkeypatch.setenv(name, value)

    def summary(results):
        reports.print_summary(replace(results, folder=replace(results.folder, directory=Path("studies"))))
        lines = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).splitlines()
        assert len(lines) <= 30
        return lines

    rows = [line.split()[:3] for line in summary(shop)[2:8]]
    assert rows[:3] == [["all", "1", "0"], ["all", "2", "1"], ["all", "3", "2"]]
    assert rows[3:] == [["north", "1", "0"], ["south", "1", "1"], ["west", "1", "2"]]
    aside = {f"are of the kind {kind}": ("a",) for kind in range(30)}
    wary = changed(
        crowd, data={"set_aside": aside}, test={"dominant": {"new": 0.9}}, selection={"dominant": {"old": 1}}
    )
    text = " ".join(summary(wary))
    assert all(words in text for words in ('"new"', '"old"', "of 200 categories", "more notes", "lstmsweep export"))


def test_report_prints_every_categorys_leaderboard(crowd, printed):
    assert printed(crowd).count("Top configs in category ") == 200


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_leaderboards_are_whole(shop, printed, form):
    west = printed(shop, form).split("Top configs in west")[1].strip().split("\n\n")[form == "markdown"]
    assert re.findall(r"^[| ]*(\d+) ", west, re.MULTILINE) == [str(rank) for rank in range(1, 13)]


def test_csv_has_each_methods_score_and_bias_by_category(shop, printed, tmp_path):
    rows = pd.read_csv(io.StringIO(printed(shop, "csv")), index_col=["method", "category"])
    assert list(rows) == ["validation_smape", "test_smape", "test_bias"]
    west = pd.read_parquet(shop.folder.forecasts_file("test")).query("category == 'west'")
    expected = [
        np.mean(200 * (west.theta - west.y) / (west.theta + west.y)),
        100 * (west.theta.sum() / west.y.sum() - 1),
    ]
    assert rows.loc[("theta", "west")].tolist()[1:] == pytest.approx(expected)
    assert pd.read_csv(io.StringIO(printed(shop, "csv", [3])))["unique_id"].tolist() == ["item 000003"]
    with pytest.raises(InputError, match="has no test scores"):
        printed(plant(tmp_path, tested=False), "csv")


def test_latex_has_the_scores_and_users_text_stays_text(hostile, printed):
    text = printed(hostile, "latex")
    assert f"\ntheta & {hostile.summary.test.scores['theta']['all']:.2f} & " in text
    assert r"a\textbar{}b {*}c{*} {[}red{]}d{[}/red{]} \$e\$ & " in text
    assert not re.search(r"(?<!\\)[%$_#]|[<>\x1b]", text)


def test_every_command_has_an_example_and_no_flag_has_a_type():
    for name in typer.main.get_command(app).commands:
        text = CliRunner().invoke(app, [name, "--help"]).output
        assert (f"Example: lstmsweep {name}" in text, "bool" in text.lower()) == (True, False)
    assert CliRunner().invoke(app, ["--version"]).output == f"lstmsweep {version('lstmsweep')}\n"


def test_a_notebook_shows_the_answer_and_what_a_model_is(hostile):
    card = BeautifulSoup(lstmsweep.Study(hostile)._repr_html_(), "html.parser")
    assert reports.verdict(hostile)[0] in card.text
    assert HOSTILE in [cell.text for cell in card.find_all("td")]
    model = lstmsweep.load_model(Path(__file__).parents[2] / "stored/format-1/model")
    assert "4 steps of" in model._repr_html_()


def test_a_narrow_terminal_folds_headings_and_never_numbers(shop, printed, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    lines = re.sub(r"\x1b\[[\d;]*m", "", printed(shop)).splitlines()
    assert max(len(line) for line in lines if str(shop.folder.directory) not in line) <= 80
    assert ["3", "2", "10.20", "12.50", "worse", "bidirectional", "16", "6", "8"] in [line.split() for line in lines]


def test_users_text_stays_text_in_the_terminal(hostile, printed):
    text = printed(hostile)
    assert "\x1b" not in text
    assert all(name in text for name in (HOSTILE, "[red]d[/red]", r"\x1b[2J"))


def test_users_text_stays_text_in_markdown(hostile, printed):
    hostile = changed(hostile, data={"set_aside": {"too short": (HOSTILE, "![a](b)")}})
    text, note = (
        BeautifulSoup(MarkdownIt().enable("table").render(each), "html.parser")
        for each in (printed(hostile, "markdown"), reports.dashboard_note(hostile))
    )
    assert {HOSTILE, "a|b *c* [red]d[/red] $e$", "best_config"} < {cell.text for cell in text.find_all("td")}
    assert all(sentence in note.text for sentence in reports.verdict(hostile))
    trial = BeautifulSoup(
        MarkdownIt().enable("table").render(reports.trial_note(hostile, hostile.trials[1])), "html.parser"
    )
    assert HOSTILE in [cell.text for cell in trial.find_all("td")]
    assert not text.find_all(["b", "em", "img"])


@pytest.mark.parametrize("trials", [0, 1, 12])
def test_an_untested_study_shows_no_test_score_even_if_old_forecasts_lie_there(tmp_path, printed, trials):
    plant(tmp_path)
    results = plant(tmp_path, trials=trials, tested=False)
    page = without_scripts(reports.report_page(results))
    for text in (printed(results), printed(results, "markdown"), page.body.text, page.find(id="specs").text):
        assert "test smape" not in text.lower()
    assert "no test score" in page.h1.text
    assert not page.find(id="forecasts")


def test_a_study_stopped_before_its_panel_was_written_has_a_report(tmp_path):
    results = plant(tmp_path, trials=0, tested=False)
    results.folder.panel_file.unlink()
    assert "No trial has been scored." in reports.report_page(results)


@pytest.mark.parametrize("metric", ["smape", "mase", "rmsse", "wape", "mae", "rmse", "pinball"])
def test_gaps_and_flat_or_short_series_break_no_page(tmp_path, metric):
    panel = panel_of()
    panel.values[:48], panel.values[90:96], panel.values[96:140], panel.values[191] = 0, np.nan, np.nan, np.nan
    page = without_scripts(reports.report_page(plant(tmp_path, panel=panel, metric=metric)))
    assert [each["id"] for each in page.find_all("section")] == [
        "verdict",
        "forecasts",
        "architectures",
        "configs",
        "effects",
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
    for form in ("text", "markdown", "latex"):
        reports.print_suite(folder, studies, suite.scores, form)
        assert f"{expected:.2f}" in capsys.readouterr().out.split("in each study")[1]
    reports.print_suite(folder, studies, suite.scores, "csv")
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=["study", "method", "category"])
    assert rows.loc[("overall", "naive", "all"), f"test_{metric}"] == pytest.approx(expected)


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
