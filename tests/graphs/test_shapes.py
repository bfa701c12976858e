"""Marks, causes, the split and the scenario table, on static, dynamic and mixed graphs."""

import graphlib
import random

import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindview.errors import BadInput
from mindview.graphs.read import read_file
from mindview.graphs.shapes import onnx_inference
from mindview.graphs.shapes.analysis import analyse
from mindview.graphs.shapes.input_shapes import parse_input_shapes
from mindview.graphs.shapes.text import as_markdown, as_text
from mindview.graphs.sizes import evaluate
from tests.support import SAMPLES, makers
from tests.support.makers import WRITERS, Op, chain, random_ops, read

BEFORE, AFTER = sorted((SAMPLES / "ge").glob("*.pbtxt"))
OPEN = (-1, 4)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shapes")


def sample(pattern, *shapes, **options):
    return analyse(read_file(next(SAMPLES.glob(pattern))), parse_input_shapes(shapes), **options).report


def applicable(report):
    return [row.name for row in report.scenarios if row.applicable]


def reason(report, name):
    return next(row.reason for row in report.scenarios if row.name == name)


def parts(report):
    return [(part.static, part.nodes) for part in report.subgraphs]


def onnx_text(folder, text, *shapes):
    model = makers.onnx_model(text)
    graph = read(folder, model.SerializeToString())
    analysis = analyse(graph, parse_input_shapes(shapes))
    return analysis, {node.name: mark for node, mark in zip(graph.nodes, analysis.marks, strict=True)}


def test_a_static_graph_stays_whole_and_gets_its_shapes_inferred():
    graph = read_file(SAMPLES / "graphs/cnn.onnx")
    analysis = analyse(graph)
    conv = next(index for index, node in enumerate(graph.nodes) if node.op == "Conv")
    assert graph.nodes[conv].output(0).shape is None
    assert analysis.tensor(conv, 0).shape[2:] == (12, 12)
    assert applicable(analysis.report) == ["static_shape", "offline", "online"]
    assert [(static, len(nodes)) for static, nodes in parts(analysis.report)] == [(True, 10)]
    assert '--input_shape="input:1,1,12,12"' in reason(analysis.report, "offline")


@pytest.mark.parametrize(
    ("name", "needed", "fixed", "gears"),
    [
        ("transformer_block.onnx", "input:-1,-1,32", "input:1,128,32", "--dynamic_dims"),
        ("transformer_block_dynamo.onnx", "input:-1,-1,32", "input:1,128,32", "--dynamic_dims"),
        ("frozen_cnn.pb", "image:-1,12,12,1", "image:8,12,12,1", "--dynamic_batch_size"),
    ],
)
def test_open_inputs_make_a_dynamic_graph_until_they_are_fixed(name, needed, fixed, gears):
    report = sample(f"graphs/{name}")
    assert applicable(report) == ["dynamic_shape", "offline", "online"]
    assert [(cause.node, cause.kind) for cause in report.causes] == [(needed.partition(":")[0], "input")]
    assert [static for static, _ in parts(report)] == [False]
    assert f'--input_shape="{needed}"' in reason(report, "offline")
    assert gears in reason(report, "offline")
    again = sample(f"graphs/{name}", fixed)
    assert (applicable(again), again.input_shape) == (["static_shape", "offline", "online"], fixed)


def test_a_mixed_graph_is_split_around_its_data_dependent_part():
    report = sample("graphs/mixed.onnx")
    assert applicable(report) == ["dynamic_shape", "static_subgraph", "offline", "online"]
    assert [(cause.node, cause.kind) for cause in report.causes] == [("/select/NonZero", "data_dependent")]
    assert [(static, len(nodes)) for static, nodes in parts(report)] == [
        (True, 2),
        (True, 5),
        (False, 6),
        (True, 4),
    ]
    assert [(each.source, each.target, each.type) for each in report.boundaries if each.source] == [
        (1, 2, "bool[10]"),
        (1, 2, "float32[10, 16]"),
        (2, 3, "float32[1, 16]"),
    ]
    assert "static_subgraph" not in applicable(sample("graphs/mixed.onnx", min_static_ops=6))
    assert [static for static, _ in parts(sample("graphs/mixed.onnx", min_static_ops=-1))] == [False]


