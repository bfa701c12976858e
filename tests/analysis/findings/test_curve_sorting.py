import numpy as np
import pytest

from mindview.analysis.findings.curve import in_blocks, leaps, medians, running_median


@pytest.mark.parametrize("width", range(1, 8))
@np.errstate(invalid="ignore")
def test_many_rows_give_what_each_gives_alone(width):
    random = np.random.default_rng(0)
    values = random.choice([*random.random(20), np.nan, np.inf, -np.inf], (600, 43))
    for summarise in (
        lambda each: np.stack(in_blocks(each, width, *range(width)), axis=-1),
        lambda each: in_blocks(each, width, width // 4)[0],
        lambda each: medians(each[..., :width]),
        lambda each: running_median(each, -(width | 1), -1, 4),
    ):
        np.testing.assert_array_equal(summarise(values), [summarise(row) for row in values])


def test_leaps_are_the_greatest_rises_and_the_last_block_overlaps():
    values = np.array([[9.0, 8, 7, 8, 11, 10, 10], [1, 3, 4, 3, 2, 1, 6]])
    assert leaps(values, 3).tolist() == [[0, 3, 3], [2, 0, 5]]
