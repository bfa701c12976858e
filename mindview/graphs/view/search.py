"""Find nodes by name, type or scope."""

from collections.abc import Callable

import numpy as np

from mindview.graphs.view.order import Indices
from mindview.graphs.view.tree import Tree
from mindview.patterns import compile_pattern


def find_nodes(tree: Tree, text: str, regex: bool) -> Indices:
    """Exact names come first, then exact types, then the rest; shown before hidden; then in running order."""
    wiring, wanted = tree.wiring, text.casefold()
    matches: Callable[[str], object] = (
        compile_pattern(text, ignore_case=True).search if regex else lambda word: wanted in word.casefold()
    )

    def which(words: list[str], test: Callable[[str], object]) -> np.ndarray:
        return np.array([bool(test(word)) for word in words], dtype=bool)

    names = [node.name for node in tree.graph.nodes]
    found = which(names, matches) | which(wiring.ops, matches)[wiring.op_numbers]
    found |= which(wiring.scopes, lambda scope: scope and matches(scope))[wiring.scope_numbers]
    hits = wiring.order[found[wiring.order]]
    is_name = which([names[hit] for hit in hits.tolist()], lambda name: name.casefold() == wanted)
    is_type = which(wiring.ops, lambda op: op.casefold() == wanted)[wiring.op_numbers[hits]]
    return np.take(hits, np.lexsort((~tree.shown.nodes[hits], ~is_type, ~is_name)))
