"""Read a graph from a file or from a log's event, with the importer for its format."""

import os
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from google.protobuf.message import DecodeError

from mindview.bulk import no_collection
from mindview.errors import BadInput, MindViewError
from mindview.graphs.importers import logs
from mindview.graphs.importers.builder import MAX_NESTING
from mindview.graphs.model import Graph
from mindview.readers.formats import DIALECTS, format_of
from mindview.readers.glimpse import Glimpse
from mindview.readers.graph_formats import EVENT_FORMATS, GRAPH_FORMATS, sniff
from mindview.wording import encodable


def read_file(path: str | os.PathLike[str], name: str | None = None) -> Graph:
    """Read a graph file, or the newest graph in a log file. Errors call it `name`, by default its own."""
    path = Path(path)
    name = name or encodable(path.name)
    try:
        if not path.is_file():
            problem = "it is not a file" if path.exists() else "there is no such file"
            raise BadInput(f"Cannot read {name or path}: {problem}.")
        with path.open("rb") as file:
            return _read(file, name)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror or error}.") from error


def read_event(log_format: str, kind: str, payload: bytes, name: str = "the logged graph") -> Graph:
    """Read an item of a log. `payload` is the event's graph, or for a plugin's kind the serialised Value."""
    if not (format := EVENT_FORMATS.get((log_format, kind))):
        raise BadInput(f"A {log_format} log has no graphs of the kind {kind!r}.")
    return _import(GRAPH_FORMATS[format].events[log_format, kind], payload, name, format)


def _read(file: BinaryIO, name: str) -> Graph:
    size = os.fstat(file.fileno()).st_size
    seen = Glimpse(Path(name).name, size, lambda offset, size: os.pread(file.fileno(), size, offset))
    log_format = logs.log_format(seen.head)
    if log_format or (log_format := format_of(name)) in DIALECTS:
        assert log_format
        if not (found := logs.newest_graph(file, log_format)):
            raise BadInput(f"{name} is a log file that holds no graph.", "not_a_graph")
        return read_event(log_format, *found, name=f"the graph in {name}")
    if not (format := sniff(seen)):
        raise BadInput(f"{name} is not a model graph: {_what_else(seen.head)}.", "not_a_graph")
    row = GRAPH_FORMATS[format]
    is_text = seen.text and row.text_importer and not row.fits(seen.as_binary())
    return _import(row.text_importer if is_text else row.importer, file, name, format)


def _what_else(head: bytes) -> str:
    if not head:
        return "it is empty"
    if head.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer. Run `git lfs pull` to get the real file"
    if head.startswith((b"PK\x03\x04", b"\x89HDF")):
        return "it looks like a checkpoint or an archive. Export the model to ONNX, .pt2 or MindIR first"
    return "MindView reads ONNX, .pt2, MindIR, MindSpore and TensorFlow graphs, Keras JSON, GE dumps and logs"


def _import(importer: str, content: BinaryIO | bytes, name: str, format: str) -> Graph:
    """Run an importer, and add the file's name to its refusal."""
    read: Callable[[BinaryIO | bytes], Graph] = resolve_name(f"mindview.graphs.importers.{importer}")
    prefix = f"Cannot read {name} as {GRAPH_FORMATS[format].title}"
    try:
        with no_collection():
            return read(content)
    except MindViewError as error:
        raise type(error)(f"{prefix}: {error}", "bad_graph") from error
    except DecodeError as error:
        cause = f"it is damaged, or its subgraphs nest more than {MAX_NESTING} deep"
        raise BadInput(f"{prefix}: {cause}.", "bad_graph") from error
