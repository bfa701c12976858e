"""List the graphs, draw a view of one, and search it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from mindview.errors import MindViewError
from mindview.graphs.view.colours import node_colour
from mindview.graphs.view.labels import name_of, shorten
from mindview.graphs.view.overlays import Overlay
from mindview.graphs.view.picture import Direction, Picture, Switch
from mindview.graphs.view.scene import compose
from mindview.graphs.view.search import find_nodes, matching_tensor
from mindview.graphs.view.tree import Item
from mindview.graphs.view.viewpoint import choose
from mindview.logs.folder import Logs
from mindview.queries.graphs.sources import explore, sources_of
from mindview.readers.graph_formats import GRAPH_FORMATS

MAX_OPEN_GROUPS = 2_000
MAX_SEARCH_CHARS = 1_000
MAX_HITS = 1_000


class GraphEntry(Struct, frozen=True):
    id: str
    run: str
    name: str
    format: str
    format_title: str
    file: str


class NoGraph(Struct, frozen=True):
    run: str
    name: str
    message: str


class GraphList(Struct, frozen=True):
    graphs: list[GraphEntry]
    unreadable: list[NoGraph]


class Crumb(Struct, frozen=True):
    id: str
    title: str


class GraphView(Struct, frozen=True):
    """`root`, `open` and `show` are as drawn, with what it took to bring the selection into sight."""

    picture: Picture
    root: str
    open: list[str]
    show: list[Switch]
    trail: list[Crumb]  # The groups around the picture, outermost first.
    selected: str | None  # The id of the box that stands for `node` or `group`.
    selected_trail: list[Crumb]  # The groups around that box.
    switches: dict[str, int]  # How many nodes are behind each switch.
    inferring: bool  # Shapes are being inferred. Ask again with `wait` to get them.
    open_sizes: list[str]  # The named sizes of the inputs, which `input_shape` can fix.


class GraphHit(Struct, frozen=True):
    name: str
    op: str
    colour: str
    hidden: bool
    tensor: str  # The tensor whose name matched, if the node's own did not.


class GraphHits(Struct, frozen=True):
    count: int
    hits: list[GraphHit]


def graphs(logs: Logs, run: Sequence[str] = ()) -> GraphList:
    """The graphs of the named runs, or of all, and the files that look like graphs but are not."""
    answer = GraphList([], [])
    for each in logs.runs(run):
        for graph_id, source in sources_of(logs, each).items():
            if source.format:
                title = GRAPH_FORMATS[source.format].title
                answer.graphs.append(
                    GraphEntry(graph_id, each.name, source.name, source.format, title, source.file.name)
                )
            else:
                message = f"{source.name} is not a model graph in any format that MindView reads."
                answer.unreadable.append(NoGraph(each.name, source.name, message))
    return answer


def layout(
    logs: Logs,
    id: str,
    root: str = "",
    open: Annotated[Sequence[str], Meta(max_length=MAX_OPEN_GROUPS)] = ("auto",),
    show: Sequence[Switch] = (),
    fold: bool = True,
    node: str | None = None,
    group: str | None = None,
    trace: Direction | None = None,
    shapes: bool = False,
    input_shape: Sequence[str] = (),
    part: int | None = None,
    before: str | None = None,
    after: str | None = None,
    costs: bool = False,
    wait: bool = False,
) -> GraphView:
    """Boxes and arrows for one view of a graph.

    `root` and `open` are ids of boxes; `auto` opens down to the model's layers, and `all` as much as fits.
    The path to `node` (a name) or
    `group` (an id) is opened too. `trace` marks what is connected to it, `shapes` marks the shape analysis,
    and `before` or `after` (another graph's id) mark what differs from that graph. `costs` adds each box's
    weights and FLOPs. A plain view does not `wait` for shape inference.
    """
    explorer = explore(logs, id)
    index = None if node is None else explorer.indices.get(node)
    if index is not None:
        show = explorer.switches_to_see(index, show, fold)
    tree = explorer.tree(show, fold)
    target = tree.find(group) if group else None
    if index is not None:
        target = tree.path_to(int(tree.shown.hosts[index]))
    view = choose(tree, root, open, target)

    overlay = Overlay()
    if shapes:
        overlay.add_shapes(explorer, tree, explorer.analysis(input_shape), part)
    if costs:
        overlay.costs = explorer.costs(input_shape).by_host(tree.shown.hosts)
    types = explorer.types(input_shape) if explorer.has_types(input_shape, wait) else None
    inferring = not types and explorer.infers_unasked
    if target and trace:
        overlay.add_trace(tree, target[-1], trace)
    if before:
        diff = explorer.changes_since(explore(logs, before))
        overlay.add_diff(explorer, tree, {"added": diff.added, "changed": diff.changed})
    elif after:
        diff = explore(logs, after).changes_since(explorer)
        changed = [change.name_before for change in diff.changes]
        overlay.add_diff(explorer, tree, {"removed": diff.removed, "changed": changed})
    picture = compose(tree, view, overlay, types.tensor if types else explorer.graph.tensor, logs.results)
    picture.notes.extend(types.notes if types else ())
    if inferring:
        explorer.start_inference()  # Only now, so that it takes no time from this view.

    def crumbs(path: Sequence[Item]) -> list[Crumb]:
        return [Crumb(item.id, shorten(name_of(tree, item))) for item in path]

    return GraphView(
        picture,
        view.trail[-1].id,
        [box.id for box in picture.boxes if box.open],
        list(dict.fromkeys(show)),
        crumbs(view.trail[1:]),
        target[-1].id if target else None,
        crumbs(target[len(view.trail) : -1] if target else ()),
        {switch: int(nodes.sum()) for switch, nodes in explorer.wiring.behind.items()},
        inferring,
        explorer.open_sizes,
    )


def search(
    logs: Logs,
    id: str,
    q: Annotated[str, Meta(max_length=MAX_SEARCH_CHARS)],
    regex: bool = False,
    show: Sequence[Switch] = (),
    limit: Annotated[int, Meta(ge=1, le=MAX_HITS)] = 100,
) -> GraphHits:
    """The nodes whose name, type, scope or tensors hold all the words or match the pattern, in any case."""
    explorer = explore(logs, id)
    tree = explorer.tree(show)
    found = find_nodes(tree, explorer.words(), q, regex)
    hits = [(tree.graph.nodes[index], bool(tree.shown.hosts[index] < 0)) for index in found[:limit]]
    return GraphHits(
        len(found),
        [
            GraphHit(node.name, node.op, node_colour(node), hidden, matching_tensor(node, q, regex))
            for node, hidden in hits
        ],
    )


def preload(logs: Logs) -> None:
    """When all there is to see is one graph file, work out its first view while the browser is starting."""
    with suppress(MindViewError):  # The page's own request reports it.
        for graph in graphs(logs).graphs:
            layout(logs, graph.id)
