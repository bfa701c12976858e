"""Smoothing matches its definition, and reduction loses no extreme."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mindview.store.reduction import Smoother, extremes, window

VALUES = st.lists(st.floats(-1e30, 1e30) | st.sampled_from([math.nan, math.inf, -math.inf]), max_size=150)


@given(VALUES, st.floats(0.01, 0.999))
def test_smoothing_is_the_debiased_moving_average(values, weight):
    values = np.abs(np.array(values))
    expected, average, count = [], 0.0, 0
    for value in values:
        if math.isfinite(value):
            average, count = average * weight + (1 - weight) * value, count + 1
        expected.append(average / (1 - weight**count) if math.isfinite(value) else value)
    np.testing.assert_allclose(Smoother(weight)(values), expected, rtol=1e-9, atol=1e-200)


@given(VALUES, st.integers(1, 40))
def test_reduction_keeps_the_ends_the_extremes_and_the_first_non_finite_value(values, max_points):
    values = np.array(values)
    kept = extremes(values, max_points)
    assert len(kept) <= max_points
    assert (np.diff(kept) > 0).all()
    finite = np.isfinite(values)
    if finite.any():
        assert values[finite].max() in values[kept]
    if len(values) and max_points >= 5:
        assert {0, len(values) - 1} <= set(kept)
        assert not finite.any() or values[finite].min() in values[kept]
        assert finite.all() or finite.argmin() in kept


def test_a_window_reaches_one_point_beyond_each_end():
    steps = np.arange(0, 100, 10)
    assert steps[window(steps, 25, 45)].tolist() == [20, 30, 40, 50]
    assert steps[window(steps, 22, 24)].tolist() == [20, 30]
    assert steps[window(steps, None, 0)].tolist() == [0, 10]
    assert steps[window(steps, 500, None)].tolist() == [90]
