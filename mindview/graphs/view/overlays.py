"""Marks to draw over a picture: a trace, the shape analysis, costs, or one side of a diff."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct

from mindview.graphs.costs.totals import Cost, Table, sum_of
from mindview.graphs.shapes.analysis import Analysis
from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.order import Indices
from mindview.graphs.view.picture import Direction
from mindview.graphs.view.tree import Item, Tree
from mindview.graphs.view.wiring import Mask


class Overlay(Struct):
    """Marks by name, on the graph's nodes and on the tree's shown edges."""

    nodes: dict[str, Mask] = {}
    edges: dict[str, Mask] = {}
    parts: Indices | None = None  # Each node's static or dynamic subgraph, or -1.
    costs: Table | None = None

    def cost_of(self, nodes: Indices) -> Cost | None:
        return None if self.costs is None else sum_of(self.costs[nodes])

    def marks_of(self, nodes: Indices) -> dict[str, int]:
        return {mark: count for mark, mask in self.nodes.items() if (count := int(mask[nodes].sum()))}

    def part_of(self, nodes: Indices) -> int | None:
        """The subgraph that these nodes lie in, if it is only one."""
        parts = set() if self.parts is None else set(np.unique(self.parts[nodes]).tolist()) - {-1}
        return parts.pop() if len(parts) == 1 else None

    def add_trace(self, tree: Tree, start: Item, direction: Direction) -> None:
        """Everything that feeds the item, or that it feeds, is `lit`."""
        edges = tree.shown.edges
        ways = [True, False] if direction == "both" else [direction == "upstream"]
        reached = [edges.reach(tree.wiring.count, start.nodes.tolist(), upstream) for upstream in ways]
        self.nodes["lit"] = reached[0] | reached[-1]
        walked = [nodes[edges.tails] & nodes[edges.heads] for nodes in reached]
        self.edges["lit"] = walked[0] | walked[-1]

    def add_diff(self, explorer: Explorer, tree: Tree, marks: Mapping[str, Sequence[str]]) -> None:
        """Mark nodes by name. When a weight is hidden, the operator that holds it counts as changed."""
        masks = {mark: _mask(explorer, names) for mark, names in marks.items()}
        marked = np.logical_or.reduce(list(masks.values()))
        hosts = tree.shown.hosts[marked & (tree.shown.hosts >= 0)]
        masks["changed"][hosts[~marked[hosts]]] = True
        self.nodes |= masks

    def add_shapes(self, explorer: Explorer, tree: Tree, analysis: Analysis, part: int | None) -> None:
        """Each node's own mark, the causes, and the edges between subgraphs. The subgraph `part` is `lit`."""
        marks, edges = np.array(analysis.marks), tree.shown.edges
        self.parts = parts = np.array(analysis.parts, dtype=np.int64)
        self.nodes |= {mark: marks == mark for mark in ("static", "dynamic", "unknown")}
        is_static = np.array([*(subgraph.static for subgraph in analysis.report.subgraphs), False])
        self.nodes["in_static"] = is_static[parts]
        self.nodes["cause"] = _mask(explorer, (cause.node for cause in analysis.report.causes))
        tails, heads = parts[edges.tails], parts[edges.heads]
        self.edges["boundary"] = (tails != heads) & (tails >= 0) & (heads >= 0)
        if part is not None and 0 <= part < len(analysis.report.subgraphs):
            self.nodes["lit"], self.edges["lit"] = parts == part, (tails == part) | (heads == part)


def _mask(explorer: Explorer, names: Iterable[str]) -> Mask:
    mask = np.zeros(explorer.wiring.count, dtype=bool)
    mask[[explorer.indices[name] for name in names]] = True
    return mask
