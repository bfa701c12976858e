"""A graph's nodes: those of one scope, all below it, the way down to one, and those that a search finds."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from flask import request

from mindview.errors import LOG_CHANGED, BadInput, TooLarge
from mindview.queries.folder import Logs
from mindview.queries.graphs.mindinsight import spelling
from mindview.queries.graphs.mindinsight.scopes import CONSTANT, MIN_GROUP, Box, ScopedGraph, scopes_above
from mindview.queries.graphs.mindinsight.tags import graph_tags
from mindview.queries.graphs.sources import parsed
from mindview.web.compat import plain_json
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.folders import job_run
from mindview.web.mindinsight.parameters import one_of, page, required

DEFAULT_HITS, MAX_HITS = 100, 1000


class Link(NamedTuple):
    """An edge, as the box at one end of it sees it."""

    far: Box
    source: Box
    control: bool


def nodes(logs: Logs) -> object:
    graph = _graph(logs)
    return plain_json({"nodes": _children(graph, _known(graph, request.args.get("name", "")))})


def all_nodes(logs: Logs) -> object:
    graph = _graph(logs)

    def leaves(scope: str) -> Iterator[Box]:
        for box in graph.children.get(scope, ()):
            yield from [box] if box.node else leaves(box.name)

    below = leaves(_known(graph, request.args.get("name", "")))
    return plain_json({"all_nodes_detail": [_describe(graph, box) for box in below]})


def single_node(logs: Logs) -> object:
    graph = _graph(logs)
    nested: dict[str, object] = {}
    for scope in reversed(["", *scopes_above(_known(graph, required("name")))]):
        nested = {"scope_name": scope, "nodes": _children(graph, scope), "children": nested}
    return plain_json(nested)


def names(logs: Logs) -> object:
    """The text must end in a name's last part. A scope that matches takes the place of earlier hits in it."""
    graph, wanted = _graph(logs), page(DEFAULT_HITS, MAX_HITS)
    text = request.args.get("search", "").lower()
    hits = [
        box for name, box in graph.boxes.items() if text not in ("", "/") and _ends_with(name.lower(), text)
    ]
    tree: dict[Box, Any] = {}
    for hit in hits[wanted]:
        level, dynamic = tree, _is_dynamic(hit)
        for scope in scopes_above(hit.name):
            level = level.setdefault(graph.boxes[scope], (dynamic, {}))[1]
        level[hit] = dynamic, {}
    return plain_json({"nodes": _hit_tree(tree)})


def _ends_with(name: str, text: str) -> bool:
    start = name.rfind(text)
    return start >= 0 and "/" not in name[start + len(text) :]


def _hit_tree(level: Mapping[Box, Any]) -> list[object]:
    return [
        {"name": box.name, "type": box.type, "is_dynamic_shape_node": dynamic, "nodes": _hit_tree(below)}
        for box, (dynamic, below) in level.items()
    ]


def _graph(logs: Logs) -> ScopedGraph:
    mode = one_of("mode", request.args.get("mode", "normal"), MIN_GROUP)
    sources = graph_tags(logs, job_run(logs, train_id := required("train_id")), mode)
    tag = request.args.get("tag", min(sources, default=""))
    if not (source := sources.get(tag)):
        raise Refusal(Code.NO_GRAPH, f"{train_id} has no graph{f' {tag!r}' if tag else ''} in {mode} mode.")
    try:
        return parsed(logs, source, mode, lambda graph: ScopedGraph(graph, mode))
    except (BadInput, TooLarge) as error:
        raise error if error.code == LOG_CHANGED else Refusal(Code.NO_GRAPH, str(error)) from None


def _known(graph: ScopedGraph, name: str) -> str:
    if name and name not in graph.boxes:
        raise Refusal(Code.NO_NODE, f"The graph has no node {name!r}.")
    return name


def _children(graph: ScopedGraph, scope: str) -> list[object]:
    return [_describe(graph, box) for box in graph.children.get(scope, ())]


def _links(box: Box) -> tuple[list[Link], list[Link]]:
    """Inputs and outputs. Those of a scope are the edges that cross its border, unless from a constant."""
    leaves = box.leaves or [box]
    inputs = [Link(far, far, control) for leaf in leaves for far, control in leaf.inputs.items()]
    outputs = [Link(far, leaf, control) for leaf in leaves for far, control in leaf.users.items()]
    if box.node:
        return inputs, outputs
    inside = set(leaves)
    return (
        [link for link in inputs if link.far not in inside and link.far.type != CONSTANT],
        [link for link in outputs if link.far not in inside],
    )


def _is_dynamic(box: Box) -> bool:
    return box.dynamic or any(link.source.output.dynamic for links in _links(box) for link in links)


def _describe(graph: ScopedGraph, box: Box) -> object:
    inputs, outputs = _links(box)
    return {
        "name": box.name,
        "type": box.type,
        "attr": spelling.attributes_of(box.node) if box.node else {},
        "input": {link.far.name: _edge(link, link.far.apart) for link in inputs},
        "output": {link.far.name: _edge(link, False) for link in outputs},
        "proxy_input": _proxies(box.proxy_inputs),
        "proxy_output": _proxies(box.proxy_users),
        "output_i": spelling.output_number(box.node) if box.node else 0,
        "subnode_count": len(graph.children.get(box.name, ())),
        "independent_layout": box.apart,
        "is_dynamic_shape_node": _is_dynamic(box),
        "stack_info": [],
    }


def _edge(link: Link, apart: bool) -> object:
    shapes, data_type = link.source.output
    edge_type = _edge_type(link.control)
    return {"shape": shapes, "data_type": data_type, "edge_type": edge_type, "independent_layout": apart}


def _proxies(edges: Mapping[Box, bool]) -> object:
    return {far.name: {"edge_type": _edge_type(control)} for far, control in edges.items()}


def _edge_type(control: bool) -> str:
    return "control" if control else "data"
