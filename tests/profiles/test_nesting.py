"""Trees of spans, and sets of moments, against slow and plain ways to get them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mindview.profiles.cover import Cover
from mindview.profiles.nesting import MAX_DEPTH, nest

intervals = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 20)), max_size=14).map(
    lambda pairs: sorted(((start, start + length) for start, length in pairs), key=lambda p: (p[0], -p[1]))
)


def columns(pairs, unit=1):
    return np.array(pairs, np.int64).reshape(-1, 2).T * unit


@given(intervals.filter(len))
def test_parents_hold_their_children_and_no_row_has_an_overlap(pairs):
    start, end = columns(pairs, 10_000)
    parent, row, strays = nest(start, end, np.arange(len(pairs)) % 3)
    for span, above in enumerate(parent):
        holders = [
            other
            for other in range(span)
            if other not in strays and end[other] >= end[span] and end[other] > start[span]
        ]
        assert above == (-1 if span in strays else max(holders, default=-1))
        assert all(end[other] <= start[span] for other in range(span) if row[other] == row[span])


def test_rounding_neither_orphans_a_child_nor_adopts_a_neighbour():
    start, end = columns([(0, 10_000), (4000, 10_900), (20_000, 30_001), (30_000, 40_000)])
    parent, _, strays = nest(start, end, np.arange(4))
    assert (parent.tolist(), strays.tolist()) == ([-1, 0, -1, -1], [])


def test_depth_is_limited():
    steps = np.arange(3 * MAX_DEPTH) * 10_000
    assert nest(steps, 10**9 - steps, np.zeros(len(steps), int)).row.max() <= 2 * MAX_DEPTH + 1


@given(intervals, intervals, st.integers(-5, 30), st.integers(0, 40))
def test_covers_are_sets_of_moments(first, second, start, length):
    a, b = ({moment for pair in pairs for moment in range(*pair)} for pairs in (first, second))
    x, y = Cover(*columns(first)), Cover(*columns(second))
    assert ((x | y).total(), (x - y).total()) == (len(a | b), len(a - b))
    assert x.within(np.array([start]), np.array([start + length])) == len(a & {*range(start, start + length)})
