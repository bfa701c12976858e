"""Write one plain description of a graph in each file format."""

import random
from dataclasses import dataclass, field

from onnx import TensorProto, helper, parser

from mindview.graphs.read import read_file
from mindview.proto import anf_pb2, graphdef_pb2, mindir_pb2

ARITY = {"Relu": 1, "Tanh": 1, "Conv": 1, "Add": 2, "Mul": 2}


@dataclass(eq=False)
class Op:
    """The type `Data` is an input of the graph. A size of -1 is unknown, and a shape of None is left out."""

    name: str
    type: str
    inputs: list["Op"] = field(default_factory=list)
    shape: tuple | None = (2, 4)
    attrs: dict[str, int] = field(default_factory=dict)


def random_ops(rng: random.Random, count: int) -> list[Op]:
    """Few types and near inputs, so that many nodes look alike."""
    ops = [Op("x", "Data")]
    for _ in range(count):
        kind = rng.choice(list(ARITY))
        inputs = [rng.choice(ops[-rng.choice((1, 1, 3, 8)) :]) for _ in range(ARITY[kind])]
        ops.append(Op("", kind, inputs, attrs={"k": rng.choice((1, 3))} if kind == "Conv" else {}))
    return renumber(ops)


def chain(*types: str) -> list[Op]:
    ops = [Op("x", "Data")]
    for kind in types:
        ops.append(Op("", kind, [ops[-1]]))
    return renumber(ops)


def renumber(ops: list[Op], rng: random.Random | None = None) -> list[Op]:
    """Name the operators as an exporter would, in order or at random."""
    numbers = rng.sample(range(len(ops)), len(ops)) if rng else range(len(ops))
    for number, op in zip(numbers, ops, strict=True):
        if op.type != "Data":
            op.name = f"{op.type}_{number}"
    return ops


def onnx(ops: list[Op]) -> bytes:
    def info(op):
        shape = op.shape and [None if size < 0 else size for size in op.shape]
        return helper.make_tensor_value_info(op.name, TensorProto.FLOAT, shape)

    inner = [op for op in ops if op.type != "Data"]
    nodes = [
        helper.make_node(op.type, [source.name for source in op.inputs], [op.name], op.name, **op.attrs)
        for op in inner
    ]
    inputs = [info(op) for op in ops if op.type == "Data"]
    graph = helper.make_graph(nodes, "net", inputs, [], value_info=map(info, inner))
    return helper.make_model(graph).SerializeToString()


def graphdef(ops: list[Op]) -> bytes:
    graph = graphdef_pb2.Graph()
    for op in ops:
        kind = "Placeholder" if op.type == "Data" else op.type
        node = graph.node.add(name=op.name, op=kind, input=[source.name for source in op.inputs])
        node.attr["T"].type = 1
        if op.shape is not None:
            node.attr["_output_shapes"].list.shape.add(dim=[{"size": size} for size in op.shape])
        for key, value in op.attrs.items():
            node.attr[key].i = value
    return graph.SerializeToString()


def anf(ops: list[Op]) -> bytes:
    keys = {op: op.name if op.type == "Data" else op.name and str(at + 1) for at, op in enumerate(ops)}
    graph = anf_pb2.Graph(name="net")
    for op in ops:
        shape = {"dim": [{"size": size} for size in op.shape or ()]}
        tensor = (
            None if op.shape is None else {"data_type": 14, "tensor_type": {"elem_type": 11, "shape": shape}}
        )
        if op.type == "Data":
            graph.parameters.add(name=op.name, type=tensor)
        else:
            graph.node.add(
                name=keys[op],
                full_name=op.name,
                op_type=op.type,
                input=[{"name": keys[source]} for source in op.inputs],
                attribute=[{"key": key, "value": {"int_val": value}} for key, value in op.attrs.items()],
                output_type=tensor,
            )
    return anf_pb2.Model(ir_version=1, graph=graph).SerializeToString()


def mindir(ops: list[Op]) -> bytes:
    graph = mindir_pb2.Graph(name="net")
    for op in ops:
        tensors = [] if op.shape is None else [{"dims": op.shape, "data_type": 1}]
        if op.type == "Data":
            graph.input.add(name=op.name, tensor=tensors)
        else:
            attributes = [{"name": key, "i": value, "type": 7} for key, value in op.attrs.items()]
            graph.node.add(
                domain=op.name,
                op_type=op.type,
                input=[source.name for source in op.inputs],
                output=[op.name],
                attribute=attributes + [{"name": "shape", "type": 19, "tensors": tensors}] * len(tensors),
            )
    return mindir_pb2.Model(ir_version="0.1", producer_name="MindSpore", graph=graph).SerializeToString()


def ge_proto(ops: list[Op]) -> bytes:
    lines = ["graph {", 'name: "net"']
    for op in ops:
        lines += ["op {", f'name: "{op.name}"', f'type: "{op.type}"']
        lines += [f'input: "{source.name}:0"' for source in op.inputs]
        lines += [f'attr {{ key: "{key}" value {{ i: {value} }} }}' for key, value in op.attrs.items()]
        if op.shape is not None:
            dims = " ".join(f"dim: {size}" for size in op.shape)
            lines.append(f"output_desc {{ dtype: DT_FLOAT shape {{ {dims} }} }}")
        lines.append("}")
    return "\n".join([*lines, "}"]).encode()


WRITERS = {writer.__name__: writer for writer in (onnx, graphdef, anf, mindir, ge_proto)}


def read(folder, content: bytes, name: str = "model"):
    (folder / name).write_bytes(content)
    return read_file(folder / name)


def onnx_model(text: str, opset: int = 18):
    return parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}, "my": 1]> {text}')
