"""Describe one node of a graph, one group of nodes, or the whole."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from mindview.errors import NotFound
from mindview.graphs.costs.totals import Cost, sum_of
from mindview.graphs.model import CONTROL, TensorOf
from mindview.graphs.view.colours import node_colour
from mindview.graphs.view.labels import name_of
from mindview.graphs.view.neighbourhood import across, feeders, users
from mindview.graphs.view.picture import Switch
from mindview.graphs.view.tree import Tree
from mindview.logs.folder import Logs
from mindview.queries.graphs.sources import explore

MAX_NEIGHBOURS = 200
MAX_LISTED_TYPES = 200


class Neighbour(Struct, frozen=True):
    name: str
    op: str
    colour: str
    tensor: str  # The type of what passes between the two nodes.
    control: bool
    value: str  # A constant's.


class Neighbours(Struct, frozen=True):
    count: int
    nodes: list[Neighbour]


class NodeDetails(Struct, frozen=True):
    name: str
    op: str
    kind: str
    colour: str
    scope: str
    parameters: int
    cost: Cost
    attributes: dict[str, str]
    tensors: list[str]  # The types of its outputs.
    tensor_names: list[str]  # Their names, where the format has any.
    source: str
    inputs: Neighbours
    outputs: Neighbours
    shape_mark: str | None
    subgraph: str | None  # The static or dynamic subgraph that it falls in.


class TypeCount(Struct, frozen=True):
    op: str
    colour: str
    count: int


class GroupDetails(Struct, frozen=True):
    title: str
    kind: str
    scope: str
    nodes: int  # Those that are shown.
    hidden: int  # Those behind switches that are off, for the whole graph.
    parameters: int
    cost: Cost
    types: list[TypeCount]
    attributes: dict[str, str]  # The file's, for the whole graph.
    inputs: Neighbours
    outputs: Neighbours
    notes: list[str]  # How the whole graph's costs were counted.


def node_details(
    logs: Logs,
    id: str,
    name: str,
    show: Sequence[Switch] = (),
    shapes: bool = False,
    input_shape: Sequence[str] = (),
) -> NodeDetails:
    """A node's attributes, types, source line and neighbours. Hidden plumbing is looked through."""
    explorer = explore(logs, id)
    index = explorer.index_of(name)
    node, tree = explorer.graph.nodes[index], explorer.tree(explorer.switches_to_see(index, show))
    analysis = explorer.analysis(input_shape) if shapes else None
    tensor_of = explorer.tensors(input_shape)
    costs = explorer.costs(input_shape).table[
        (tree.shown.hosts == index) | (np.arange(tree.wiring.count) == index)
    ]
    part = (
        analysis.report.subgraphs[analysis.parts[index]] if analysis and analysis.parts[index] >= 0 else None
    )
    return NodeDetails(
        node.name,
        node.op,
        node.kind,
        node_colour(node),
        node.scope,
        int(max(explorer.wiring.parameters[index], tree.parameters[index])),
        sum_of(costs),
        dict(node.attrs),
        [str(tensor_of(index, output)) for output in range(min(len(node.outputs) or 1, MAX_NEIGHBOURS))],
        list(node.tensor_names[:MAX_NEIGHBOURS]),
        node.source,
        _describe(tree, feeders(tree, index), tensor_of),
        _describe(tree, users(tree, index), tensor_of),
        analysis.marks[index] if analysis else None,
        part.name if part else None,
    )


def group_details(
    logs: Logs,
    id: str,
    group: str = "",
    show: Sequence[Switch] = (),
    fold: bool = True,
    input_shape: Sequence[str] = (),
    wait: bool = True,
) -> GroupDetails:
    """The size, costs, operator types and neighbours of a group; with no group, of the whole graph.

    Without `wait`, it answers from the shapes that are known so far.
    """
    explorer = explore(logs, id)
    tree, graph = explorer.tree(show, fold), explorer.graph
    path = tree.find(group)
    if not path:
        raise NotFound(f"This view of the graph has no group with the id {group[:100]!r}.", "unknown_group")
    item, costs, tensor_of = path[-1], explorer.costs(input_shape, wait), explorer.tensors(input_shape, wait)
    _, firsts, counts = np.unique(tree.wiring.op_numbers[item.nodes], return_index=True, return_counts=True)
    common = Counter(dict(zip(item.nodes[firsts].tolist(), counts.tolist(), strict=True))).most_common(
        MAX_LISTED_TYPES
    )
    return GroupDetails(
        name_of(tree, item) if group else graph.name or "Graph",
        item.kind if group else "graph",
        item.scope,
        len(item.nodes),
        0 if group else len(graph.nodes) - len(item.nodes),
        int(tree.parameters[item.nodes].sum()),
        sum_of(costs.by_host(tree.shown.hosts)[item.nodes]) if group else costs.total,
        [TypeCount(graph.nodes[index].op, node_colour(graph.nodes[index]), count) for index, count in common],
        {} if group else dict(graph.attrs),
        _describe(tree, across(tree, item, inwards=True), tensor_of),
        _describe(tree, across(tree, item, inwards=False), tensor_of),
        [] if group else costs.notes,
    )


def _describe(tree: Tree, links: Iterable[tuple[int, int, int]], tensor_of: TensorOf) -> Neighbours:
    links = list(links)
    described = []
    for index, carrier, output in links[:MAX_NEIGHBOURS]:
        node = tree.graph.nodes[index]
        tensor = "" if output == CONTROL else str(tensor_of(carrier, output))
        value = node.attrs.get("value", "") if node.kind == "constant" else ""
        described.append(Neighbour(node.name, node.op, node_colour(node), tensor, output == CONTROL, value))
    return Neighbours(len(links), described)
