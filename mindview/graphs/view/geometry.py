"""What a layout engine is given and what it returns. Units are pixels, and y grows downwards."""

from msgspec import Struct

Point = tuple[float, float]
Curve = list[Point]  # A start, then three points for each cubic Bézier segment.

RANK_GAP = 38
BOX_GAP = 22


class Link(Struct, frozen=True):
    """An arrow between two boxes. `tail_x` and `head_x` pin an end at that distance from its box's left."""

    tail: int
    head: int
    tail_x: int | None = None
    head_x: int | None = None


class Diagram(Struct, frozen=True):
    """Boxes to be placed, in running order, and their links. With no text, equal layers share a layout."""

    sizes: tuple[tuple[int, int], ...]
    links: tuple[Link, ...]
    top: tuple[int, ...] = ()  # Boxes that make up the first row.
    bottom: tuple[int, ...] = ()


class Layout(Struct, frozen=True):
    width: float
    height: float
    corners: list[Point]
    curves: list[Curve]
    simplified: bool = False


def downward_curve(start: Point, end: Point) -> Curve:
    """A curve that leaves downwards and arrives from above."""
    bend = max((end[1] - start[1]) / 2, RANK_GAP / 2 if end[1] > start[1] else RANK_GAP * 2)
    return [start, (start[0], start[1] + bend), (end[0], end[1] - bend), end]


def link_ends(link: Link, sizes: tuple[tuple[int, int], ...], corners: list[Point]) -> tuple[Point, Point]:
    (tail_left, tail_top), (tail_width, tail_height) = corners[link.tail], sizes[link.tail]
    (head_left, head_top), (head_width, _) = corners[link.head], sizes[link.head]
    return (
        (tail_left + (tail_width / 2 if link.tail_x is None else link.tail_x), tail_top + tail_height),
        (head_left + (head_width / 2 if link.head_x is None else link.head_x), head_top),
    )


def ranks(count: int, pairs: list[tuple[int, int]]) -> list[int]:
    """The row of each box. Boxes are numbered in running order, so a pair that goes back closes a cycle."""
    rank = [0] * count
    fed = {head for tail, head in pairs if tail < head}
    nearest_user: dict[int, int] = {}
    for tail, head in sorted(pairs):
        if tail < head:
            rank[head] = max(rank[head], rank[tail] + 1)
    for tail, head in pairs:
        if tail < head and tail not in fed:
            nearest_user[tail] = min(nearest_user.get(tail, count), rank[head])
    for source, user_rank in nearest_user.items():
        rank[source] = user_rank - 1
    return rank
