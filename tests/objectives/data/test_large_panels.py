import numpy as np
import pytest
from planted import panel_of

from lstmsweep.objectives import Block, PredictJob, StudyProtocol, Task
from lstmsweep.objectives.data import large_panels
from lstmsweep.objectives.jobs import CurveJob
from lstmsweep.search_spaces import Network

PANEL = panel_of(np.random.default_rng(0).normal(100, 5, (60, 40)), 4)
NETWORK = Network("single", 8, 8)


def task():
    """Two origins for each series but every third."""
    series = np.repeat(np.flatnonzero(np.arange(60) % 3), 2)
    return Task("", Block(PANEL, PANEL.lengths - 8, series, np.tile([32, 36], 40), 4), StudyProtocol(4, "8", "8"))


def lower_limits(monkeypatch):
    for name, value in {"_MOST_WHOLE_VALUES": 1000, "_VALUES_PER_PART": 500, "_FEWEST_SERIES": 10}.items():
        monkeypatch.setattr(large_panels, name, value)


def test_the_sample_thins_a_large_group_and_keeps_a_small_one_whole(monkeypatch):
    groups = [np.arange(55), np.arange(55, 60)]
    assert len(large_panels.sampled_series(PANEL, groups)) == 60
    lower_limits(monkeypatch)
    assert large_panels.sampled_series(PANEL, groups).tolist() == [*range(0, 55, 5), *range(55, 60)]


def test_a_network_trained_on_a_sample_forecasts_in_parts_as_it_does_at_once(monkeypatch):
    with monkeypatch.context() as patch:
        lower_limits(patch)
        learner = task().learner(NETWORK)
        (trained,) = learner.train(0, [1])
        assert (len(learner.history.source), len(large_panels.parts_of(task().block))) == (12, 4)
        in_parts = PredictJob(trained.network).perform(task())
        assert np.isfinite(CurveJob(NETWORK, (1,), 0).perform(task())["validation"]).all()
    for name, array in PredictJob(trained.network).perform(task()).items():
        assert in_parts[name] == pytest.approx(array, abs=1e-4)
