"""Each reference against values worked out on paper, or from tables of the functions."""

import math

import numpy as np
import pytest

from benchmarks.dumps import write_operator
from mindview.opcheck.registry import built_in
from tests.support.dumps import TRUTH, bf16, f16, f32, f64, i8, i32

LN2, LN3 = math.log(2), math.log(3)
A, B = f32([[1, 2], [3, 4]]), f32([[5, 6], [7, 8]])
ROWS = f32([[0, 1, 2], [3, 4, 5]])
X, Y = f32([-2, 0, 3]), f32([4, 0, 2])


def packed(places, shape, make=f16):
    """An NZ tensor that is zero but for these places."""
    values = np.zeros(shape)
    for place, value in places.items():
        values[place] = value
    return make(values)


NZ_B = packed({(0, 0, 0, 0): 5, (0, 0, 0, 1): 6, (0, 0, 1, 0): 7, (0, 0, 1, 1): 8}, (1, 1, 16, 16))
WIDE = f16([range(1, 18)])
NZ_WIDE = packed({(0, 0, 0, k): k + 1 for k in range(16)} | {(0, 1, 0, 0): 17}, (1, 2, 16, 16))
HALF_AND_TWO = np.array([0x4000_3F000000, 0x4000_40000000], np.int64)  # float32 bits below other flags.

