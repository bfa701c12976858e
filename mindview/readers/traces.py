"""Know a profiler's trace by its first bytes. Nothing more is read until someone asks for it."""

import re
import zlib
from typing import NamedTuple

from mindview.readers.log_format import HEAD_BYTES, LogFile, Reader

GZIP_MAGIC = b"\x1f\x8b"
LIKELY_HEAD_BYTES = 128 << 10  # How far to look for the events in a file that is probably a trace.
DECISIVE_BYTES = 256  # A file that is shorter may still turn into a trace.

_SIGNATURE = re.compile(
    rb"""(?:\xef\xbb\xbf)? \s* (?:
        \{ (?: .*? [,\s] )? "traceEvents" \s*:\s* \[
      | \{ \s* "schemaVersion" .*? "(?:deviceProperties|distributedInfo)"  # Kineto, before a long header.
      | \[ \s* \{ (?= .{0,2000}? "pid" \s*: ) .{0,2000}? "ph" \s*:\s* "\w"
    )""",
    re.DOTALL | re.VERBOSE,
)


class Head(NamedTuple):
    """What tells which traces were taken together."""

    rank: int | None
    world_size: int | None
    seconds: float | None  # When its first event happened.


class Traces(Reader):
    def recognise(self, file: LogFile) -> bool | None:
        size = LIKELY_HEAD_BYTES if file.named or "trace" in file.listed.name else HEAD_BYTES
        text = _unzipped(file.head(size), size)
        if _SIGNATURE.match(text):
            return True
        return None if len(text) < DECISIVE_BYTES and not text.rstrip().endswith((b"}", b"]")) else False


def read_head(head: bytes) -> Head:
    text = _unzipped(head)

    def number(pattern: bytes) -> int | None:
        match = re.search(pattern + rb'"\s*:\s*"?(\d{1,19})', text)
        return int(match[1]) if match else None

    started = number(rb'"ts')
    return Head(
        number(rb'"distributedInfo"\s*:\s*\{[^{}]*?"rank'),
        number(rb'"world_size'),
        None if started is None else started / 1e6 + (number(b'"baseTimeNanoseconds') or 0) / 1e9,
    )


def _unzipped(head: bytes, size: int = HEAD_BYTES) -> bytes:
    if not head.startswith(GZIP_MAGIC):
        return head
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, size)
    except zlib.error:
        return b""
