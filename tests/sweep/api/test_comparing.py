"""A study beside other forecasts, and a past forecast beside what happened."""

import io

import numpy as np
import pandas as pd
import pytest
from planted import SMALL, frame_of, quarters
from statsforecast import StatsForecast
from statsforecast.models import Naive, SeasonalNaive
from typer.testing import CliRunner

import lstmsweep
from lstmsweep.cli.commands import app

FRAME = frame_of(quarters(30))


def smape(actuals, forecasts):
    return (200 * (actuals - forecasts).abs() / (actuals.abs() + forecasts.abs())).mean()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return lstmsweep.run(
        FRAME, name="sales", dir=tmp_path_factory.mktemp("studies"), horizon=4, test=8, step=2, **SMALL
    )


@pytest.fixture(scope="module")
def validated():
    models = StatsForecast([Naive(), SeasonalNaive(4)], freq="QS")
    return models.cross_validation(4, FRAME.drop(columns="category"), n_windows=9, step_size=2, level=[80])


def overall(standings):
    return standings.scores.query("category == 'all'").set_index("method")


def test_statsforecasts_cross_validation_scores_as_our_own_copy_of_its_method(study, validated):
    found = lstmsweep.compare(study, validated)
    ours, theirs = study.summary.test, overall(found)
    assert theirs.loc["Naive", "smape"] == pytest.approx(ours.scores["naive"]["all"], rel=1e-5)
    assert theirs.loc["SeasonalNaive", "bias"] == pytest.approx(ours.metrics["seasonal_naive"]["bias"], rel=1e-4)
    assert theirs.loc["recommended", "smape"] == pytest.approx(ours.scores["recommended"]["all"])
    assert set(found.standings["against"]) == {"Naive", "SeasonalNaive"}
    assert theirs.loc["Naive", "standing_of_recommended"] == "better"
    assert "share 360 of the 360 test points" in found.verdict
    assert found.found.card.comparisons["recommended", "Naive"].periods > 3


@pytest.mark.parametrize("layout", ["long", "a column per series", "a row per series"])
def test_a_planners_sheet_is_matched_by_id_and_time_in_any_layout(study, tmp_path, layout):
    tested = FRAME.groupby("unique_id").tail(8)
    plan = tested.assign(y=tested["y"] * 1.1).sample(frac=1, random_state=0)
    sheets = {
        "long": plan.rename(columns={"unique_id": "Item", "ds": "Quarter", "y": "plan"}).set_index("Item"),
        "a column per series": plan.pivot(index="ds", columns="unique_id", values="y"),
        "a row per series": plan.pivot(index="unique_id", columns="ds", values="y"),
    }
    sheets[layout].to_csv(tmp_path / "plan.csv", sep=";", date_format="%Y-%m-%d")
    found = overall(lstmsweep.compare(study, tmp_path / "plan.csv"))
    assert found.loc["plan", ["smape", "bias"]].tolist() == pytest.approx([200 * 0.1 / 2.1, 10])
    apart = study.test_forecasts.query("cutoff in (cutoff.min(), cutoff.max())")
    assert found.loc["recommended", "smape"] == pytest.approx(smape(apart["y"], apart["recommended"]))


def test_a_study_is_tied_with_itself_under_another_name(study):
    found = lstmsweep.compare("sales", "sales", dir=study.results.folder.directory).standings
    assert found.query("method == 'ensemble' and against == 'sales ensemble'").iloc[0, 2:].tolist() == [0, 0, "tied"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.assign(y=rows["y"] * 1.01), 'actuals of frame 1 differ .* For "s000" at 2009-01-01'),
        (lambda rows: rows[rows["unique_id"] < "s002"], "Too few points match: 16 of the test block's 240"),
        (lambda rows: rows.assign(cutoff=rows["cutoff"] - pd.DateOffset(months=3)), "from the cutoffs 2008-10-01"),
        (lambda rows: rows.assign(unique_id="x" + rows["unique_id"]), "It has no series xs000"),
        (lambda rows: rows.drop(columns="cutoff"), "two forecasts of"),
    ],
)
def test_other_actuals_and_too_few_points_are_refused(study, validated, change, message):
    with pytest.raises(lstmsweep.InputError, match=message):
        lstmsweep.compare(study, change(validated))


def test_a_part_of_the_study_can_be_compared(study, validated):
    found = lstmsweep.compare(study, validated[validated["unique_id"] < "s002"], series=["S000", "s001"])
    assert "share 24 of the 24" in found.verdict


def test_a_methods_name_stays_text_in_every_format(study, validated, tmp_path):
    validated[["unique_id", "ds", "cutoff", "Naive"]].rename(columns={"Naive": "=a|b_&%"}).to_csv(tmp_path / "x.csv")
    words = ["compare", "sales", str(tmp_path / "x.csv"), "--dir", str(study.results.folder.directory), "--format"]
    shown = {form: CliRunner().invoke(app, [*words, form]).stdout for form in ("text", "markdown", "csv", "latex")}
    assert "recommended is better than =a|b_&%" in shown["text"]
    assert r"| =a\|b\_\&% |" in shown["markdown"]
    assert r"=a\textbar{}b\_\&\% &" in shown["latex"]
    assert "'=a|b_&%" in set(pd.read_csv(io.StringIO(shown["csv"]))["method"])


@pytest.fixture
def last_year():
    """Forecasts of the last four quarters, 5% too high, but for one series' that are double."""
    rows = FRAME.groupby("unique_id").tail(4)
    point = rows["y"] * np.where(rows["unique_id"] == "s007", 2, 1.05)
    bounds = {"mean": point, "lo-80": point * 0.9, "hi-80": point * 1.1}
    return rows[["unique_id", "ds"]].assign(forecast=point, **bounds)


def test_a_past_forecast_is_scored_on_what_has_come_in(last_year):
    arrived = FRAME[FRAME["ds"] <= "2010-04-01"]
    found, rows = lstmsweep.score(last_year, arrived), last_year.merge(arrived)
    scores = overall(found)
    assert list(scores.index) == ["forecast", "naive", "seasonal_naive"]
    assert scores.loc["forecast", "smape"] == pytest.approx(smape(rows["y"], rows["forecast"]))
    assert scores.loc["forecast", "bias"] == pytest.approx(100 * (rows["forecast"].sum() / rows["y"].sum() - 1))
    assert scores.loc["forecast", "coverage_80"] == pytest.approx(100 * 29 / 30)
    last = rows["unique_id"].map(FRAME[FRAME["ds"] == "2009-10-01"].set_index("unique_id")["y"])
    assert scores.loc["naive", "smape"] == pytest.approx(smape(rows["y"], last))
    assert (found.found.worst[0].series, found.verdict[:23]) == ("s007", "60 of the 120 forecasts")


def test_new_actuals_alone_are_scored_without_the_naive_forecasts(last_year):
    found = lstmsweep.score(last_year, FRAME.groupby("unique_id").tail(4))
    assert (list(overall(found).index), "wape" in found.scores) == (["forecast"], True)


def test_a_forecast_that_nothing_has_come_in_for_is_refused(last_year):
    with pytest.raises(
        lstmsweep.InputError, match="forecasts 2010-01-01 to 2010-10-01, and the data, which ends at 2009"
    ):
        lstmsweep.score(last_year, FRAME[FRAME["ds"] < "2010"])
