"""One graph, with everything that has been worked out about it so far."""

import sys
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from typing import TypeVar

from mindview.cache import Cache
from mindview.errors import NotFound
from mindview.graphs.bulk import no_collection
from mindview.graphs.diff.compare import compare
from mindview.graphs.diff.report import Diff
from mindview.graphs.model import Graph, Tensor
from mindview.graphs.shapes.analysis import Analysis, analyse
from mindview.graphs.shapes.infer import infer
from mindview.graphs.shapes.input_shapes import parse_input_shapes
from mindview.graphs.shapes.split import MIN_STATIC_OPS
from mindview.graphs.view.picture import Switch
from mindview.graphs.view.tree import Tree
from mindview.graphs.view.wiring import SWITCHES, Wiring

T = TypeVar("T")

MAX_NODES_INFERRED_UNASKED = 10_000
BYTES_PER_NODE = 300  # Of a tree, an analysis or a diff.


class Explorer:
    """What is worked out is kept in `cache`, under the graph's `key`."""

    def __init__(self, graph: Graph, cache: Cache | None = None, key: Hashable = None) -> None:
        self.graph, self.cache, self.key = graph, cache or Cache(sys.maxsize), key or graph

    def _kept(self, key: Hashable, make: Callable[[], T]) -> T:
        return self.cache.get((self.key, key), make, weigh=lambda _: BYTES_PER_NODE * len(self.graph.nodes))

    @cached_property
    def wiring(self) -> Wiring:
        with no_collection():
            return Wiring(self.graph)

    @cached_property
    def indices(self) -> dict[str, int]:
        return {node.name: index for index, node in enumerate(self.graph.nodes)}

    def index_of(self, name: str) -> int:
        if name not in self.indices:
            raise NotFound(f"This graph has no node named {name[:200]!r}.", "unknown_node")
        return self.indices[name]

    def tree(self, show: Collection[Switch] = (), fold: bool = True) -> Tree:
        return self._kept(("tree", frozenset(show), fold), lambda: Tree(self.wiring, show, fold))

    def switches_to_see(self, node: int, show: Collection[Switch], fold: bool = True) -> list[Switch]:
        """`show`, and whichever further switches are needed for some box to stand for the node."""
        is_hidden = self.tree(show, fold).shown.hosts[node] < 0
        behind = self.wiring.behind
        return [switch for switch in SWITCHES if switch in show or (is_hidden and behind[switch][node])]

    def analysis(self, input_shape: Sequence[str] = (), min_static_ops: int = MIN_STATIC_OPS) -> Analysis:
        key, fixed = ("analysis", *input_shape, min_static_ops), parse_input_shapes(input_shape)
        return self._kept(key, lambda: analyse(self.graph, fixed, min_static_ops))

    def changes_since(self, before: "Explorer") -> Diff:
        return self._kept(("diff", before.key), lambda: compare(before.graph, self.graph))

    def tensor(self, node: int, output: int) -> Tensor:
        """An output's type. ONNX files often store none, so in a small one it is inferred."""
        tensor = self.graph.nodes[node].output(output)
        is_small = len(self.graph.nodes) <= MAX_NODES_INFERRED_UNASKED
        if tensor.shape is None and self.graph.format == "onnx" and self.graph.raw and is_small:
            inferred = self._kept("types", lambda: infer(self.graph)).outputs[node]
            return inferred[output] if 0 <= output < len(inferred) else tensor
        return tensor
