"""The table of graph formats. Listing a folder reads it, so it names each importer and imports none."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mindview.readers.glimpse import Glimpse, Outline
from mindview.readers.wire import BYTES, VARINT

_OP_NAME = re.compile(rb"[A-Za-z_][\w:.> -]*").fullmatch
_ANY_TEXT_MESSAGE = r"\.(pbtxt|textproto|txtpb|prototxt)$"
_PT2_MEMBER = re.compile(rb"/data/(weights|constants)/|/archive_format|serialized_exported_program").search


class GraphFormat(NamedTuple):
    title: str
    files: str = ""  # A pattern for the names that are looked at in a log folder.
    fits: Callable[[Glimpse], object] = lambda _: False
    importer: str = ""  # Reads an open file: `module:function`, below `graphs.importers`.
    events: Mapping[tuple[str, str], str] = {}  # The importer for each log format and kind that holds it.
    text_importer: str = ""  # For the text form of a binary format.


def _has(file: Glimpse, *fields: str) -> bool:
    """Whether the text names all of these fields, as protobuf's text form does."""
    return all(re.search(rf"(?m)(^|[\s{{])(?:{field})\s*[:{{]", file.text) for field in fields)


def _is_ge(file: Glimpse, prefix: str, sign: str) -> bool:
    return _has(file, "graph") and bool(file.name.startswith(prefix) or re.search(sign, file.text))


def _is_graph(message: Outline) -> bool:
    """In every format, a graph starts with a node, a name or a value."""
    return next(iter(message.fields), (0, 0))[1] == BYTES


def _is_onnx(file: Glimpse) -> bool:
    if file.text:
        is_own_syntax = re.match(r"(?:\s|#.*\n)*<[^>]*(ir_version|opset_import)\s*:", file.text)
        is_json = re.match(r"\s*\{", file.text) and re.search(r'"(ir_version|irVersion)"\s*:', file.text)
        if (
            is_own_syntax
            or is_json
            or _has(file, "ir_version", "graph|doc_string")
            or _has(file, "op_type", "graph")
        ):
            return True
    top, graph = file.top, file.top.inside(7)
    return _is_graph(graph) and (top.has(1, VARINT) or (not top.has(1) and graph.inside(1).has(4)))


def _holds_nodes(graph: Outline) -> bool:
    node = graph.inside(1)
    return not node.has(1, VARINT) and bool(_OP_NAME(node.word(2)))


def _is_saved_model(file: Glimpse) -> bool:
    is_binary = not file.top.has(1) and _holds_nodes(file.top.inside(2).inside(2))
    return is_binary or _has(file, "meta_graphs")


def _is_graphdef(file: Glimpse) -> bool:
    is_text = _has(file, "node|node_def", "op") and re.match(
        r"(?:\s|#.*\n)*(node|library|versions)\b", file.text
    )
    return bool(is_text) or _holds_nodes(file.top)


def _is_anf(file: Glimpse) -> bool:
    return _is_graph(file.top.inside(4)) and not file.top.has(1) and max(file.top.fields)[0] <= 5


# The first that fits wins.
GRAPH_FORMATS = {
    "pt2": GraphFormat(
        "PyTorch export",
        r"\.pt2$",
        lambda file: file.head.startswith(b"PK") and (file.name.endswith(".pt2") or _PT2_MEMBER(file.head)),
        "pt2:read",
    ),
    "keras": GraphFormat(
        "Keras",
        "",
        lambda file: re.match(r'(?s)\s*\{.*?"class_name"\s*:', file.text),
        "keras:read",
        {("tensorboard", "keras_model"): "keras:from_event"},
    ),
    "ge_onnx": GraphFormat(
        "GE dump (ONNX form)",
        r"^ge_onnx_.*\.pbtxt$",
        lambda file: _is_ge(file, "ge_onnx_", r'op_type\s*:\s*"ge:|producer_name\s*:\s*"GE"'),
        "ge_onnx:read",
    ),
    "ge_proto": GraphFormat(
        "GE dump",
        r"^ge_proto_.*\.txt$",
        lambda file: _is_ge(file, "ge_proto_", r"\bop\s*:?\s*\{"),
        "ge_proto:read",
    ),
    "onnx": GraphFormat(
        "ONNX", r"\.onnx(te?xt|json)?$", _is_onnx, "onnx:read", text_importer="text_forms:read_onnx"
    ),
    "mindir": GraphFormat(
        "MindIR", r"\.mindir$", lambda file: _is_graph(file.top.inside(7)) and file.top.has(1), "mindir:read"
    ),
    "graphdef": GraphFormat(
        "GraphDef",
        rf"\.pb$|{_ANY_TEXT_MESSAGE}",
        _is_graphdef,
        "graphdef:read",
        {
            ("tensorboard", "graph"): "graphdef:from_event",
            ("tensorboard", "meta_graph"): "saved_model:from_meta_graph",
            ("tensorboard", "run_metadata"): "graphdef:from_run_metadata",
        },
        "text_forms:read_graphdef",
    ),
    "saved_model": GraphFormat(
        "SavedModel",
        r"^saved_model\.pb(txt)?$",
        _is_saved_model,
        "saved_model:read",
        text_importer="text_forms:read_saved_model",
    ),
    "anf": GraphFormat(
        "MindSpore ANF", r"\.pb$", _is_anf, "anf:read", {("mindspore", "graph"): "anf:from_event"}
    ),
    "dataset": GraphFormat("MindSpore dataset"),  # Made from a run's lineage.
}
GRAPH_FILES = "|".join(dict.fromkeys(row.files for row in GRAPH_FORMATS.values() if row.files))
EVENT_FORMATS = {event: format for format, row in GRAPH_FORMATS.items() for event in row.events}


def sniff(file: Glimpse) -> str | None:
    """A key of GRAPH_FORMATS, or None for a file that is no graph."""
    return next((format for format, row in GRAPH_FORMATS.items() if row.fits(file)), None)


def is_other_message(file: Glimpse) -> bool:
    """Names such as `.pb` stand for any protobuf message. A file that is none is reported as damaged."""
    if re.search(_ANY_TEXT_MESSAGE, file.name):
        return not file.name.startswith("ge_onnx_") and not sniff(file)
    return file.name.endswith(".pb") and not file.text and bool(file.top.fields) and not sniff(file)