# Queries of 1 against keys of 0 and ln 3 give weights of 1/4 and 3/4, so values of 4 and 8 give 7.
Q, K, V = f32([[[1]], [[1]]]), f32([[[0]], [[LN3]]]), f32([[[4]], [[8]]])
PREFILL = {"calcType": 3, "headNum": 1}
HIDE = [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
LEVEL = np.zeros((2, 1, 1))
CACHE_K, CACHE_V = f32([[[[9], [9]]], [[[0], [9]]]]), f32([[[[9], [9]]], [[[4], [9]]]])
DECODE = [f32([[1]]), f32([[LN3]]), f32([[8]]), CACHE_K, CACHE_V]
POSITIONS = [i32([2]), i32([1]), i32([1])]
PAGES = [f32([[[1]]]), f32([LN3, 9, 0]).reshape(3, 1, 1, 1), f32([8, 99, 4]).reshape(3, 1, 1, 1)]
PAGES += [i32([[2, 0, 1]]), i32([2])]
TWELVE = f32([range(1, 13)])
QUARTER_TURN = [TWELVE, TWELVE, f32([[0] * 12]), f32([[1] * 12]), i32([1])]
EXACT = {"epsilon": 0.0}

# fmt: off
CASES = [
    ("Linear", {}, [A, B], [f32([[17, 23], [39, 53]])]),
    ("Linear", {"transposeB": False, "hasBias": True}, [A, B, f32([[1, -1]])], [f32([[20, 21], [44, 49]])]),
    ("Linear", {"transposeA": True, "transposeB": False}, [A, B], [f32([[26, 30], [38, 44]])]),
    ("Linear", {}, [f16(A), NZ_B], [f16([[17, 23], [39, 53]])]),
    ("Linear", {"transposeB": False}, [f16([A, A]), NZ_B], [f16([[[19, 22], [43, 50]]] * 2)]),
    ("Linear", {"hasBias": True}, [f32([A, A]), f32([B, B]), f32([[0, 0], [1, 2]])],
     [f32([[[17, 23], [39, 53]], [[18, 25], [40, 55]]])]),
    ("Linear", {"hasBias": True, "outDataType": 1}, [i8(A), i8(B), i32([1, -3]), HALF_AND_TWO],
     [f16([[9, 40], [20, 100]])]),
    ("Linear", {"outDataType": 27}, [i8(A), i8(B), f32([1, 2])], [bf16([[17, 46], [39, 106]])]),
    ("Matmul", {"transposeB": False},
     [f32([A, B]), f32([B, A])], [f32([[[19, 22], [43, 50]], [[23, 34], [31, 46]]])]),
    ("Matmul", {}, [f32([[A]]), f32([[B]])], [f32([[[[17, 23], [39, 53]]]])]),
    ("Elewise", {"elewiseType": 1, "outTensorType": 1}, [f32([1.0001, 1e5])], [f16([1, math.inf])]),
    ("Elewise", {"elewiseType": 1, "outTensorType": 3}, [f32([1.75, -2.75])], [i32([1, -2])]),
    ("Elewise", {"elewiseType": 2, "mulsParam": {"varAttr": 0.5}}, [X], [f32([-1, 0, 1.5])]),
    ("Elewise", {"elewiseType": 3}, [f32([0, 1])], [f32([1, 0.54030231])]),
    ("Elewise", {"elewiseType": 4}, [f32([0, 1])], [f32([0, 0.84147098])]),
    ("Elewise", {"elewiseType": 5}, [X], [f32([2, 0, -3])]),
    ("Elewise", {"elewiseType": 6}, [f16([1.25, -7])], [i8([1, -7])]),
    ("Elewise", {"elewiseType": 7}, [i8([0, 5])], [i8([1, 0])]),
    ("Elewise", {"elewiseType": 8}, [A, f32([10, 20])], [f32([[11, 22], [13, 24]])]),
    ("Elewise", {"elewiseType": 8}, [np.array([2**60]), np.array([1])], [np.array([2**60 + 1])]),
    ("Elewise", {"elewiseType": 9}, [X, Y], [f32([-8, 0, 6])]),
    ("Elewise", {"elewiseType": 10}, [X, Y], [f32([-0.5, math.nan, 1.5])]),
    ("Elewise", {"elewiseType": 11}, [i8([0, 1, 2]), i8([1, 0, 1])], [i8([0, 0, 1])]),
    ("Elewise", {"elewiseType": 12}, [i8([0, 1, 0]), i8([0, 0, 2])], [i8([0, 1, 1])]),
    ("Elewise", {"elewiseType": 13}, [X, Y], [i8([1, 0, 0])]),
    ("Elewise", {"elewiseType": 14}, [X, Y], [i8([0, 0, 1])]),
    ("Elewise", {"elewiseType": 15}, [X, Y], [f32([-6, 0, 1])]),
    ("Elewise", {"elewiseType": 16}, [X, Y], [i8([0, 1, 0])]),
    ("Elewise", {"elewiseType": 20}, [f32([LN2])], [f32([0.6])]),
    ("Activation", {"activationType": 1}, [X], [f32([0, 0, 3])]),
    ("Activation", {"activationType": 2}, [f32([1, -1])], [f32([0.84119199, -0.15880801])]),
    ("Activation", {"activationType": 2}, [f32([1, -1])], [f32([0.84134475, -0.15865525])]),
    ("Activation", {"activationType": 3}, [f32([LN3 / 1.702])], [f32([0.75 * LN3 / 1.702])]),
    ("Activation", {"activationType": 4, "scale": LN3}, [f32([1, -1, -1e4])], [f32([0.75, -0.25, 0])]),
    ("Activation", {"activationType": 5}, [f32([1, 2])], [f32([0, 0.69314718])]),
    ("Activation", {"activationType": 6, "dim": 0}, [f32([[LN3, 0], [4, 5]])], [f32([[3 * LN3, 0]])]),
    ("Activation", {"activationType": 7}, [f32([2]), f32([LN3, 8])], [f32([12 + 3 * LN3, 1.5 * LN3])]),
    ("Activation", {"activationType": 8}, [f32([0, LN3])], [f32([0.5, 0.75])]),
    ("Softmax", {"axes": [0]}, [f32([[0, 1000], [LN3, 1000]])], [f32([[0.25, 0.5], [0.75, 0.5]])]),
    ("Softmax", {"axes": [0, 1]}, [f32(np.log(A))], [f32([[0.1, 0.2], [0.3, 0.4]])]),
    ("RmsNorm", {"layerType": 1, "normParam": {"epsilon": 11}},
     [f32([[1, 7]]), f32([[6, 12]])], [f32([[1, 14]])]),
    ("RmsNorm", {"layerType": 1, "normParam": EXACT | {"modelType": 1}},
     [f32([1, 7]), f32([4, 9])], [f32([1, 14])]),
    ("RmsNorm", {"layerType": 1, "normParam": EXACT | {"rstd": True}}, [f32([[1, 7]]), f32([5, 5])],
     [f32([[1, 7]]), f32([[0.2]])]),
    ("RmsNorm", {"layerType": 2, "preNormParam": EXACT}, [f32([[0, 3]]), f32([[1, 4]]), f32([5, 10])],
     [f32([[1, 14]]), f32([[1, 7]])]),
    ("RmsNorm", {"layerType": 3, "postNormParam": EXACT | {"hasBias": True}},
     [f32([[0, 3], [6, -3]]), f32([[1, 1]]), f32([[0, 3], [0, 3]]), f32([5, 10])], [f32([[1, 14], [7, 2]])]),
    ("LayerNorm", {"layerType": 1, "normParam": {"epsilon": 3, "beginNormAxis": 1}},
     [f32([[1, 3]]), f32([2, 4]), f32([0, 1])], [f32([[-1, 3]])]),
    ("LayerNorm", {"layerType": 1, "normParam": EXACT | {"beginNormAxis": 1}},
     [f32([[[1, 1], [5, 5]]]), A, f32([[0, 0], [0, 1]])], [f32([[[-1, -2], [3, 5]]])]),
    ("LayerNorm", {"layerType": 2, "preNormParam": EXACT | {"zoomScaleValue": 2}},
     [f32([[1, 1]]), f32([[0, 2]]), f32([2, 4]), f32([0, 1])], [f32([[-2, 5]]), f32([[1, 5]])]),
    ("LayerNorm", {"layerType": 3, "postNormParam": EXACT},
     [f32([[4, 1]]), f32([[0, 2]]), f32([2, 4]), f32([0, 1])], [f32([[2, -3]])]),
    ("Rope", {"rotaryCoeff": 2},
     [f32([[1, 2, 3, 4]]), f32([[5, 0]]), f32([[0.6] * 2]), f32([[0.8] * 2]), i32([1])],
     [f32([[-1, 2, -1.4, 4.8]]), f32([[3, 4]])]),
    ("Rope", {"rotaryCoeff": 2}, QUARTER_TURN, [f32([[-7, -8, -9, -10, -11, -12, 1, 2, 3, 4, 5, 6]])] * 2),
    ("Rope", {"rotaryCoeff": 4}, QUARTER_TURN, [f32([[-4, -5, -6, 1, 2, 3, -10, -11, -12, 7, 8, 9]])] * 2),
    ("Rope", {"rotaryCoeff": 6}, QUARTER_TURN, [f32([[-2, 1, -4, 3, -6, 5, -8, 7, -10, 9, -12, 11]])] * 2),
    ("SelfAttention", PREFILL, [Q, K, V, i32([2])], [f32([[[7]], [[7]]])]),
    ("SelfAttention", PREFILL, [Q, K, V, i32([1, 0, 1])], [V]),
    ("SelfAttention", PREFILL | {"qkScale": 2}, [Q[:, 0], K[:, 0], V[:, 0], i32([2])], [f32([[7.6], [7.6]])]),
    ("SelfAttention", PREFILL | {"maskType": 1}, [Q, K, V, f32(HIDE), i32([2])], [f32([[[4]], [[7]]])]),
    ("SelfAttention", PREFILL | {"maskType": 1}, [f16(Q), f16(LEVEL), f16(V), f16(HIDE) * -10000, i32([2])],
     [f16([[[4]], [[6]]])]),
    ("SelfAttention", PREFILL | {"maskType": 1, "kernelType": 1}, [Q, K, V, f32(HIDE) * -LN3, i32([2])],
     [f32([[[6]], [[7]]])]),
    ("SelfAttention", PREFILL | {"maskType": 2}, [Q, K, V, f32([[[LN3, 0], [0, LN3]]]), i32([2])],
     [f32([[[6]], [[7.6]]])]),
    ("SelfAttention", PREFILL | {"maskType": 3},
     [*[bf16([[0]] * 3)] * 2, bf16([[2], [4], [9]]), bf16([[0, 1], [0, 0]]), i32([3])],
     [bf16([[2], [3], [5]])]),
    ("SelfAttention", PREFILL | {"headNum": 4, "kvHeadNum": 2},
     [f32([[0] * 4]), f32([[0, 0]]), A[:1], i32([1])],
     [f32([[1, 1, 2, 2]])]),
    ("SelfAttention", {"calcType": 2, "headNum": 1}, [*DECODE, *POSITIONS], [f32([[7]])]),
    ("SelfAttention", {"calcType": 0, "headNum": 1, "maskType": 2, "qScale": 4, "qkScale": 0.5},
     [*DECODE, f32([[LN3, 0]]), *POSITIONS], [f32([[7]])]),
    ("PagedAttention", {"headNum": 1}, PAGES, [f32([[[7]]])]),
    ("PagedAttention", {"headNum": 1, "maskType": 1}, [*PAGES, f32([[[0, -1e4, 0]]])], [f32([[[4]]])]),
    ("PagedAttention", {"headNum": 2, "kvHeadNum": 1, "maskType": 2},
     [f32([[[1], [1]]]), *PAGES[1:], f32([[[LN3, 0]], [[0, 0]]])], [f32([[[6], [7]]])]),
    ("ReshapeAndCache", {}, [V, K, *[f32(np.ones((2, 2, 1, 1)))] * 2, i32([2, -1])],
     [f32([1, 1, 4, 1]).reshape(2, 2, 1, 1), f32([1, 1, 0, 1]).reshape(2, 2, 1, 1)]),
    ("Gather", {"axis": 1}, [ROWS, i32([[2, 0]])], [f32([[[2, 0]], [[5, 3]]])]),
    ("Concat", {"concatDim": -1}, [A, B], [f32([[1, 2, 5, 6], [3, 4, 7, 8]])]),
    ("Split", {"splitDim": 0, "splitNum": 2}, [ROWS], [f32([[0, 1, 2]]), f32([[3, 4, 5]])]),
    ("Split", {"splitDim": -1, "splitSizes": [1, 2]}, [ROWS], [f32([[0], [3]]), f32([[1, 2], [4, 5]])]),
    ("Slice", {"offsets": [1, -2], "size": [1, -1]}, [ROWS], [f32([[4, 5]])]),
    ("Transpose", {"perm": [2, 0, 1]}, [ROWS[None]], [f32([[[0, 3]], [[1, 4]], [[2, 5]]])]),
    ("Reduce", {"reduceType": 1, "axis": [1]}, [ROWS], [f32([2, 5])]),
    ("Reduce", {"reduceType": 2, "axis": [0]}, [i32(ROWS)], [i32([0, 1, 2])]),
    ("Reduce", {"reduceType": 3, "axis": [0, 1]}, [ROWS], [f32([15])]),
    ("Cumsum", {"axes": [1]}, [ROWS], [f32([[0, 1, 3], [3, 7, 12]])]),
    ("Cumsum", {"axes": [-1], "exclusive": True, "reverse": True}, [ROWS], [f32([[3, 2, 0], [9, 5, 0]])]),
    ("Sort", {"num": [2]}, [f16([[1, 9, 5]])], [f16([[9, 5]]), i32([[1, 2]])]),
    ("Sort", {"num": [2]}, [f16([[5, 9, 5]])], [f16([[9, 5]]), i32([[1, 2]])]),
    ("Where", {}, [i8([2, 0]), A, B], [f32([[1, 6], [3, 8]])]),
    ("Repeat", {"multiples": [2, 2]}, [f32([1, 2])], [f32([[1, 2, 1, 2]] * 2)]),
    ("Fill", {"withMask": True, "value": [0.1]},
     [bf16(A), np.array([False, True])], [bf16([[1, 0.1], [3, 0.1]])]),
    ("Fill", {"withMask": False, "value": [0.1], "outDim": [1, 2]}, [], [f16([[0.1, 0.1]])]),
    ("Transdata", {"transdataType": 2}, [WIDE], [NZ_WIDE]),
    ("Transdata", {"transdataType": 2},
     [i8([[0] * 32 + [7]])], [packed({(0, 1, 0, 0): 7}, (1, 2, 16, 32), i8)]),
    ("Transdata", {"transdataType": 1, "outCrops": [1, 17]}, [NZ_WIDE], [WIDE[None]]),
]
COLLECTIVES = [
    ("AllReduce", {"allReduceType": "sum"}, [9, 12]),
    ("AllReduce", {"allReduceType": "prod"}, [15, 48]),
    ("AllReduce", {"allReduceType": "max"}, [5, 6]),
    ("AllReduce", {"allReduceType": "min", "rankRoot": 1}, [3, 4]),
    ("AllGather", {}, [[1, 2], [3, 4], [5, 6]]),
]

REFUSED = [
    ("Linear", {"enAccum": True}, [A, B, A], "enAccum = True"),
    ("Linear", {"matmulType": 1}, [A, B], "matmulType = 1"),
    ("Linear", {"futureOption": "on"}, [A, B], "futureOption"),
    ("Linear", {"transposeB": "yes"}, [A, B], "transposeB = 'yes'"),
    ("Linear", {"quantMode": 2}, [i8(A), i8(B), X, X], "quantMode = 2"),
    ("Linear", {}, [A, i8(B)], "float32 and int8"),
    ("Linear", {}, [A, ROWS], "cannot be multiplied"),
    ("Linear", {}, [A, B, A], "has 3 inputs"),
    ("Elewise", {}, [A], "elewiseType is not in op_param.json"),
    ("Elewise", {"elewiseType": 17}, [A, A, A], "per-channel"),
    ("Elewise", {"elewiseType": 6, "quantParam": {"inputScale": 2}}, [A], "inputScale"),
    ("Elewise", {"elewiseType": 8}, [A, ROWS], "cannot take these inputs"),
    ("Activation", {"activationType": 99}, [A], "activationType = 99"),
    ("RmsNorm", {"layerType": 1, "normParam": {"quantType": 2}}, [A] * 5, "normParam.quantType = 2"),
    ("LayerNorm", {"layerType": 3, "postNormParam": {"opMode": 1}}, [A] * 4, "opMode = 1"),
    ("Rope", {"rotaryCoeff": 3}, QUARTER_TURN, "rotaryCoeff = 3"),
    ("SelfAttention", PREFILL | {"windowSize": 8}, [Q, K, V, i32([2])], "windowSize = 8"),
    ("SelfAttention", PREFILL | {"maskType": 5}, [Q, K, V, A, i32([2])], "maskType = 5"),
    ("SelfAttention", PREFILL | {"maskType": 1}, [Q, K, V, -A, i32([2])], "only 0 and 1"),
    ("SelfAttention", PREFILL, [Q, K, V, i32([3])], "not 3 tokens"),
    ("PagedAttention", {"headNum": 1, "compressType": 1}, PAGES, "compressType = 1"),
    ("PagedAttention", {"headNum": 1}, [*PAGES[:3], i32([[0, -1]]), i32([2])], "block numbers"),
    ("ReshapeAndCache", {}, [V, K, CACHE_K[..., :1, :], CACHE_K[..., :1, :], i32([0, 0])], "share a slot"),
    ("Gather", {"batchDims": 1}, [A, i32([0])], "batchDims = 1"),
    ("Gather", {}, [A, i32([2])], "outside 0 to 1"),
    ("Repeat", {"multiples": [10**6, 10**6]}, [A], "limit"),
    ("Fill", {"withMask": False, "value": [1], "outDim": [10**12]}, [], "limit"),
    ("Elewise", {"elewiseType": 8}, [i8([[0]] * 30000), i8([[0] * 30000])], "limit"),
    ("AllGather", {"rankSize": 10**15}, [A], "rank 1 is missing"),
    ("AllReduce", {"rank": 1, "rankSize": 2}, [A], "ran on device 0"),
]
# fmt: on


def named(cases):
    return [pytest.param(*case, id=case[0]) for case in cases]


def spoiled(values):
    """With its last element about 5% off."""
    changed = values.copy()
    last = changed.flat[-1]
    changed.flat[-1] = (
        last - 1 if values.dtype.kind == "i" else f64(last) * 1.05 + 0.05 if last < np.inf else 0
    )
    return changed


def test_every_kind_has_a_case():
    names = {f"{name}Operation" for name, *_ in CASES + COLLECTIVES}
    assert len(names) == 25
    assert names == built_in().keys() == {name for _, name, verdict in TRUTH if verdict != "unsupported"}


@pytest.mark.parametrize(("name", "parameters", "inputs", "outputs"), named(CASES))
def test_the_right_values_pass_and_others_fail(judge, name, parameters, inputs, outputs):
    result = judge(name, parameters, inputs, outputs)
    assert result.verdict == "pass", (result.reason, result.advice)
    for number, output in enumerate(outputs):
        wrong = [*outputs[:number], spoiled(output), *outputs[number + 1 :]]
        result = judge(name, parameters, inputs, wrong)
        assert result.verdict == "fail"
        assert [index for index, each in enumerate(result.outputs) if not each.passed] == [number]


@pytest.mark.parametrize(("name", "parameters", "output"), named(COLLECTIVES))
def test_collectives_read_the_other_ranks(tmp_path, checked, name, parameters, output):
    def verdict(output):
        for rank, values in enumerate([[1, 2], [3, 4], [5, 6]]):
            folder = tmp_path / f"tensors/{rank}_{90 - rank}/4/0_{name}Operation"
            write_operator(folder, parameters | {"rank": rank, "rankSize": 3}, [f16(values)], [output])
        return checked(folder).verdict

    assert (verdict(f16(output)), verdict(spoiled(f16(output)))) == ("pass", "fail")


@pytest.mark.parametrize(("name", "parameters", "inputs", "reason"), named(REFUSED))
def test_what_is_not_implemented_is_not_guessed(judge, name, parameters, inputs, reason):
    result = judge(name, parameters, inputs, [A])
    assert result.verdict == "unsupported"
    assert reason in result.reason


def test_a_dumped_gelu_mode_is_binding(judge):
    result = judge("Activation", {"activationType": 2, "geluMode": 0}, [f32([1])], [f32([0.84134475])])
    assert result.verdict == "fail"
    assert "geluMode = 1 would give" in result.advice[0]


def test_tied_values_may_not_share_an_index(judge):
    assert judge("Sort", {"num": [2]}, [f16([[5, 5]])], [f16([[5, 5]]), i32([[1, 1]])]).verdict == "fail"