def test_the_rule_predicts_the_split_that_the_marks_record():
    predicted, marked = (analyse(read_file(path)).report for path in (BEFORE, AFTER))
    assert (predicted.split_by, marked.split_by) == ("rule", "marks")
    assert parts(marked) == parts(predicted) == [
        (True, ["fc/weight", "fc/bias"]),
        (True, ["fc/MatMul", "fc/BiasAdd", "fc/Relu", "fc/Square", "fc/Tanh"]),
        (False, ["pick/Gather", "pick/ReduceSumD", "head/Sigmoid", "head/Neg"]),
    ]  # fmt: skip
    assert marked.boundaries == predicted.boundaries
    assert [each.tensor for each in marked.boundaries] == ["fc/weight:0", "fc/bias:0", "fc/Tanh:0"]
    assert marked.input_shape == "x:8,16;ids:-1"
    assert applicable(sample(f"ge/{AFTER.name}", "ids:5")) == ["static_shape", "offline", "online"]


def test_marks_are_followed_where_callers_have_bare_names(folder):
    text = AFTER.read_text()
    for name in "0_input", "1_know", "2_unknow":
        text = text.replace(f"demo_sub_{name}_PartitionedCall", "PartitionedCall")
    report, expected = analyse(read(folder, text.encode())).report, analyse(read_file(AFTER)).report
    assert (parts(report), report.boundaries) == (parts(expected), expected.boundaries)


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize(("bypass", "expected"), [(False, [False, True, False]), (True, [False])])
def test_a_static_stretch_survives_only_as_the_only_link(folder, format, bypass, expected):
    ops = chain("Sum", *["Relu"] * 4, "NonZero", "Add")
    ops[0].shape = ops[-2].shape = ops[-1].shape = OPEN
    ops[-1].inputs.append(ops[1 if bypass else -2])
    assert [static for static, _ in parts(analyse(read(folder, WRITERS[format](ops))).report)] == expected


@pytest.mark.parametrize(
    "attrs",
    [
        {"_force_unknown_shape": 1},
        {"_is_unknown_shape": 1},
        {"_is_support_addr_refresh": 0},
        {"_dynamic_tiling_depend_op": 1},
    ],
)
def test_ge_attributes_force_a_node_to_be_dynamic(folder, attrs):
    ops = chain(*["Relu"] * 5)
    ops[1].attrs = attrs
    report = analyse(read(folder, makers.ge_proto(ops))).report
    assert [(static, len(nodes)) for static, nodes in parts(report)] == [(False, 1), (True, 4)]
    assert [(cause.node, cause.kind) for cause in report.causes] == [("Relu_1", "forced")]


