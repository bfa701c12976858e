"""What the commands need to ask about a graph file, which lies in no log folder."""

from mindview.graphs.costs.text import in_short, rounded
from mindview.graphs.costs.totals import MEASURES
from mindview.graphs.diff.report import Diff, Difference
from mindview.graphs.read import read_file
from mindview.graphs.shapes.split import ALL_DYNAMIC, MIN_STATIC_OPS
from mindview.graphs.shapes.text import as_markdown, as_text
from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.layers import Layers
from mindview.graphs.view.svg import picture_svg, whole_picture
from mindview.readers.graph_formats import GRAPH_FORMATS

__all__ = [
    "ALL_DYNAMIC", "GRAPH_FORMATS", "MEASURES", "MIN_STATIC_OPS", "Diff", "Difference", "Explorer", "Layers",
    "as_markdown", "as_text", "in_short", "picture_svg", "read_file", "rounded", "whole_picture",
]  # fmt: skip
