"""The diff sees every edit once, and nothing else."""

import random

import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.graphs.diff.compare import compare
from mindview.graphs.formats import read_file
from mindview.graphs.model import CONTROL, Edge, Graph, Node
from tests.support import SAMPLES, makers
from tests.support.makers import ARITY, WRITERS, Op, chain, random_ops, read, renumber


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


def edited(edit):
    """Run a test on random graphs in every format, with the second graph renumbered and shuffled."""

    @settings(max_examples=settings.default.max_examples * 3 // 5)
    @given(st.integers(0, 1 << 32), st.integers(1, 40), st.sampled_from(sorted(WRITERS)))
    def test(folder, seed, size, format):
        rng = random.Random(seed)
        ops = random_ops(rng, size)
        before = read(folder, WRITERS[format](ops))
        steps = edit(ops, rng)
        next(steps)
        renumber(ops, rng.choice([rng, None]))
        after = read(folder, WRITERS[format](rng.sample(ops, len(ops))))
        with pytest.raises(StopIteration):
            steps.send((compare(before, after), compare(after, before)))

    return test


@edited
def test_order_and_numbers_are_no_difference(ops, rng):
    diff, _ = yield
    assert counts(diff) == (0, 0, 0)
    assert diff.unchanged == len(ops)


@edited
def test_one_inserted_or_deleted_node_is_one_difference(ops, rng):
    new = insert(ops, rng)
    diff, reverse = yield
    assert (counts(diff), counts(reverse)) == ((1, 0, 0), (0, 1, 0))
    assert diff.added[0].startswith(new.type)


@edited
def test_a_changed_attribute_or_shape_is_one_difference(ops, rng):
    op = rng.choice(ops[1:])
    expected = ("attribute", str(op.attrs["k"]), "7") if op.attrs else ("shape", "[2, 4]", "[?, 4]")
    op.attrs, op.shape = ({"k": 7}, op.shape) if op.attrs else ({}, (-1, 4))
    diff, _ = yield
    assert (counts(diff), diff.changed, facts(diff)) == ((0, 0, 1), [op.name], [expected])


@edited
def test_a_changed_type_is_one_difference(ops, rng):
    op = rng.choice(ops[1:])
    was, op.type = op.type, "Sub" if ARITY[op.type] == 2 else "Gelu"
    diff, _ = yield
    assert (counts(diff), diff.changed, facts(diff)) == ((0, 0, 1), [op.name], [("type", was, op.type)])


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
