"""Sum a diff up in a line, and say what it did not look at."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mindview.graphs.costs.text import rounded
from mindview.graphs.model import Graph, Node, bits_of
from mindview.wording import listing, plural


def sum_up(before: Graph, after: Graph, pairs: Sequence[tuple[Node, Node]]) -> str:
    """`pairs` are the changed nodes. Says what happened to many weights or operators alike."""
    sentences = []
    retyped = Counter(
        (old.output(0).dtype, new.output(0).dtype)
        for old, new in pairs
        if old.kind == new.kind == "parameter" and old.output(0).dtype != new.output(0).dtype
    )
    if retyped:
        is_quantised = all("float" in old and 0 < bits_of(new) <= 8 for old, new in retyped)
        moves = [f"{count:,} from {old} to {new}" for (old, new), count in retyped.most_common()]
        sizes = [
            rounded(sum(node.weight_bytes for node in graph.nodes), "weight_bytes")
            for graph in (before, after)
        ]
        verb = "quantised" if is_quantised else "of another type"
        sentences.append(
            f"{plural(retyped.total(), 'weight')} {verb}: {listing(moves)}; {sizes[0]} became {sizes[1]}."
        )
        counts = Counter(after.op_types)
        counts.subtract(before.op_types)
        moved = [
            f"{count:+,} {op}" for op, count in sorted(counts.items(), key=lambda item: item[1]) if count
        ]
        if 0 < len(moved) <= 8:
            sentences.append(f"Operators: {', '.join(moved)}.")
    return " ".join(sentences)


def not_compared(before: Graph, after: Graph) -> list[str]:
    nodes = [*before.nodes, *after.nodes]
    left_out = []
    if any(node.kind == "parameter" or node.parameters or node.more_weights for node in nodes):
        left_out.append("the values of weights")
    if _has_unread_values(node for node in nodes if node.kind == "constant"):
        left_out.append("the values of constants that are very large or kept outside the graph")
    opsets = before.attrs.get("opset"), after.attrs.get("opset")
    if all(opsets) and opsets[0] != opsets[1]:
        left_out.append(
            f"the operator sets ({opsets[0]} and {opsets[1]}), except where a standard operator is known to "
            "have changed its meaning"
        )
    if before.format != after.format:
        left_out.append("what only one of the two formats records")
    return left_out


def _has_unread_values(constants: Iterable[Node]) -> bool:
    """Such a constant shows only its type."""
    return any(
        node.output(0).size > 1 and node.attrs.get("value", str(node.output(0))) == str(node.output(0))
        for node in constants
    )
