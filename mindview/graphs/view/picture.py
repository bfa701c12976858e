"""The words for a view of a graph, and the finished picture that the browser or the SVG writer gets."""

from typing import Literal

from msgspec import Struct

from mindview.graphs.costs.totals import Cost

Switch = Literal["weights", "plumbing", "sizes", "gradients", "optimizer"]
Direction = Literal["upstream", "downstream", "both"]
# A value is an input, output, weight or constant. Outside is beyond the group that fills the picture.
BoxKind = Literal["operator", "value", "outside", "scope", "fold", "block", "part"]


class Box(Struct):
    id: str
    kind: BoxKind
    parent: str  # The id of the open group around it, which comes earlier in the list.
    name: str  # A node's full name, or a scope's path.
    title: str
    lines: list[str]
    colour: str
    repeats: int
    open: bool
    x: float
    y: float
    width: float
    height: float
    marks: dict[str, int]  # How many of its nodes bear each mark of the overlays.
    part: int | None  # With the shape analysis, the subgraph that all its nodes lie in.
    cost: Cost | None  # On request.
    detached: int = 0  # How many of its arrows are drawn only on request.


class Caption(Struct, frozen=True):
    text: str
    x: float
    y: float
    anchor: Literal["start", "end"]


class Arrow(Struct, frozen=True):
    """An edge that enters or leaves an open group is several arrows, which meet at the group's border."""

    tail: str  # A box's id.
    head: str
    path: str  # SVG path data.
    tip: bool  # It ends at its target, not at a border.
    control: bool
    detached: bool
    caption: Caption | None
    marks: list[str]


class Picture(Struct, frozen=True):
    width: float
    height: float
    boxes: list[Box]
    arrows: list[Arrow]
    notes: list[str]
