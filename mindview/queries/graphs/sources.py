"""Find the graphs of each run, and parse them."""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from mindview.errors import LOG_CHANGED, BadInput, MindViewError, NotFound, TooLarge
from mindview.graphs.importers.logs import holds_graph
from mindview.graphs.model import Graph
from mindview.graphs.read import read_event, read_file
from mindview.graphs.view.dot_pool import POOL
from mindview.graphs.view.explorer import Explorer
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.queries.graphs.pipeline import dataset_graph
from mindview.readers.formats import GRAPH_KINDS
from mindview.readers.glimpse import Glimpse
from mindview.readers.graph_formats import EVENT_FORMATS, sniff
from mindview.readers.records import Item, Problem, SourceFile
from mindview.store.run import Run

T = TypeVar("T")

BYTES_PER_NODE = 1_500  # Of a parsed graph, with its messages.
MAX_REPORTED_WARNINGS = 10
EVENT_NAMES = {"graph": "Graph", "meta_graph": "Graph", "keras_model": "Keras model"}


class GraphSource(Struct, frozen=True):
    name: str
    format: str | None  # None for a file that is no graph.
    file: SourceFile
    key: Callable[[], Hashable]  # Changes with the graph's content, and not when a log merely grows.
    read: Callable[[], Graph]


def _files(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    def source(file: SourceFile) -> GraphSource:
        with logs.open(file) as opened:
            format = sniff(Glimpse(file.name, file.size, opened.read))
        return GraphSource(
            file.name, format, file, lambda: file, lambda: read_file(logs.local_path(file), file.name)
        )

    for file in run.files:
        if file.format == "graph":
            with suppress(OSError):  # The loader warns of a file that cannot be read.
                yield f"file/{file.name}", source(file)


def graph_items(logs: Logs, run: Run, tag: str, kind: str, newest_first: bool = False) -> Iterator[Item]:
    """Without the traces that hold no graph."""

    def has_graph(item: Item) -> bool:
        return logs.results.get((holds_graph, item), lambda: holds_graph(kind, logs.payload(item)))

    items = run.items(tag, kind)[:: -1 if newest_first else 1]
    return (item for item in items if kind != "run_metadata" or has_graph(item))


def event_source(logs: Logs, run: Run, tag: str, kind: str, item: Item) -> GraphSource:
    file = item.file
    return GraphSource(
        EVENT_NAMES.get(kind) or f"Trace {tag}",
        EVENT_FORMATS.get((file.format, kind)),
        file,
        lambda: (
            file.format,
            kind,
            logs.remember(run, item, lambda: hashlib.blake2b(logs.payload(item)).digest()),
        ),
        lambda: read_event(file.format, kind, logs.payload(item), f"the graph in {file.name}"),
    )


def _events(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    """A run has one graph, one Keras model and one trace per tag: a newer one replaces the older."""
    writes = [
        (item, tag, kind)
        for tag, kind in run.keys
        if kind in GRAPH_KINDS
        for item in islice(graph_items(logs, run, tag, kind, newest_first=True), 1)
    ]
    paths = [file.path for file in run.files]
    for item, tag, kind in sorted(
        writes, key=lambda write: (paths.index(write[0].file.path), write[0].offset)
    ):
        source = event_source(logs, run, tag, kind, item)
        yield f"event/{source.name}", source


def _pipeline(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    """MindSpore's dataset graph."""

    def read() -> Graph:
        if not (graph := dataset_graph(logs, run)):
            raise BadInput("The dataset graph is malformed.", "bad_graph")
        return graph

    if items := run.items("", "dataset_graph"):
        yield "dataset", GraphSource("Dataset pipeline", "dataset", items[-1].file, lambda: items[-1], read)


FINDERS = (_events, _files, _pipeline)


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=6).hexdigest()


@remembered
def sources_of(logs: Logs, run: Run) -> dict[str, GraphSource]:
    """By id. An id depends only on the run's name and the graph's, so links outlive new versions."""
    found = (pair for find in FINDERS for pair in find(logs, run))
    return {f"{_digest(run.name)}-{_digest(key)}": source for key, source in found}


def explore(logs: Logs, graph_id: str) -> Explorer:
    """The graph with this id, parsed at most once while the cache holds it."""
    logs.wait_until_listed()
    prefix = graph_id.partition("-")[0]
    for name in logs.snapshot().runs:
        if _digest(name) == prefix and (source := sources_of(logs, logs.run(name)).get(graph_id)):
            POOL.warm()
            return _explorer(logs, name, source)
    raise NotFound(f"There is no graph with the id {graph_id[:100]!r}.", "unknown_graph")


def parsed(logs: Logs, source: GraphSource, use: Hashable, make: Callable[[Graph], T]) -> T:
    """What `make` gives for a graph. A refusal is kept too, as it can take as long to find."""

    def parse() -> tuple[T | MindViewError, int]:
        try:
            graph = source.read()
            return make(graph), BYTES_PER_NODE * len(graph.nodes)
        except (BadInput, TooLarge) as error:
            if error.code == LOG_CHANGED:
                raise
            return error.fresh(), 0

    result, _ = logs.models.get((source.key(), use), parse, weigh=lambda made: made[1])
    if isinstance(result, MindViewError):
        raise result.fresh()
    return result


def _explorer(logs: Logs, run: str, source: GraphSource) -> Explorer:
    def report(message: str) -> str:
        message = message if source.file.name in message else f"{source.file.name}: {message}"
        if source.format:  # Otherwise the loader has said so already.
            logs.report(Problem(run, source.file.name, None, message))
        return message

    try:
        explorer = parsed(logs, source, "explorer", lambda graph: Explorer(graph, logs.models, source.key()))
    except (BadInput, TooLarge) as error:
        raise error if error.code == LOG_CHANGED else error.fresh(report(str(error))) from None
    for warning in explorer.graph.warnings[:MAX_REPORTED_WARNINGS]:
        report(warning)
    return explorer
