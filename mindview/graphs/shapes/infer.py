"""The type of every output: as the file records it, with fixed inputs, and for ONNX and Keras as inferred."""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec import Struct

from mindview.bulk import no_collection
from mindview.graphs.keras_layers import measure
from mindview.graphs.model import CONTROL, Dim, Graph, Tensor
from mindview.graphs.shapes.input_shapes import Sizes, fix_inputs, substitute
from mindview.graphs.shapes.onnx_inference import Inferred, Outputs, has_gaps, infer_onnx
from mindview.graphs.shapes.operators import keeps_the_batch
from mindview.graphs.shapes.report import Stop
from mindview.graphs.walk import sources_first
from mindview.wording import plural


class Types(Struct, frozen=True):
    outputs: Outputs
    fixed: frozenset[int]  # The inputs that --input-shape changed.
    standard_ops: frozenset[str]  # Of ONNX, when its inference ran.
    stops: Sequence[Stop]
    notes: list[str]

    def tensor(self, node: int, output: int) -> Tensor:
        tensors = self.outputs[node]
        return tensors[output] if 0 <= output < len(tensors) else Tensor()


def lacks_shapes(graph: Graph) -> bool:
    """Whether inference could add to what the file records."""
    return (
        graph.format == "onnx"
        and graph.raw is not None
        and any(has_gaps(node.outputs) for node in graph.nodes)
    )


@no_collection()
def infer(graph: Graph, shapes: Mapping[str, Sizes] | None = None) -> Types:
    fixed, symbols = fix_inputs(graph, shapes or {})
    if (fixed and graph.format == "onnx") or lacks_shapes(graph):
        inferred = infer_onnx(graph, fixed)
    else:
        inferred = Inferred([node.outputs for node in graph.nodes])
    outputs = inferred.outputs
    for index, node in enumerate(graph.nodes if graph.format == "onnx" else ()):
        if node.kind == "input" and not node.subgraph and outputs[index][0].shape is None:
            outputs[index] = (Tensor(outputs[index][0].dtype, unranked=True),)  # It accepts any shape.
    if symbols:
        with_sizes = cache(lambda tensor: substitute(tensor, symbols))
        outputs = [tuple(map(with_sizes, tensors)) for tensors in outputs]
    for index, tensor in fixed.items():
        outputs[index] = (tensor,)
    types = Types(outputs, frozenset(fixed), inferred.standard_ops, inferred.stops, _notes(inferred))
    if fixed and graph.format == "keras":
        _follow_layers(graph, types)
    elif fixed and graph.format in ("graphdef", "saved_model"):
        _follow_batch(graph, types)
    _fill_tuples(graph, outputs)
    return types


def _notes(inferred: Inferred) -> list[str]:
    notes = []
    if inferred.stops:
        first, *others = inferred.stops
        more = f" It also stopped at {plural(len(others), 'other operator')}." if others else ""
        notes.append(f"Shape inference stopped at {first.node} ({first.op}): {first.reason}.{more}")
    if inferred.failure:
        notes.append(f"ONNX shape inference failed, so some shapes are missing: {inferred.failure}")
    return notes


def _follow_layers(graph: Graph, types: Types) -> None:
    for index, node in enumerate(graph.nodes):
        if node.kind == "operator" and node.outputs:
            given = [types.tensor(edge.node, edge.output).shape for edge in node.inputs]
            if shape := measure(node.op, node.raw.config, given).shape:
                types.outputs[index] = (Tensor(node.output(0).dtype, shape), *node.outputs[1:])


def _follow_batch(graph: Graph, types: Types) -> None:
    """TensorFlow gives an open size no name, so a fixed batch is passed from operator to operator."""
    nodes = graph.nodes
    feeds = [[edge for edge in node.inputs if edge.output != CONTROL] for node in nodes]
    arguments: dict[int, list[int]] = {}
    for index, node in enumerate(nodes):
        if node.kind == "input" and not feeds[index]:
            arguments.setdefault(node.subgraph, []).append(index)
    for number, indices in arguments.items():  # A function with several callers has no edges from them.
        for owner in graph.subgraphs[number].owners:
            for index, edge in zip(indices[::-1], feeds[owner][::-1], strict=False):
                feeds[index].append(edge)
    for index in sources_first([[edge.node for edge in edges] for edges in feeds]):
        node, made, edges = nodes[index], types.tensor(index, 0), feeds[index]
        if not (edges and made.shape and made.shape[0] is None):
            continue
        rest = Tensor("", made.shape[1:]).size
        given = [
            types.tensor(edge.node, edge.output)
            for edge in edges
            if (shape := graph.tensor(edge.node, edge.output).shape) and shape[0] is None
        ]
        given = [tensor for tensor in given if not tensor.dynamic]
        if not given or not given[0].shape:
            continue
        if node.op == "Reshape" and rest:
            batch: Dim = given[0].size // rest
        elif node.kind in ("input", "output") or keeps_the_batch(node):
            batch = given[0].shape[0]
        else:
            continue
        types.outputs[index] = (Tensor(made.dtype, (batch, *made.shape[1:])), *types.outputs[index][1:])


def _fill_tuples(graph: Graph, outputs: list[tuple[Tensor, ...]]) -> None:
    """MindSpore records the shape of a tuple's element only at the node that takes it out."""
    for index, node in enumerate(graph.nodes):
        if node.op == "TupleGetItem" and node.inputs and len(outputs[index]) == 1:
            edge = node.inputs[0]
            tensors = list(outputs[edge.node])
            if 0 <= edge.output < len(tensors) and tensors[edge.output].shape is None:
                tensors[edge.output] = outputs[index][0]
                outputs[edge.node] = tuple(tensors)
