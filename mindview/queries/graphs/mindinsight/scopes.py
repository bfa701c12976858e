"""Arrange the nodes of the graph model in MindInsight's scopes and groups."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from mindview.errors import TooLarge
from mindview.graphs.model import CONTROL, Graph, Node
from mindview.queries.graphs.mindinsight import spelling

MAX_DEPTH = 100  # Answers nest as deep as scopes do.
MAX_BRIDGED_EDGES = 2_000_000  # Each link of a chain of UpdateStates takes over the inputs of all before it.
MIN_GROUP = {"normal": 5, "optimize": 10}

NAME_SCOPE, GROUP, PARAMETER, CONSTANT = "name_scope", "aggregation_scope", "Parameter", "Const"


class Box(Struct, eq=False):
    """A node as clients see it: an operator, a copy of a parameter or a constant, or a scope."""

    scope: str
    label: str
    type: str
    node: Node | None = None  # None for a scope.
    output: spelling.Output = spelling.Output([], "")
    inputs: dict[Box, bool] = {}  # The values say which edges only order the two.
    users: dict[Box, bool] = {}
    proxy_inputs: dict[Box, bool] = {}
    proxy_users: dict[Box, bool] = {}
    leaves: list[Box] = []  # All that lie in a scope, but for the copies of constants.
    apart: bool = False  # A group of parameters, or one of its members.
    dynamic: bool = False

    @property
    def name(self) -> str:
        return f"{self.scope}/{self.label}" if self.scope else self.label

    def take(self, source: Box, control: bool) -> None:
        self.inputs[source] = source.users[self] = control
        if source.output.dynamic:
            self.dynamic = source.dynamic = True


class ScopedGraph:
    """`boxes` is in MindInsight's order, which numbers groups and pages a search: what moves goes last."""

    def __init__(self, graph: Graph, mode: str) -> None:
        self.boxes: dict[str, Box] = {}
        self._values: set[Box] = set()  # Parameters and constants, which have no place until they are copied.
        self._add_operators(graph, mode == "optimize")
        if mode == "optimize":
            self._remove_plumbing()
            self._dissolve_scopes()
        self._copy_values(PARAMETER)
        self._group(MIN_GROUP[mode])
        self._add_name_scopes()
        self._copy_values(CONSTANT)
        self.children: dict[str, list[Box]] = {}
        for box in self.boxes.values():
            self.children.setdefault(box.scope, []).append(box)

    def _add_operators(self, graph: Graph, forward_only: bool) -> None:
        made: dict[int, Box] = {}
        for index, node in enumerate(graph.nodes):
            if node.subgraph and graph.format == "anf":
                continue
            if not node.listed:
                if node.kind != "output":
                    kind = CONSTANT if node.kind == "constant" else PARAMETER
                    label = node.name.removesuffix(f" ({node.kind})").replace("/", "∕")
                    made[index] = Box("", label, kind, node, spelling.output_of(node))
                    self._values.add(made[index])
            elif not (forward_only and spelling.is_training_only(node)):
                scope, label = spelling.place_of(node)
                scope = "/".join(scope.split("/")[:MAX_DEPTH])
                box = made[index] = Box(
                    scope, label.replace("/", "∕"), node.op, node, spelling.output_of(node)
                )
                box.dynamic = spelling.is_flagged_dynamic(node)
                while box.name in self.boxes:
                    box.label += f" ({index})"
                self.boxes[box.name] = box
        for index, box in made.items():
            for edge in graph.nodes[index].inputs:
                if edge.node in made and box not in self._values:
                    box.take(made[edge.node], edge.output == CONTROL)

    def _remove_plumbing(self) -> None:
        plumbing = {box for box in self.boxes.values() if box.node and spelling.is_plumbing(box.node)}
        bridged = 0
        for box in self.boxes.values():
            for link in [source for source in box.inputs if source in plumbing]:
                if (bridged := bridged + len(link.inputs)) > MAX_BRIDGED_EDGES:
                    raise TooLarge(f"The optimized graph has over {MAX_BRIDGED_EDGES:,} edges.")
                for source, control in list(link.inputs.items()):
                    box.take(source, control)
                del box.inputs[link]
        for box in self.boxes.values():
            box.inputs = {other: control for other, control in box.inputs.items() if other not in plumbing}
            box.users = {other: control for other, control in box.users.items() if other not in plumbing}
        self.boxes = {
            name: box for name, box in self.boxes.items() if box not in plumbing and (box.inputs or box.users)
        }

    def _dissolve_scopes(self) -> None:
        """A cell that is only one operator, called several times, would tie the picture in knots."""
        inner = [box for box in self.boxes.values() if "/" in box.scope]
        sizes = Counter(box.scope for box in inner)
        alike = Counter((box.scope, box.type) for box in inner)
        outer = {above for scope in sizes for above in scopes_above(scope)}
        for box in inner:
            scope = box.scope
            if 1 < alike[scope, box.type] == sizes[scope] and box.type in scope and scope not in outer:
                self._move(box, scope.rpartition("/")[0], box.label)

    def _copy_values(self, kind: str) -> None:
        """Give each scope its own copy of the parameters, or the constants, that it uses."""
        copies: dict[tuple[str, Box], Box] = {}
        for box in list(self.boxes.values()):
            for value in [source for source in box.inputs if source.type == kind and source in self._values]:
                if not (copy := copies.get((box.scope, value))):
                    copy = copies[box.scope, value] = Box(
                        box.scope, value.label, kind, value.node, value.output
                    )
                    self._add(copy)
                box.take(copy, box.inputs.pop(value))

    def _group(self, least: int) -> None:
        alike: dict[tuple[str, str], list[Box]] = defaultdict(list)
        for box in self.boxes.values():
            if box.type != CONSTANT:
                alike[box.scope, box.type].append(box)
        groups: list[Box] = []
        for (scope, kind), members in alike.items():
            if len(members) >= least:
                label = f"{kind.replace('/', '∕')}[{len(members)}]_{len(groups)}"
                groups.append(group := Box(scope, label, GROUP, leaves=members, apart=kind == PARAMETER))
                for member in members:
                    self._move(member, group.name, member.label)
                self.boxes[group.name] = group
        for group in groups:
            if group.apart:
                self._set_apart(group)

    def _set_apart(self, group: Box) -> None:
        """Repeat the edges of a group of parameters as proxies, which aim at the group's own siblings."""
        users = {user: control for member in group.leaves for user, control in member.users.items()}
        siblings = {
            user: user if user.scope == group.scope else self.boxes.get(user.scope, user) for user in users
        }
        for user, control in users.items():
            sibling = siblings[user]
            user.proxy_inputs[group] = sibling.proxy_inputs[group] = group.proxy_users[sibling] = control
        for member in group.leaves:
            member.apart = True
            member.proxy_users = {siblings[user]: control for user, control in member.users.items()}

    def _add_name_scopes(self) -> None:
        scopes: dict[str, Box] = {}
        for box in self.boxes.values():
            for name in scopes_above(box.name) if box.node else ():
                if name not in scopes:
                    if name in self.boxes and not self.boxes[name].node:
                        continue
                    above, _, label = name.rpartition("/")
                    scopes[name] = Box(above, label, NAME_SCOPE)
                scopes[name].leaves.append(box)
        for name in scopes:
            if clashing := self.boxes.get(name):
                self._move(clashing, clashing.scope, f"({clashing.label})")
        self.boxes |= scopes

    def _add(self, box: Box) -> None:
        while box.name in self.boxes:
            box.label = f"({box.label})"
        self.boxes[box.name] = box

    def _move(self, box: Box, scope: str, label: str) -> None:
        del self.boxes[box.name]
        box.scope, box.label = scope, label
        self._add(box)


def scopes_above(name: str) -> Iterator[str]:
    """Outermost first."""
    end = 0
    while (end := name.find("/", end + 1)) > 0:
        yield name[:end]
