"""Lay out each open group by itself, innermost first, and put the results together as one picture."""

import time
from typing import NamedTuple

import numpy as np

from mindview.cache import Cache
from mindview.graphs.model import CONTROL, Node, TensorOf
from mindview.graphs.view.captions import Captioner
from mindview.graphs.view.frames import Bundle, Frame, open_frames
from mindview.graphs.view.geometry import Diagram, Layout, Link, Point, downward_curve, link_ends
from mindview.graphs.view.labels import (
    LINE_PX,
    TITLE_PX,
    Label,
    label,
    shape_text,
    shorten,
    text_width,
)
from mindview.graphs.view.layout import lay_out, why_simplified
from mindview.graphs.view.order import Indices
from mindview.graphs.view.overlays import Overlay
from mindview.graphs.view.picture import Arrow, Box, BoxKind, Picture
from mindview.graphs.view.tree import Item, Tree
from mindview.graphs.view.viewpoint import Viewpoint
from mindview.wording import plural

MAX_LAYOUT_SECONDS = 8.0  # For all the groups of one picture.
PORT_SIZE = (3, 2)
PADDING, HEADER = 18, 42
CROWDED = "Some groups stay closed, as the picture would grow too large to use."


class Placed(NamedTuple):
    """A frame's layout, and how it sits within the frame's own box."""

    diagram: Diagram
    layout: Layout
    labels: list[Label | None]  # By slot; a port has none.
    size: tuple[int, int]
    inset: Point

    def port_x(self, slot: int) -> int:
        return int(self.inset[0] + self.layout.corners[slot][0]) + 1


def compose(tree: Tree, view: Viewpoint, overlay: Overlay, tensor_of: TensorOf, cache: Cache) -> Picture:
    frames, crowded = open_frames(tree, view.trail[-1], view.open, view.needed)
    scene = _Scene(tree, frames[0], overlay, tensor_of)
    for frame in reversed(frames):
        scene.place(frame, cache)
    for frame in frames:
        scene.draw(frame)
    simplified = any(placed.layout.simplified for placed in scene.placed.values())
    notes = [why_simplified()] * simplified + [CROWDED] * crowded
    return Picture(*scene.placed[frames[0]].size, scene.boxes, scene.arrows, notes)


