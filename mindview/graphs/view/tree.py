"""Nest the shown nodes into groups of readable size. A group's members are worked out when it first opens."""

import hashlib
import random
import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

import numpy as np

from mindview.graphs.view.grouping import Piece, Siblings
from mindview.graphs.view.hiding import hide
from mindview.graphs.view.order import Indices, running_order
from mindview.graphs.view.picture import Switch
from mindview.graphs.view.wiring import Mask, Wiring

MAX_DISSOLVED_NODES = 16

ItemKind = Literal["node", "scope", "fold", "block", "part"]


@dataclass(eq=False, slots=True)
class Item:
    """A node, or a group of nodes."""

    id: str
    kind: ItemKind
    nodes: Indices
    scope: str = ""  # A scope's own path; for anything else, that of the scope around it.
    outer: str = ""  # The path of the scope around it.
    span: "tuple[Level, Piece] | None" = None  # What an automatic group covers.
    members: "list[Item] | None" = None


@dataclass(eq=False, slots=True)
class Level:
    """The units directly inside one scope: unit `n` has the nodes `nodes[starts[n]:starts[n + 1]]`."""

    scope: str
    nodes: Indices
    starts: Indices
    siblings: Siblings


def scope_id(path: str) -> str:
    """Short enough for a URL to hold many, and the same for any version of the graph."""
    return "s" + hashlib.blake2s(path.encode(errors="replace"), digest_size=5).hexdigest()


