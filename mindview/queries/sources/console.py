"""What a training printed, as a tracker recorded it."""

import functools
from typing import Annotated

from msgspec import Meta, Struct

from mindview.analysis.terminal import screen_lines
from mindview.errors import NotFound
from mindview.logs.folder import Logs
from mindview.proto import tensorboard_pb2
from mindview.queries.download import Download
from mindview.readers.records import Item
from mindview.readers.values.messages import as_text, parse

MAX_LINES = 20_000
# An item is the output in 32 KB of a log. This bounds the work on progress bars that never end their line.
MAX_ITEMS = 1000


class Console(Struct, frozen=True):
    lines: list[str]
    has_earlier: bool


def _items(logs: Logs, run: str) -> list[Item]:
    if items := logs.run(run).items("console", "console", all_writes=True):
        return items
    raise NotFound(f"The run {run!r} has no console output.", "unknown_tag")


def _printed(logs: Logs, item: Item) -> bytes:
    return b"".join(parse(tensorboard_pb2.Value, logs.payload(item)).tensor.string_val)


def console(logs: Logs, run: str, lines: Annotated[int, Meta(ge=1, le=MAX_LINES)] = 200) -> Console:
    """The last lines that a run printed, with no colours, and each progress bar in its last state."""
    items, generation = _items(logs, run), logs.run(run).generation
    pieces: list[bytes] = []
    shown: list[str] = []
    wanted = lines
    while len(shown) <= lines and len(pieces) < min(len(items), MAX_ITEMS):
        ends = 0
        while ends <= wanted and len(pieces) < min(len(items), MAX_ITEMS):
            item = items[-1 - len(pieces)]
            read = functools.partial(_printed, logs, item)
            # The last item may yet grow.
            key = "console", item.file.path, item.offset
            pieces.append(logs.results.get(key, read, version=generation) if pieces else read())
            ends += pieces[-1].count(b"\n")
        shown, wanted = screen_lines(as_text(b"".join(reversed(pieces)))), wanted * 4
    return Console(shown[-lines:], len(shown) > lines or len(pieces) < len(items))


def console_file(logs: Logs, run: str) -> Download:
    """All that a run printed, byte for byte."""
    items = _items(logs, run)
    return Download((_printed(logs, item) for item in items), "text/plain; charset=utf-8", "console.log")
