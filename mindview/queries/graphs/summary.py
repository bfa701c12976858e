"""Sum a graph up: its ports, its operators, and what it costs."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from mindview.graphs.costs.totals import MEASURES, Measure
from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.layers import Layers
from mindview.logs.folder import Logs
from mindview.queries.graphs.sources import explore


class GraphSummary(Struct, frozen=True):
    """A count that cannot be known is null, and its lower bound is in `at_least`."""

    format: str
    name: str
    ops: int
    op_types: Mapping[str, int]
    parameters: int
    constants: int
    weights: int | None
    weight_bytes: int | None
    flops: int | None
    at_least: dict[Measure, int]
    subgraphs: int
    inputs: dict[str, str]
    outputs: dict[str, str]
    attributes: Mapping[str, str]
    notes: list[str]
    warnings: Sequence[str]


def summary(logs: Logs, id: str, input_shape: Sequence[str] = ()) -> GraphSummary:
    """What `mindview graph` prints. Each `input_shape`, such as `x:1,128` or `batch=1`, fixes open sizes."""
    return summarise(explore(logs, id), input_shape)


def layers(logs: Logs, id: str, input_shape: Sequence[str] = ()) -> Layers:
    """The weights, their bytes and the FLOPs of the model, and of each scope and operator that has any."""
    return explore(logs, id).layers(input_shape)


def summarise(explorer: Explorer, input_shape: Sequence[str] = ()) -> GraphSummary:
    graph = explorer.graph
    if graph.format == "onnx" and "flops" in explorer.costs(input_shape).total.at_least:
        explorer.types(input_shape)  # However large the graph is.
    costs, tensor_of = explorer.costs(input_shape), explorer.tensors(input_shape)
    kinds, total = Counter(node.kind for node in graph.nodes), costs.total
    ports: dict[str, dict[str, str]] = {"input": {}, "output": {}}
    for index, node in enumerate(graph.nodes):
        if node.kind in ports and not node.subgraph:
            ports[node.kind][node.port_name] = str(tensor_of(index, 0))
    weights, weight_bytes, flops = (
        None if each in total.at_least else getattr(total, each) for each in MEASURES
    )
    return GraphSummary(
        graph.format,
        graph.name,
        sum(graph.op_types.values()),
        graph.op_types,
        kinds["parameter"],
        kinds["constant"],
        weights,
        weight_bytes,
        flops,
        {each: getattr(total, each) for each in total.at_least},
        len(graph.subgraphs) - 1,
        ports["input"],
        ports["output"],
        graph.attrs,
        costs.notes + (explorer.types(input_shape).notes if explorer.has_types(input_shape) else []),
        graph.warnings,
    )
