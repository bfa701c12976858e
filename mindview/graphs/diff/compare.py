"""Find the pairing of two graphs' nodes that leaves the fewest differences."""

import heapq
from collections import Counter
from collections.abc import Hashable

from mindview.bulk import no_collection
from mindview.graphs.diff.differences import Comparison
from mindview.graphs.diff.matching import Matching
from mindview.graphs.diff.report import Diff
from mindview.graphs.diff.side import Side
from mindview.graphs.model import Graph

# Each retry judges the whole graph again, so large graphs get few.
_MAX_RETRIES = 200
_MAX_NODES_RETRIED = 200_000
_FEW_NODES = 5_000  # With more, names are tried only if most of them are kept.


@no_collection()
def compare(before: Graph, after: Graph) -> Diff:
    """Pairs nodes by name and by structure, and takes the better. On a draw the names are right."""
    numbers: dict[Hashable, int] = {}
    old, new = Side(before, numbers), Side(after, numbers)
    had, has = Counter(old.settings), Counter(new.settings)
    fewest = max((had - has).total(), (has - had).total())  # No pairing can do better.
    tried = []
    if len(set(old.names).difference(new.names)) <= max(_FEW_NODES, len(old.names) // 2):
        tried.append(Comparison(Matching(old, new).by_name()))
    if not tried or tried[0].count > fewest:
        tried.append(Comparison(Matching(old, new).by_structure()))
    return _improve(min(tried, key=lambda each: each.count), fewest).report()


def _improve(best: Comparison, fewest: int) -> Comparison:
    """Where neighbours look alike, the wrong one may be left over. Try the others, most promising first."""
    retries = min(_MAX_RETRIES, _MAX_NODES_RETRIED // (len(best.before.nodes) + len(best.after.nodes) + 1))
    pending, seen = [(best.count, retries, best)], {tuple(best.matching.forward)}
    while pending and best.count > fewest and retries:
        for matching in heapq.heappop(pending)[2].matching.alternatives():
            if (key := tuple(matching.forward)) in seen:
                continue
            seen.add(key)
            retries -= 1
            tried = Comparison(matching)
            heapq.heappush(pending, (tried.count, retries, tried))
            best = tried if tried.count < best.count else best
            if best.count <= fewest or not retries:
                break
    return best
