from dataclasses import replace

import numpy as np
import pytest
from planted import panel_of, split_of

from lstmsweep.objectives import Encoding, Regressor, Scales, StudyProtocol, Task
from lstmsweep.objectives.features import running_statistics
from lstmsweep.objectives.features.format_1.inputs import FORMAT_1_INPUTS
from lstmsweep.objectives.features.frames import RobustWindow
from lstmsweep.objectives.features.guides import GUIDES
from lstmsweep.objectives.features.history import History
from lstmsweep.objectives.features.inputs import INPUTS
from lstmsweep.objectives.features.recipe import recipe_layout
from lstmsweep.search_spaces import SCALINGS, Network, usual_windows

HORIZON, LENGTH, FITTED = 5, 420, 15


def hourly():
    """Three series with both seasons, gaps, a typo, a known regressor and a past one: every named input has a use."""
    random, hours = np.random.default_rng(0), np.arange(LENGTH)
    price, load = random.normal(size=(2, 3, LENGTH))
    rows = 50 + 9 * np.sin(hours * np.pi / 12) + 5 * (hours % 168 > 120) + 3 * price + random.normal(size=price.shape)
    rows[random.random(rows.shape) < 0.03] = np.nan
    rows[1, 100] = 50_000
    regressors = Regressor("price", True, price.ravel()), Regressor("load", False, load.ravel())
    return replace(panel_of(rows, 24), regressors=regressors)


def inputs_at(panel, origins, scaling="window", series=1):
    fitted = np.full(len(panel), FITTED)
    encoding, scales = Encoding.fit(panel.resized(fitted)), Scales.fit(panel.resized(fitted))
    layout = recipe_layout(Network("single", 8, 30, scaling=scaling), encoding, panel.calendar, HORIZON, HORIZON)
    history = History(panel, fitted, HORIZON, encoding, scales, layout.transform)
    window = layout.window_at(history, np.full(len(origins), series), np.array(origins), np.arange(HORIZON)[None])
    return layout.inputs(window) | {"base": window.centre + window.scale * window.base}


def assert_same(found, expected, tolerance=0):
    for name, array in expected.items():
        np.testing.assert_allclose(found[name], array, rtol=0, atol=tolerance, err_msg=name)


def test_no_name_has_two_meanings_and_the_recipe_uses_every_present_one():
    names = [*INPUTS, *GUIDES, *FORMAT_1_INPUTS]
    assert len(names) == len(set(names))
    encoding, used = replace(Encoding.fit(hourly()), shared_season=(0.0,)), set()
    for calendar in (hourly().calendar, replace(hourly().calendar, season=12)):
        layout = recipe_layout(Network("single", 8, 30), encoding, calendar, HORIZON, HORIZON)
        used |= {name for each in layout.graph_inputs for group in each.groups for name in group.names}
    assert used == {*INPUTS, *GUIDES}


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("origin", [15, 23, 24, 25, 100, 101, 167, 168, 191, 192, 216, 400])
def test_no_input_looks_past_its_origin_or_at_another_series(scaling, origin):
    """The origins lie around the ends of both seasons, which take their own mean, and around the typo."""
    panel, random = hourly(), np.random.default_rng(1)

    def scrambled(values, first):
        hidden = panel.ticks >= np.where(panel.owners == 1, first, FITTED)
        return np.where(hidden, random.normal(0, 1000, len(values)), values)

    price, load = panel.regressors
    regressors = (
        replace(price, values=scrambled(price.values, origin + HORIZON)),
        replace(load, values=scrambled(load.values, origin)),
    )
    changed = replace(panel, values=scrambled(panel.values, origin), regressors=regressors)
    assert_same(inputs_at(changed, [origin], scaling), inputs_at(panel, [origin], scaling))
    later, as_it_was = (inputs_at(each, [origin + 1], scaling)["sequence"] for each in (changed, panel))
    assert not np.array_equal(later, as_it_was)


def guide_at(name, panel, origin, horizon):
    training = panel.resized(np.full(len(panel), origin))
    history = History(panel, training.lengths, horizon, Encoding(), Scales.fit(training))
    window = RobustWindow(history, np.array([0]), np.array([origin]), 48, 12, np.arange(horizon)[None])
    return [(window.centre + window.scale * (window.base + each))[0] for each in GUIDES[name](window)]


def test_analogues_give_what_followed_days_like_the_last_one():
    """Three shapes of day take turns, which neither the day's profile nor the week's can follow."""
    values = 50 + 10 * np.tile(np.random.default_rng(0).normal(size=72), 20)
    by_likeness, *_ = guide_at("analogues", panel_of([values], 24), 1200, 24)
    assert by_likeness == pytest.approx(values[1200:1224], abs=0.01)


def test_the_long_seasons_paths_follow_a_weekend():
    hours = np.arange(1400)
    values = 50 + 9 * np.sin(hours * np.pi / 12) - 20 * (hours % 168 >= 120)
    friday_night = 7 * 168 + 120
    detailed_path, _ = guide_at("long_paths", panel_of([values], 24), friday_night, 48)
    _, detailed_normal = guide_at("long_normals", panel_of([values], 24), friday_night, 48)
    for path in (detailed_path, detailed_normal):
        assert path == pytest.approx(values[friday_night : friday_night + 48], abs=0.01)


def test_making_the_summaries_in_parts_changes_no_input(monkeypatch):
    panel, origins = hourly(), range(FITTED, LENGTH, 7)
    at_once = inputs_at(panel, origins, series=2)
    monkeypatch.setattr(running_statistics, "_VALUES_AT_ONCE", 500)
    assert_same(inputs_at(panel, origins, series=2), at_once, 1e-6)


def test_the_base_forecast_has_a_known_regressors_effect():
    panel = hourly()
    price, load = panel.regressors
    dearer = replace(panel, regressors=(replace(price, values=price.values + (panel.ticks == 402)), load))
    effect = inputs_at(dearer, [400])["base"] - inputs_at(panel, [400])["base"]
    assert effect[0] == pytest.approx([0, 0, 3, 0, 0], abs=0.3)


@pytest.mark.parametrize("season", [1, 4, 7, 12, 24, 52])
def test_the_usual_windows_have_one_shape_and_so_share_a_program(season):
    panel = panel_of(np.random.default_rng(0).normal(100, 5, (2, 300)), season)
    task = Task("", split_of(panel, HORIZON).test, StudyProtocol(HORIZON, "5", "5"))
    shapes = {task.learner(Network("single", 8, window)).shape for window in usual_windows(HORIZON, season)}
    assert len(shapes) == 1
