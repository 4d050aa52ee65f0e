import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from planted import panel_of

from lstmsweep.objectives.data.arrays import lagged
from lstmsweep.objectives.features.running_statistics import latest, running_mean, trailing_mean

values = st.integers(-50, 50).map(float) | st.just(np.nan)
panels = st.lists(st.lists(values, min_size=1, max_size=12), min_size=1, max_size=5).map(panel_of)


@given(panels, st.integers(1, 4))
def test_running_statistics_equal_those_of_pandas(panel, size):
    flat, offsets = panel.values, panel.offsets
    by_series = pd.Series(flat).groupby(panel.owners)
    by_place = pd.Series(flat).groupby([panel.owners, panel.ticks % size])
    pairs = [
        (lagged(flat, offsets, size), by_series.shift(size)),
        (latest(flat, offsets, size), by_place.ffill()),
        (running_mean(flat, offsets, size), by_place.transform(lambda each: each.expanding().mean())),
        (running_mean(flat, offsets, decay=0.8), by_series.transform(lambda each: each.ewm(alpha=0.2).mean())),
        (trailing_mean(flat, offsets, size), by_series.transform(lambda each: each.rolling(size, 1).mean())),
    ]
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours, theirs, atol=1e-9)
