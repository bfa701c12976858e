"""The one graph model that every importer makes and every view and analysis reads.

A graph is a flat list of nodes, nested subgraphs included, so that no walk needs recursion. By hand:

    Graph("pipeline", "dataset", [
        Node("read", "MnistDataset"),
        Node("batch", "Batch", inputs=(Edge(0),), raw=Facts(attrs={"batch_size": "32"})),
    ])
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

Kind = Literal["operator", "parameter", "constant", "input", "output"]
Role = Literal["model", "plumbing", "gradient", "optimizer"]
Dim = int | str | None  # A size, the name of a size that varies, or unknown.

CONTROL = -1  # The `output` of an edge that only orders two nodes.
NO_TENSOR = "none"  # The dtype of a value that is no tensor, such as an ordering token.


class Tensor(Struct, frozen=True, gc=False):
    """The type of one output."""

    dtype: str = ""  # As NumPy spells it; empty when the file does not say.
    shape: tuple[Dim, ...] | None = None  # None when the file gives no rank.
    unranked: bool = False  # The file says that the rank varies, which is more than saying nothing.

    @property
    def dynamic(self) -> bool:
        return self.unranked or any(type(dim) is not int for dim in self.shape or ())

    @property
    def size(self) -> int:
        """The number of elements, or 0 when it is not known."""
        if self.shape is None:
            return 0
        return math.prod(dim if isinstance(dim, int) else 0 for dim in self.shape)

    @property
    def shape_text(self) -> str:
        """`[batch, 3, ?]`, `[…]` when the rank varies, and nothing when the file gives no shape."""
        if self.shape is None:
            return "[…]" if self.unranked else ""
        return f"[{', '.join('?' if dim is None else str(dim) for dim in self.shape)}]"

    def __str__(self) -> str:
        return f"{self.dtype}{self.shape_text}"


TensorOf = Callable[[int, int], Tensor]  # From a node's index and an output's number.


def bits_of(dtype: str) -> int:
    """The width of one element, or 0 if the type does not tell."""
    return 8 if dtype == "bool" else int(match[1]) if (match := re.match(r"[a-z]+([0-9]+)", dtype)) else 0


class Edge(Struct, frozen=True, gc=False):
    """One input of a node."""

    node: int  # The producer's index in `Graph.nodes`.
    output: int = 0  # Which of its outputs, or CONTROL. The file may give no type for it.


class Facts(Struct, frozen=True):
    """The details of a node that has no message to decode them from."""

    outputs: tuple[Tensor, ...] = ()
    attrs: Mapping[str, str] = {}
    source: str = ""
    tensor_names: tuple[str, ...] = ()


class Decoder:
    """Reads a node's details from `Node.raw`. Most nodes are never looked at, so importers put this off."""

    def outputs(self, raw: Any) -> tuple[Tensor, ...]:
        return raw.outputs if isinstance(raw, Facts) else ()

    def attrs(self, raw: Any) -> Mapping[str, str]:
        return raw.attrs if isinstance(raw, Facts) else {}

    def source(self, raw: Any) -> str:
        return raw.source if isinstance(raw, Facts) else ""

    def tensor_names(self, raw: Any) -> Sequence[str]:
        return raw.tensor_names if isinstance(raw, Facts) else ()

    def implied(self, raw: Any) -> Mapping[str, str]:
        """What decides the node's meaning beside its attributes and inputs, for a diff to compare."""
        return {}


FACTS = Decoder()


class Node(Struct, gc=False):
    """Only importers change a node. `outputs`, `attrs` and `source` are decoded anew on each use."""

    name: str  # Unique in the graph, and the file's own name wherever that is unique.
    op: str
    scope: str = ""  # Parts joined by "/", none of them empty. It need not be a prefix of `name`.
    inputs: tuple[Edge, ...] = ()  # In the file's order. They may cross into other subgraphs.
    raw: Any = Facts()
    decoder: Decoder = FACTS
    kind: Kind = "operator"
    role: Role = "model"  # Plumbing inside the backward pass or the optimizer has their role.
    subgraph: int = 0  # An index in `Graph.subgraphs`.
    parameters: int = 0  # How many weights this node holds.
    plumbing: bool = False  # Only orders, groups or passes on values, or is a small constant.
    listed: bool = True  # False for a weight, constant, input or output that the file does not call a node.
    weight_bytes: int = 0  # 0 also where the type of the weights is not known.
    more_weights: bool = False  # `parameters` is only a lower bound.
    port: str = ""  # What a caller calls this input or output, if the file says.

    @property
    def port_name(self) -> str:
        return self.port or self.name

    @property
    def tensor_names(self) -> Sequence[str]:
        """The names of its outputs, where they have their own."""
        return (self.port,) if self.port else self.decoder.tensor_names(self.raw)

    @property
    def label(self) -> str:
        """The last part of the name."""
        return self.name.rpartition("/")[2] or self.name

    @property
    def outputs(self) -> tuple[Tensor, ...]:
        return self.decoder.outputs(self.raw)

    @property
    def attrs(self) -> Mapping[str, str]:
        """Readable values of bounded length."""
        return self.decoder.attrs(self.raw)

    @property
    def source(self) -> str:
        """Where user code made this node, one stack frame a line; empty when the file does not say."""
        return self.decoder.source(self.raw)

    def output(self, number: int) -> Tensor:
        outputs = self.outputs
        return outputs[number] if 0 <= number < len(outputs) else Tensor()


class Subgraph(Struct, frozen=True):
    """The top-level graph, a branch, a loop body or a function."""

    name: str = ""
    scope: str = ""  # The `scope` of each of its nodes starts with this.
    owners: tuple[int, ...] = ()  # The nodes that run it.


class Graph(Struct, frozen=True, eq=False):
    """Nodes keep the file's order, which need not be topological; there can be cycles."""

    name: str
    format: str  # A key of `GRAPH_FORMATS`.
    nodes: Sequence[Node]
    subgraphs: Sequence[Subgraph] = (Subgraph(),)  # The first is the top-level graph.
    op_types: Mapping[str, int] = {}  # Counts the entries of the file's own top-level node list.
    attrs: Mapping[str, str] = {}  # About the whole file: its producer, operator set and the like.
    warnings: Sequence[str] = ()
    raw: Any = None  # The parsed message, for those who need more than the model holds.
    notes: Sequence[str] = ()  # What was inferred or left out in counting the weights.

    def tensor(self, node: int, output: int) -> Tensor:
        return self.nodes[node].output(output)
