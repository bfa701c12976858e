"""Place boxes with Graphviz's `dot`, or in plain rows when that fails or takes too long."""

from collections import defaultdict
from typing import Any

import graphviz
import msgspec

from mindview.cache import Cache
from mindview.graphs.view.dot_pool import POOL, Busy
from mindview.graphs.view.geometry import (
    BOX_GAP,
    RANK_GAP,
    Curve,
    Diagram,
    Layout,
    Point,
    downward_curve,
    link_ends,
)
from mindview.graphs.view.rows import lay_out_in_rows

MAX_TABLE_PX = 65_535  # Graphviz keeps a table cell's size in 16 bits.
PX_PER_INCH = 72


def lay_out(diagram: Diagram, deadline: float, cache: Cache) -> Layout:
    """`deadline` is on the monotonic clock; once it has passed, only the cache and the rows are used."""

    def solve() -> Layout:
        answer = POOL.run(_write_dot(diagram), deadline)
        return _read_answer(diagram, msgspec.json.decode(answer)) if answer else lay_out_in_rows(diagram)

    try:
        return cache.get(diagram, solve)
    except Busy:
        return lay_out_in_rows(diagram)


def why_simplified() -> str:
    if POOL.failure:
        return (
            f"Graphviz cannot start ({POOL.failure}), so this graph has a simpler layout. On Debian or "
            "Ubuntu, install libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1, and start MindView again."
        )
    return "Graphviz took too long on a part of this graph, so that part has a simpler layout."


def _write_dot(diagram: Diagram) -> str:
    """Only numbers go into the DOT, so no name can upset Graphviz."""
    pins: dict[int, set[int]] = defaultdict(set)

    def end(box: int, x: int | None, side: str) -> str:
        if x is None or max(diagram.sizes[box]) > MAX_TABLE_PX:
            return str(box)
        pins[box].add(x)
        return f"{box}:p{x}:{side}"

    ends = [(end(link.tail, link.tail_x, "s"), end(link.head, link.head_x, "n")) for link in diagram.links]
    dot = graphviz.Digraph(
        node_attr={"shape": "box", "fixedsize": "true", "label": ""}, edge_attr={"dir": "none"}
    )
    dot.attr(ranksep=f"{RANK_GAP / PX_PER_INCH:.3f}", nodesep=f"{BOX_GAP / PX_PER_INCH:.3f}", nslimit="20")
    for box, size in enumerate(diagram.sizes):
        dot.node(str(box), **_box_attributes(size, pins.get(box)))
    for rank, row in ("source", diagram.top), ("sink", diagram.bottom):
        if row:
            dot.subgraph(graphviz.Digraph(graph_attr={"rank": rank}, body=[f"{box} " for box in row]))
    for number, (tail, head) in enumerate(ends):
        dot.edge(tail, head, id=str(number))
    return " ".join(dot.source.split())


def _box_attributes(size: tuple[int, int], pins: set[int] | None) -> dict[str, str]:
    width, height = size
    if not pins:
        return {"width": f"{width / PX_PER_INCH:.4f}", "height": f"{height / PX_PER_INCH:.4f}"}
    # A table is the only shape whose ports can be put at exact places: each pin is a cell one pixel wide.
    cells, left = [], 0
    for x in [*sorted(pins), width]:
        if x > left:
            cells.append(f'<td width="{x - left}" height="{height}"></td>')
        if x in pins:
            cells.append(f'<td width="1" port="p{x}"></td>')
        left = x + 1
    table = f'<table border="0" cellspacing="0" cellpadding="0"><tr>{"".join(cells)}</tr></table>'
    return {"shape": "plain", "fixedsize": "false", "label": f"<{table}>"}


def _read_answer(diagram: Diagram, answer: dict[str, Any]) -> Layout:
    _, _, width, height = map(float, answer["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")
        return float(x), height - float(y)

    centres = {int(box["name"]): point(box["pos"]) for box in answer.get("objects", ()) if "pos" in box}
    corners = [(centres[box][0] - w / 2, centres[box][1] - h / 2) for box, (w, h) in enumerate(diagram.sizes)]
    routes = {int(edge["id"]): edge.get("pos", "") for edge in answer.get("edges", ())}
    curves: list[Curve] = []
    for number, link in enumerate(diagram.links):
        start, end = link_ends(link, diagram.sizes, corners)
        # Graphviz now and then gives up on routing an edge.
        curve = [point(text) for text in routes[number].split(";")[0].split()] or downward_curve(start, end)
        if link.tail_x is not None:
            curve[0] = start
        if link.head_x is not None:
            curve[-1] = end
        curves.append(curve)
    return Layout(width, height, corners, curves)
