"""A run's graphs, under the tags that MindInsight gives them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from mindview.graphs.model import Graph
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.queries.graphs.sources import sources_of
from mindview.readers.formats import GRAPH_KINDS
from mindview.readers.records import Item, SourceFile
from mindview.store.run import Run


class GraphSource(NamedTuple):
    key: Hashable  # Stays the same while a log merely grows.
    read: Callable[[], Graph]


def graph_files(run: Run) -> list[SourceFile]:
    """Other formats are offered only in a folder that MindInsight passes over."""
    files = [file for file in run.files if file.format == "graph"]
    known = [file for file in files if file.name.endswith(".pb")]
    return known if known or run.format == "mindspore" else files


def graph_tags(logs: Logs, run: Run, mode: str) -> dict[str, GraphSource]:
    """Of a MindSpore run's summary files, the normal mode offers only the last with a graph."""
    logged, offered = _logged(logs, run), graph_files(run)
    sources = sources_of(logs, run).values() if offered else ()
    files = {each.name: GraphSource(*each.open()) for each in sources if each.format and each.file in offered}
    if mode == "optimize":
        return {f"{tag} (optimized)": source for tag, source in (logged | files).items()}
    return dict(list(logged.items())[-1:] if run.format == "mindspore" else logged) | files


@remembered
def _logged(logs: Logs, run: Run) -> dict[str, GraphSource]:
    def read(kind: str, item: Item) -> Graph:
        from mindview.graphs.formats import read_event

        return read_event(item.file.format, kind, logs.payload(item), f"the graph in {item.file.name}")

    return {
        f"{item.file.name} ({tag})" if tag else item.file.name: GraphSource(
            (item.file.path, item.file.inode, item.offset, item.wall_time), partial(read, kind, item)
        )
        for tag, kind in run.keys
        if kind in GRAPH_KINDS
        for item in logs.items(run, tag, kind)
    }
