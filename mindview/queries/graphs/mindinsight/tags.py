"""A run's graphs, under the tags that MindInsight gives them."""

from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.queries.graphs.sources import GraphSource, event_source, graph_items, sources_of
from mindview.readers.formats import GRAPH_KINDS
from mindview.readers.records import SourceFile
from mindview.store.run import Run


def graph_files(run: Run) -> list[SourceFile]:
    """Other formats are offered only in a folder that MindInsight passes over."""
    files = [file for file in run.files if file.format == "graph"]
    known = [file for file in files if file.name.endswith(".pb")]
    return known if known or run.format == "mindspore" else files


def graph_tags(logs: Logs, run: Run, mode: str) -> dict[str, GraphSource]:
    """Of a MindSpore run's summary files, the normal mode offers only the last with a graph."""
    logged, offered = _logged(logs, run), graph_files(run)
    sources = sources_of(logs, run).values() if offered else ()
    files = {each.name: each for each in sources if each.format and each.file in offered}
    if mode == "optimize":
        return {f"{tag} (optimized)": source for tag, source in (logged | files).items()}
    return dict(list(logged.items())[-1:] if run.format == "mindspore" else logged) | files


@remembered
def _logged(logs: Logs, run: Run) -> dict[str, GraphSource]:
    return {
        f"{item.file.name} ({tag})" if tag else item.file.name: event_source(logs, run, tag, kind, item)
        for tag, kind in run.keys
        if kind in GRAPH_KINDS
        for item in graph_items(logs, run, tag, kind)
    }
