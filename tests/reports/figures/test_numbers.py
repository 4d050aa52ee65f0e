import math
import statistics
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted_studies import panel_of, plant

from lstmsweep.objectives import Calendar
from lstmsweep.reports import plotly_figures
from lstmsweep.reports.figures import trials as of_trials
from lstmsweep.reports.figures.breakdowns import breakdown
from lstmsweep.reports.tables import provenance, rankings, scoreboards
from lstmsweep.reports.tables.table import Table
from lstmsweep.reports.wording.text import natural, number, shortened


def stored_forecasts(results):
    table = pd.read_parquet(results.folder.forecasts_file("test"))
    return table.assign(step=table.groupby(["unique_id", "cutoff"]).cumcount() + 1)


def smape(table, method):
    return 200 * (table.y - table[method]).abs() / (table.y.abs() + table[method].abs())


@pytest.mark.parametrize(
    ("value", "text"),
    [(15.678, "15.68"), (0.81234, "0.812"), (0.0012345, "0.00123"), (123456.7, "123,457"), (0.0, "0.000")],
)
def test_numbers_keep_three_or_four_digits(value, text):
    assert number(value) == text


def test_a_column_lines_up_without_rounding_a_small_score_to_nothing():
    table = Table("", [{"score": each, "empty": None} for each in (1500.0, 900.0, 2000.0, 0.25, 3e12, None)])
    assert table.lines == [("1,500",), ("900",), ("2,000",), ("0.250",), ("3,000,000,000,000",), ("",)]
    assert Table("", [{"score": 9.5e14}, {"score": 1.28e16}]).lines == [("9.50e+14",), ("1.28e+16",)]


def test_long_labels_stay_apart_when_shortened():
    labels = [f"Household cleaning {region} division, {size} retail outlets" for region in "NS" for size in (1, 2)]
    labels += ["Consumer goods, northern region, retail", "Consumer goods, southern region, retail", "short"]
    short = shortened(labels)
    assert len(set(short)) == len(labels)
    assert max(map(len, short)) <= 26
    assert ("north" in short[4], "south" in short[5], short[6]) == (True, True, "short")


def test_names_sort_by_the_numbers_in_them():
    assert sorted(["s10", "10", "S2", "2", "s1", "1"], key=natural) == ["1", "2", "10", "s1", "S2", "s10"]


def test_the_leaderboard_marks_ties_and_keeps_finalists_below_its_cut(shop):
    table = rankings.leaderboard(shop, top=1)
    seen = [(row["rank"], row["validation sMAPE"], row["over the folds"], row["finalist"]) for row in table.rows]
    assert seen == [(1, 10.0, 10.6, "tied"), (2, 10.1, 10.5, "best"), (3, 10.2, 12.5, "worse")]
    assert table.marked == 1


def test_each_category_has_its_own_winner(shop):
    rows = rankings.category_leaders(shop, top=1, most=10).rows
    seen = [(row["category"], row["trial"], row["against best"]) for row in rows]
    assert seen == [("north", 0, "tied"), ("south", 1, "the same"), ("west", 2, "tied")]


def test_scores_by_category_and_step_match_the_stored_forecasts(shop):
    table = stored_forecasts(shop)
    errors = smape(table, "stacked")
    by_category = {row["category"]: row["stacked"] for row in scoreboards.category_scores(shop).rows}
    assert by_category == pytest.approx({"all": errors.mean(), **errors.groupby(table.category).mean()})
    by_step = {row["step"]: row["stacked"] for row in scoreboards.step_scores(shop).rows}
    spans = {"1-4": errors[table.step <= 4].mean(), "1-6": errors.mean()}
    assert by_step == pytest.approx({**errors.groupby(table.step.astype(str)).mean(), **spans})


def test_behaviour_counts_batches_and_seconds_to_the_settled_epoch(shop):
    row = scoreboards.training_costs(shop).rows[0]
    assert (row["batches to settle"], row["seconds to settle"], row["parameters"]) == (400, 2.0, 1600)


def test_the_heat_map_has_each_categorys_own_best_config(shop):
    found = of_trials.shortfalls(shop, most_categories=3)
    assert (found.categories, [each.trial for each in found.entries]) == (
        ["all", "north", "south", "west"],
        [0, 0, 1, 2],
    )
    np.testing.assert_allclose(found.percents[1:], [[0, 0, 5, 10], [1, 5, 0, 5], [2, 10, 5, 0]], atol=1e-9)


