import numpy as np
import pytest

from mindview.analysis.findings.curve import in_blocks, running_median


@pytest.mark.parametrize("width", [3, 5, 7])
def test_many_rows_give_what_each_gives_alone(width):
    random = np.random.default_rng(0)
    values = random.choice([*random.random(20), np.nan, np.inf, -np.inf], (400, 43))
    for summarise in lambda each: in_blocks(each, width), lambda each: running_median(each, -width, -1, 4):
        np.testing.assert_array_equal(summarise(values), [summarise(row) for row in values])
