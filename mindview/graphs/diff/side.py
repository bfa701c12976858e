"""One graph of a diff, with the fingerprints by which its nodes are recognised in the other."""

import re
from collections.abc import Hashable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mindview.graphs.model import CONTROL, Graph, Tensor
from mindview.graphs.walk import sources_first

Link = tuple[int, int]  # Which input of the consumer it is, or UNORDERED, and the node at the other end.

UNORDERED = -1
HUB_LINKS = 32  # A node with more users says nothing about any one of them.

# These repeat the names or positions of nodes.
_NAMING_ATTRS = (
    "_class", "shared_name", "frame_name", "_user_specified_name", "instance_name", "_gradient_op_type",
    "_datadump_original_op_names", "unique_id", "forward_unique_id", "forward_node_name",
)  # fmt: skip
_QUANTISED = re.compile(r"_(quantized|quant|Q[48])$")
_COUNTER = re.compile(r"[_.]?[0-9]+")


class Side:
    """`numbers` is shared by both sides, so that equal things get equal numbers."""

    def __init__(self, graph: Graph, numbers: dict[Hashable, int]) -> None:
        self.graph = graph
        self.nodes = nodes = graph.nodes
        self.names = [node.name for node in nodes]
        self.outputs = [node.outputs for node in nodes]
        self.attrs: list[Mapping[str, str]] = []
        self.ops: list[int] = []
        self.settings: list[int] = []  # The type and attributes.
        self.contents: list[int] = []  # Those and the outputs.
        # A tuple that only tells UpdateState what to wait for has no order, and no meaningful type.
        self.unordered = {index for index, node in enumerate(nodes) if node.op == "UpdateState"}
        waited_for = [edge.node for index in self.unordered for edge in nodes[index].inputs]
        self.unordered.update(index for index in waited_for if nodes[index].op == "MakeTuple")
        for index in self.unordered:
            self.outputs[index] = ()
        self._describe(numbers)
        self.sources: list[list[Link]] = []
        self.users: list[list[Link]] = [[] for _ in nodes]
        for index, node in enumerate(nodes):
            ordered, links = index not in self.unordered, []
            for position, edge in enumerate(node.inputs):
                port = position if ordered and edge.output != CONTROL else UNORDERED
                links.append((port, edge.node))
                self.users[edge.node].append((port, index))
            self.sources.append(links)

    def _describe(self, numbers: dict[Hashable, int]) -> None:
        number = numbers.setdefault
        kept: dict[int, Mapping[str, str]] = {}
        known: dict[tuple[int, tuple[Tensor, ...]], int] = {}
        for node, outputs in zip(self.nodes, self.outputs, strict=True):
            attrs = node.attrs
            if implied := node.decoder.implied(node.raw):
                attrs = {**attrs, **implied}
            op = settings = number(node.op, len(numbers))
            if attrs:
                attrs = {key: value for key, value in attrs.items() if key not in _NAMING_ATTRS}
            if attrs:
                settings = number((op, frozenset(attrs.items())), len(numbers))
            if (content := known.get((settings, outputs))) is None:
                types = tuple((tensor.dtype, sizes(tensor)) for tensor in outputs)
                content = known[settings, outputs] = number((settings, types), len(numbers))
            self.attrs.append(kept.setdefault(settings, attrs))
            self.ops.append(op)
            self.settings.append(settings)
            self.contents.append(content)

    def weights(self) -> list[tuple[str, int]]:
        """By the names that they had before they were quantised."""
        return [
            (_QUANTISED.sub("", node.name), index)
            for index, node in enumerate(self.nodes)
            if node.kind == "parameter"
        ]

    @cached_property
    def stems(self) -> list[str]:
        """Names without their numbers."""
        return [_COUNTER.sub("", name) for name in self.names]

    @cached_property
    def order(self) -> list[int]:
        return sources_first([[source for _, source in links] for links in self.sources])

    @cached_property
    def surroundings(self) -> list[list[int]]:
        """Hashes of what lies within a few edges of each node, from the most exacting to the least."""
        exact, rough = self._spread(self.contents, 8), self._spread(self.ops, 3)
        return [hashes.tolist() for hashes in (exact[8], exact[4], exact[2], rough[3], exact[1], rough[1])]

    @cached_property
    def lineages(self) -> list[int]:
        """A hash of everything upstream and everything downstream of each node."""
        above, below = self.contents[:], self.contents[:]
        for hashes, links, order in (above, self.sources, self.order), (below, self.users, self.order[::-1]):
            for index in order:
                around = sum(hash((port, hashes[other], 0.5)) ** 2 for port, other in links[index])
                hashes[index] = hash((hashes[index], around))
        return list(map(hash, zip(above, below, strict=True)))

    @cached_property
    def _edges(self) -> NDArray[np.int64]:
        rows = [
            (edge.node, index, port * 65_599 + edge.output)
            for index, node in enumerate(self.nodes)
            for edge, (port, _) in zip(node.inputs, self.sources[index], strict=True)
        ]
        return np.array(rows, dtype=np.int64).reshape(-1, 3).T

    def _spread(self, labels: list[int], rounds: int) -> list[NDArray[np.uint64]]:
        """Weisfeiler-Lehman refinement: each round mixes a node's hash with those of its neighbours."""
        tails, heads, ports = self._edges
        salt = _mix(ports.astype(np.uint64) + np.uint64(1 << 40))
        telling = np.bincount(tails, minlength=len(labels))[tails] <= HUB_LINKS
        hashes = [_mix(np.array(labels, dtype=np.uint64) + np.uint64(1))]
        for _ in range(rounds):
            last = hashes[-1]
            total = last.copy()
            np.add.at(total, heads, _mix(last[tails] + salt))
            np.add.at(total, tails[telling], _mix(last[heads] - salt)[telling])
            hashes.append(_mix(total))
        return hashes


def sizes(tensor: Tensor) -> Hashable:
    """A shape without the names of its dimensions, which exporters number too."""
    if tensor.shape is None:
        return "unranked" if tensor.unranked else None
    return tuple(dim if isinstance(dim, int) else None for dim in tensor.shape)


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)
