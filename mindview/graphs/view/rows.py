"""The cheap layout: boxes in rows by rank, each row ordered by where its inputs come from."""

from collections import defaultdict

from mindview.graphs.view.geometry import (
    BOX_GAP,
    RANK_GAP,
    Diagram,
    Layout,
    Point,
    downward_curve,
    link_ends,
    ranks,
)


def lay_out_in_rows(diagram: Diagram) -> Layout:
    sizes = diagram.sizes
    rank = ranks(len(sizes), [(link.tail, link.head) for link in diagram.links])
    for box in diagram.top:
        rank[box] = -1
    for box in diagram.bottom:
        rank[box] = len(sizes)
    rows, feeders = defaultdict(list), defaultdict(list)
    for box, row_number in enumerate(rank):
        rows[row_number].append(box)
    for link in diagram.links:
        feeders[link.head].append(link.tail)

    row_widths = {key: sum(sizes[box][0] + BOX_GAP for box in row) - BOX_GAP for key, row in rows.items()}
    width = max(row_widths.values(), default=0)
    corners: list[Point] = [(width / 2, 0.0)] * len(sizes)

    def pull(box: int) -> float:
        return sum(corners[tail][0] + sizes[tail][0] / 2 for tail in feeders[box]) / (len(feeders[box]) or 1)

    y = 0.0
    for key in sorted(rows):
        x = (width - row_widths[key]) / 2
        for box in sorted(rows[key], key=pull):
            corners[box] = (x, y)
            x += sizes[box][0] + BOX_GAP
        y += max(sizes[box][1] for box in rows[key]) + RANK_GAP
    curves = [downward_curve(*link_ends(link, sizes, corners)) for link in diagram.links]
    return Layout(width, max(y - RANK_GAP, 0), corners, curves, simplified=True)
