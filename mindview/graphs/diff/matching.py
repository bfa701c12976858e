"""Pair the nodes of two graphs.

Pairs start at nodes whose surroundings occur once in each graph, and spread along the edges. The surest
step is always taken first, so that in a stack of equal layers the fronts meet at the edit and not beside it.
"""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence

from mindview.graphs.diff.side import HUB_LINKS, Link, Side

FREE = -1
_BRIDGED_NODES = 24  # How many nodes to look past, on each side, where the graphs part.
_EDIT_COST = 1.5  # Skipping a node costs 1, so an edited node is dearer than an insertion, but not than two.

Keyed = Iterable[tuple[Hashable, int]]


class Matching:
    """`forward` gives each node's partner in the second graph, or FREE; `backward` is its inverse."""

    def __init__(self, before: Side, after: Side) -> None:
        self.before, self.after = before, after
        self.forward, self.backward = [FREE] * len(before.nodes), [FREE] * len(after.nodes)
        self._left = min(len(before.nodes), len(after.nodes))
        self._keys: list[tuple[Sequence[Hashable], Sequence[Hashable]]] = []
        # Paired nodes whose neighbours are yet to be tried: by each key, then by bridging, then as ties.
        self._queues: list[deque[int]] = [deque()]

    def by_name(self) -> "Matching":
        self._pair_quantised()
        self._pair_unique(*(zip(side.names, range(len(side.names)), strict=True) for side in self._sides))
        return self._complete()

    def by_structure(self) -> "Matching":
        self._pair_quantised()
        self._pair_unique(*map(self._interface, self._sides))
        self._pair_unique(
            *(self._free(side, list(zip(side.stems, side.ops, strict=True))) for side in self._sides)
        )
        return self._complete()

    def _pair_quantised(self) -> None:
        """A quantised weight has lost its place to other nodes, so only its name tells its twin."""
        twins = _unique(self.after.weights())
        for name, old in _unique(self.before.weights()).items():
            new = twins.get(name, FREE)
            if FREE not in (old, new) and self.before.names[old] != self.after.names[new]:
                self._pair(old, new)

    def alternatives(self) -> Iterator["Matching"]:
        """This pairing, with one free node taking the partner of a like node near it."""
        for side, partners in (self.before, self.forward), (self.after, self.backward):
            for op, index in self._free(side, side.ops):
                near = [node for _, node in (side.sources[index] + side.users[index])[:HUB_LINKS]]
                near += [node for at in near for _, node in side.sources[at][:4] + side.users[at][:4]]
                for rival in dict.fromkeys(near):
                    if partners[rival] != FREE and side.ops[rival] == op:
                        yield self._exchange(side is self.before, index, rival)

    def _exchange(self, first: bool, free: int, rival: int) -> "Matching":
        other = Matching(self.before, self.after)
        other.forward, other.backward = self.forward[:], self.backward[:]
        own, opposite = (other.forward, other.backward) if first else (other.backward, other.forward)
        own[free], own[rival] = own[rival], FREE
        opposite[own[free]] = free
        for _, node in (self.before if first else self.after).sources[rival][:HUB_LINKS]:
            if own[node] != FREE:
                other._bridge(node if first else own[node])
        other._pair_unique(*map(other._places, self._sides))
        return other

    @property
    def _sides(self) -> tuple[Side, Side]:
        return self.before, self.after

    def _complete(self) -> "Matching":
        if not self._left:
            return self
        before, after = self._sides
        anchors = list(zip(before.surroundings, after.surroundings, strict=True))
        self._keys = [*anchors, (before.contents, after.contents)]
        self._queues += [deque() for _ in range(len(self._keys) + 1)]
        for level, (old, new) in enumerate(anchors):
            self._pair_unique(self._free(before, old), self._free(after, new))
            self._spread(level + 1)
        self._settle()
        # What remains has no paired neighbour to go by.
        rest = [[(0, index) for _, index in self._free(side, side.ops)] for side in self._sides]
        self._break_ties(rest[0], rest[1], exact=True)
        self._settle()
        self._pair_unique(self._places(before), self._places(after))
        self._settle()
        return self

    def _settle(self) -> None:
        tied = self._queues[-1]
        self._spread(len(self._keys) + 1)
        while tied and self._left:
            index = tied.popleft()
            for old, new in self._open_links(index):
                self._break_ties(old, new)
            while len(self.before.users[index]) <= HUB_LINKS and self._bridge(index, despite_ties=True):
                self._spread(len(self._keys) + 1)

    def _spread(self, levels: int) -> None:
        """Work off the first few queues, always the surest that is not empty."""
        queues, level = self._queues, 0
        while level < levels and self._left:
            if not queues[level]:
                level += 1
                continue
            index, left = queues[level].popleft(), self._left
            if level == len(self._keys):
                if len(self.before.users[index]) <= HUB_LINKS and self._bridge(index):
                    queues[level].append(index)
                else:
                    queues[level + 1].append(index)
            elif self._step(index, *self._keys[level]):
                queues[level + 1].append(index)
            if self._left < left:
                level = 0

    def _step(self, index: int, old_keys: Sequence[Hashable], new_keys: Sequence[Hashable]) -> bool:
        """Pair the neighbours that the key tells apart. True if some remain on both sides."""
        remain = False
        for old, new in self._open_links(index):
            left = self._left
            if len(old) == 1 == len(new):
                if old[0][0] == new[0][0] and old_keys[old[0][1]] == new_keys[new[0][1]]:
                    self._pair(old[0][1], new[0][1])
            else:
                self._pair_unique(
                    [((port, old_keys[node]), node) for port, node in old],
                    [((port, new_keys[node]), node) for port, node in new],
                )
            remain |= left - self._left < min(len(old), len(new))
        return remain

    def _open_links(self, index: int) -> Iterator[tuple[list[Link], list[Link]]]:
        """The free sources of a pair, then its free users, where both sides have some."""
        forward, backward, partner = self.forward, self.backward, self.forward[index]
        for old_links, new_links in (
            (self.before.sources, self.after.sources),
            (self.before.users, self.after.users),
        ):
            if (old := [link for link in old_links[index] if forward[link[1]] == FREE]) and (
                new := [link for link in new_links[partner] if backward[link[1]] == FREE]
            ):
                yield old, new

    def _bridge(self, index: int, despite_ties: bool = False) -> bool:
        """Pair the nearest like nodes beyond an insertion, a deletion or an edit, if one choice is best."""
        before, after = self._sides
        for old_links, new_links in (before.sources, after.sources), (before.users, after.users):
            beyond = _nearby(new_links, self.forward[index], self.backward)
            costs = sorted(
                (distance + other_distance + self._edit_cost(old, new) + (port != other_port) / 4, old, new)
                for old, (distance, port) in _nearby(old_links, index, self.forward).items()
                for new, (other_distance, other_port) in beyond.items()
                if before.ops[old] == after.ops[new]
            )
            if costs:
                best, old, new = costs[0]
                tied = any(cost == best and (old == one or new == other) for cost, one, other in costs[1:])
                if despite_ties or not tied:
                    self._pair(old, new)
                    return True
        return False

    def _edit_cost(self, old: int, new: int) -> float:
        if self.before.settings[old] != self.after.settings[new]:
            return _EDIT_COST
        return (self.before.contents[old] != self.after.contents[new]) / 2

    def _break_ties(self, old: list[Link], new: list[Link], exact: bool = False) -> None:
        """Among equally good partners choose one at a time, since each choice decides others."""
        if not (old and new and self._left):
            return
        keys = [(side.lineages, side.surroundings[0], side.contents, side.ops) for side in self._sides]
        for old_keys, new_keys in list(zip(*keys, strict=True))[: 2 if exact else None]:
            for named in True, False:
                offers: dict[Hashable, list[int]] = {}
                for port, node in reversed(new):
                    offers.setdefault((port, new_keys[node], named and self.after.names[node]), []).append(
                        node
                    )
                for port, node in old:
                    partners = offers.get((port, old_keys[node], named and self.before.names[node]))
                    while partners and self.forward[node] == FREE:
                        if self._pair(node, partners.pop()):
                            self._spread(len(self._keys) + 1)

    def _interface(self, side: Side) -> Keyed:
        """Inputs, and weights with chosen names, go by name while their list is the same: a swap matters."""
        for kind in "input", "output", "parameter":
            indices = [
                index
                for index, node in enumerate(side.nodes)
                if node.kind == kind
                and not (node.listed or node.subgraph or (kind == "parameter" and node.name[-1].isdigit()))
            ]
            all_names = hash(tuple(side.names[index] for index in indices))
            yield from (((all_names, side.names[index]), index) for index in indices)

    def _places(self, side: Side) -> Keyed:
        """Free nodes by their paired neighbours. Two in the same place are one whose type changed."""
        first = side is self.before
        partners = self.forward if first else self.backward
        for _, index in self._free(side, side.ops):
            sources, users = (
                frozenset(
                    node if first else partners[node] for _, node in links[index] if partners[node] != FREE
                )
                for links in (side.sources, side.users)
            )
            if (
                (sources or users)
                and (sources or not side.sources[index])
                and (users or not side.users[index])
            ):
                yield (sources, users), index

    def _free(self, side: Side, keys: Sequence[Hashable]) -> Keyed:
        partners = self.forward if side is self.before else self.backward
        return [(keys[index], index) for index, partner in enumerate(partners) if partner == FREE]

    def _pair_unique(self, old: Keyed, new: Keyed) -> None:
        offers = _unique(new)
        for key, index in _unique(old).items():
            if index != FREE and (partner := offers.get(key, FREE)) != FREE:
                self._pair(index, partner)

    def _pair(self, old: int, new: int) -> bool:
        if self.forward[old] != FREE or self.backward[new] != FREE:
            return False
        self.forward[old], self.backward[new] = new, old
        self._left -= 1
        self._queues[0].append(old)
        return True


def _unique(keyed: Keyed) -> dict[Hashable, int]:
    """FREE stands for a key that several nodes have."""
    found: dict[Hashable, int] = {}
    for key, index in keyed:
        if found.setdefault(key, index) != index:
            found[key] = FREE
    return found


def _nearby(
    links: Sequence[Sequence[Link]], start: int, partners: Sequence[int]
) -> dict[int, tuple[int, int]]:
    """The nearest free nodes in one direction: how many nodes lie between, and the port that leads there."""
    found = {node: (0, port) for port, node in links[start][:HUB_LINKS] if partners[node] == FREE}
    pending = list(found)
    for node in pending:
        distance, port = found[node]
        for _, further in links[node][:HUB_LINKS]:
            if partners[further] == FREE and further not in found and len(found) < _BRIDGED_NODES:
                found[further] = distance + 1, port
                pending.append(further)
    return found
