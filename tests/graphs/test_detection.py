"""Ordinary files are read in any of their forms, with their ports and types as their authors named them."""

from itertools import pairwise

import onnx
import pytest
from onnx import helper

from mindview.errors import BadInput
from mindview.graphs.importers.onnx_values import DTYPES
from mindview.graphs.view.explorer import Explorer
from mindview.proto import graphdef_pb2
from mindview.queries.graphs.summary import summarise
from mindview.readers.wire import fields
from tests.support import field, makers
from tests.support.makers import Op, chain, onnx_model, read

RELU = "net (float[2] x) => (float[2] y) { y = Relu(x) }"
NODES = """######################################################################
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_HALF } }
       attr { key: "shape" value { shape { dim { size: 2 } } } } }
node { name: "DT_FLOAT" op: "Relu" input: "x" experimental_debug_info { original_node_names: "a" } }
versions { producer: 1 }
"""
LONG = b"words " * 20_000


def summary_of(folder, content, name="model"):
    return summarise(Explorer(read(folder, content, name)))


def reversed_fields(message):
    ends = [0, *(end for *_, end, _ in fields(message))]
    return b"".join(message[start:end] for start, end in list(pairwise(ends))[::-1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["textproto", "onnxtxt", "json"])
def test_onnx_as_text(tmp_path, form, encoding):
    text = onnx.serialization.registry.get(form).serialize_proto(onnx_model(RELU)).decode()
    summary = summary_of(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    assert (summary.format, summary.op_types, summary.outputs) == ("onnx", {"Relu": 1}, {"y": "float32[2]"})
    with pytest.raises(BadInput, match=r"cut\.txt as ONNX: its text is damaged or cut short"):
        read(tmp_path, text[: len(text) * 3 // 4].encode(encoding), "cut.txt")


@pytest.mark.parametrize(
    ("format", "text"), [("graphdef", NODES), ("saved_model", f"meta_graphs {{ graph_def {{ {NODES} }} }}")]
)
def test_tensorflow_as_text(tmp_path, format, text):
    graph = read(tmp_path, text.encode())
    assert (graph.format, str(graph.tensor(0, 0)), graph.nodes[1].name) == (format, "float16[2]", "DT_FLOAT")


@pytest.mark.parametrize("format", ["onnx", "graphdef", "anf"])
def test_fields_in_another_order(tmp_path, format):
    assert read(tmp_path, reversed_fields(makers.WRITERS[format](chain("Relu", "Tanh")))).format == format


def test_a_long_field_first(tmp_path):
    nodes = makers.graphdef(chain("Relu"))
    files = {
        "onnx": field(6, LONG) + onnx_model(RELU).SerializeToString(),
        "graphdef": field(2, field(3, LONG)) + nodes,
        "saved_model": field(2, field(7, LONG) + field(2, nodes)) + b"\x08\x01",
    }
    assert [read(tmp_path, content, "model.pb").format for content in files.values()] == list(files)


def test_signatures_name_the_ports_of_a_saved_model(tmp_path):
    model = graphdef_pb2.SavedModel()
    meta = model.meta_graphs.add(graph_def=graphdef_pb2.Graph.FromString(makers.graphdef(chain("Relu"))))
    meta.graph_def.node.add(name="saver_filename", op="Placeholder")
    meta.signature_def["__saved_model_init_op"].outputs["init"].name = "NoOp"
    meta.signature_def["serving_default"].inputs["features"].name = "x:0"
    for signature in "serving_default", "other":
        port = meta.signature_def[signature].outputs["scores"]
        port.name, port.dtype = "Relu_1:0", 1
        port.tensor_shape.dim.add(size=-1)
    summary = summary_of(tmp_path, model.SerializeToString())
    assert (summary.ops, summary.inputs, summary.warnings) == (3, {"features": "float32[2, 4]"}, [])
    assert summary.outputs == {"scores": "float32[?]", "other/scores": "float32[?]"}


def test_a_saved_model_counts_one_signature_at_the_fixed_batch(tmp_path):
    x, w = Op("x", "Data", shape=(-1, 4)), Op("w", "VariableV2", shape=(4, 3))
    ops = [x, w, *(Op(name, "MatMul", [x, w], (-1, 3)) for name in ("serve", "serving_default"))]
    model = graphdef_pb2.SavedModel()
    meta = model.meta_graphs.add(graph_def=graphdef_pb2.Graph.FromString(makers.graphdef(ops)))
    for op in ops[2:]:
        meta.signature_def[op.name].inputs["features"].name = "x:0"
        meta.signature_def[op.name].outputs["scores"].name = f"{op.name}:0"
    summary = summarise(Explorer(read(tmp_path, model.SerializeToString())), ["features:5,4"])
    assert (summary.weights, summary.flops) == (12, 2 * 5 * 12)


def test_every_element_type_of_the_onnx_library_has_its_name():
    numbers = set(onnx.TensorProto.DataType.values()) - {onnx.TensorProto.UNDEFINED, onnx.TensorProto.STRING}
    assert {number: DTYPES[number] for number in numbers} == {
        number: helper.tensor_dtype_to_np_dtype(number).name for number in numbers
    }


def test_types_that_hold_tensors(tmp_path):
    tensor = helper.make_tensor_type_proto(onnx.TensorProto.FLOAT, [2])
    sequence = helper.make_sequence_type_proto
    types = {
        "sequence of float32[2]": sequence(tensor),
        "sequence of map from int64 to float32[2]": sequence(helper.make_map_type_proto(7, tensor)),
        "optional sequence of float32[2]": helper.make_optional_type_proto(sequence(tensor)),
        "sparse float32[2]": helper.make_sparse_tensor_type_proto(onnx.TensorProto.FLOAT, [2]),
    }
    model = onnx_model(RELU)
    model.graph.input.extend(helper.make_value_info(name, each) for name, each in types.items())
    assert summary_of(tmp_path, model.SerializeToString()).inputs == {"x": "float32[2]"} | {
        n: n for n in types
    }
