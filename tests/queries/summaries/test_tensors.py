"""Tensors of every dtype and rank, their statistics, differences and limits."""

import math

import ml_dtypes
import numpy as np
import pytest

from mindview.analysis.tensors import MAX_SLICE_CELLS
from mindview.readers.values.tensors import MAX_ELEMENTS, MAX_IMPLIED_ELEMENTS, MAX_RANK
from tests.support.values import doubles, mindspore, strings, tensor, value

# The number in TensorBoard's format, its list, and the number in MindSpore's.
DTYPES = {
    "float32": (1, "float_val", 11), "float64": (2, "double_val", 12), "int32": (3, "int_val", 4),
    "uint8": (4, "int_val", 6), "int16": (5, "int_val", 3), "int8": (6, "int_val", 2),
    "int64": (9, "int64_val", 5), "bool": (10, "bool_val", 1), "bfloat16": (14, "half_val", 46),
    "uint16": (17, "int_val", 7), "float16": (19, "half_val", 10), "uint32": (22, "uint32_val", 8),
    "uint64": (23, "uint64_val", 9), "float8_e5m2": (24, None, None), "float8_e4m3fn": (25, None, None),
    "complex64": (8, None, 43), "complex128": (18, None, 44),
}  # fmt: skip


def example(dtype):
    kind = np.dtype(getattr(ml_dtypes, dtype, dtype))
    if kind.kind in "iu":
        return np.array([[np.iinfo(kind).min, 0, 1], [2, 3, np.iinfo(kind).max]], kind)
    return np.array([[-1.5, 0, 1], [2, 3, 0.25]]).astype(kind)


def assert_holds(answer, dtype, array):
    cells = answer.json["selection"]
    assert (answer.json["dtype"], cells["shape"]) == (dtype, [2, 3])
    if "complex" in dtype:
        assert list(map(complex, cells["texts"])) == array.ravel().tolist()
    elif dtype.endswith("int64"):
        assert list(map(int, cells["texts"])) == array.ravel().tolist()
    else:
        assert cells["values"] == array.astype(float).ravel().tolist()


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_tensorboard_dtype_as_bytes_and_as_a_list(logged, dtype):
    (number, place, _), array = DTYPES[dtype], example(dtype)
    forms = [{"tensor_content": array.tobytes()}]
    if place:
        forms.append({place: (array.view("u2") if place == "half_val" else array).ravel().tolist()})
    get = logged(*(value(tensor=tensor(number, [2, 3], **form)) for form in forms))
    for step in range(1, len(forms) + 1):
        assert_holds(get("tensors/slice", step=step), dtype, array)


def test_every_mindspore_dtype(logged):
    numbers = {dtype: number for dtype, (*_, number) in DTYPES.items() if number}
    raw = [
        {"dims": [2, 3], "data_type": numbers[name], "raw_data": example(name).tobytes()} for name in numbers
    ]
    get = logged(*(mindspore(tensor=each) for each in raw), fmt="mindspore")
    for step, dtype in enumerate(numbers, 1):
        assert_holds(get("tensors/slice", step=step), dtype, example(dtype))


def test_every_rank_opens_on_its_first_matrix(logged):
    shapes = [[], [0], [5], [3, 0], [0, 2, 2], *([1] * extra + [2, 3, 4] for extra in range(MAX_RANK - 2))]
    stored = [{"dims": shape, "data_type": 11, "float_data": range(math.prod(shape))} for shape in shapes]
    get = logged(*(mindspore(tensor=each) for each in stored), fmt="mindspore")
    assert [item["shape"] for item in get("tensors").json["items"]] == shapes
    for step, shape in enumerate(shapes, 1):
        expected = range(math.prod(shape[-2:]) if all(shape) else 0)
        assert get("tensors/slice", step=step).json["selection"]["values"] == list(expected)


def test_strings_have_cells_and_no_statistics(logged):
    get = logged(strings("", [2], "é".encode(), b"\xff"))
    answer = get("tensors/slice").json
    assert (answer["selection"]["texts"], answer["statistics"]) == (["é", "�"], None)
    assert get("tensors/slice", against=1).status_code == 400


def test_a_short_list_repeats_its_last_value(logged):
    get = logged(value(tensor=tensor(1, [4], float_val=[1, 2])))
    assert get("tensors/slice").json["selection"]["values"] == [1, 2, 2, 2]


def test_statistics_differences_and_the_first_non_finite_step(logged):
    rows = [1, 2, 3, 4, 5, 6], [0, -2, 8, math.nan, math.inf, -math.inf], [1e308, -1e308]
    get = logged(*(doubles("", row) for row in rows))
    answer = get("tensors/slice", step=2, slice="2:").json
    assert answer["selection"]["values"] == [8, "NaN", "Infinity", "-Infinity"]
    counts = dict.fromkeys(["zero", "negative", "positive", "nan", "pos_inf", "neg_inf"], 1)
    expected = {
        "count": 6,
        "min": -2,
        "max": 8,
        "mean": 2,
        "std": pytest.approx(np.std([0, -2, 8])),
        "sum": "NaN",
    }
    assert answer["statistics"] == expected | {f"{name}_count": count for name, count in counts.items()}
    assert sum(answer["histogram"]["counts"]) == 3
    assert get("tensors/first-nonfinite").json == {"step": 2, "index": [3], "slice": ":"}
    assert get("tensors/slice", step=2, against=1, slice=":3").json["selection"]["values"] == [-1, -4, 5]
    assert get("tensors/slice", step=3).json["statistics"]["std"] == pytest.approx(1e308)
    assert get("tensors/slice", step=3, against=1).json["error"]["code"] == "shapes_differ"
    assert get("tensors/slice", step=4).status_code == 404


def test_unsigned_differences_do_not_wrap(logged):
    get = logged(*(value(tensor=tensor(23, [2], uint64_val=pair)) for pair in ([5, 2**63], [2, 2**63 + 1])))
    assert get("tensors/slice", against=1).json["selection"]["values"] == [-3, 1]


@pytest.mark.parametrize(
    ("shape", "limit"),
    [
        ([2**40, 2**40], MAX_ELEMENTS),
        ([MAX_ELEMENTS + 1], MAX_ELEMENTS),
        ([0, 2**62], MAX_ELEMENTS),
        ([MAX_ELEMENTS], MAX_IMPLIED_ELEMENTS),
        ([1] * MAX_RANK + [2], MAX_RANK),
    ],
)
def test_a_huge_shape_is_refused_with_its_limit(logged, shape, limit):
    answer = logged(value(tensor=tensor(1, shape, float_val=[1, 2])))("tensors/slice")
    assert answer.status_code == 400
    assert f"{limit:,}" in answer.json["error"]["message"]


def test_a_large_matrix_opens_on_a_corner_and_refuses_to_be_sent_whole(logged):
    get = logged(value(tensor=tensor(4, [1000, 1000], int_val=[1, 2])))
    answer = get("tensors/slice").json
    assert (answer["selection"]["slice"], answer["statistics"]["count"]) == (":512, :512", 10**6)
    assert f"{MAX_SLICE_CELLS:,}" in get("tensors/slice", slice="...").json["error"]["message"]
