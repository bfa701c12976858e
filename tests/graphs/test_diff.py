"""The diff sees every edit once, and nothing else."""

import random

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper
from onnx.numpy_helper import from_array

from mindview.graphs.diff.compare import compare
from mindview.graphs.model import CONTROL, Edge, Graph, Node
from mindview.graphs.read import read_file
from tests.support import SAMPLES, makers
from tests.support.makers import ARITY, WRITERS, Op, chain, onnx_model, random_ops, read, renumber


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("diff")


def counts(diff):
    return len(diff.added), len(diff.removed), len(diff.changed)


def facts(diff):
    return [(each.what, each.before, each.after) for change in diff.changes for each in change.differences]


def insert(ops, rng):
    """On one edge, or on all that leave a node."""
    user = rng.choice(ops[1:])
    position = rng.randrange(len(user.inputs))
    new = Op("", rng.choice(["Relu", "Tanh", "Dropout"]), [user.inputs[position]])
    user.inputs[position] = new
    for op in ops if rng.random() < 0.5 else ():
        op.inputs = [new if source is new.inputs[0] else source for source in op.inputs]
    ops.insert(ops.index(new.inputs[0]) + 1, new)
    return new


def no_edit(ops, rng):
    return (0, 0, 0), []


def insertion(ops, rng):
    insert(ops, rng).name = "new"
    return (1, 0, 0), []


def other_attribute_or_shape(ops, rng):
    op = rng.choice(ops[1:])
    fact = ("attribute", str(op.attrs["k"]), "7") if op.attrs else ("shape", "[2, 4]", "[?, 4]")
    op.attrs, op.shape = ({"k": 7}, op.shape) if op.attrs else ({}, (-1, 4))
    return (0, 0, 1), [fact]


def other_type(ops, rng):
    op = rng.choice(ops[1:])
    was, op.type = op.type, "Sub" if ARITY[op.type] == 2 else "Gelu"
    return (0, 0, 1), [("type", was, op.type)]


EDITS = no_edit, insertion, other_attribute_or_shape, other_type
any_edit = given(st.integers(0, 1 << 32), st.sampled_from(sorted(WRITERS)), st.sampled_from(EDITS))


def edited(folder, seed, format, edit, renumbered):
    """A random graph, a shuffled copy with the edit, and the counts and facts that the edit amounts to."""
    rng = random.Random(seed)
    ops = random_ops(rng, rng.randint(1, 40))
    before, expected = read(folder, WRITERS[format](ops)), edit(ops, rng)
    if renumbered:
        renumber(ops, rng.choice([rng, None]))
    return before, read(folder, WRITERS[format](rng.sample(ops, len(ops)))), expected


def assert_exact(before, after, expected):
    diff, (added, removed, changed) = compare(before, after), expected[0]
    assert (counts(diff), facts(diff)) == expected
    assert counts(compare(after, before)) == (removed, added, changed)
    assert diff.unchanged == len(before.nodes) - changed


@any_edit
def test_with_the_names_kept_the_diff_is_exactly_the_edit(folder, seed, format, edit):
    assert_exact(*edited(folder, seed, format, edit, renumbered=False))


@any_edit
def test_with_other_names_no_edit_is_missed_and_every_node_is_accounted_for(folder, seed, format, edit):
    before, after, (least, _) = edited(folder, seed, format, edit, renumbered=True)
    diff = compare(before, after)
    added, removed, changed = counts(diff)
    assert added + removed + changed >= sum(least)
    assert (len(before.nodes) - removed, len(after.nodes) - added) == (diff.unchanged + changed,) * 2


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("edit", EDITS)
def test_with_other_names_the_smallest_diff_is_found_for_these_graphs(folder, format, edit):
    """The pairing by structure is a heuristic, so this holds for fixed seeds and not for all."""
    for seed in range(15):
        assert_exact(*edited(folder, seed, format, edit, renumbered=True))


