"""Import MindSpore's ANF graphs. `Graph.raw` and each `Node.raw` are the messages of `anf.proto`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from mindview.graphs.importers.alike import alike
from mindview.graphs.importers.builder import Body, Builder, Values
from mindview.graphs.importers.readable import Verbatim, show, show_source, show_tensor, tensor_of
from mindview.graphs.importers.slim import parse_slim
from mindview.graphs.model import CONTROL, NO_TENSOR, Decoder, Edge, Graph, Node, Tensor
from mindview.proto import anf_pb2, mindspore_pb2

DTYPES = {
    1: "bool", 2: "int8", 3: "int16", 4: "int32", 5: "int64", 6: "uint8", 7: "uint16", 8: "uint32",
    9: "uint64", 10: "float16", 11: "float32", 12: "float64", 13: "string", 36: "int", 37: "uint",
    38: "float", 43: "complex64", 44: "complex128", 46: "bfloat16", 48: "int4",
}  # fmt: skip
_TENSOR, _GRAPH, _TUPLE, _LIST = 14, 15, 31, 32
_FRAME = re.compile(r"^\s*(?:# )?In file (.+?:\d+)[^/\n]*(?:/(.*?)/?)?\s*$", re.MULTILINE)


def read(file: BinaryIO) -> Graph:
    return _build(parse_slim(file, anf_pb2.Model).graph)


def from_event(payload: bytes) -> Graph:
    return _build(anf_pb2.Graph.FromString(payload))


def _build(graph: anf_pb2.Graph) -> Graph:
    builder = Builder(graph.name, graph)
    decoder = _Operator()
    for body in builder.each_body():
        _add_body(builder, body, decoder)
    return builder.finish("anf", {"producer": "MindSpore"}, graph)


def _add_body(builder: Builder, body: Body, decoder: Decoder) -> None:
    """Adds operators, parameters, constants and outputs, each in the file's order."""
    graph: anf_pb2.Graph = body.content
    nodes, values, number = builder.nodes, Values(builder.missing), body.number
    first = builder.make_room(len(graph.node))
    for proto in graph.node:
        if not (counter := proto.name):
            builder.nameless += 1
            continue
        values[counter] = Edge(len(nodes))
        op, name = proto.op_type, proto.full_name
        scope = name.rpartition("/")[0] or proto.scope
        name = name or f"{scope}/{op}-op{counter}".lstrip("/")
        nodes.append(Node(name, op, scope, (), proto, decoder, "operator", "model", number))
    operators = nodes[first:]
    for parameter in graph.parameters:
        if parameter.name:
            values[parameter.name] = builder.add_value(body, "input", parameter.name, parameter, _PARAMETER)
    parameters = range(first + len(operators), len(nodes))
    for constant in graph.const_vals:
        if constant.key:
            values[constant.key] = builder.add_value(body, "constant", constant.key, constant, _CONSTANT)
    builder.nameless += len(graph.parameters) + len(graph.const_vals) - (len(nodes) - parameters.start)

    for node in operators:
        edges = []
        for source in node.raw.input[:]:
            if edge := values[source.name]:
                edges.append(Edge(edge.node, CONTROL) if source.type else edge)
        node.inputs = tuple(edges)
    for output in graph.outputs:
        edge = builder.add_value(body, "output", "output", output, _PARAMETER)
        nodes[edge.node].inputs = values.edges([output.name])
    body.take(_split_parameters(builder, operators, parameters))
    pick_tuple_items(nodes, operators)
    _find_bodies(builder, first, operators)


def _split_parameters(builder: Builder, operators: Sequence[Node], parameters: range) -> range:
    """Mark the weights and return the inputs. The file does not tell them apart, but lists inputs first."""
    loaded = {node.inputs[0].node for node in operators if node.op == "Load" and node.inputs}
    nodes = builder.nodes
    weights = (
        i for i in parameters if i in loaded or "." in nodes[i].name or nodes[i].raw.HasField("default_val")
    )
    first_weight = next(weights, parameters.stop)
    for index in range(first_weight, parameters.stop):
        nodes[index].op = "Parameter"
        builder.adopt(index, "parameter")
    return range(parameters.start, first_weight)


def pick_tuple_items(nodes: Sequence[Node], operators: Sequence[Node]) -> None:
    """Point each TupleGetItem at the output that it takes, so that its edge has that output's type."""
    for node in operators:
        if node.op == "TupleGetItem" and len(node.inputs) == 2:
            source, item = node.inputs
            position = nodes[item.node].attrs.get("value", "") if nodes[item.node].kind == "constant" else ""
            if position.isascii() and position.isdigit() and source.output != CONTROL:
                node.inputs = Edge(source.node, int(position)), item


