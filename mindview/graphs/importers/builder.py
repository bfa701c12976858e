"""Assemble a `Graph`: what every importer does alike, from resolving inputs to nesting subgraphs."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers.roles import place_sources, role_of_op, role_of_scope
from mindview.graphs.model import CONTROL, FACTS, Decoder, Edge, Graph, Kind, Node, Role, Subgraph, bits_of

MAX_NODES = 2_000_000
MAX_NESTING = 30  # Subgraphs within subgraphs. Protobuf itself stops at 100 messages, and each takes three.
MAX_WEIGHTS = 1 << 40  # Counted for one node, so that the sum over a graph fits 64 bits.
_NAMES_IN_A_WARNING = 3


def too_deep() -> TooLarge:
    return TooLarge(f"its subgraphs nest more than {MAX_NESTING} deep.")


class Values(dict[str, Edge | None]):
    """What each input name refers to. `resolve` is asked once about each name that was not entered."""

    def __init__(self, resolve: Callable[[str], Edge | None]) -> None:
        super().__init__()
        self.resolve = resolve

    def __missing__(self, name: str) -> Edge | None:
        edge = self[name] = self.resolve(name)
        return edge

    def edges(self, names: Iterable[str]) -> tuple[Edge, ...]:
        return tuple(filter(None, map(self.__getitem__, names)))


class Body(Struct):
    """A subgraph under construction."""

    number: int
    name: str
    part: str  # The scope that it gets inside its owner; empty for an owner's only body.
    content: Any
    depth: int = 0
    owners: list[int] = []
    inputs: dict[int, int] = {}  # The owner's input position (from the end if negative) to the node it feeds.
    outputs: list[int] = []

    def result(self, position: int) -> dict[str, str]:
        """The attributes of an output. Swapping two results or two branches changes only these."""
        return {"result": f"{self.part} {position}".strip()} if self.number else {}

    def take(self, inputs: Sequence[int]) -> None:
        """Feed these nodes from the owner's last inputs; a condition or a branch index comes before them."""
        self.inputs = dict(enumerate(inputs, -len(inputs)))


