import json
import math

import numpy as np
import pytest

from mindview.jsonify import to_json


@pytest.mark.parametrize(
    ("number", "spelt"),
    [
        (math.nan, "NaN"),
        (-math.nan, "NaN"),
        (math.inf, "Infinity"),
        (np.float32("-inf"), "-Infinity"),
        (1.5, 1.5),
    ],
)
@pytest.mark.parametrize("other", [None, 1 << 70])
def test_non_finite_numbers_are_spelt_beside_nulls_and_arrays(number, spelt, other):
    value = {"a": np.array([1.0, math.nan]), "b": [None, other, {"c": number}], "d": np.arange(2)}
    assert json.loads(to_json(value)) == {"a": [1, "NaN"], "b": [None, other, {"c": spelt}], "d": [0, 1]}
