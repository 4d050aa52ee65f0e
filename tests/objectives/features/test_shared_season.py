from dataclasses import replace

import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives import Block, StudyProtocol, Task
from lstmsweep.objectives.features.shared_season import SharedSeason
from lstmsweep.search_spaces import Network

SHAPE = np.array([0.5, 1.0, 1.0, 1.5])


def shops(count=12, length=22, start=0):
    """Of every size, and each with one shape of year."""
    rows = np.arange(1, count + 1)[:, None] * 10 * SHAPE[(start + np.arange(length)) % 4]
    return replace(panel_of(rows, 4), starts=np.full(count, start))


def task_of(panel, horizon=4, ends="shared"):
    return Task("", Block.after(panel, panel.lengths - horizon, horizon), StudyProtocol(horizon, "4", "4", ends=ends))


@pytest.mark.parametrize(("start", "length"), [(0, 20), (0, 22), (3, 21), (-6, 9)])
def test_it_is_each_places_share_of_the_mean_wherever_the_series_start_and_end(start, length):
    assert SharedSeason.of(shops(length=length, start=start)).latest == pytest.approx(SHAPE - 1)


def test_of_two_seasons_it_is_what_the_year_adds_to_the_week():
    days = np.arange(3 * 364)
    values = 100 + 30 * (days % 7 == 5) + 80 * (days % 364 == 200)
    latest = np.array(SharedSeason.of(panel_of([values] * 10, 7)).latest)
    assert latest.argmax() == 200
    assert latest[200] > 0.6
    assert np.abs(latest[:200]).max() < 0.02


def test_it_takes_ten_series_that_have_seen_a_season_and_one_end_for_all():
    assert task_of(shops()).encoding.shared_season
    for task in (task_of(shops(9)), task_of(shops(length=7)), task_of(shops(), ends="own")):
        assert not task.encoding.shared_season


@pytest.mark.parametrize("origin", [8, 13, 18])
def test_no_guide_knows_any_series_from_its_origin_on(origin):
    """The last origin is the block's. The others are trained on."""

    def guides(panel):
        task, network = task_of(panel), Network("single", 8, 8)
        layout, history = task.layout(network), task.learner(network).history
        return layout.inputs(layout.window_at(history, np.array([0]), np.array([origin]), np.arange(4)[None]))["guides"]

    def changed(first):
        noise = np.random.default_rng(0).uniform(0.7, 1.3, len(panel.values))
        return replace(panel, values=np.where((panel.ticks >= first) & (panel.owners > 0), noise, 1) * panel.values)

    panel = shops()
    assert np.array_equal(guides(changed(origin)), guides(panel))
    assert not np.array_equal(guides(changed(origin - 1)), guides(panel))
