"""Say what differs between two graphs whose nodes are paired."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from mindview.graphs.diff.matching import FREE, Matching
from mindview.graphs.diff.report import Change, Diff, Difference
from mindview.graphs.diff.side import UNORDERED, Side, sizes
from mindview.graphs.diff.summary import not_compared, sum_up
from mindview.graphs.model import Edge, Tensor

_MAX_ORIGINS = 16  # Of what a run of added or removed nodes passes on; first inputs are kept.

Origin = tuple[int, int]  # A node, numbered as in the second graph, and its output.


class _Wiring:
    """One side's edges, followed through the nodes that the other side lacks."""

    def __init__(self, side: Side, partners: Sequence[int], numbers: Sequence[int]) -> None:
        self.side, self.partners, self.numbers = side, partners, numbers
        self.alone = [index for index, partner in enumerate(partners) if partner == FREE]
        self._passed_on: dict[int, list[Origin]] = {}
        for index in side.order if self.alone else ():
            if partners[index] == FREE:
                origins = (origin for edge in side.nodes[index].inputs for origin in self.origins(edge))
                self._passed_on[index] = list(islice(dict.fromkeys(origins), _MAX_ORIGINS))

    def origins(self, edge: Edge) -> list[Origin]:
        if self.partners[edge.node] == FREE:
            return self._passed_on.get(edge.node, [])
        return [(self.numbers[edge.node], edge.output)]

    def edges(self, index: int, ordered: bool) -> list[Edge]:
        links = zip(self.side.nodes[index].inputs, self.side.sources[index], strict=True)
        return [edge for edge, (port, _) in links if (port != UNORDERED) == ordered]

    def describe(self, edge: Edge | None) -> str | None:
        if edge is None:
            return None
        name = self.side.names[edge.node]
        if self.side.nodes[edge.node].kind == "constant" and "value" in self.side.attrs[edge.node]:
            return f"{name} = {self.side.attrs[edge.node]['value']}"
        return f"{name}:{edge.output}" if edge.output > 0 else name

    def reported(self, rewired: set[int]) -> dict[str, str]:
        """The nodes that stand alone, but for weights and constants that only come with a reported user."""
        nodes, users = self.side.nodes, self.side.users
        return {
            nodes[index].name: nodes[index].op
            for index in self.alone
            if nodes[index].listed
            or nodes[index].kind not in ("parameter", "constant")
            or not users[index]
            or not all(
                self.partners[user] == FREE or self.numbers[user] in rewired for _, user in users[index]
            )
        }


class Comparison:
    def __init__(self, matching: Matching) -> None:
        self.matching = matching
        self.before, self.after, self.backward = matching.before, matching.after, matching.backward
        self.old = _Wiring(self.before, matching.forward, matching.forward)
        self.new = _Wiring(self.after, matching.backward, range(len(matching.backward)))
        self.changed: list[tuple[int, int]] = []
        forward, old_nodes, new_nodes = matching.forward, self.before.nodes, self.after.nodes
        for new, old in enumerate(matching.backward):
            if old == FREE:
                continue
            same = self.before.contents[old] == self.after.contents[new] and new_nodes[new].inputs == tuple(
                [Edge(forward[edge.node], edge.output) for edge in old_nodes[old].inputs]
            )
            if not same and any(self._differences(old, new)):
                self.changed.append((old, new))
        self.count = len(self.old.alone) + len(self.new.alone) + len(self.changed)

    def report(self) -> Diff:
        old_names, new_names = self.before.names, self.after.names
        changes = [
            Change(
                new_names[new], old_names[old], self.after.nodes[new].op, list(self._differences(old, new))
            )
            for old, new in self.changed
        ]
        rewired = {
            new
            for (_, new), change in zip(self.changed, changes, strict=True)
            if change.differences[-1].what == "inputs"
        }
        added, removed = self.new.reported(rewired), self.old.reported(rewired)
        graphs = self.before.graph, self.after.graph
        pairs = [(self.before.nodes[old], self.after.nodes[new]) for old, new in self.changed]
        return Diff(
            list(added),
            list(removed),
            [change.name for change in changes],
            changes,
            len(new_names) - len(self.new.alone) - len(changes),
            {
                old_names[old]: name
                for old, name in zip(self.backward, new_names, strict=True)
                if old != FREE and old_names[old] != name
            },
            added,
            removed,
            sum_up(*graphs, pairs),
            not_compared(*graphs),
        )

    def _differences(self, old: int, new: int) -> Iterator[Difference]:
        before, after = self.before, self.after
        if before.ops[old] != after.ops[new]:
            yield Difference("type", "", before.nodes[old].op, after.nodes[new].op)
        if before.settings[old] != after.settings[new]:
            for key in {**before.attrs[old], **after.attrs[new]}:
                if (was := before.attrs[old].get(key)) != (now := after.attrs[new].get(key)):
                    yield Difference("attribute", key, was, now)
        yield from _type_differences(before.outputs[old], after.outputs[new])
        yield from self._input_differences(old, new)

    def _input_differences(self, old: int, new: int) -> Iterator[Difference]:
        """An input that now arrives through an added node, or came through a removed one, is the same."""
        for position, (was, now) in enumerate(
            zip_longest(self.old.edges(old, True), self.new.edges(new, True))
        ):
            if was and now:
                origins = self.old.origins(was), self.new.origins(now)
                if not any(origins) or set(origins[0]).intersection(origins[1]):
                    continue
            yield Difference("inputs", f"input {position}", self.old.describe(was), self.new.describe(now))
        waits = self.old.edges(old, False), self.new.edges(new, False)
        for edge in _missing(self.old, waits[0], self.new, waits[1]):
            yield Difference("inputs", "control", self.old.describe(edge), None)
        for edge in _missing(self.new, waits[1], self.old, waits[0]):
            yield Difference("inputs", "control", None, self.new.describe(edge))


def _missing(wiring: _Wiring, edges: list[Edge], other: _Wiring, others: list[Edge]) -> list[Edge]:
    """The edges from paired nodes that the other side does not have, not even through a node of its own."""
    reached = {node for edge in others for node, _ in other.origins(edge)}
    return [e for e in edges if wiring.partners[e.node] != FREE and wiring.numbers[e.node] not in reached]


def _type_differences(before: Sequence[Tensor], after: Sequence[Tensor]) -> Iterator[Difference]:
    """What one file does not record is no difference."""
    if before and after and len(before) != len(after):
        yield Difference("shape", "outputs", str(len(before)), str(len(after)))
    for number, (was, now) in enumerate(zip(before, after, strict=False)):
        key = f"output {number}" if len(after) > 1 else ""
        if was.shape_text and now.shape_text and sizes(was) != sizes(now):
            yield Difference("shape", key, was.shape_text, now.shape_text)
        if was.dtype and now.dtype and was.dtype != now.dtype:
            yield Difference("dtype", key, was.dtype, now.dtype)
