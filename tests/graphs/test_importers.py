"""Every format is read into the one model, whatever the file is called."""

import json
import shutil
import tracemalloc

import numpy as np
import onnx
import pytest

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers import builder
from mindview.graphs.model import CONTROL, Edge
from mindview.graphs.read import read_file
from mindview.proto import anf_pb2
from tests.support import SAMPLES, Log, field, makers
from tests.support.makers import WRITERS, Op, chain, read

FORMAT_OF = {
    "graphs/cnn.onnx": "onnx",
    "graphs/transformer_block_dynamo.onnx": "onnx",
    "graphs/frozen_cnn.pb": "graphdef",
    "mindspore/graph_pb/*.pb": "anf",
    "mindspore/mindir/*.mindir": "mindir",
    "mindspore/diverged/*_MS": "anf",
    "tensorboard/torch/cnn/events*": "graphdef",
    "tensorboard/tf1/session/events*": "graphdef",
    "tensorboard/tf2/custom_loop/events*": "graphdef",
    "tensorboard/keras/train/events*": "keras",
    "models/cnn/model.pt2": "pt2",
    "models/cnn/add_graph/*": "graphdef",
    "ge/*After_DSP.pbtxt": "ge_onnx",
}


def sample(pattern):
    return next(SAMPLES.glob(pattern))


def by_name(graph):
    return {node.name: node for node in graph.nodes}


def sources(graph, name):
    return [(graph.nodes[edge.node].name, edge.output) for edge in by_name(graph)[name].inputs]


@pytest.mark.parametrize(("pattern", "format"), FORMAT_OF.items())
@pytest.mark.parametrize("name", ["renamed", "renamed.pb", "renamed.onnx"])
def test_a_renamed_sample_is_told_by_its_content(tmp_path, pattern, format, name):
    graph = read_file(shutil.copy(sample(pattern), tmp_path / name))
    assert (graph.format, graph.warnings) == (format, [])
    assert graph.op_types == read_file(sample(pattern)).op_types


@pytest.mark.parametrize("format", WRITERS)
def test_edges_attributes_and_shapes(tmp_path, format):
    x = Op("x", "Data", shape=(-1, 4))
    conv = Op("block/inner/Conv", "Conv", [x], (-1, 8), {"k": 3})
    graph = read(tmp_path, WRITERS[format]([x, conv, Op("block/Add", "Add", [conv, x])]))
    node = by_name(graph)[conv.name]
    assert (graph.format, by_name(graph)["x"].kind) == (format, "input")
    assert (node.scope, node.attrs["k"], str(node.output(0))) == ("block/inner", "3", "float32[?, 8]")
    assert sources(graph, "block/Add") == [(conv.name, 0), ("x", 0)]


@pytest.mark.parametrize("format", sorted(WRITERS.keys() - {"onnx"}))
def test_a_nameless_node_is_skipped_with_a_warning(tmp_path, format):
    ops = chain("Relu", "Tanh")
    graph = read(tmp_path, WRITERS[format]([*ops, Op("", "Gelu", ops[-1:])]))
    assert (sorted(by_name(graph)), graph.warnings) == (
        ["Relu_1", "Tanh_2", "x"],
        ["Skipped 1 node that has no name."],
    )


def test_anf_control_edges_and_source_lines(tmp_path):
    model = anf_pb2.Model.FromString(makers.anf(chain("Relu", "Tanh")))
    model.graph.node[1].input[0].type = 1
    model.graph.node[1].source_address = b"# In file net.py:12/    return tanh(x)/\n"
    node = by_name(read(tmp_path, model.SerializeToString()))["Tanh_2"]
    assert (node.inputs, node.source) == ((Edge(0, CONTROL),), "net.py:12  return tanh(x)")


def test_weights_are_counted_alike_in_each_form_of_a_model():
    def weights(pattern):
        return sum(node.parameters for node in read_file(sample(pattern)).nodes)

    assert weights("graphs/frozen_cnn.pb") == weights("tensorboard/keras/train/events*") == 1375
    assert weights("mindspore/graph_pb/*.pb") == weights("mindspore/mindir/*.mindir") == 1710


def test_scopes_come_from_the_metadata_of_flat_names():
    nodes = by_name(read_file(sample("graphs/transformer_block_dynamo.onnx")))
    assert (nodes["node_layer_norm"].scope, nodes["node_linear_2"].scope) == ("norm1", "mlp/0")


