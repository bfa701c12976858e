"""Import GraphDefs, from TensorFlow and from PyTorch's `add_graph`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from mindview.errors import BadInput
from mindview.graphs.importers.alike import alike
from mindview.graphs.importers.builder import Body, Builder, Values
from mindview.graphs.importers.logs import string_of
from mindview.graphs.importers.readable import Verbatim, halves, show, show_tensor
from mindview.graphs.importers.slim import parse_slim
from mindview.graphs.importers.torch_trace import tidy_trace
from mindview.graphs.model import CONTROL, Decoder, Edge, Facts, Graph, Kind, Node, Tensor
from mindview.proto import graphdef_pb2, tensorboard_pb2

DTYPES = {
    1: "float32", 2: "float64", 3: "int32", 4: "uint8", 5: "int16", 6: "int8", 7: "string", 8: "complex64",
    9: "int64", 10: "bool", 11: "qint8", 12: "quint8", 13: "qint32", 14: "bfloat16", 17: "uint16",
    18: "complex128", 19: "float16", 20: "resource", 21: "variant", 22: "uint32", 23: "uint64",
}  # fmt: skip
_REFERENCE_TYPES = 100  # Added to the dtype of a TF1 variable.
_SHAPES = "_output_shapes"
_VARIABLES = frozenset({"VarHandleOp", "VariableV2", "Variable"})
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("Placeholder", "PlaceholderV2", "_Arg", "_DeviceArg", "IO Node"), "input"),
    **dict.fromkeys(("_Retval", "_DeviceRetval"), "output"),
    **dict.fromkeys(("Const", "HostConst", "prim::Constant"), "constant"),
    **dict.fromkeys(_VARIABLES, "parameter"),
}
# The attributes that give an output's dtype, best first; a few operators have a fixed one.
_DTYPE_ATTRS = "Tout", "output_types", "out_type", "output_type", "DstT", "dtype", "Tparams", "T", "Tidx"
_GIVES_BOOL = re.compile(r"(Not)?Equal$|(Greater|Less)(Equal)?$|Logical|Is[A-Z]|All$|Any$").match
_TORCH_ATTR = re.compile(r"\{ (\w+) : +(.*?) ?\}", re.DOTALL)


def read(file: BinaryIO) -> Graph:
    return _build(parse_slim(file, graphdef_pb2.Graph))


def from_event(payload: bytes) -> Graph:
    return _build(graphdef_pb2.Graph.FromString(payload))


def from_run_metadata(value: bytes) -> Graph:
    """A trace also holds each eager operator that ran, so the largest graph is taken for the top level."""
    metadata = graphdef_pb2.RunMetadata.FromString(string_of(value))
    graphs = [function.pre_optimization_graph for function in metadata.function_graphs]
    graphs = [graph for graph in graphs if graph.node] or list(metadata.partition_graphs)
    if not graphs:
        raise BadInput(
            "the trace holds no graph. Call tf.summary.trace_on(graph=True) before the function runs."
        )
    main, *others = sorted(graphs, key=lambda graph: -graph.ByteSize())
    return _build(main, others=others)


def _build(graph: graphdef_pb2.Graph, others: Sequence[graphdef_pb2.Graph] = ()) -> Graph:
    builder, op_types = assemble(graph, others), None
    if len(builder.bodies) == 1 and any(node.op == "IO Node" for node in builder.nodes):
        op_types = Counter(node.op for node in builder.nodes)
        tidy_trace(builder)
    return builder.finish("graphdef", {}, graph, op_types)


def assemble(graph: graphdef_pb2.Graph, others: Sequence[graphdef_pb2.Graph]) -> Builder:
    functions = {item.signature.name: item for each in (*others, graph) for item in each.library.function}
    builder, decoder = Builder("", graph), _Nodes()
    spare = [(number, f"other_traces/{number}", other) for number, other in enumerate(others, 1)]
    for body in builder.each_body(spare):
        first = _add_body(builder, body, decoder)
        if functions:
            _find_calls(builder, first, functions)
    _classify(builder)
    return builder


def _add_body(builder: Builder, body: Body, decoder: Decoder) -> int:
    """Returns the index of its first node."""
    nodes, number, function = builder.nodes, body.number, body.content
    is_function = isinstance(function, graphdef_pb2.Function)
    values = Values(lambda name: resolve(builder, values, name))
    if is_function:
        body.take(_add_arguments(builder, body, values))
    protos = function.node_def if is_function else function.node
    first = builder.make_room(len(protos))
    for proto in protos:
        if name := proto.name:
            values[name] = Edge(len(nodes))
            nodes.append(
                Node(name, proto.op, name.rpartition("/")[0], (), proto, decoder, "operator", "model", number)
            )
        else:
            builder.nameless += 1
    lookup = values.__getitem__
    for node in nodes[first:]:
        names = node.raw.input[:]
        if node.op == "prim::GetAttr":  # PyTorch leaves out the module that it reads from.
            names = [name for name in names if name in values]
        node.inputs = tuple(filter(None, map(lookup, names)))
    for position, argument in enumerate(function.signature.output_arg if is_function else ()):
        edge = builder.add_value(body, "output", argument.name, Facts(attrs=body.result(position)))
        nodes[edge.node].inputs = values.edges([function.ret.get(argument.name, "")])
    return first


def _add_arguments(builder: Builder, body: Body, values: Values) -> list[int]:
    function: graphdef_pb2.Function = body.content
    indices = []
    for position, argument in enumerate(function.signature.input_arg):
        attrs = function.arg_attr.get(position)
        shapes = attrs.attr[_SHAPES].list.shape if attrs and _SHAPES in attrs.attr else ()
        dtype = dtype_of(argument.type)
        tensor = shaped(dtype, shapes[0]) if shapes else Tensor(dtype)
        edge = values[argument.name] = builder.add_value(
            body, "input", argument.name, Facts((tensor,), {"argument": str(position)})
        )
        indices.append(edge.node)
    return indices


def resolve(builder: Builder, values: Values, reference: str) -> Edge | None:
    """Read `^node`, `node:2`, or in a function `node:argument:2`."""
    name, _, number = reference.rpartition(":")
    if reference.startswith("^"):
        source, output = values.get(reference[1:]), CONTROL
    elif number.isascii() and number.isdigit() and len(number) < 10:
        source, output = values.get(name) or values.get(name.rpartition(":")[0]), int(number)
    else:
        source, output = None, 0
    if source is None:
        builder.missing(reference)
    return source and Edge(source.node, output)


def _find_calls(builder: Builder, first: int, functions: Mapping[str, graphdef_pb2.Function]) -> None:
    nodes = builder.nodes
    one_of_each = {node.op: node for node in nodes[first:] if node.listed}
    callers = {op for op, node in one_of_each.items() if op in functions or any(_calls(node.raw))}
    for index in range(first, len(nodes)):
        if (node := nodes[index]).listed and node.op in callers:
            calls = [(key, name) for key, name in (("", node.op), *_calls(node.raw)) if name in functions]
            for key, name in calls:
                builder.call(index, name, name, functions[name], key if len(calls) > 1 else "")


def _calls(node: graphdef_pb2.Node) -> Iterator[tuple[str, str]]:
    for key, value in sorted(node.attr.items()):
        if value.HasField("func"):
            yield key, value.func.name
        for number, function in enumerate(value.list.func):
            yield f"{key}_{number}", function.name


def _classify(builder: Builder) -> None:
    special = [(index, node) for index, node in enumerate(builder.nodes) if node.op in _KINDS and node.listed]
    handles = {index for index, node in special if node.op == "_Arg" and node.output(0).dtype == "resource"}
    # Only in a frozen graph are constants the weights; elsewhere they are their first values.
    frozen = not handles and not any(node.op in _VARIABLES for _, node in special)
    without_values = _Nodes("value")
    for index, node in special:
        kind = "parameter" if index in handles else _KINDS[node.op]
        if frozen and node.op == "Const" and _looks_like_weights(node.raw):
            kind, node.decoder = "parameter", without_values
        if kind in ("parameter", "constant"):
            builder.adopt(index, kind)
        else:
            node.kind = "output" if node.op == "IO Node" and node.inputs else kind
            if node.op == "IO Node":
                node.scope = ""  # PyTorch calls it input/x, which is no layer.


def _looks_like_weights(constant: graphdef_pb2.Node) -> bool:
    value = constant.attr.get("value")
    return (
        value is not None and "float" in dtype_of(value.tensor.dtype) and bool(value.tensor.tensor_shape.dim)
    )


def dtype_of(number: int) -> str:
    return DTYPES.get(number % _REFERENCE_TYPES, "")


def shaped(dtype: str, shape: tensorboard_pb2.Shape) -> Tensor:
    if shape.unknown_rank:
        return Tensor(dtype, unranked=True)
    return Tensor(dtype, tuple(dim.size if dim.size >= 0 else None for dim in shape.dim[:]))


def _output_dtypes(node: graphdef_pb2.Node) -> list[str]:
    if _GIVES_BOOL(node.op):
        return ["bool"]
    if node.op == "Where":
        return ["int64"]
    value = next((node.attr[key] for key in _DTYPE_ATTRS if key in node.attr), None)
    return [] if value is None else [dtype_of(number) for number in value.list.type or [value.type]]


def _plain(key: str, content: Any) -> Any:
    match key:
        case "list":
            return [_plain(field.name, item) for field, items in content.ListFields() for item in items]
        case "type":
            return Verbatim(dtype_of(content) or f"type {content}")
        case "shape":
            return Verbatim(shaped("", content))
        case "func":
            return Verbatim("function")  # Its name ends in a counter, and the graph shows its body.
        case "tensor":
            lists = (items for field, items in content.ListFields() if field.name.endswith("_val"))
            raw = content.tensor_content or halves(content.half_val)
            return show_tensor(shaped(dtype_of(content.dtype), content.tensor_shape), raw, next(lists, ()))
    return content


class _Nodes(Decoder):
    def __init__(self, *hidden: str) -> None:
        self.hidden = {_SHAPES, *hidden}
        self._outputs = alike(self._read_outputs, "name", "input")
        self._attrs = alike(self._read_attrs, "name", "input")

    def outputs(self, raw: graphdef_pb2.Node) -> tuple[Tensor, ...]:
        return self._outputs(raw)

    def attrs(self, raw: graphdef_pb2.Node) -> Mapping[str, str]:
        return self._attrs(raw)

    def _read_outputs(self, raw: graphdef_pb2.Node) -> tuple[Tensor, ...]:
        attrs, dtypes, op = raw.attr, _output_dtypes(raw), raw.op
        shapes: Sequence[tensorboard_pb2.Shape] = ()
        if op in _VARIABLES and "shape" in attrs:
            shapes = [attrs["shape"].shape]
        elif "_handle_shapes" in attrs:
            shapes = attrs["_handle_shapes"].list.shape
        elif _SHAPES in attrs:
            shapes = attrs[_SHAPES].list.shape
        elif op == "Const" and "value" in attrs:
            shapes = [attrs["value"].tensor.tensor_shape]
        elif op.startswith("Placeholder") and "shape" in attrs:
            shapes = [attrs["shape"].shape]
        elif "output_shapes" in attrs and not op.endswith("Dataset"):
            shapes = attrs["output_shapes"].list.shape
        if not shapes:
            return tuple(map(Tensor, dtypes))
        dtypes += [""] * (len(shapes) - len(dtypes))
        return tuple(map(shaped, dtypes, shapes))

    def _read_attrs(self, raw: graphdef_pb2.Node) -> Mapping[str, str]:
        attrs: dict[str, str] = {}
        for key, value in sorted(raw.attr.items()):
            if key == "attr" and value.HasField("s"):  # PyTorch packs them all into one string.
                pairs = _TORCH_ATTR.findall(value.s[:4096].decode(errors="replace"))
                attrs |= {name: show(text) for name, text in pairs}
            elif key not in self.hidden:
                kind = value.WhichOneof("value")
                attrs[key] = show(_plain(kind, getattr(value, kind)) if kind else None)
        return attrs | {"device": show(raw.device)} if raw.device else attrs
