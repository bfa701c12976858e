"""The metrics, and the scale-aware rule on right and wrong kernels of realistic sizes."""

import math

import numpy as np
import pytest

from mindview.opcheck import rules
from mindview.opcheck.references import attention, linear
from tests.support.dumps import bf16, f16, f32, i8

NEGATE = "Elewise", {"elewiseType": 5}
DTYPES = pytest.mark.parametrize("make", [f16, bf16, f32], ids=["float16", "bfloat16", "float32"])


@pytest.fixture
def normal():
    random = np.random.default_rng(8)
    return lambda *shape: random.normal(size=shape)


@pytest.mark.parametrize("chunk", [1, 3, 100])
def test_metrics_follow_their_definitions(judge, monkeypatch, chunk):
    monkeypatch.setattr(rules, "CHUNK_ELEMENTS", chunk)
    expected, actual = [1, 2, 0, 4], [1, 2.5, 3, 4 + 2**-8]
    (output,) = judge(*NEGATE, [-f16(expected).reshape(2, 2)], [f16(actual).reshape(2, 2)]).outputs
    p, q = ([math.exp(x) / sum(map(math.exp, values)) for x in values] for values in (expected, actual))
    found = output.metrics
    assert (found.rel_pass_rate, found.max_rel_error) == (75, 0.25)
    assert (found.abs_pass_rate, found.max_abs_error) == (50, 0.5)
    dot = sum(g * a for g, a in zip(expected, actual, strict=True))
    assert found.cosine_similarity == pytest.approx(dot / math.hypot(*expected) / math.hypot(*actual))
    assert found.kl_divergence == pytest.approx(sum(x * math.log(x / y) for x, y in zip(p, q, strict=True)))
    assert (found.bad_count, found.bad_rows) == (2, 2)
    assert [element.index for element in output.worst] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("given", "dumped"),
    [
        (f16([0, 1]), f16([7, -1])),
        (f16([math.nan, 1]), f16([7, -1])),
        (f16([1] * 2000), f16([math.nan] + [-1] * 1999)),
        (i8([5, 9]), i8([0, 0])),
        (f16([[1, 2]]), f16([[-1], [-2]])),
    ],
    ids=["zero", "expected NaN", "one NaN", "int8", "shape"],
)
def test_faults_that_the_official_rule_misses(judge, given, dumped):
    result = judge(*NEGATE, [given], [dumped])
    assert (result.verdict, result.msit_verdict) == ("fail", "pass")


def test_expected_non_finite_values_pass_and_are_counted(judge):
    result = judge(*NEGATE, [f16([math.inf, math.nan, 1])], [f16([-math.inf, math.nan, -1])])
    found = result.outputs[0].metrics
    assert (result.verdict, found.nan_count, found.inf_count, found.cosine_similarity) == ("pass", 1, 1, 1)
    assert "1 NaN and 1 infinite" in result.advice[0]


def test_correctly_rounded_subnormals_meet_the_official_rule(judge, normal):
    x = f32(normal(100) * 1e-6)
    assert judge("Elewise", {"elewiseType": 1, "outTensorType": 1}, [x], [f16(x)]).msit_verdict == "pass"


def test_a_perfect_bool_output_meets_the_official_rule(judge):
    flags = np.array([True, False])
    assert judge("Transpose", {"perm": [0]}, [flags], [flags]).msit_verdict == "pass"


def test_empty_tensors_pass_and_other_sizes_fail(judge):
    assert judge(*NEGATE, [f16([])], [f16([])]).verdict == "pass"
    result = judge(*NEGATE, [f16([1])], [f16([-1, -1])])
    assert (result.verdict, result.msit_verdict) == ("fail", "fail")
    assert "shape [2], not [1]" in result.reason


