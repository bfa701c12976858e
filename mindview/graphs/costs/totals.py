"""The weights, their bytes and the FLOPs of each node, and their sums."""

from collections import Counter
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mindview.graphs.costs.flops import Flops, flops_of, may_multiply
from mindview.graphs.model import Graph, TensorOf
from mindview.graphs.shapes.input_shapes import open_sizes
from mindview.graphs.shapes.operators import is_branch, is_loop
from mindview.wording import listing

Measure = Literal["weights", "weight_bytes", "flops"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
MAX_COUNT = 1 << 62
MAX_NOTES = 8

Table = NDArray[np.float64]  # A row for each node: its measures, then for each whether there may be more.


class Cost(Struct, frozen=True):
    weights: int
    weight_bytes: int
    flops: int
    at_least: list[Measure]  # Those that are only lower bounds.


class Costs(Struct, frozen=True):
    table: Table
    total: Cost  # Of the model: without the backward pass and the optimizer's state.
    open: bool  # Some FLOPs are counted with 1 for an open size.
    notes: list[str]  # What was inferred or left out.

    def by_host(self, hosts: NDArray[np.int64]) -> Table:
        """With each node's costs moved to the node that stands for it, if any does."""
        hosted = hosts >= 0
        return np.stack(
            [np.bincount(hosts[hosted], column, len(hosts)) for column in self.table[hosted].T], 1
        )


def sum_of(rows: Table) -> Cost:
    sums = rows.sum(axis=0).tolist()
    weights, weight_bytes, flops = (min(int(number), MAX_COUNT) for number in sums[:3])
    return Cost(
        weights, weight_bytes, flops, [each for each, more in zip(MEASURES, sums[3:], strict=True) if more]
    )


def count_costs(graph: Graph, tensor_of: TensorOf) -> Costs:
    nodes = graph.nodes
    table = np.zeros((len(nodes), 6))
    costly = {op for op in {node.op for node in nodes} if may_multiply(graph.format, op)}
    callers = {owner for subgraph in graph.subgraphs for owner in subgraph.owners}
    flops: dict[int, Flops] = {}
    unserved = _unserved(graph)
    for index, node in enumerate(nodes):
        if node.role in ("gradient", "optimizer") or index in unserved:
            continue
        if node.parameters or node.more_weights:
            table[index, :2] = node.parameters, node.weight_bytes
            table[index, 3:5] = node.more_weights, node.more_weights or not node.weight_bytes
        if node.op in costly and node.kind == "operator" and index not in callers:
            flops[index] = flops_of(graph, index, tensor_of)
    for index, (number, doubt) in flops.items():
        table[index, 2::3] = min(number, MAX_COUNT), bool(doubt)
    notes = list(graph.notes[:MAX_NOTES])
    if more := len(graph.notes) - len(notes):
        notes.append(f"{more:,} more weights are treated alike.")
    if unsized := sorted({node.op for node in nodes if node.more_weights and node.kind == "operator"}):
        notes.append(f"The file does not tell how many weights are in {listing(unsized)}.")
    if unserved:
        notes.append("Only what the first signature needs is counted.")
    notes += _count_runs(graph, table, flops, unserved)
    if is_open := any(doubt == "open" for _, doubt in flops.values()):
        names = open_sizes(graph, tensor_of)
        notes.append(f"For the FLOPs, each open size counts as 1{f': {listing(names)}' if names else ''}.")
    if missed := Counter(nodes[index].op for index, each in flops.items() if each.doubt == "unknown"):
        types = listing([f"{count:,} {op}" for op, count in missed.most_common()])
        notes.append(f"The FLOPs of {types} cannot be told in full from the file.")
    return Costs(table, sum_of(table), is_open, notes)


def _unserved(graph: Graph) -> set[int]:
    """The top-level nodes of a SavedModel that its first signature does not run, such as other signatures."""
    nodes = graph.nodes
    ports = (
        [index for index, node in enumerate(nodes) if node.kind == "output" and not node.subgraph]
        if "signatures" in graph.attrs
        else []
    )
    todo = [
        at for at in ports if nodes[at].port.rpartition("/")[0] == nodes[ports[0]].port.rpartition("/")[0]
    ]
    left = {index for index, node in enumerate(nodes if ports else ()) if not node.subgraph}
    for index in todo:
        if index in left:
            left.remove(index)
            todo += (edge.node for edge in nodes[index].inputs)
    return left


def _count_runs(graph: Graph, table: Table, flops: dict[int, Flops], unserved: set[int]) -> list[str]:
    """A function counts once for each call, a loop's body once, and of branches only the cheapest."""
    nodes, subgraphs = graph.nodes, graph.subgraphs
    own = np.zeros(len(subgraphs))
    for index in flops:
        own[nodes[index].subgraph] += table[index, 2] + table[index, 5]
    branches: dict[int, list[int]] = {}
    for number in range(len(subgraphs) - 1, 0, -1):
        for owner in subgraphs[number].owners:
            own[nodes[owner].subgraph] += own[number]
            if is_branch(nodes[owner].op):
                branches.setdefault(owner, []).append(number)
    runs, varies = [1.0] + [0.0] * (len(subgraphs) - 1), [False] * len(subgraphs)
    for number, subgraph in enumerate(subgraphs):
        for owner in set(subgraph.owners) - unserved:
            rivals, caller = branches.get(owner, [number]), nodes[owner].subgraph
            runs[number] += min(runs[caller], MAX_COUNT) * (number == min(rivals, key=own.__getitem__))
            differ = len({own[rival] for rival in rivals}) > 1
            varies[number] |= varies[caller] or differ or bool(is_loop(nodes[owner].op))
        if not subgraph.owners and graph.format.startswith("ge_"):
            runs[number] = 1  # The dump does not always say who runs it.
    for index in flops:
        table[index, 2] *= runs[nodes[index].subgraph]
        table[index, 5] += varies[nodes[index].subgraph]
    if any(varies[nodes[index].subgraph] for index in flops):
        return ["For the FLOPs, a loop counts as one round, and a choice as its cheapest branch."]
    return []