@given(st.integers(0, 1 << 32), st.integers(1, 60))
def test_any_split_is_a_partition_without_cycles_or_small_static_parts(folder, seed, size):
    rng = random.Random(seed)
    ops = random_ops(rng, size)
    for op in rng.sample(ops[1:], 1 + size // 15):
        op.shape = OPEN
    report = analyse(read(folder, makers.graphdef(rng.sample(ops, len(ops))))).report
    homes = {name: number for number, part in enumerate(report.subgraphs) for name in part.nodes}
    assert sorted(name for _, nodes in parts(report) for name in nodes) == sorted(op.name for op in ops[1:])
    assert all(len(nodes) >= 4 for static, nodes in parts(report) if static)
    order, crossing = graphlib.TopologicalSorter(), set()
    for op in ops[1:]:
        home = homes[op.name]
        assert not (report.subgraphs[home].static and OPEN in [each.shape for each in (op, *op.inputs)])
        for source in op.inputs:
            if homes.get(source.name, home) != home:
                assert report.subgraphs[home].static or report.subgraphs[homes[source.name]].static
                order.add(home, homes[source.name])
                crossing.add((source.name, home))
    order.prepare()
    assert {(each.producer, each.target) for each in report.boundaries} == crossing


def test_values_that_decide_shapes_branches_and_custom_operators(folder):
    analysis, marks = onnx_text(
        folder,
        """net (float[2, 6] x, int64[2] sizes, bool flag) => (float[] out) {
            own = Shape(x)
            one = Constant<value_int = 1>()
            same = Div(own, one)
            folded = Expand(x, same)
            after_folded = Relu(folded)
            given = Reshape(x, sizes)
            custom = my.Op(x)
            after_custom = Relu(custom)
            out = If(flag) <
                then_branch = a () => (float[] kept) { found = NonZero(x)  kept = Cast<to = 1>(found) },
                else_branch = b () => (float[] all) { all = Relu(x) }
            >
        }""",
    )
    expected = {"folded": "static", "after_folded": "static", "given": "dynamic", "custom": "unknown"}
    expected |= {"after_custom": "unknown", "found": "dynamic", "all": "static", "out": "dynamic"}
    assert {name: marks[name] for name in expected} == expected
    assert [cause.node for cause in analysis.report.causes] == ["given", "found"]
    assert "stays dynamic because of given (Reshape) and found (NonZero)" in reason(
        analysis.report, "offline"
    )


def test_a_named_size_is_fixed_for_every_input(folder):
    text = "net (float[n, 4] a, float[n, 4] b) => (float[n, 4] c) { c = Add(a, b) }"
    analysis, _ = onnx_text(folder, text, "a:3,4")
    assert (analysis.report.input_shape, analysis.tensor(2, 0).shape) == ("a:3,4;b:3,4", (3, 4))


def test_a_failed_inference_leaves_the_shapes_of_the_file(monkeypatch):
    monkeypatch.setattr(onnx_inference, "MAX_INFERENCE_SECONDS", 0)
    report = sample("graphs/cnn.onnx")
    assert "inference failed" in report.notes[0]
    assert "static_shape" in applicable(report)


def test_a_file_without_shapes_gets_no_verdict(folder):
    ops = chain("Relu", "Relu")
    for op in ops:
        op.shape = None
    report = analyse(read(folder, makers.ge_proto(ops))).report
    assert (applicable(report), report.counts["unknown"], report.subgraphs) == (["online"], 2, [])


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("mindspore/mindir/*", ["static_shape", "offline", "online"]),
        ("mindspore/operators/*_MS", ["static_shape", "online"]),
        ("tensorboard/torch/cnn/events*", ["static_shape", "offline", "online"]),
        ("tensorboard/tf2/custom_loop/events*", ["static_shape", "offline", "online"]),
        ("tensorboard/keras/train/events*", ["dynamic_shape", "offline", "online"]),
    ],
)
def test_other_formats(pattern, expected):
    assert applicable(sample(pattern)) == expected


def test_input_shapes_are_read_as_a_compiler_writes_them():
    assert parse_input_shapes(["a:1,3;b:", "c:0:-1,1~8"]) == {"a": (1, 3), "b": (), "c:0": (None, None)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image", "Write it as name:1,128"),
        ("image:1,x", "Write it as name:1,128"),
        ("picture:1", "no input named 'picture'. It has 'image'"),
        ("image:1,12", "has 4 dimensions"),
        ("image:1,13,12,1", "dimension 1 cannot be 13"),
    ],
)
def test_a_bad_input_shape_is_explained(text, message):
    with pytest.raises(BadInput, match=message):
        sample("graphs/frozen_cnn.pb", text)