def test_huge_values_excuse_no_others(judge, normal):
    x, mask = f16(normal(4, 32)), f16(np.triu(np.full((4, 32), -10000), 8))
    assert judge("Elewise", {"elewiseType": 8}, [x, mask], [x * f16(1.02) + mask]).verdict == "fail"
    x[0] *= 3000
    weight = f16(normal(32, 32) / 6)
    product = f16(f32(x) @ f32(weight).T)
    assert judge("Linear", {}, [x, weight], [product]).verdict == "pass"
    product[3] *= 1.05
    assert judge("Linear", {}, [x, weight], [product]).verdict == "fail"


@DTYPES
def test_long_sums(judge, normal, make, monkeypatch):
    monkeypatch.setattr(linear, "WEIGHT_BLOCK_ELEMENTS", 40_000)
    x, weight = make(normal(4, 8192)), make(normal(30, 8192))
    terms = f32(x)[:, None] * f32(weight)
    one_by_one, in_16_bits = (np.cumsum(sums, -1)[..., -1] for sums in (terms, f16(terms)))
    assert judge("Linear", {}, [x, weight], [make(one_by_one)]).verdict == "pass"
    assert judge("Linear", {}, [x, weight], [make(in_16_bits)]).verdict == "fail"
    for values in x, abs(x):
        sums = make(np.cumsum(f32(values), 1))
        assert judge("Cumsum", {"axes": [1]}, [values], [sums]).verdict == "pass"
        assert judge("Reduce", {"reduceType": 3, "axis": [1]}, [values], [sums[:, -1]]).verdict == "pass"


@DTYPES
def test_long_attention_with_rounded_weights(judge, normal, make, monkeypatch):
    monkeypatch.setattr(attention, "SCORE_BLOCK_ELEMENTS", 50_000)
    q, k, v = make(normal(300, 4, 32)), make(normal(300, 2, 32)), make(normal(300, 2, 32) / 100)
    hidden = np.triu(np.ones((300, 300)), 1)

    def verdict(scale=0.25, hide=hidden, kv_head=lambda head: head // 2):
        heads = []
        for head in range(4):
            scores = f32(q[:, head]) @ f32(k[:, kv_head(head)]).T * np.float32(scale) - f32(hide * 1e4)
            powers = np.exp(scores - scores.max(1, keepdims=True))
            heads.append(f32(make(powers / powers.sum(1, keepdims=True))) @ f32(v[:, kv_head(head)]))
        parameters = {"calcType": 3, "headNum": 4, "kvHeadNum": 2, "qkScale": 0.25, "maskType": 1}
        inputs = [q, k, v, make(hidden * (-1e4 if make is f16 else 1)), np.array([300], np.int32)]
        return judge("SelfAttention", parameters, inputs, [make(np.stack(heads, 1))]).verdict

    assert verdict() == "pass"
    assert verdict(scale=0.26) == verdict(hide=np.triu(hidden, 2)) == "fail"
    assert verdict(kv_head=lambda head: head % 2) == "fail"


@DTYPES
def test_layer_norm_far_from_zero(judge, normal, make):
    x, gamma = make(normal(8, 512) + 100), make(normal(512))
    centred = f32(x) - f32(x).mean(1, keepdims=True)
    output = centred / np.sqrt((centred**2).mean(1, keepdims=True) + np.float32(1e-5)) * f32(gamma)
    parameters = {"layerType": 1, "normParam": {"beginNormAxis": 1}}
    assert judge("LayerNorm", parameters, [x, gamma, gamma], [make(output + f32(gamma))]).verdict == "pass"
    assert judge("LayerNorm", parameters, [x, gamma, gamma], [make(output)]).verdict == "fail"


def test_a_forced_dtype_changes_the_threshold(judge, normal):
    x, y = f32(normal(64)), f32(normal(64))
    coarse = "Elewise", {"elewiseType": 8}, [x, y], [f32(f16(x + y))]
    assert (judge(*coarse).verdict, judge(*coarse, force_dtype="float16").verdict) == ("fail", "pass")
    widened = judge("Elewise", {"elewiseType": 9}, [f16(x), f16(y)], [f16(x) * f16(y)], force_dtype="float32")
    assert (widened.verdict, widened.msit_verdict) == ("pass", "fail")
