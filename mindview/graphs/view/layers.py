"""List the scopes and operators that hold weights or do FLOPs, as a table."""

from typing import Literal

from msgspec import Struct

from mindview.graphs.costs.totals import Cost, Costs, sum_of
from mindview.graphs.model import TensorOf
from mindview.graphs.view.labels import name_of
from mindview.graphs.view.tree import Item, Tree

MAX_LAYERS = 3_000


class Layer(Struct, frozen=True):
    id: str  # Of its box.
    parent: str  # The id of the scope around it, which comes earlier.
    depth: int
    kind: Literal["scope", "node"]
    name: str  # A node's full name, or a scope's path.
    title: str
    op: str
    output: str  # The type of the last tensor that it makes.
    cost: Cost


class Layers(Struct, frozen=True):
    total: Cost
    layers: list[Layer]  # In running order, each scope before its members.
    open: bool  # Fixing the inputs' sizes would change the FLOPs.
    notes: list[str]


def list_layers(tree: Tree, costs: Costs, tensor_of: TensorOf) -> Layers:
    """Whole levels of scopes, from the top, until there are too many."""
    table, nodes = costs.by_host(tree.shown.hosts), tree.graph.nodes
    is_costly = table.sum(axis=1) > 0
    members: dict[Item, list[Item]] = {}
    level, room = [tree.root], MAX_LAYERS

    def costly_members(scope: Item) -> list[Item]:
        """Automatic groups are passed over."""
        found, todo = list[Item](), tree.members(scope)[::-1]
        while todo and len(found) <= room:
            if not is_costly[(item := todo.pop()).nodes].any():
                continue
            if item.span:
                todo += tree.members(item)[::-1]
            else:
                found.append(item)
        return found

    while level and room >= 0:
        found = {}
        for scope in level:
            found[scope] = costly_members(scope)
            room -= len(found[scope])
        if room >= 0 or not members:
            members |= {scope: items[:MAX_LAYERS] for scope, items in found.items()}
        level = [item for items in found.values() for item in items if item.kind == "scope"]

    layers, todo = [], [(item, "", 0) for item in members[tree.root][::-1]]
    while todo:
        item, parent, depth = todo.pop()
        last, is_scope = int(item.nodes[-1]), item.kind == "scope"
        inner = members.get(item, [])
        only = inner[0] if len(inner) == 1 and inner[0].kind == "node" else None  # It adds no row of its own.
        op = nodes[int(only.nodes[0])].op if only else "" if is_scope else nodes[last].op
        layers.append(
            Layer(
                item.id,
                parent,
                depth,
                "scope" if is_scope else "node",
                item.scope if is_scope else nodes[last].name,
                name_of(tree, item),
                op,
                str(tensor_of(last, 0)),
                sum_of(table[item.nodes]),
            )
        )
        todo += [(member, item.id, depth + 1) for member in ([] if only else inner[::-1])]
    cut = [f"The table stops before {MAX_LAYERS:,} rows. The totals cover all."] * (room < 0)
    return Layers(costs.total, layers, costs.open, costs.notes + cut)