class Tree:
    def __init__(self, wiring: Wiring, show: Collection[Switch], fold: bool = True) -> None:
        self.wiring = wiring
        self.graph = wiring.graph
        self.shown = hide(wiring, show)
        self._fold = fold
        self._lock = threading.Lock()
        nodes = wiring.order[self.shown.nodes[wiring.order]]
        hosted = self.shown.hosts >= 0
        self.parameters = np.bincount(self.shown.hosts[hosted], wiring.parameters[hosted], wiring.count)
        self.more_weights = np.zeros(wiring.count, dtype=bool)
        self.more_weights[self.shown.hosts[hosted & wiring.more_weights]] = True
        # Sums of random numbers: two groups have equal sums when they hold the same operators and weights.
        salts = np.frombuffer(random.Random(0).randbytes(8 * len(wiring.ops)), dtype=np.int64)
        self._signatures = salts[wiring.op_numbers] * (
            np.fmod(self.parameters, 2**52).astype(np.int64) * 2 + 1
        )

        self._scopes = wiring.scopes
        self._keys = wiring.scope_numbers  # The nodes below any one scope have keys in one range.
        self._dissolved = self._find_reused_cells(nodes)
        edges = self.shown.edges
        self._edges = edges.where(self._keys[edges.tails].argsort())
        self._edge_keys = self._keys[self._edges.tails]
        self._unit_of = np.zeros(wiring.count, dtype=np.int64)
        self.root = Item("", "scope", nodes)

    def _find_reused_cells(self, nodes: Indices) -> Mask:
        """The scopes that are one operator called at several places, such as a shared activation.

        Drawn as one box, each would tie distant layers into a cycle, so its nodes stand where they run.
        """
        keys, edges, size = self.wiring.scope_numbers, self.shown.edges, len(self._scopes)
        counts = np.bincount(keys[nodes], minlength=size)

        def spread(values: Indices) -> Indices:
            low, high = np.full(size, 2**62), np.zeros(size, dtype=np.int64)
            np.minimum.at(low, keys[nodes], values)
            np.maximum.at(high, keys[nodes], values)
            return np.asarray(high - low)

        reused = (counts <= MAX_DISSOLVED_NODES) & (spread(self.wiring.op_numbers[nodes]) == 0)
        reused &= spread(np.arange(len(nodes))) >= counts
        reused[keys[edges.tails[keys[edges.tails] == keys[edges.heads]]]] = False
        return np.asarray(reused)

    def members(self, group: Item) -> list[Item]:
        with self._lock:
            if group.members is None:
                group.members = self._split(group) if len(group.nodes) and group.kind != "node" else []
            return group.members

    def path_to(self, node: int) -> list[Item]:
        """The items from the root down to a shown node."""
        path = [self.root]
        while path[-1].kind != "node":
            path.append(next(item for item in self.members(path[-1]) if node in item.nodes))
        return path

    def find(self, item_id: str) -> list[Item] | None:
        """The items from the root down to the one with this id."""
        if not item_id:
            return [self.root]
        path = [self.root]
        anchor = self._anchor(item_id)
        while anchor is not None and path[-1].kind != "node":
            path.append(next(item for item in self.members(path[-1]) if anchor in item.nodes))
            if path[-1].id == item_id:
                return path
        return None

    def _anchor(self, item_id: str) -> int | None:
        """A shown node that lies in the item, if there is such an item."""
        if item_id.startswith("s"):
            number = self._scope_ids.get(item_id)
            return None if number is None else int(self.root.nodes[self._keys[self.root.nodes] == number][0])
        digits = item_id[1:].partition("-")[0]
        if digits.isdecimal() and len(digits) < 12 and int(digits) < self.wiring.count:
            return int(digits) if self.shown.nodes[int(digits)] else None
        return None

    @cached_property
    def _scope_ids(self) -> dict[str, int]:
        """For each path, the number of a scope at or below it that has shown nodes."""
        below: dict[str, int] = {}
        for number in np.unique(self._keys[self.root.nodes]).tolist():
            path = self._scopes[number]
            while path and path not in below:
                below[path] = number
                path = path.rpartition("/")[0]
        return {scope_id(path): number for path, number in below.items()}

    def _split(self, group: Item) -> list[Item]:
        if group.span:
            level, piece = group.span
        else:
            level = self._level(group)
            piece = Piece("part", 0, len(level.starts) - 1)
        return [self.item(level, part) for part in level.siblings.split(piece, self._fold)]

    def item(self, level: Level, piece: Piece) -> Item:
        nodes = level.nodes[level.starts[piece.start] : level.starts[piece.stop]]
        if piece.kind != "unit":
            item_id = f"{piece.kind[0]}{nodes[0]}-{len(nodes)}"
            return Item(item_id, piece.kind, nodes, level.scope, level.scope, (level, piece))
        if len(nodes) == 1:
            return Item(f"n{nodes[0]}", "node", nodes, level.scope, level.scope)
        # Wrappers that hold nothing but one inner scope are passed over.
        keys = self._keys[nodes]
        pairs = zip(self._scopes[keys.min()].split("/"), self._scopes[keys.max()].split("/"), strict=False)
        path = "/".join(part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        return Item(scope_id(path), "scope", nodes, path, level.scope)

    def _level(self, group: Item) -> Level:
        nodes = group.nodes
        keys = self._keys[nodes]
        # Number the units by their first nodes, which are in running order.
        _, firsts, unit_of = np.unique(
            self._unit_keys(group.scope, keys), return_index=True, return_inverse=True
        )
        count = len(firsts)
        unit_of = firsts.argsort().argsort()[unit_of]
        self._unit_of[nodes] = unit_of

        low, high = keys.min(), keys.max()
        first, last = np.searchsorted(self._edge_keys, [low, high + 1])
        tails, heads = self._edges.tails[first:last], self._edges.heads[first:last]
        inside = (low <= self._keys[heads]) & (self._keys[heads] <= high)
        tails, heads = self._unit_of[tails[inside]], self._unit_of[heads[inside]]
        pairs = np.sort((tails * count + heads)[tails != heads])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # Several times as fast as `unique`.
        place = running_order(count, pairs // count, pairs % count).argsort()

        unit_of = place[unit_of]
        nodes = nodes[unit_of.argsort(kind="stable")]
        sizes = np.bincount(unit_of)
        starts = np.concatenate(([0], sizes.cumsum()))
        signatures = np.add.reduceat(self._signatures[nodes], starts[:-1])
        firsts = nodes[starts[:-1]]
        is_port = (sizes == 1) & self.wiring.is_port[firsts]
        is_loose = (self._keys[firsts] == low) & (self._scopes[low] == group.scope) & ~is_port
        siblings = Siblings(signatures, sizes, is_port, is_loose, place[pairs // count], place[pairs % count])
        return Level(group.scope, nodes, starts, siblings)

    def _unit_keys(self, scope: str, keys: Indices) -> Indices:
        """One number for all the nodes of each inner scope, and one of its own for every other node."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        skip = len(scope) + 1 if scope else 0
        names: dict[str, int] = {"": 0}
        units = np.array(
            [
                names.setdefault(self._scopes[key][skip:].partition("/")[0], len(names))
                for key in distinct.tolist()
            ]
        )
        units[self._dissolved[distinct] & (np.bincount(units)[units] == 1)] = 0
        return np.where(units[inverse] > 0, -units[inverse], np.arange(len(keys)))
