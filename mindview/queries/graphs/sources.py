"""Find the graphs of each run, and keep the last few of them parsed."""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from msgspec import Struct

from mindview.errors import BadInput, MindViewError, NotFound, TooLarge
from mindview.loading.sources import read_at
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.memo import Memo
from mindview.queries.graphs.pipeline import dataset_graph
from mindview.readers.formats import GRAPH_KINDS
from mindview.readers.records import Item, Problem, SourceFile
from mindview.store.run import Run

if TYPE_CHECKING:
    from mindview.graphs.model import Graph
    from mindview.graphs.view.explorer import Explorer

DATASET = "dataset"  # The format of a run's data pipeline.
MAX_PARSED_GRAPHS = 4
MAX_REPORTED_WARNINGS = 10
EVENT_NAMES = {"graph": "Graph", "meta_graph": "Graph", "keras_model": "Keras model"}

_parsed: "Memo[Explorer | BadInput | TooLarge]" = Memo(MAX_PARSED_GRAPHS)


class GraphSource(Struct, frozen=True):
    """Where one graph is. `open` gives a key that changes with its content, and a function that parses it."""

    name: str
    format: str | None  # None for a file that is no graph.
    file: SourceFile
    open: "Callable[[], tuple[Hashable, Callable[[], Graph]]]"


def _files(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    from mindview.graphs.detect import HEAD_BYTES, sniff

    def open_file(file: SourceFile) -> "tuple[Hashable, Callable[[], Graph]]":
        from mindview.graphs.formats import read_file

        return file.stamp, lambda: read_file(logs.local_path(file), file.name)

    for file in run.files:
        if file.format == "graph":
            try:
                with logs.source_of(file).open(file.path) as read_into:
                    head = read_at(read_into, 0, min(file.size, HEAD_BYTES))
            except OSError:
                continue  # The loader warns of a file that cannot be read.
            yield (
                f"file/{file.name}",
                GraphSource(file.name, sniff(file.name, head), file, partial(open_file, file)),
            )


def _events(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    """A run has one graph, one Keras model and one trace per tag: a newer one replaces the older."""
    from mindview.graphs.detect import event_format

    def open_event(kind: str, item: Item) -> "tuple[Hashable, Callable[[], Graph]]":
        from mindview.graphs.formats import read_event

        # Keyed by content, so that a log which merely grows is not parsed again.
        digest = logs.remember(run, item, lambda: hashlib.blake2b(logs.payload(item)).digest())
        key = item.file.format, kind, digest
        return key, lambda: read_event(item.file.format, kind, logs.payload(item))

    writes = [
        (item, tag, kind)
        for tag, kind in run.keys
        if kind in GRAPH_KINDS
        for item in logs.items(run, tag, kind)[-1:]
    ]
    paths = [file.path for file in run.files]
    for item, tag, kind in sorted(
        writes, key=lambda write: (paths.index(write[0].file.path), write[0].offset)
    ):
        name = EVENT_NAMES.get(kind) or f"Trace {tag}"
        source = GraphSource(
            name, event_format(item.file.format, kind), item.file, partial(open_event, kind, item)
        )
        yield f"event/{name}", source


def _pipeline(logs: Logs, run: Run) -> Iterator[tuple[str, GraphSource]]:
    """MindSpore's dataset graph."""

    def read() -> "Graph":
        if not (graph := dataset_graph(logs, run)):
            raise BadInput("The dataset graph is malformed.", "bad_graph")
        return graph

    if items := logs.items(run, "", "dataset_graph"):
        yield "dataset", GraphSource("Dataset pipeline", DATASET, items[-1].file, lambda: (items[-1], read))


FINDERS = (_events, _files, _pipeline)


@lru_cache(maxsize=65_536)
def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=6).hexdigest()


@remembered
def sources_of(logs: Logs, run: Run) -> dict[str, GraphSource]:
    """By id. An id depends only on the run's name and the graph's, so links outlive new versions."""
    found = (pair for find in FINDERS for pair in find(logs, run))
    return {f"{_digest(run.name)}-{_digest(key)}": source for key, source in found}


def explore(logs: Logs, graph_id: str) -> "Explorer":
    """The graph with this id, parsed at most once while it is among the last few asked for."""
    from mindview.graphs.view.dot_pool import POOL

    logs.wait_until_listed()
    prefix = graph_id.partition("-")[0]
    for name in logs.snapshot().runs:
        if _digest(name) == prefix and (source := sources_of(logs, logs.run(name)).get(graph_id)):
            POOL.warm()
            return _parse(logs, name, source)
    raise NotFound(f"There is no graph with the id {graph_id[:100]!r}.", "unknown_graph")


def _parse(logs: Logs, run: str, source: GraphSource) -> "Explorer":
    from mindview.graphs.view.explorer import Explorer

    key, read = source.open()

    def parse() -> Explorer | BadInput | TooLarge:
        try:
            return Explorer(read())
        except (BadInput, TooLarge) as error:
            if error.code == "log_changed":
                raise
            return type(error)(str(error), error.code)  # Without the traceback, which holds the file's bytes.

    def report(message: str) -> str:
        message = message if source.file.name in message else f"{source.file.name}: {message}"
        if source.format:  # Otherwise the loader has said so already.
            logs.report(Problem(run, source.file.name, None, message))
        return message

    result = _parsed.get(key, parse)
    if isinstance(result, MindViewError):
        raise type(result)(report(str(result)), result.code)
    for warning in result.graph.warnings[:MAX_REPORTED_WARNINGS]:
        report(warning)
    return result
