"""A graph's nodes and edges as arrays, from which each of its views is computed."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from mindview.graphs.model import Graph
from mindview.graphs.view.order import Indices, neighbours, running_order
from mindview.graphs.view.picture import Switch

Mask = NDArray[np.bool_]
SWITCHES: tuple[Switch, ...] = get_args(Switch)
MAX_WEIGHT_SIZE = 2**41  # A file can claim any shape, but sums of sizes must fit 64 bits.

SIZE_READERS = frozenset({
    "Shape", "ShapeN", "Size", "TensorShape", "DynamicShape", "aten::size", "aten::sym_size",
})  # fmt: skip
SIZE_ARITHMETIC = frozenset({
    "Gather", "GatherV2", "Slice", "StridedSlice", "Unsqueeze", "Squeeze", "ExpandDims", "Reshape", "Concat",
    "ConcatV2", "Pack", "Unpack", "Cast", "Add", "AddV2", "Sub", "Mul", "Div", "FloorDiv", "Mod", "Prod",
    "ReduceProd", "aten::add", "aten::mul", "aten::div", "aten::floor_divide", "_operator::add",
    "_operator::sub", "_operator::mul", "_operator::floordiv",
})  # fmt: skip


class Edges(NamedTuple):
    """An edge carries output `outputs` of node `carriers`, which is its tail unless it was bridged."""

    tails: Indices
    heads: Indices
    carriers: Indices
    outputs: Indices

    def where(self, chosen: Mask | Indices) -> "Edges":
        return Edges(*(column[chosen] for column in self))

    def reach(self, count: int, seeds: Iterable[int], upstream: bool) -> Mask:
        """The seeds, and every node that feeds them or that they feed."""
        tails, heads = (self.heads, self.tails) if upstream else (self.tails, self.heads)
        starts, targets = neighbours(count, tails, heads)
        todo = list(seeds)
        seen = bytearray(count)
        while todo:
            node = todo.pop()
            if not seen[node]:
                seen[node] = True
                todo += targets[starts[node] : starts[node + 1]]
        return np.frombuffer(seen, dtype=bool)


def _number(words: list[str]) -> tuple[list[str], Indices]:
    """The distinct words, with a scope just before those inside it, and each word's index among them."""
    distinct = sorted(set(words), key=lambda word: word.split("/"))
    index = {word: number for number, word in enumerate(distinct)}
    return distinct, np.array([index[word] for word in words], dtype=np.int64)


def _equal(words: list[str]) -> dict[str, Mask]:
    distinct, numbers = _number(words)
    return {word: numbers == number for number, word in enumerate(distinct)}


def _drawn_scopes(graph: Graph) -> list[str]:
    """A call, a branch or a loop is drawn inside the scope that holds its subgraphs, to make one box."""
    scopes = [node.scope for node in graph.nodes]
    for subgraph in graph.subgraphs:
        for owner in subgraph.owners[:1]:
            node = graph.nodes[owner]
            inside = f"{node.scope}/{node.label}".lstrip("/")
            if f"{subgraph.scope}/".startswith(f"{inside}/"):
                scopes[owner] = inside
    return scopes


class Wiring:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        nodes = graph.nodes
        self.count = len(nodes)
        inputs = [edge for node in nodes for edge in node.inputs]
        tails = np.array([edge.node for edge in inputs], dtype=np.int64)
        heads = np.repeat(
            np.arange(self.count), np.array([len(node.inputs) for node in nodes], dtype=np.int64)
        )
        self.edges = Edges(tails, heads, tails, np.array([edge.output for edge in inputs], dtype=np.int64))
        self.order = running_order(self.count, tails, heads)
        self.position = np.argsort(self.order)
        self.ops, self.op_numbers = _number([node.op for node in nodes])
        self.scopes, self.scope_numbers = _number(_drawn_scopes(graph))
        self.parameters = np.array(
            [min(node.parameters, MAX_WEIGHT_SIZE) for node in nodes], dtype=np.float64
        )
        self.more_weights = np.array([node.more_weights for node in nodes], dtype=bool)

        none = np.zeros(self.count, dtype=bool)
        kinds, roles = _equal([node.kind for node in nodes]), _equal([node.role for node in nodes])
        plumbing = roles.get("plumbing", none) | np.array([node.plumbing for node in nodes], dtype=bool)
        self.is_value = kinds.get("parameter", none) | kinds.get("constant", none)
        self.is_port = kinds.get("input", none) | kinds.get("output", none)
        self.is_model_op = kinds.get("operator", none) & roles.get("model", none)
        self.behind: dict[Switch, Mask] = {
            "weights": kinds.get("parameter", none),
            "plumbing": plumbing | kinds.get("constant", none),
            "sizes": self._size_arithmetic(kinds.get("constant", none), plumbing),
            "gradients": roles.get("gradient", none),
            "optimizer": roles.get("optimizer", none),
        }

    def _of_types(self, types: frozenset[str]) -> Mask:
        return np.isin(self.op_numbers, [number for number, op in enumerate(self.ops) if op in types])

    def _size_arithmetic(self, is_constant: Mask, is_plumbing: Mask) -> Mask:
        """The nodes that read a tensor's shape, and those that compute with nothing else.

        Exporters write several for each reshape, which can outnumber the model's own operators.
        """
        found = self._of_types(SIZE_READERS)
        if not found.any():
            return found
        edges = self.edges.where(~is_constant[self.edges.tails])
        waiting = np.bincount(edges.heads, minlength=self.count).tolist()
        edges = edges.where((self._of_types(SIZE_ARITHMETIC) | is_plumbing)[edges.heads])
        starts, targets = neighbours(self.count, edges.tails, edges.heads)
        reached = np.flatnonzero(found).tolist()
        for node in reached:
            for head in targets[starts[node] : starts[node + 1]]:
                waiting[head] -= 1
                if not waiting[head]:
                    reached.append(head)
        found[reached] = True
        return found & ~is_plumbing