@pytest.mark.parametrize("format", WRITERS)
def test_swapped_inputs_are_a_change(folder, format):
    a, b = Op("a", "Data"), Op("b", "Data")
    before, after = ([a, b, Op("Sub_1", "Sub", inputs)] for inputs in ([a, b], [b, a]))
    diff = compare(*(read(folder, WRITERS[format](ops)) for ops in (before, after)))
    assert (diff.changed, facts(diff)) == (["Sub_1"], [("inputs", "a", "b"), ("inputs", "b", "a")])


def test_kept_names_say_which_of_two_like_nodes_is_new(folder):
    ops = chain("Relu", "Relu", "Tanh")
    before = read(folder, makers.onnx(ops))
    ops[2].inputs = [Op("Relu_9", "Relu", [ops[1]])]
    assert compare(before, read(folder, makers.onnx(ops + ops[2].inputs))).added == ["Relu_9"]


def test_scattered_edits_in_a_deep_stack_of_equal_layers(folder):
    types = ["Conv", "Relu", "Tanh"] * 1000
    before = read(folder, makers.graphdef(chain(*types)))
    types[2500] = "Gelu"
    del types[2000]
    types.insert(1200, "Dropout")
    types.insert(301, "Relu")
    diff = compare(before, read(folder, makers.graphdef(chain(*types))))
    assert (counts(diff), facts(diff)) == ((2, 1, 1), [("type", "Relu", "Gelu")])


def test_control_edges_and_cycles():
    def loop(control):
        nodes = [Node("in", "Data"), Node("merge", "Merge", inputs=(Edge(0), Edge(2)))]
        return Graph("", "graphdef", [*nodes, Node("next", "Next", inputs=(Edge(1), *control))])

    assert counts(compare(loop([]), loop([]))) == (0, 0, 0)
    (change,) = compare(loop([]), loop([Edge(0, CONTROL)])).changes
    assert [(each.key, each.before, each.after) for each in change.differences] == [("control", None, "in")]


def test_a_layer_and_its_weights_are_one_difference(folder):
    before, model = read_file(SAMPLES / "graphs/cnn.onnx"), onnx.load(SAMPLES / "graphs/cnn.onnx")
    relu = next(node for node in model.graph.node if node.op_type == "Relu")
    model.graph.node.append(onnx.helper.make_node("PRelu", [relu.input[0], "slope"], ["bent"], "bend"))
    model.graph.initializer.append(onnx.helper.make_tensor("slope", 1, [1], [0.25]))
    relu.input[0] = "bent"
    diff = compare(before, read(folder, model.SerializeToString()))
    assert (diff.added, diff.removed, diff.changed) == (["bend"], [], [])


def test_dtypes_differ_but_names_of_sizes_and_missing_shapes_do_not(folder):
    path = SAMPLES / "graphs/transformer_block.onnx"
    before, model = read_file(path), onnx.load(path)
    model.graph.ClearField("value_info")
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "s77"
    model.graph.input[0].type.tensor_type.elem_type = onnx.TensorProto.FLOAT16
    diff = compare(before, read(folder, model.SerializeToString()))
    assert (diff.changed, facts(diff)) == (["input"], [("dtype", "float32", "float16")])


def onnx_diff(folder, *models):
    return compare(*(read(folder, model.SerializeToString()) for model in models))


CALLS = """net (float[2] x) => (float[2] y) { t = my.F:a(x)  y = my.F:b(t) }
    <domain: "my", overload: "a", opset_import: ["": 18]> F (i) => (o) { o = Relu(i) }
    <domain: "my", overload: "b", opset_import: ["": 18]> F <slope: float = 0.1> (i) => (o) {
        o = LeakyRelu<alpha: float = @slope>(i)
    }"""
TWO_CALLS = """net (float[2] x, float[2] z) => (float[2] y) { t = my.F(x, z)  y = my.F(t, z) }
    <domain: "my", opset_import: ["": 18]> F (i, j) => (o) { o = Sub(i, j) }"""
