"""The words on each box and edge, and the room they need."""

import re
import unicodedata

import numpy as np
from msgspec import Struct

from mindview.graphs.costs.text import rounded
from mindview.graphs.model import Node, Tensor, TensorOf
from mindview.graphs.shapes.operators import is_traced
from mindview.graphs.view.colours import NEUTRAL, layer_colour, node_colour
from mindview.graphs.view.grouping import Piece
from mindview.graphs.view.order import Indices
from mindview.graphs.view.tree import Item, Tree
from mindview.wording import plural, without_middle

MAX_LABEL_CHARS = 40
MAX_SHAPE_CHARS = 56
MAX_HELD_LINES = MAX_VALUES = MAX_TYPES = 3
MAX_HELD_READ = 16
MAX_COLOURED_LAYER_NODES = 8
TITLE_PX, LINE_PX, CAPTION_PX = 13, 11, 10
LINE_HEIGHT = 15

_SHOWN_SETTINGS = "kernel_size", "stride", "padding", "dilation", "groups"
_USUAL_SETTINGS = "stride 1", "stride ", "padding 0", "dilation 1", "groups 1"
_AUTOMATIC = re.compile(r"^node_|([-_.]?(op)?[0-9]+)$")
_NAMELESS = re.compile(r"onnx::|resource$|(val_)?[0-9]+$")  # What exporters call weights.
_TYPE_PREFIX = re.compile(r"^(u?int|b?float|bool|string)\w*(\[[^\]]*\])? ")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Label(Struct, frozen=True):
    title: str
    lines: list[str]
    colour: str = NEUTRAL
    repeats: int = 1

    @property
    def size(self) -> tuple[int, int]:
        title = text_width(self.title, TITLE_PX) + (
            text_width(f" ×{self.repeats}", 16) if self.repeats > 1 else 0
        )
        width = max([title, *(text_width(line, LINE_PX) for line in self.lines)])
        return max(112, (int(width) + 55) // 8 * 8), 30 + LINE_HEIGHT * len(self.lines) + 2 * bool(self.lines)


def text_width(text: str, font_px: int) -> float:
    """An estimate for a sans-serif font, erring on the wide side."""

    def ems(char: str) -> float:
        if char in "mwMW@%…" or unicodedata.east_asian_width(char) in "WF":
            return 1.0
        return 0.33 if char in " .,:;'!|ijlI[]()/" else 0.7 if char.isupper() else 0.6

    return sum(map(ems, text)) * font_px


def shorten(text: str, limit: int = MAX_LABEL_CHARS) -> str:
    """Keep both ends, where names differ most, and make control characters visible."""
    return _UNPRINTABLE.sub("\ufffd", without_middle(text, limit))


def shape_text(tensor: Tensor) -> str:
    if tensor.shape is None:
        return "any rank" if tensor.unranked else ""
    return shorten(
        "×".join("?" if dim is None else str(dim) for dim in tensor.shape) or "scalar", MAX_SHAPE_CHARS
    )


def name_of(tree: Tree, item: Item) -> str:
    """What an item is called within the scope around it."""
    if item.span:
        level, piece = item.span
        ends = (tree.item(level, Piece("unit", unit, unit + 1)) for unit in (piece.start, piece.stop - 1))
        return " … ".join(
            dict.fromkeys(shorten(name_of(tree, end), MAX_LABEL_CHARS // 2 - 1) for end in ends)
        )
    if item.kind == "node":
        node = tree.graph.nodes[int(item.nodes[0])]
        is_layer = node.scope != item.outer and node.kind == "operator"
        if is_layer:
            return node.scope.rpartition("/")[2]
        if is_traced(tree.graph, node):  # It is named after a number, or some variable.
            return node.op.partition("::")[2]
        if node.port:
            return node.port
        return node.label if node.scope else node.name.lstrip("/") or node.name
    path = item.scope[len(item.outer) :].lstrip("/")
    return path if len(path) <= MAX_LABEL_CHARS else "…/" * ("/" in path) + path.rpartition("/")[2]


def label(tree: Tree, item: Item, tensor_of: TensorOf) -> Label:
    nodes = tree.graph.nodes
    name = shorten(name_of(tree, item))
    if item.kind == "node":
        return _node_label(tree, int(item.nodes[0]), name, tensor_of)
    facts = plural(len(item.nodes), "node")
    if parameters := tree.parameters[item.nodes].sum():
        facts += f" · {'≥ ' * bool(tree.more_weights[item.nodes].any())}{rounded(parameters, 'weights')}"
    repeats = item.span[1].repeats if item.span and item.kind == "fold" else 1
    one = item.nodes[: len(item.nodes) // repeats]
    is_layer = len(one) <= MAX_COLOURED_LAYER_NODES
    colour = layer_colour(nodes[index] for index in one) if is_layer else NEUTRAL
    # The names of single operators say little, so a group of them tells its types too.
    is_loose = item.span and all(nodes[index].scope == item.scope for index in item.nodes[[0, -1]])
    return Label(name, [facts, _types_line(tree, one)] if is_loose else [facts], colour, repeats)


def _types_line(tree: Tree, nodes: Indices) -> str:
    counts = np.bincount(tree.wiring.op_numbers[nodes])
    common = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MAX_TYPES)]
    return ", ".join(f"{counts[op]:,} {shorten(tree.wiring.ops[op], 18)}" for op in common)


def _node_label(tree: Tree, index: int, name: str, tensor_of: TensorOf) -> Label:
    node = tree.graph.nodes[index]
    if node.kind != "operator":
        return Label(
            name, [shorten(_value(node) or _type_text(tensor_of(index, 0)) or node.op)], node_colour(node)
        )
    lines = [] if _says_only(name, node.op) else [name]
    lines += _held_lines(tree, index, tensor_of)
    if node.op.startswith("aten::"):
        attrs = node.attrs
        settings = [f"{key} {_compact(attrs[key])}" for key in _SHOWN_SETTINGS if key in attrs]
        lines += filter(None, [shorten(", ".join(each for each in settings if each not in _USUAL_SETTINGS))])
    if node.parameters:
        lines.append("≥ " * node.more_weights + rounded(node.parameters, "weights"))
    return Label(shorten(node.op), lines, node_colour(node))


def _compact(sizes: str) -> str:
    """One number for sizes that are all the same."""
    parts = sizes.strip("[]").split(", ")
    return parts[0] if len(set(parts)) == 1 else "×".join(parts)


def _says_only(name: str, op: str) -> bool:
    """Whether a name is just the type and a number, as in `Relu_3`, `node_relu` or `ReLU-op7`."""
    return _AUTOMATIC.sub("", name).casefold() in ("", op.rpartition(":")[2].casefold())


def _type_text(tensor: Tensor) -> str:
    return f"{tensor.dtype} {shape_text(tensor)}".strip()


def _value(node: Node) -> str:
    return node.attrs.get("value", "") if node.kind == "constant" else ""


def _held_lines(tree: Tree, index: int, tensor_of: TensorOf) -> list[str]:
    """An operator's hidden weights with their shapes, and the values of its constants if they are few."""
    first, last = np.searchsorted(tree.shown.held.heads, [index, index + 1])
    lines, values = [], []
    for tail in tree.shown.held.tails[first:last][:MAX_HELD_READ].tolist():
        node, tensor = tree.graph.nodes[tail], tensor_of(tail, 0)
        if node.kind == "constant":
            values.append(_TYPE_PREFIX.sub("", _value(node)))
        elif tensor.shape:
            name = (
                node.attrs.get("name", "") if node.op == "prim::GetAttr" else re.split("[./]", node.name)[-1]
            )
            lines.append(f"{'weight' if _NAMELESS.match(name) else shorten(name, 14)} {shape_text(tensor)}")
    listed = ", ".join(values)
    if all(values) and 0 < len(values) <= MAX_VALUES and len(listed) <= MAX_LABEL_CHARS // 2:
        lines.append(shorten(listed))
    return lines[:MAX_HELD_LINES]
