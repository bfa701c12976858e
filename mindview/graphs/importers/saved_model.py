"""Import a SavedModel or a MetaGraph: a GraphDef whose signatures name its inputs and outputs."""

from collections.abc import Mapping
from typing import BinaryIO

from mindview.graphs.importers.builder import Builder, Values
from mindview.graphs.importers.graphdef import assemble, dtype_of, resolve, shaped
from mindview.graphs.importers.readable import show
from mindview.graphs.importers.slim import parse_slim
from mindview.graphs.model import FACTS, Edge, Facts, Graph, Tensor
from mindview.proto import graphdef_pb2

_DEFAULT_SIGNATURE = "serving_default"


def read(file: BinaryIO) -> Graph:
    meta_graphs = parse_slim(file, graphdef_pb2.SavedModel).meta_graphs
    return _build(meta_graphs[0] if meta_graphs else graphdef_pb2.MetaGraph(), "saved_model")


def from_meta_graph(payload: bytes) -> Graph:
    return _build(graphdef_pb2.MetaGraph.FromString(payload), "graphdef")


def _build(meta_graph: graphdef_pb2.MetaGraph, format: str) -> Graph:
    builder = assemble(meta_graph.graph_def, ())
    signatures = {key: each for key, each in meta_graph.signature_def.items() if not key.startswith("__")}
    if signatures:
        _name_ports(builder, signatures)
    return builder.finish(format, {"signatures": show(", ".join(sorted(signatures)))}, meta_graph.graph_def)


def _name_ports(builder: Builder, signatures: Mapping[str, graphdef_pb2.MetaGraph.Signature]) -> None:
    """The default signature's names stand alone, and those of the others follow their signature's."""
    nodes = builder.nodes
    values = Values(lambda name: resolve(builder, values, name))
    values.update({node.name: Edge(index) for index, node in enumerate(nodes) if not node.subgraph})
    for key in sorted(signatures, key=lambda key: (key != _DEFAULT_SIGNATURE, key)):
        prefix = f"{key}/" * (key != _DEFAULT_SIGNATURE and len(signatures) > 1)
        for name, port in sorted(signatures[key].inputs.items()):
            if (edge := values[port.name]) and not (node := nodes[edge.node]).port:
                node.kind, node.port = "input", prefix + name
                if node.output(0).shape is None and port.HasField("tensor_shape"):
                    node.raw, node.decoder = Facts((_port_type(port),), node.attrs), FACTS
        for name, port in sorted(signatures[key].outputs.items()):
            edge = builder.add_value(builder.bodies[0], "output", prefix + name, Facts((_port_type(port),)))
            nodes[edge.node].inputs = values.edges([port.name])
    for index, node in enumerate(nodes):
        if node.kind == "input" and not node.subgraph and not node.port:  # Such as the saver's file name.
            builder.adopt(index, "constant")


def _port_type(port: graphdef_pb2.MetaGraph.Port) -> Tensor:
    dtype = dtype_of(port.dtype)
    return shaped(dtype, port.tensor_shape) if port.HasField("tensor_shape") else Tensor(dtype)