BRANCHES = """net (float[2] x, bool c) => (float[2] y) { y = If(c) <
    then_branch = a () => (float[2] p) { p = Relu(x) },
    else_branch = b () => (float[2] q) { q = Tanh(x) } > }"""


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (CALLS, {"o = Relu": "o = Tanh"}),
        (CALLS, {"0.1": "0.2"}),
        (BRANCHES, {"then_branch": "T", "else_branch": "then_branch", "T =": "else_branch ="}),
        ("net (float[2] x, float m) => (float[2] y) { y = Clip(x, m) }", {"(x, m)": "(x, , m)"}),
        (TWO_CALLS, {"F (i, j)": "F (j, i)"}),
    ],
    ids=["overload", "default", "branches", "left out", "arguments"],
)
def test_whatever_decides_the_result_is_compared(folder, text, edits):
    edited_text = text
    for old, new in edits.items():
        edited_text = edited_text.replace(old, new)
    assert counts(onnx_diff(folder, onnx_model(text), onnx_model(text))) == (0, 0, 0)
    assert any(counts(onnx_diff(folder, onnx_model(text), onnx_model(edited_text))))


@pytest.mark.parametrize(
    ("operator", "opsets", "differs"),
    [("Softmax", (11, 13), True), ("Softmax", (13, 18), False), ("Softmax<axis = -1>", (11, 13), False)],
)
def test_an_opset_differs_where_it_changes_a_meaning(folder, operator, opsets, differs):
    text = f"net (float[2, 3, 4] x) => (float[2, 3, 4] y) {{ y = {operator}(x) }}"
    diff = onnx_diff(folder, *(onnx_model(text, opset) for opset in opsets))
    assert facts(diff) == [("attribute", "as before opset 13", "as from opset 13")] * differs
    assert "operator sets" in diff.not_compared[0]


@pytest.mark.parametrize("kind", ["sparse", "sparse initializer", "large"])
def test_constants_of_any_form_are_compared(folder, kind):
    def model(number):
        made = onnx_model("net (float[9] x) => (float[9] y) { y = Add(x, c) }")
        sparse = helper.make_sparse_tensor(
            from_array(np.ones(1, "f"), "c"), from_array(np.array([number])), [9]
        )
        if kind == "sparse":
            made.graph.node.insert(0, helper.make_node("Constant", [], ["c"], sparse_value=sparse))
        elif kind == "large":
            made.graph.initializer.append(from_array(np.arange(9_000) + number, "c"))
        else:
            made.graph.sparse_initializer.append(sparse)
        return made

    assert (onnx_diff(folder, model(1), model(2)).changed, onnx_diff(folder, model(1), model(1)).changed) == (
        ["c"],
        [],
    )


def test_a_weight_is_paired_with_its_quantised_twin(folder):
    plain = onnx_model("net (float[2, 16] x) => (float[2, 16] y) { y = MatMul(x, w_1) }")
    plain.graph.node[0].name = "product"
    plain.graph.initializer.append(from_array(np.ones((16, 16), "f"), "w_1"))
    small = onnx_model("""net (float[2, 16] x) => (float[2, 16] y) {
        q, s, z = DynamicQuantizeLinear(x)
        scales = Mul(s, w_1_scale)
        p = MatMulInteger(q, w_1_quantized, z, w_1_zero_point)
        f = Cast<to = 1>(p)
        y_1 = Mul(f, scales)
        y = Identity(y_1)
    }""")
    stored = {"quantized": np.ones((16, 16), "b"), "scale": np.ones(16, "f"), "zero_point": np.zeros(16, "b")}
    small.graph.initializer.extend(from_array(array, f"w_1_{name}") for name, array in stored.items())
    diff = onnx_diff(folder, plain, small)
    assert diff.renamed["w_1"] == "w_1_quantized"
    assert diff.summary.startswith("1 weight quantised: 1 from float32 to int8; 1.02 kB became 256 B.")
    assert (list(diff.added_ops), diff.added_ops["f"]) == (diff.added, "Cast")
    assert diff.not_compared == ["the values of weights"]
