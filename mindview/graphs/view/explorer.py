"""One graph, with everything that has been worked out about it so far."""

import sys
import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from typing import TypeVar

from mindview.bulk import no_collection
from mindview.cache import Cache
from mindview.errors import NotFound
from mindview.graphs.costs.totals import Costs, count_costs
from mindview.graphs.diff.compare import compare
from mindview.graphs.diff.report import Diff
from mindview.graphs.model import Graph, TensorOf
from mindview.graphs.shapes.analysis import Analysis, analyse_types
from mindview.graphs.shapes.infer import Types, infer, lacks_shapes
from mindview.graphs.shapes.input_shapes import open_sizes, parse_input_shapes
from mindview.graphs.shapes.split import MIN_STATIC_OPS
from mindview.graphs.view.layers import Layers, list_layers
from mindview.graphs.view.picture import Switch
from mindview.graphs.view.search import words_of
from mindview.graphs.view.tree import Tree
from mindview.graphs.view.wiring import SWITCHES, Wiring

T = TypeVar("T")

MAX_NODES_INFERRED_UNASKED = 20_000
BYTES_PER_NODE = 300  # Of a tree, an analysis or a diff.


class Explorer:
    """What is worked out is kept in `cache`, under the graph's `key`."""

    def __init__(self, graph: Graph, cache: Cache | None = None, key: Hashable = None) -> None:
        self.graph, self.cache, self.key = graph, cache or Cache(sys.maxsize), key or graph
        self._inferring = threading.Lock()

    def _kept(self, key: Hashable, make: Callable[[], T]) -> T:
        return self.cache.get((self.key, key), make, weigh=lambda _: BYTES_PER_NODE * len(self.graph.nodes))

    @cached_property
    def wiring(self) -> Wiring:
        with no_collection():
            return Wiring(self.graph)

    @cached_property
    def indices(self) -> dict[str, int]:
        return {node.name: index for index, node in enumerate(self.graph.nodes)}

    @cached_property
    def open_sizes(self) -> list[str]:
        return open_sizes(self.graph, self.graph.tensor)

    def index_of(self, name: str) -> int:
        if name not in self.indices:
            raise NotFound(f"This graph has no node named {name[:200]!r}.", "unknown_node")
        return self.indices[name]

    def words(self) -> list[str]:
        return self._kept("words", lambda: words_of(self.graph))

    def tree(self, show: Collection[Switch] = (), fold: bool = True) -> Tree:
        return self._kept(("tree", frozenset(show), fold), lambda: Tree(self.wiring, show, fold))

    def switches_to_see(self, node: int, show: Collection[Switch], fold: bool = True) -> list[Switch]:
        """`show`, and whichever further switches are needed for some box to stand for the node."""
        is_hidden = self.tree(show, fold).shown.hosts[node] < 0
        behind = self.wiring.behind
        return [switch for switch in SWITCHES if switch in show or (is_hidden and behind[switch][node])]

    def changes_since(self, before: "Explorer") -> Diff:
        return self._kept(("diff", before.key), lambda: compare(before.graph, self.graph))

    def types(self, input_shape: Sequence[str] = ()) -> Types:
        fixed = parse_input_shapes(input_shape)
        return self._kept(("types", *input_shape), lambda: infer(self.graph, fixed))

    @cached_property
    def infers_unasked(self) -> bool:
        return len(self.graph.nodes) <= MAX_NODES_INFERRED_UNASKED and lacks_shapes(self.graph)

    @property
    def is_inferred(self) -> bool:
        return self.cache.has((self.key, ("types",)))

    def start_inference(self) -> None:
        def run() -> None:
            try:
                self.types()
            finally:
                self._inferring.release()

        if self._inferring.acquire(blocking=False):
            threading.Thread(target=run, daemon=True).start()

    def has_types(self, input_shape: Sequence[str] = (), wait: bool = True) -> bool:
        """Whether a view shows more than the file's own types. A large one's are inferred on request."""
        return bool(input_shape) or self.is_inferred or (wait and self.infers_unasked)

    def tensors(self, input_shape: Sequence[str] = (), wait: bool = True) -> TensorOf:
        return self.types(input_shape).tensor if self.has_types(input_shape, wait) else self.graph.tensor

    def analysis(self, input_shape: Sequence[str] = (), min_static_ops: int = MIN_STATIC_OPS) -> Analysis:
        key = "analysis", min_static_ops, *input_shape
        return self._kept(key, lambda: analyse_types(self.graph, self.types(input_shape), min_static_ops))

    def costs(self, input_shape: Sequence[str] = (), wait: bool = True) -> Costs:
        key = "costs", self.has_types(input_shape, wait), *input_shape
        return self._kept(key, lambda: count_costs(self.graph, self.tensors(input_shape, wait)))

    def layers(self, input_shape: Sequence[str] = ()) -> Layers:
        types = self.types(input_shape)
        layers = list_layers(self.tree(fold=False), self.costs(input_shape), types.tensor)
        layers.notes.extend(types.notes)
        return layers