def _find_bodies(builder: Builder, first: int, operators: Sequence[Node]) -> None:
    one_of_each = {node.op: node for node in operators}
    owners = {op for op, node in one_of_each.items() if any(_graphs_in(node.raw))}
    for index, node in enumerate(operators if owners else (), first):
        if node.op in owners:
            for key, graph in _graphs_in(node.raw):
                builder.call(index, (index, key), graph.name or key, graph, key)


def _graphs_in(node: anf_pb2.Node) -> Iterator[tuple[str, anf_pb2.Graph]]:
    for attribute in node.attribute:
        if attribute.value.HasField("graph"):
            yield attribute.key, attribute.value.graph
        for number, graph in enumerate(attribute.value.graphs):
            yield f"{attribute.key}_{number}", graph


def _outputs(proto: anf_pb2.Type) -> tuple[Tensor, ...]:
    if proto.data_type in (_TUPLE, _LIST) or proto.HasField("sequence_type"):
        # MindSpore leaves out the shapes of a tuple's elements, so there no shape does not mean a scalar.
        return tuple(_tensor(element, None) for element in proto.sequence_type.elem_types)
    return (_tensor(proto, ()),) if proto.ByteSize() else ()


def _tensor(proto: anf_pb2.Type, absent: tuple[()] | None) -> Tensor:
    if proto.data_type != _TENSOR and not proto.HasField("tensor_type"):
        return Tensor(DTYPES[proto.data_type], ()) if proto.data_type in DTYPES else Tensor(NO_TENSOR)
    dtype = DTYPES.get(proto.tensor_type.elem_type, "")
    if not proto.tensor_type.HasField("shape"):
        return Tensor(dtype, absent)
    return tensor_of(dtype, [dim.size for dim in proto.tensor_type.shape.dim])


def _stored(tensor: mindspore_pb2.Tensor) -> Tensor:
    return tensor_of(DTYPES.get(tensor.data_type, ""), tensor.dims)


def _plain(value: Any) -> Any:
    """A value, or a message inside one, as Python lists, dicts and numbers."""
    if isinstance(value, mindspore_pb2.Tensor):
        return show_tensor(_stored(value), value.raw_data, value.float_data or value.int64_data)
    if isinstance(value, anf_pb2.Graph):
        return Verbatim("subgraph")
    if isinstance(value, anf_pb2.Type):
        return Verbatim(", ".join(tensor.dtype for tensor in _outputs(value)))
    if not isinstance(value, anf_pb2.Value):
        return value
    for field, content in value.ListFields():
        if field.name == "dict_val":
            return {item.key: _plain(item.value) for item in content}
        if field.name != "dtype":
            return [_plain(item) for item in content] if field.name.endswith("s") else _plain(content)
    return [] if _GRAPH < value.dtype <= _LIST else None


def _show_value(value: anf_pb2.Value) -> str:
    return show(_plain(value))


class _Operator(Decoder):
    def __init__(self) -> None:
        self._outputs, self._show_value = alike(_outputs), alike(_show_value)

    def outputs(self, raw: anf_pb2.Node) -> tuple[Tensor, ...]:
        return self._outputs(raw.output_type)

    def attrs(self, raw: anf_pb2.Node) -> Mapping[str, str]:
        attrs = {attribute.key: self._show_value(attribute.value) for attribute in raw.attribute}
        return attrs | {"instance_name": show(raw.instance_name)} if raw.instance_name else attrs

    def source(self, raw: anf_pb2.Node) -> str:
        text = show_source(raw.source_address)
        return "\n".join(f"{place}  {code.strip()}".strip() for place, code in _FRAME.findall(text)) or text


class _Parameter(Decoder):
    def outputs(self, raw: anf_pb2.Parameter) -> tuple[Tensor, ...]:
        return _outputs(raw.type)


class _Constant(Decoder):
    def outputs(self, raw: anf_pb2.NamedValue) -> tuple[Tensor, ...]:
        if raw.value.HasField("tensor_val"):
            return (_stored(raw.value.tensor_val),)
        return (Tensor(DTYPES[raw.value.dtype], ()) if raw.value.dtype in DTYPES else Tensor(NO_TENSOR),)

    def attrs(self, raw: anf_pb2.NamedValue) -> Mapping[str, str]:
        return {"value": _show_value(raw.value)}


_PARAMETER, _CONSTANT = _Parameter(), _Constant()
