"""Import ONNX models. `Graph.raw` is the model without its weights."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

from msgspec.structs import replace

from mindview.graphs.importers.alike import alike
from mindview.graphs.importers.builder import Body, Builder, Values
from mindview.graphs.importers.onnx_opsets import definition
from mindview.graphs.importers.onnx_values import declared, dtype_of, show_attribute, show_stored, stored
from mindview.graphs.importers.onnx_weights import Stored, sort_stored
from mindview.graphs.importers.readable import show, show_source
from mindview.graphs.importers.slim import parse_slim
from mindview.graphs.importers.torch_names import frames_of, scope_of_modules
from mindview.graphs.model import Decoder, Edge, Facts, Graph, Node, Tensor
from mindview.proto import onnx_pb2

_NAME_SCOPES, _STACK_TRACE = "pkg.torch.onnx.name_scopes", "pkg.torch.onnx.stack_trace"
_NODES_TO_PROBE = 200

Container = onnx_pb2.Graph | onnx_pb2.Function


def read(file: BinaryIO) -> Graph:
    return build(parse_slim(file, onnx_pb2.Model), file)


def build(model: onnx_pb2.Model, file: BinaryIO | None = None) -> Graph:
    """Without the file, which has the values, no weights are counted."""
    builder, shared = Builder(model.graph.name, (model.graph, None, model)), _Shared(model)
    for body in builder.each_body():
        _add_body(builder, body, shared)
    if file:
        sort_stored(builder, shared.stored, file, model.producer_name == "pytorch")
    for node in map(builder.nodes.__getitem__, shared.stored):
        if node.kind == "parameter" and not node.listed:
            node.op, node.decoder = "Parameter", _WEIGHT
    attrs = {
        "producer": f"{model.producer_name} {model.producer_version}".strip(),
        "opset": ", ".join(f"{opset.domain} {opset.version}".strip() for opset in model.opset_import),
    }
    return builder.finish("onnx", {key: show(value) for key, value in attrs.items()}, model)


class _Shared:
    """What the graphs of one model have in common."""

    def __init__(self, model: onnx_pb2.Model) -> None:
        self.functions = {(each.domain, each.name, each.overload): each for each in model.functions}
        self.stored: dict[int, Stored] = {}  # By the index of the node.
        self.declared, self.show_attribute = alike(declared), alike(show_attribute)


def _add_body(builder: Builder, body: Body, shared: _Shared) -> None:
    graph, outer, importer = body.content  # The last is the model or function whose operator sets hold.
    nodes, number, decoder = builder.nodes, body.number, Operators(graph, importer, shared)
    values = Values(builder.missing if outer is None else outer.__getitem__)
    _add_sources(builder, body, values, shared)
    first = index = builder.make_room(len(graph.node))
    for proto in graph.node:
        outputs = proto.output[:]
        if len(outputs) == 1:
            values[outputs[0]] = Edge(index)
        else:
            values.update({output: Edge(index, position) for position, output in enumerate(outputs)})
        # Names are optional in ONNX, and often absent.
        name = proto.name or next(filter(None, outputs), "") or proto.op_type or "node"
        nodes.append(
            Node(
                name, proto.op_type, name.rpartition("/")[0], (), proto, decoder, "operator", "model", number
            )
        )
        index += 1
    values[""] = None
    operators, lookup = nodes[first:], values.__getitem__
    for node in operators:
        node.inputs = tuple(filter(None, map(lookup, node.raw.input[:])))
    for position, (name, facts) in enumerate(_ports(graph.output)):
        facts = replace(facts, attrs=body.result(position))
        nodes[builder.add_value(body, "output", name, facts).node].inputs = values.edges([name])
    _take_scopes_from_metadata(nodes, first, operators)

    one_of_each = {node.op: node for node in operators}
    called = {name for _, name, _ in shared.functions}
    special = {
        op for op, node in one_of_each.items() if op == "Constant" or op in called or any(graphs_in(node.raw))
    }
    for index, node in enumerate(operators if special else (), first):
        if node.op not in special:
            continue
        if node.op == "Constant":
            builder.adopt(index, "constant")
            if (value := _value_of(node.raw)) is not None:
                shared.stored[index] = value
        if function := shared.functions.get(key := (node.raw.domain, node.op, node.raw.overload)):
            builder.call(index, key, node.op, (function, None, function))
        for part, subgraph in graphs_in(node.raw):
            builder.call(index, (index, part), subgraph.name or part, (subgraph, values, importer), part)


def _add_sources(builder: Builder, body: Body, values: Values, shared: _Shared) -> None:
    graph: Container = body.content[0]
    initializers = dict(_initializers(graph))
    inputs = []
    for position, (name, facts) in enumerate(_ports(graph.input)):
        if isinstance(graph, onnx_pb2.Function):
            facts = Facts(attrs={"argument": str(position)})
        if name not in initializers:  # Older files list their weights as inputs too.
            edge = values[name] = builder.add_value(body, "input", name, facts)
            inputs.append(edge.node)
    body.take(inputs)
    for name, proto in initializers.items():
        edge = values[name] = builder.add_value(body, "constant", name, proto, _INITIALIZER)
        shared.stored[edge.node] = proto


def _initializers(graph: Container) -> Iterator[tuple[str, Stored]]:
    if isinstance(graph, onnx_pb2.Graph):
        yield from ((proto.name, proto) for proto in graph.initializer)
        yield from ((sparse.values.name, sparse) for sparse in graph.sparse_initializer)


def _value_of(constant: onnx_pb2.Node) -> Stored | None:
    for attribute in constant.attribute[:1]:
        if attribute.HasField("t"):
            return attribute.t
        if attribute.HasField("sparse_tensor"):
            return attribute.sparse_tensor
    return None


def _ports(ports: Sequence[onnx_pb2.ValueInfo] | Sequence[str]) -> list[tuple[str, Facts]]:
    """A function's inputs and outputs are bare names."""
    return [
        (port, Facts()) if isinstance(port, str) else (port.name, Facts((declared(port.type),)))
        for port in ports
    ]