class _Scene:
    def __init__(self, tree: Tree, root: Frame, overlay: Overlay, tensor_of: TensorOf) -> None:
        self.tree, self.root, self.overlay = tree, root, overlay
        self.tensor_of = tensor_of
        self.deadline = time.monotonic() + MAX_LAYOUT_SECONDS
        self.placed: dict[Frame, Placed] = {}
        self.origins: dict[Frame, Point] = {root: (0, 0)}
        self.boxes: list[Box] = []
        self.arrows: list[Arrow] = []

    def place(self, frame: Frame, cache: Cache) -> None:
        edges = self.tree.shown.edges
        labels = [
            *(self._outside(frame, edges.tails[bundle.edges]) for bundle in frame.entries),
            *(label(self.tree, item, self.tensor_of) for item in frame.members),
            *(self._outside(frame, edges.heads[bundle.edges]) for bundle in frame.exits),
        ]
        sizes = [words.size if words else PORT_SIZE for words in labels]
        tail_xs, head_xs = {}, {}
        for slot, inner in frame.inner.items():
            placed = self.placed[inner]
            sizes[slot] = placed.size
            head_xs.update({bundle: placed.port_x(port) for port, bundle in enumerate(inner.entries)})
            tail_xs.update(
                {
                    bundle: placed.port_x(port)
                    for port, bundle in enumerate(inner.exits, inner.exit_slots.start)
                }
            )
        links = tuple(
            Link(
                bundle.tail,
                bundle.head,
                tail_xs.get(bundle) if labels[bundle.tail] else 1,
                head_xs.get(bundle) if labels[bundle.head] else 1,
            )
            for bundle in frame.bundles
            if not bundle.detached
        )
        diagram = Diagram(tuple(sizes), links, tuple(range(len(frame.entries))), tuple(frame.exit_slots))
        layout = lay_out(diagram, self.deadline, cache)

        top, bottom, width = PADDING, PADDING, layout.width + 2 * PADDING
        if frame is not self.root:
            top, bottom = 10 if frame.entries else HEADER, 0 if frame.exits else PADDING
            words = label(self.tree, frame.item, self.tensor_of)
            width = max(width, _header_width(words) + 40)
        size = int(width), int(top + layout.height + bottom)
        self.placed[frame] = Placed(diagram, layout, labels, size, ((size[0] - layout.width) / 2, top))

    def _outside(self, frame: Frame, nodes: Indices) -> Label | None:
        """What lies beyond the picture's own border gets a box, where an inner frame has just a port."""
        if frame is not self.root:
            return None
        node, others = self.tree.graph.nodes[nodes[0]], len(np.unique(nodes)) - 1
        return Label(
            shorten(node.label), [f"and {others:,} more" if others else shorten(node.scope or node.op)]
        )

    def draw(self, frame: Frame) -> None:
        placed = self.placed[frame]
        left, top = self.origins[frame]
        shift_x, shift_y = left + placed.inset[0], top + placed.inset[1]
        corners = [(x + shift_x, y + shift_y) for x, y in placed.layout.corners]
        boxes = {
            slot: self._box(frame, slot, words, corners[slot])
            for slot, words in enumerate(placed.labels)
            if words
        }
        self.boxes += boxes.values()
        self.origins.update({inner: corners[slot] for slot, inner in frame.inner.items()})

        routed = [[(x + shift_x, y + shift_y) for x, y in curve] for curve in placed.layout.curves]
        captioner, curves = Captioner(routed, boxes.values()), iter(routed)
        captioned: set[tuple[int, str]] = set()
        for bundle in frame.bundles:
            tail, head = boxes.get(bundle.tail), boxes.get(bundle.head)
            if bundle.detached:
                curve = downward_curve(
                    *link_ends(Link(bundle.tail, bundle.head), placed.diagram.sizes, corners)
                )
                for end in filter(None, (tail, head)):
                    end.detached += 1
            else:
                curve = next(curves)
            if not tail:
                curve[0] = (left + placed.port_x(bundle.tail), top)
            if not head:
                curve[-1] = (left + placed.port_x(bundle.head), top + placed.size[1])
            text = self._carried(bundle) if tail and not tail.open and not bundle.detached else ""
            is_new = text and (bundle.tail, text) not in captioned
            captioned.add((bundle.tail, text))
            self.arrows.append(
                Arrow(
                    tail.id if tail else frame.item.id,
                    head.id if head else frame.item.id,
                    "M{:.1f} {:.1f}C".format(*curve[0]) + " ".join(f"{x:.1f} {y:.1f}" for x, y in curve[1:]),
                    tip=head is not None and (bundle.detached or not head.open),
                    control=bool((self.tree.shown.edges.outputs[bundle.edges] == CONTROL).all()),
                    detached=bundle.detached,
                    caption=captioner.place(text, curve) if is_new else None,
                    marks=[mark for mark, edges in self.overlay.edges.items() if edges[bundle.edges].any()],
                )
            )

    def _box(self, frame: Frame, slot: int, words: Label, corner: Point) -> Box:
        edges, is_open = self.tree.shown.edges, slot in frame.inner
        item = frame.members[slot - len(frame.entries)] if slot in frame.member_slots else None
        if item:
            nodes = item.nodes
        elif slot < len(frame.entries):
            nodes = edges.tails[frame.entries[slot].edges[:1]]
        else:
            nodes = edges.heads[frame.exits[slot - frame.exit_slots.start].edges[:1]]
        return Box(
            item.id if item else f"o{slot}",
            _kind(item, self.tree.graph.nodes[nodes[0]]),
            "" if frame is self.root else frame.item.id,
            item.scope if item and item.kind != "node" else self.tree.graph.nodes[nodes[0]].name,
            words.title,
            words.lines,
            words.colour,
            words.repeats,
            is_open,
            round(corner[0], 1),
            round(corner[1], 1),
            *self.placed[frame].diagram.sizes[slot],
            marks=self.overlay.marks_of(nodes),
            part=self.overlay.part_of(nodes),
            cost=self.overlay.cost_of(nodes) if item else None,
        )

    def _carried(self, bundle: Bundle) -> str:
        edges = self.tree.shown.edges.where(bundle.edges)
        is_data = edges.outputs != CONTROL
        tensors = set(zip(edges.carriers[is_data].tolist(), edges.outputs[is_data].tolist(), strict=True))
        if len(tensors) == 1:
            return shape_text(self.tensor_of(*tensors.pop()))
        return plural(len(tensors), "tensor") if tensors else ""


def _kind(item: Item | None, node: Node) -> BoxKind:
    if item is None:
        return "outside"
    if item.kind == "node":
        return "operator" if node.kind == "operator" else "value"
    return item.kind


def _header_width(words: Label) -> float:
    """An open group has its words on one line."""
    return (
        text_width(words.title, TITLE_PX) + text_width(words.lines[0], LINE_PX) + 32 * (words.repeats > 1) + 8
    )