def test_progress_and_cost_leave_out_failures_and_own_up_to_outliers(shop):
    scores = (12.0, None, 11.0, 900.0, 10.0)
    trials = [
        replace(trial, curves={8: {"all": score} if score else {}}, failure=None if score else "diverged")
        for trial, score in zip(shop.trials, scores, strict=False)
    ]
    results = replace(shop, found_trials=trials)
    points, best = of_trials.progress(results)
    assert ([point.x for point in points], best) == ([0, 2, 3, 4], [12, 11, 11, 10])
    assert {point.x: point.score for point in of_trials.costs(results)} == {1: 12, 3: 11, 4: 900, 5: 10}
    assert provenance.failures(results).lines == [("1", "diverged", "1")]
    assert max(score for trace in plotly_figures(results)["cost"].data for score in trace.y) == 12


def test_a_breakdown_has_each_parts_difference_and_at_least_the_paired_interval(tmp_path):
    results = plant(tmp_path, panel=panel_of(10, ("north",)))
    table, found = stored_forecasts(results), breakdown(results, "theta", ["north"], [3])
    differences = smape(table, "single") - smape(table, "theta")
    for part, rows in (
        (found.by_category["single"]["north"], table.step > 0),
        (found.by_step["single"][3], table.step == 3),
    ):
        each = differences[rows].groupby(table.unique_id).mean()
        assert part.difference == pytest.approx(each.mean())
        assert 0.99 < part.margin / (2.262 * statistics.stdev(each) / math.sqrt(10)) < 2


def test_a_small_category_gets_no_interval(crowd):
    assert breakdown(crowd, "theta", ["category 000"], []).by_category["single"]["category 000"].margin is None


def test_the_fold_table_has_each_methods_score_in_each_fold_and_its_weight(shop):
    row = next(row for row in scoreboards.fold_scores(shop).rows if row["method"] == "theta")
    score = shop.summary.selection.scores["theta"]["all"]
    assert list(row) == ["method", "fold 1, to 2002-12-01", "fold 2, to 2004-06-01", "mean", "weight"]
    assert list(row.values())[1:] == [None, pytest.approx(score), score, 0.5]


def test_bias_is_the_total_forecast_less_the_total_actual_in_percent(shop):
    table, row = stored_forecasts(shop), scoreboards.method_scores(shop, metrics=()).rows[1]
    assert row["test bias %"] == pytest.approx(100 * (table.ensemble.sum() / table.y.sum() - 1))


def test_the_split_is_drawn_where_it_falls(shop, tmp_path):
    assert provenance.typical_split(shop)[1] == [
        ("training", 36, "2001-01-01", "2003-12-01"),
        ("validation", 6, "2004-01-01", "2004-06-01"),
        ("test", 6, "2004-07-01", "2004-12-01"),
    ]
    bars = {each.name: each.x for each in plotly_figures(shop)["split"].data}
    assert (bars["training"], bars["cut off"]) == ((36, 24, 30, 36, 42), (6, 18, 12, 6, None))
    undated = plant(tmp_path, panel=panel_of(calendar=Calendar.undated()), tested=False, test="25%")
    assert provenance.typical_split(undated)[1][2] == ("test", 12, "37", "48")


def test_python_callers_get_every_figure_with_its_numbers(shop):
    found, test = plotly_figures(shop), shop.summary.test
    assert {"heat_map", "by_category", "effects", "progress", "forecast_1", "split"} < set(found)
    bars = dict(zip(found["scores"].layout.yaxis.ticktext, found["scores"].data[0].x, strict=True))
    assert bars["naive"] == pytest.approx(smape(stored_forecasts(shop), "naive").mean())
    assert found["comparisons"].data[0].error_x.array[0] == test.lstm.comparison.margin
    assert [trace.y for trace in found["loss_curves"].data[:2]] == [(13, 11, 11.05), (12, 9, 8)]
    for name in ("single", "stacked", "bidirectional"):
        colours = {trace.marker.color for figure in found.values() for trace in figure.data if trace.name == name}
        assert len(colours) == 1