def test_loop_bodies_nest_inside_their_owner():
    graph = read_file(sample("tensorboard/tf2/custom_loop/events*"))
    bodies = [
        each.scope for each in graph.subgraphs if each.owners and graph.nodes[each.owners[0]].op == "While"
    ]
    assert bodies == ["encoder/while/body", "encoder/while/cond"]


def test_onnx_branches_functions_and_unnamed_nodes(tmp_path):
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["": 18, "my": 1]>
        net (float[2] x, bool flag) => (float[2] out) {
            twice = my.Double(x)
            out = If(flag) <
                then_branch = a () => (float[2] kept) { kept = Relu(twice) },
                else_branch = b () => (float[2] other) { other = my.Double(x) }
            >
        }
        <domain: "my", opset_import: ["": 18]> Double (one) => (two) { two = Add(one, one) }""")
    graph = read(tmp_path, model.SerializeToString())
    assert graph.op_types == {"Double": 1, "If": 1}
    assert [(each.scope, len(each.owners)) for each in graph.subgraphs[1:]] == [
        ("twice", 2),
        ("out/then_branch", 1),
        ("out/else_branch", 1),
    ]
    assert sources(graph, "kept") == [("twice", 0)]


@pytest.mark.parametrize("external", [False, True])
def test_onnx_weights_are_never_read(tmp_path, external):
    model = onnx.ModelProto.FromString(makers.onnx(chain("Relu")))
    weights = onnx.numpy_helper.from_array(np.zeros((1024, 2048), np.float32), "w")
    model.graph.initializer.append(weights)
    model.graph.node.append(onnx.helper.make_node("Constant", [], ["c"], value=weights))
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=external, location="weights")
    (tmp_path / "weights").unlink(missing_ok=True)
    tracemalloc.start()
    graph = read_file(tmp_path / "model.onnx")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert by_name(graph)["w"].parameters == 1024 * 2048
    assert max(peak, graph.raw.ByteSize()) < 1 << 20


def test_the_last_graph_in_a_log_file_is_read(tmp_path):
    log = Log(tmp_path)
    log.write(*(log.event(0, field(4, makers.graphdef(chain(kind)))) for kind in ("Relu", "Tanh")))
    assert "Tanh" in read_file(log.path).op_types


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a model graph: it is empty"),
        (b"some notes\n", "not a model graph: MindView reads"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"PK\x03\x04" + bytes(30), "a checkpoint or an archive"),
        (sample("graphs/cnn.onnx").read_bytes()[:2000], "as ONNX: it is cut short"),
        (b'graph {\n op {\n name: "a"\n', "as GE dump: it is cut short"),
        (json.dumps({"class_name": "Functional", "config": 3}).encode(), "does not describe a model"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_graph_is_named_and_explained(tmp_path, content, message):
    with pytest.raises(BadInput, match=f"model.pb .*{message}"):
        read(tmp_path, content, "model.pb")


@pytest.mark.parametrize("format", WRITERS)
def test_too_many_nodes_are_refused(tmp_path, monkeypatch, format):
    monkeypatch.setattr(builder, "MAX_NODES", 5)
    with pytest.raises(TooLarge, match="more than 5 nodes"):
        read(tmp_path, WRITERS[format](chain(*["Relu"] * 6)))


def nested_onnx(depth):
    graph = field(1, field(4, b"Relu"))
    for _ in range(depth):
        graph = field(1, field(4, b"Loop") + field(5, field(1, b"body") + field(6, graph)))
    return b"\x08\x08" + field(7, graph)


def test_deep_nesting_is_read_up_to_the_limit_and_then_refused(tmp_path):
    assert len(read(tmp_path, nested_onnx(builder.MAX_NESTING)).subgraphs) == builder.MAX_NESTING + 1
    keras = b'{"class_name": "Sequential", "config": {"name": "a", "layers": ['
    too_deep = [nested_onnx(builder.MAX_NESTING + 1), nested_onnx(100), nested_onnx(3000)]
    for content in *too_deep, b"graph { op {" + b" a {" * 3000, keras * 3000 + b"]}}" * 3000:
        with pytest.raises((BadInput, TooLarge), match="nest more than"):
            read(tmp_path, content)
