"""Find the graph in a single log file, for commands that are given one."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from mindview.errors import BadInput
from mindview.proto import tensorboard_pb2
from mindview.readers.formats import DIALECTS, GRAPH_KINDS
from mindview.readers.framing import FOOTER, HEADER, Records, record_size
from mindview.readers.wire import last_field

_BLOCK_BYTES = 1 << 22
_SUMMARY, _VALUE, _METADATA = 5, 1, 9
_TENSOR, _STRING = 8, 8
_TRACED_GRAPHS = 3, 4


def log_format(head: bytes) -> str | None:
    """The format of a log that starts with a version record, whatever the file is called."""
    if record_size(head[: HEADER.size]) is None:
        return None
    version = last_field(head[HEADER.size : (record_size(head) or 0) - FOOTER.size], 3)
    return {b"brain": "tensorboard", b"MindSpore": "mindspore"}.get(version.partition(b".")[0])


def newest_graph(file: BinaryIO, format: str) -> tuple[str, bytes] | None:
    """The kind and payload of the last graph that is whole."""
    dialect = DIALECTS[format]
    in_event = [(number, kind.decode()) for number, kind in enumerate(dialect.event_kinds)]
    in_event = [(number, kind) for number, kind in in_event if kind in GRAPH_KINDS]
    plugins = {name: kind.decode() for name, kind in dialect.plugins if kind.decode() in GRAPH_KINDS}
    newest = None
    for event in _events(file):
        for number, kind in in_event:
            if payload := last_field(event, number):
                newest = kind, payload
        if plugins and b"graph_" in event:
            value = last_field(last_field(event, _SUMMARY), _VALUE)
            plugin = last_field(last_field(last_field(value, _METADATA), 1), 1)
            if plugin in plugins and holds_graph(plugins[plugin], value):
                newest = plugins[plugin], value
    return newest


def holds_graph(kind: str, value: bytes) -> bool:
    """A profiler logs traces that hold only timings, or nothing."""
    trace = last_field(last_field(value, _TENSOR), _STRING) if kind == "run_metadata" else None
    return trace is None or any(last_field(trace, number) for number in _TRACED_GRAPHS)


def string_of(value: bytes) -> bytes:
    """The one string in a plugin's serialised Value."""
    strings = tensorboard_pb2.Value.FromString(value).tensor.string_val
    if not strings:
        raise BadInput("the summary is empty.")
    return strings[0]


def _events(file: BinaryIO) -> Iterator[bytes]:
    rest, left = b"", os.fstat(file.fileno()).st_size
    while block := file.read(min(left, max(_BLOCK_BYTES, record_size(rest) or 0))):
        left -= len(block)
        records = Records(rest + block)
        yield from (payload for _, _, payload in records)
        rest = records.buffer[records.position :]
