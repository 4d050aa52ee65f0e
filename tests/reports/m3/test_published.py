"""The forecasts here are planted, so no score in this file is one of the product's."""

import numpy as np
import pytest
from planted_studies import changed, plant

from lstmsweep.reports.m3.published import published_suite_tables, published_tables
from lstmsweep.storage import M3_NAMES, Reading, read_data


def m3(directory, name, **keeping):
    dataset = read_data(name, Reading(**keeping))
    blocks = {"horizon": dataset.horizon, "test": str(dataset.horizon), "validation": str(dataset.horizon)}
    return plant(directory, name, dataset.panel, trials=3, source=name, facts=dataset.facts, **blocks)


def scoring(results, score):
    scores = {method: dict.fromkeys(each, score) for method, each in results.summary.test.scores.items()}
    return changed(results, test={"scores": scores})


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return [m3(tmp_path_factory.mktemp("studies"), name) for name in M3_NAMES]


def test_the_papers_best_score_places_seventh_among_the_entrants(four):
    places = published_tables(scoring(four[0], 17.08))[0]
    assert (places.rows[0]["category"], places.rows[0]["recommended"]) == ("all", "17.08 (7 of 23)")
    assert "Mcomp" in places.note
    assert "rescored" in places.note


def test_the_papers_tables_keep_their_printed_digits(four):
    *_, by_category, by_step = published_tables(four[0])
    assert ("single", "paper", "27.7", "19.7", "8.0", "27.9", "11.7", "29.6", "17.9") in by_category.lines
    assert "as printed" in by_step.note
    for line in by_step.lines:  # A digit copied wrongly would break a row's own mean.
        steps = np.array(line[2:8], dtype=float)
        assert [steps[:4].mean(), steps.mean()] == pytest.approx(np.array(line[8:], dtype=float), abs=0.06)


def test_every_frequency_has_a_place_in_each_of_its_categories(four):
    for results in four:
        rows = published_tables(results)[0].rows
        assert {row["category"] for row in rows} == {"all", *results.summary.data.categories}


@pytest.mark.parametrize(
    "difference",
    [
        {"protocol": {"metric": "mase"}},
        {"protocol": {"horizon": 4}},
        {"protocol": {"test": "12"}},
        {"protocol": {"ends": "shared"}},
        {"command": ("lstmsweep", "run", "m3-yearly", "--end", "30")},
        {"command": ("lstmsweep", "run", "m3-yearly", "--exclude", "N0001")},
        {"data": {"source": "m3-yearly.csv"}},
        {"data": {"facts": ()}},
        {"test": None},
    ],
    ids=str,
)
def test_a_study_that_is_not_comparable_gets_no_published_score(four, difference):
    assert published_tables(changed(four[0], **difference)) == []


def test_one_category_is_compared_with_that_category_alone(tmp_path):
    places, paper = published_tables(m3(tmp_path, "m3-yearly", category=("finance",)))
    assert [row["category"] for row in places.rows] == ["finance"]
    assert paper.lines[-1] == ("bidirectional", "paper", "27.6")


def test_the_overall_place_needs_all_four(four):
    overall = dict.fromkeys(("recommended", "ensemble", "best_config"), 13.2)
    known, places = published_suite_tables(four, overall)
    assert known.lines[-1] == ("N-BEATS (180 networks)", "published", "15.93", "8.84", "13.11", "4.24", "12.37")
    row = places.rows[-1]
    assert (row["frequency"], row["series"], row["best entrant"]) == ("overall", 3003, "THETA")
    assert row["its test sMAPE"] == pytest.approx(13.01, abs=0.1)  # As printed, before rescoring.
    assert "overall" not in [row["frequency"] for row in published_suite_tables(four[:3], overall)[1].rows]
