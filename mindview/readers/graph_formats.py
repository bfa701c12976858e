"""The table of graph formats. Listing a folder reads it, so it names each importer and imports none."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import webencodings

from mindview.readers.wire import BYTES, VARINT, Malformed, read_varint

HEAD_BYTES = 1 << 16

_FIELDS_TO_JUDGE = 12
_OP_NAME = re.compile(rb"[A-Za-z_][\w:.> -]*").fullmatch
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1f]").search

Fields = dict[tuple[int, int], bytes]  # The first content of each number and wire type.


class Head(NamedTuple):
    name: str
    text: str  # Empty for a binary file.
    top: Fields

    def is_ge(self, prefix: str, sign: str) -> bool:
        has_graph = re.search(r"(?m)^\s*graph\s*:?\s*\{", self.text)
        return bool(has_graph and (self.name.startswith(prefix) or re.search(sign, self.text)))

    def has_graph_at(self, number: int) -> bool:
        """In every format, a graph starts with a node, a name or a value."""
        return next(iter(_inside(self.top, number)), (0, 0))[1] == BYTES


class GraphFormat(NamedTuple):
    title: str
    files: str = ""  # A pattern for the names that are looked at in a log folder.
    fits: Callable[[Head], object] = lambda _: False
    importer: str = ""  # Reads an open file: `module:function`, below `graphs.importers`.
    events: Mapping[tuple[str, str], str] = {}  # The importer for each log format and kind that holds it.


def _is_onnx(head: Head) -> bool:
    has_typed_node = (1, BYTES) not in head.top and (4, BYTES) in _inside(_inside(head.top, 7), 1)
    return head.has_graph_at(7) and ((1, VARINT) in head.top or has_typed_node)


def _is_graphdef(head: Head) -> bool:
    node = _inside(head.top, 1)
    return (1, VARINT) not in node and bool(_OP_NAME(node.get((2, BYTES), b"")))


def _is_anf(head: Head) -> bool:
    return head.has_graph_at(4) and (1, BYTES) not in head.top and max(head.top)[0] <= 5


def _is_saved_model(head: Head) -> bool:
    return (1, VARINT) in head.top and next(iter(_inside(head.top, 2)), None) in ((1, BYTES), (2, BYTES))


# The first that fits wins.
GRAPH_FORMATS = {
    "keras": GraphFormat(
        "Keras",
        "",
        lambda head: re.match(r'(?s)\s*\{.*?"class_name"\s*:', head.text),
        "keras:read",
        {("tensorboard", "keras_model"): "keras:from_event"},
    ),
    "ge_onnx": GraphFormat(
        "GE dump (ONNX form)",
        r"^ge_onnx_.*\.pbtxt$",
        lambda head: head.is_ge("ge_onnx_", r'op_type\s*:\s*"ge:|producer_name\s*:\s*"GE"'),
        "ge_onnx:read",
    ),
    "ge_proto": GraphFormat(
        "GE dump",
        r"^ge_proto_.*\.txt$",
        lambda head: head.is_ge("ge_proto_", r"\bop\s*:?\s*\{"),
        "ge_proto:read",
    ),
    "onnx": GraphFormat("ONNX", r"\.onnx$", _is_onnx, "onnx:read"),
    "mindir": GraphFormat(
        "MindIR", r"\.mindir$", lambda head: head.has_graph_at(7) and (1, BYTES) in head.top, "mindir:read"
    ),
    "graphdef": GraphFormat(
        "GraphDef",
        r"\.pb$",
        _is_graphdef,
        "graphdef:read",
        {
            ("tensorboard", "graph"): "graphdef:from_event",
            ("tensorboard", "meta_graph"): "graphdef:from_meta_graph",
            ("tensorboard", "run_metadata"): "graphdef:from_run_metadata",
        },
    ),
    "anf": GraphFormat(
        "MindSpore ANF", r"\.pb$", _is_anf, "anf:read", {("mindspore", "graph"): "anf:from_event"}
    ),
    "saved_model": GraphFormat("SavedModel", r"\.pb$", _is_saved_model, "graphdef:read_saved_model"),
    "dataset": GraphFormat("MindSpore dataset"),  # Made from a run's lineage.
}
GRAPH_FILES = "|".join(dict.fromkeys(row.files for row in GRAPH_FORMATS.values() if row.files))
EVENT_FORMATS = {event: format for format, row in GRAPH_FORMATS.items() for event in row.events}


def sniff(name: str, head: bytes) -> str | None:
    """A key of GRAPH_FORMATS, or None for a file that is no graph."""
    seen = Head(name, "" if _BINARY(head) else webencodings.decode(head, "utf-8")[0], _fields(head))
    return next((format for format, row in GRAPH_FORMATS.items() if row.fits(seen)), None)


def is_graph(name: str, head: bytes) -> bool:
    """`.pb` stands for any protobuf message. A file that is none stays, to be reported as damaged."""
    return bool(sniff(name, head)) or not (name.endswith(".pb") and _BINARY(head) and _fields(head))


def _inside(fields: Fields, number: int) -> Fields:
    return _fields(fields.get((number, BYTES), b""))


def _fields(data: bytes) -> Fields:
    """The last may be cut off by the end of the head."""
    found: Fields = {}
    position = 0
    with suppress(Malformed):
        for _ in range(_FIELDS_TO_JUDGE):
            key, position = read_varint(data, position)
            size, position = read_varint(data, position)
            number, wire_type = key >> 3, key & 7
            if not number or wire_type not in (VARINT, BYTES):
                break
            size *= wire_type == BYTES
            found.setdefault((number, wire_type), data[position : position + size])
            position += size
    return found
