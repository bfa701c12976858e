"""Find nodes by name, type, scope, or the name of a tensor that they make."""

from functools import cache

import numpy as np

from mindview.graphs.model import Graph, Node
from mindview.graphs.view.order import Indices
from mindview.graphs.view.tree import Tree
from mindview.patterns import compile_pattern


def words_of(graph: Graph) -> list[str]:
    """For each node, all that it can be found by, a line each."""
    return [
        "\n".join((node.name, node.op, node.scope, *node.tensor_names)).casefold() for node in graph.nodes
    ]


def find_nodes(tree: Tree, words: list[str], text: str, regex: bool) -> Indices:
    """Exact names come first, then exact types, then the rest; shown before hidden; then in running order."""
    wiring, wanted = tree.wiring, text.strip().casefold()
    found = wiring.order.tolist()
    if regex:
        matches = cache(compile_pattern(text, ignore_case=True).search)
        found = [index for index in found if any(map(matches, filter(None, words[index].split("\n"))))]
    for word in () if regex else wanted.split():
        found = [index for index in found if word in words[index]]
    hits, nodes = np.array(found, dtype=np.int64), tree.graph.nodes
    is_name = [wanted in words[index] and _is_called(nodes[index], wanted) for index in found]
    is_type = np.array([op.casefold() in wanted.split() for op in wiring.ops])[wiring.op_numbers[hits]]
    return np.take(hits, np.lexsort((~tree.shown.nodes[hits], ~is_type, np.logical_not(is_name))))


def _is_called(node: Node, name: str) -> bool:
    return any(own.casefold() == name for own in (node.name, *node.tensor_names))


def matching_tensor(node: Node, text: str, regex: bool) -> str:
    """The tensor that a node was found by, if its own name, type and scope do not match."""
    own = f"{node.name}\n{node.op}\n{node.scope}".casefold()
    if regex:
        matches = compile_pattern(text, ignore_case=True).search
        return "" if any(map(matches, own.split("\n"))) else next(filter(matches, node.tensor_names), "")
    missing = [word for word in text.casefold().split() if word not in own]
    return next((name for name in node.tensor_names if any(word in name.casefold() for word in missing)), "")