def graphs_in(node: onnx_pb2.Node) -> Iterator[tuple[str, onnx_pb2.Graph]]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.name, attribute.g
        for number, graph in enumerate(attribute.graphs):
            yield f"{attribute.name}_{number}", graph


def _take_scopes_from_metadata(nodes: Sequence[Node], first: int, operators: Sequence[Node]) -> None:
    """PyTorch's newer exporter writes flat names, and keeps each node's modules in its metadata."""
    probes = operators[:: len(operators) // _NODES_TO_PROBE + 1]
    if not any(_property(node.raw, _NAME_SCOPES) for node in probes):
        return
    scope_of = functools.cache(_scope_of_modules)
    bare = set()
    for index, node in enumerate(operators, first):
        if modules := _property(node.raw, _NAME_SCOPES):
            node.scope = scope_of(modules.rpartition(b",")[0])  # The last entry is the node itself.
        else:
            bare.add(index)
    # The exporter's optimizer makes nodes without metadata; they belong with the node that uses them.
    for node in reversed(operators if bare else ()):
        for edge in node.inputs:
            if edge.node in bare:
                nodes[edge.node].scope = node.scope


def _scope_of_modules(modules: bytes) -> str:
    return scope_of_modules(re.findall(r"'([^']*)'", modules.decode(errors="replace")))


def _property(node: onnx_pb2.Node, key: str) -> bytes:
    return next((entry.value for entry in node.metadata_props if entry.key == key), b"")


class Operators(Decoder):
    """Decodes the nodes of one graph, whose types ONNX keeps in a list apart from them."""

    def __init__(
        self, graph: Container, importer: onnx_pb2.Model | onnx_pb2.Function, shared: _Shared
    ) -> None:
        self.graph, self.shared = graph, shared
        self.opset = max(
            (each.version for each in importer.opset_import if each.domain in ("", "ai.onnx")), default=0
        )

    @functools.cached_property
    def infos(self) -> dict[str, onnx_pb2.ValueInfo]:
        outputs = self.graph.output if isinstance(self.graph, onnx_pb2.Graph) else ()
        infos = {info.name: info for info in self.graph.value_info}
        for info in outputs:
            if info.name not in infos or info.type.tensor_type.HasField("shape"):
                infos[info.name] = info
        return infos

    def outputs(self, raw: onnx_pb2.Node) -> tuple[Tensor, ...]:
        if raw.op_type == "Constant" and (value := _value_of(raw)) is not None:
            return (stored(value),)
        infos, type_of = self.infos, self.shared.declared
        return tuple(type_of(infos[name].type) if name in infos else Tensor() for name in raw.output[:])

    def attrs(self, raw: onnx_pb2.Node) -> Mapping[str, str]:
        given = raw.attribute[:]
        if self.shared.functions and (
            called := self.shared.functions.get((raw.domain, raw.op_type, raw.overload))
        ):
            given = [*called.attribute_proto, *given]
        attrs = {attribute.name: self.shared.show_attribute(attribute) for attribute in given}
        if raw.op_type == "Cast" and "to" in attrs:
            attrs["to"] = next(dtype_of(item.i) or attrs["to"] for item in given if item.name == "to")
        if raw.overload:
            attrs["overload"] = show(raw.overload)
        return attrs | {"domain": show(raw.domain)} if raw.domain else attrs

    def implied(self, raw: onnx_pb2.Node) -> Mapping[str, str]:
        implied = {}
        if self.opset and raw.domain in ("", "ai.onnx") and (meaning := definition(raw, self.opset)):
            implied["definition"] = meaning
        if "" in (names := raw.input[:]):
            skipped = [at for at, name in enumerate(names) if not name and any(names[at:])]
            implied |= {"inputs left out": show(skipped)} if skipped else {}
        return implied

    def source(self, raw: onnx_pb2.Node) -> str:
        return frames_of(show_source(_property(raw, _STACK_TRACE) or raw.doc_string))

    def tensor_names(self, raw: onnx_pb2.Node) -> Sequence[str]:
        return raw.output[:]


class _Initializer(Decoder):
    def __init__(self, shows_values: bool) -> None:
        self.shows_values = shows_values

    def outputs(self, raw: Stored) -> tuple[Tensor, ...]:
        return (stored(raw),)

    def attrs(self, raw: Stored) -> Mapping[str, str]:
        return (
            {"value": show(show_stored(raw))} if self.shows_values or isinstance(raw, onnx_pb2.Sparse) else {}
        )


_INITIALIZER, _WEIGHT = _Initializer(shows_values=True), _Initializer(shows_values=False)
