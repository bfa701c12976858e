"""Ask about a graph file that a command is given, which lies in no log folder."""

from collections import Counter

from mindview.graphs.diff.report import Diff, Difference
from mindview.graphs.model import Graph
from mindview.graphs.read import read_file
from mindview.graphs.shapes.split import ALL_DYNAMIC, MIN_STATIC_OPS
from mindview.graphs.shapes.text import as_markdown, as_text
from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.svg import picture_svg, whole_picture
from mindview.readers.graph_formats import GRAPH_FORMATS

__all__ = [
    "ALL_DYNAMIC", "GRAPH_FORMATS", "MIN_STATIC_OPS", "Diff", "Difference", "Explorer", "Graph",
    "as_markdown", "as_text", "picture_svg", "ports", "read_file", "summary", "whole_picture",
]  # fmt: skip


def summary(graph: Graph) -> dict[str, object]:
    kinds = Counter(node.kind for node in graph.nodes)
    return {
        "format": graph.format,
        "name": graph.name,
        "ops": sum(graph.op_types.values()),
        "op_types": graph.op_types,
        "parameters": kinds["parameter"],
        "constants": kinds["constant"],
        "weights": sum(node.parameters for node in graph.nodes),
        "subgraphs": len(graph.subgraphs) - 1,
        "inputs": ports(graph, "input"),
        "outputs": ports(graph, "output"),
        "attributes": graph.attrs,
        "warnings": graph.warnings,
    }


def ports(graph: Graph, kind: str) -> dict[str, str]:
    return {node.name: str(node.output(0)) for node in graph.nodes if node.kind == kind and not node.subgraph}
