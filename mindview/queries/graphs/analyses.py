"""Compare two graphs, and analyse the shapes of one."""

from collections.abc import Sequence
from typing import Literal

from mindview.graphs.diff.report import Diff
from mindview.graphs.shapes.report import Report
from mindview.graphs.shapes.text import as_markdown, as_text
from mindview.logs.folder import Logs
from mindview.queries.download import Download
from mindview.queries.graphs.sources import explore


def diff(logs: Logs, before: str, after: str) -> Diff:
    """The nodes that were added, removed and changed between two graphs, which are given by their ids."""
    return explore(logs, after).changes_since(explore(logs, before))


def shapes(logs: Logs, id: str, input_shape: Sequence[str] = ()) -> Report:
    """The scenario table, the causes of dynamic shapes, and the static and dynamic subgraphs.

    Each `input_shape`, such as `x:1,128` or `batch=1`, fixes an input's dimensions or a named size.
    """
    return explore(logs, id).analysis(input_shape).report


def shapes_text(
    logs: Logs, id: str, input_shape: Sequence[str] = (), format: Literal["text", "markdown"] = "text"
) -> Download:
    """The shape analysis as `mindview shapes` prints it."""
    write, filename = (as_text, "shapes.txt") if format == "text" else (as_markdown, "shapes.md")
    text = write(shapes(logs, id, input_shape))
    return Download(text.encode(errors="replace"), "text/plain; charset=utf-8", filename)