class Builder:
    def __init__(self, name: str, content: Any) -> None:
        self.nodes: list[Node] = []
        self.bodies = [Body(0, name, "", content)]
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self.nameless = 0
        self._by_key: dict[Hashable, Body] = {}
        self._missing: list[str] = []
        self._sources: list[int] = []

    def each_body(self, spare: Iterable[tuple[Hashable, str, Any]] = ()) -> Iterator[Body]:
        """The top-level graph, every body that `call` adds meanwhile, then `spare` ones that none calls."""
        unused, done = iter(spare), 0
        while True:
            while done < len(self.bodies):
                yield self.bodies[done]
                done += 1
            if not (entry := next(unused, None)):
                return
            self.call(None, *entry, part=entry[1])

    def call(self, owner: int | None, key: Hashable, name: str, content: Any, part: str = "") -> None:
        """Note that a node runs a subgraph. One that several nodes run is built once, inside the first."""
        if key not in self._by_key:
            depth = 1 if owner is None else self.bodies[self.nodes[owner].subgraph].depth + 1
            if depth > MAX_NESTING:
                raise too_deep()
            self._by_key[key] = Body(len(self.bodies), name, part, content, depth)
            self.bodies.append(self._by_key[key])
        elif owner is None or self._by_key[key].owners[-1:] == [owner]:
            return
        if owner is not None:
            self._by_key[key].owners.append(owner)

    def make_room(self, count: int) -> int:
        """Check the limit before adding nodes. Returns the index that the next node gets."""
        if len(self.nodes) + count > MAX_NODES:
            raise TooLarge(f"it has more than {MAX_NODES:,} nodes.")
        return len(self.nodes)

    def add_value(self, body: Body, kind: Kind, name: str, raw: Any, decoder: Decoder = FACTS) -> Edge:
        """Add an input, output, weight or constant that the file does not list as a node."""
        index = self.make_room(1)
        node = Node(
            name or kind, kind.title(), "", (), raw, decoder, kind, subgraph=body.number, listed=False
        )
        self.nodes.append(node)
        if kind in ("input", "output"):
            node.port = name
        if kind == "output":
            body.outputs.append(index)
        elif kind != "input":
            self.adopt(index, kind)
        return Edge(index)

    def adopt(self, index: int, kind: Kind) -> None:
        """Make a node a weight or a constant. If it has no scope, it moves to its user's."""
        node = self.nodes[index]
        node.kind = kind
        if kind == "parameter":
            tensor = node.output(0)
            node.role, node.plumbing, node.more_weights = (
                "model",
                False,
                tensor.shape is None or tensor.dynamic,
            )
            is_state = tensor.dtype == "string" or (
                tensor.shape == () and "int" in tensor.dtype
            )  # Or a step.
            node.parameters = 0 if is_state else min(tensor.size, MAX_WEIGHTS)
            node.weight_bytes = -(-node.parameters * bits_of(tensor.dtype) // 8)
        else:
            node.role, node.plumbing, node.parameters, node.weight_bytes = "plumbing", True, 0, 0
        if not node.scope:
            self._sources.append(index)

    def keep(self, indices: Sequence[int]) -> None:
        """Drop all other nodes of a graph that has no subgraphs. None of these may take them."""
        moved = {old: new for new, old in enumerate(indices)}
        self.nodes[:] = [self.nodes[index] for index in indices]
        self._sources = [moved[index] for index in self._sources if index in moved]
        for node in self.nodes:
            node.inputs = tuple(Edge(moved[edge.node], edge.output) for edge in node.inputs)

    def missing(self, name: str) -> None:
        if name:
            self._missing.append(name)

    def finish(
        self,
        format: str,
        attrs: Mapping[str, str],
        raw: Any = None,
        op_types: Mapping[str, int] | None = None,
    ) -> Graph:
        nodes = self.nodes
        if not nodes:
            raise BadInput("none of its nodes has a name." if self.nameless else "it has no nodes.")
        if op_types is None:
            op_types = Counter([node.op for node in nodes if node.listed and not node.subgraph])
        scopes = self._nest()
        self._assign_roles()
        place_sources(nodes, self._sources)
        self._connect_bodies()
        self._make_names_unique()
        subgraphs = [Subgraph(body.name, scopes[body.number], tuple(body.owners)) for body in self.bodies]
        counts = dict(sorted(op_types.items()))
        attrs = {key: value for key, value in attrs.items() if value}
        name, warnings = self.bodies[0].name, self._all_warnings()
        return Graph(name, format, nodes, subgraphs, counts, attrs, warnings, raw, self.notes)

    def _nest(self) -> list[str]:
        """Put each subgraph's nodes into a scope named after its owner, which precedes them in the list."""
        scopes = [""] * len(self.bodies)
        if len(scopes) == 1:
            return scopes
        members: list[list[Node]] = [[] for _ in scopes]
        for node in self.nodes:
            members[node.subgraph].append(node)
        own_scopes = [_tidy(self.nodes[body.owners[0]].scope) if body.owners else "" for body in self.bodies]
        for body, own_scope in zip(self.bodies[1:], own_scopes[1:], strict=True):
            owner = self.nodes[body.owners[0]] if body.owners else None
            inside = owner is not None and owner.subgraph < body.number
            above = f"{owner.scope}/{owner.label}" if owner and inside else ""
            scope = scopes[body.number] = _tidy(f"{above}/{body.part}") or f"subgraph_{body.number}"
            for node in members[body.number]:
                # Exporters repeat the owner's scope in the names inside a branch.
                node.scope = f"{scope}/{f'{_tidy(node.scope)}/'.removeprefix(f'{own_scope}/')}"
        return scopes

    def _assign_roles(self) -> None:
        scopes: dict[str, tuple[str, Role | None]] = {}
        for scope in {node.scope for node in self.nodes}:
            tidy = _tidy(scope)
            scopes[scope] = tidy, role_of_scope(tidy)
        ops = {op: role for op in {node.op for node in self.nodes} if (role := role_of_op(op))}
        for node in self.nodes:
            node.scope, role = scopes[node.scope]
            if node.op in ops and node.kind != "parameter":
                node.role = ops[node.op]
                node.plumbing = node.role == "plumbing"
            if role:
                node.role = role

    def _connect_bodies(self) -> None:
        """Let a trace pass through a subgraph. With several owners, that would join unrelated paths."""
        for body in self.bodies:
            if len(body.owners) != 1:
                continue
            owner = self.nodes[body.owners[0]]
            given = [edge for edge in owner.inputs if edge.output != CONTROL]
            for position, index in body.inputs.items():
                if -len(given) <= position < len(given):
                    self.nodes[index].inputs += (given[position],)
            owner.inputs += tuple(Edge(index, CONTROL) for index in body.outputs)

    def _make_names_unique(self) -> None:
        taken = {node.name for node in self.nodes}
        if len(taken) == len(self.nodes):
            return
        uses: Counter[str] = Counter()
        for node in sorted(self.nodes, key=lambda node: (node.subgraph, not node.listed)):
            name = node.name
            uses[name] += 1
            if uses[name] == 1:
                continue
            where = self.bodies[node.subgraph].name if node.subgraph else "" if node.listed else node.kind
            node.name = f"{name} ({where.replace('/', ' ') or uses[name]})"
            while node.name in taken:
                node.name = f"{name} ({uses[name]})"
                uses[name] += node.name in taken
            taken.add(node.name)

    def _all_warnings(self) -> list[str]:
        warnings = list(self.warnings)
        if self.nameless:
            nodes = "1 node that has" if self.nameless == 1 else f"{self.nameless:,} nodes that have"
            warnings.append(f"Skipped {nodes} no name.")
        if names := list(dict.fromkeys(self._missing)):
            shown = ", ".join(repr(name[:100]) for name in names[:_NAMES_IN_A_WARNING])
            more = (
                f" and {len(names) - _NAMES_IN_A_WARNING:,} more" if len(names) > _NAMES_IN_A_WARNING else ""
            )
            warnings.append(f"Left out the edges from {shown}{more}, which the graph does not define.")
        return warnings


def _tidy(scope: str) -> str:
    return "/".join(filter(None, scope.split("/"))) if "//" in scope else scope.strip("/")
