from dataclasses import replace

import numpy as np
from planted import panel_of, quarters

from lstmsweep.objectives import Encoding, Regressor
from lstmsweep.objectives.features.generated import Generated, generated_share


def generated(rows, columns=0):
    values = np.random.default_rng(0).normal(size=(columns, rows.size))
    panel = replace(
        panel_of(rows, 4), regressors=tuple(Regressor(f"x{i}", True, each) for i, each in enumerate(values))
    )
    return Generated.like(panel, Encoding.fit(panel), 4).history("none")


def test_the_blocks_of_a_study_share_their_generated_series():
    assert generated(quarters(length=40)) is generated(quarters(length=36))


def test_generated_series_borrow_no_value():
    first, second = (generated(quarters(seed=seed), columns=1).source.values for seed in (0, 1))
    np.testing.assert_array_equal(first, second)
    assert np.isfinite(first).all()


def test_many_regressors_take_no_more_memory_than_a_few():
    few, many = (generated(quarters(), columns).regressors.values for columns in (8, 80))
    assert many.size <= few.size


def test_the_less_real_data_the_more_is_generated():
    assert [generated_share(windows, 10) for windows in (0, 4000, 10**6)] == [0.97, 0.5, 0.1]