def test_names_stay_text_in_tables(folder):
    ops = [Op("a|b\n<i>\x1b", "Data", shape=OPEN)]
    report = analyse(read(folder, makers.graphdef([*ops, Op("r", "Relu", ops, OPEN)]))).report
    assert r"| a\|b\\n\<i\>\\x1b | Placeholder |" in as_markdown(report)
    assert "\x1b" not in as_text(report)
    assert "Not Applicable" in as_text(report)


HEADS = """net (float[batch, length, 8] x, float[1, 1, 8] row) => (float[out_dim_0, ?, ?, ?] out) {
    sizes = Shape(x)
    rank = Shape(sizes)
    ones = ConstantOfShape<value = int64[1] {1}>(rank)
    minus = Constant<value = int64 {-1}>()
    marks = Mul(ones, minus)
    is_kept = Equal(sizes, marks)
    wanted = Where(is_kept, ones, sizes)
    sum = Expand(row, wanted)
    shape = Shape(sum)
    zero = Constant<value = int64[1] {0}>()
    five = Constant<value = int64[1] {5}>()
    three = Constant<value = int64[1] {3}>()
    axis = Mod(five, three)
    front = Slice(shape, zero, axis)
    heads = Constant<value = int64[2] {2, 4}>()
    target = Concat<axis = 0>(front, heads)
    split = Reshape(sum, target)
    twice = Concat<axis = 1>(split, split)
    out = Softmax(twice)
    custom = my.Op(x)
    after_custom = Relu(custom)
    misfit = Add(split, three_by_five)
    product = MatMul(x, three_by_five)
}"""


def test_named_sizes_are_carried_through_reshapes_and_past_operators_that_fail(folder):
    model = makers.onnx_model(HEADS, 11)
    model.graph.initializer.append(onnx.helper.make_tensor("three_by_five", 1, [3, 5], [0.5] * 15))
    graph = read(folder, model.SerializeToString())
    analysis, names = analyse(graph), [node.name for node in graph.nodes]
    assert str(analysis.tensor(names.index("out"), 0)) == "float32[batch, 2*length, 2, 4]"
    assert [stop.node for stop in analysis.report.stops] == ["custom", "misfit", "product"]
    assert analysis.report.notes[0].startswith("Shape inference stopped at custom (Op)")


PAIR = "net (float[n, m] a, float[n, m] b) => (float[n, m] c) { c = Add(a, b) }"


@pytest.mark.parametrize(
    "text", ["n=3;m=4", "n = 3, m = 4", "n=3 m=4", "n:3;m:4", "a:[3, 4]", "b=3x4;", "n=3;a:-1,4"]
)
def test_a_size_is_fixed_by_its_name(folder, text):
    assert onnx_text(folder, PAIR, text)[0].report.input_shape == "a:3,4;b:3,4"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:1,128;b:4,64", "'n' cannot be both 1 in dimension 0 of 'a' and 4 in dimension 0 of 'b'"),
        ("m=2;b:1,3", "'m' cannot be both 2 by its name and 3 in dimension 1 of 'b'"),
        ("n=1;n=2", "'n' is given twice"),
        ("a:1,0", r"Dimension 1 \(m\) of the input 'a' cannot be 0"),
        ("n=0", "'n' takes one number, of at least 1"),
        ("k=1", "It has 'a', 'b', and the sizes 'n', 'm'"),
    ],
)
def test_sizes_that_cannot_be_are_refused(folder, text, message):
    with pytest.raises(BadInput, match=message):
        onnx_text(folder, PAIR, text)


@pytest.mark.parametrize(
    ("formula", "size"),
    [
        ("(h - 1)//2 + 1", 4),
        ("floor(h/2)*Max(1, h)", 21),
        ("h*w", None),
        ("h**99**99", None),
        ("exit()", None),
    ],
)
def test_formulas_of_sizes(formula, size):
    assert evaluate(formula, {"h": 7}) == size
