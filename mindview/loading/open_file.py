"""The file that a format's Reader is given."""

import logging
import posixpath
import threading
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager

from mindview.loading.sources import ReadInto, Source, read_at
from mindview.readers.framing import crc32c
from mindview.readers.log_format import HEAD_BYTES
from mindview.readers.records import Facts, Probe, RawKey, SourceFile

logger = logging.getLogger(__name__)

_reads: dict[int, tuple[int, float]] = {}  # Of each thread that is reading: for which thread, and since when.
_thread = threading.local()


def seconds_waited(thread: int) -> float:
    """For the disk, by the reads under way of the files that this thread has opened."""
    now = time.monotonic()
    return max((now - since for owner, since in _reads.copy().values() if owner == thread), default=0)


def release_buffer() -> None:
    _thread.__dict__.pop("buffer", None)


def cannot_read(name: str, error: Exception) -> str:
    """Anything but an OSError or a ValueError is a fault of ours, whose place goes to the server's log."""
    if not isinstance(error, OSError | ValueError):
        logger.error("Reading %s failed.", name, exc_info=error)
        return f"Reading {name} failed with {error!r}."
    return f"Cannot read {name}: {str(getattr(error, 'strerror', None) or error).rstrip('.')}."


class OpenFile:
    """A LogFile. It is opened when first read, and must be closed."""

    end, state = 0, b""
    facts: Facts | None = None
    keys: tuple[RawKey, ...] = ()
    _opened: tuple[AbstractContextManager[ReadInto], ReadInto] | None = None
    _last: tuple[int, bytes | memoryview] = 0, b""  # The offset and the bytes of its owner's latest read.

    def __init__(self, source: Source, listed: SourceFile) -> None:
        self.source, self.listed, self._owner = source, listed, threading.get_ident()
        self.named, self.local, self.shared = listed.path == source.location, not source.remote, source.shared

    def __enter__(self) -> "OpenFile":
        return self

    def __exit__(self, *_: object) -> None:
        if opened := self._opened:
            self._opened = None
            opened[0].__exit__(None, None, None)

    def _read_into(self, view: memoryview, offset: int) -> int:
        thread = threading.get_ident()
        _reads[thread] = self._owner, time.monotonic()
        try:
            if not self._opened:
                opening = self.source.open(self.listed.path)
                self._opened = opening, opening.__enter__()
            return self._opened[1](view, offset)
        finally:
            del _reads[thread]

    def head(self, size: int = HEAD_BYTES) -> bytes:
        return self._recall(0, min(size, self.listed.size or size))

    def read(self, offset: int, size: int) -> bytes:
        content = read_at(self._read_into, offset, size)
        self._last = offset, content
        return content

    def window(self, offset: int, size: int) -> tuple[bytearray, int]:
        """The buffer is the thread's own: fresh memory for each window would cost more than its scan."""
        if len(getattr(_thread, "buffer", b"")) <= size:
            release_buffer()
            _thread.buffer = bytearray(size + 1)
        view = memoryview(_thread.buffer)[:size]
        length = self._read_into(view, offset)
        if threading.get_ident() == self._owner:  # Another thread may fill its buffer again at any time.
            self._last = offset, view[:length]
        return _thread.buffer, length

    def beside(self, name: str, max_bytes: int) -> bytes:
        content = bytearray()
        with self.source.open(self.source.inside(posixpath.dirname(self.listed.path), name)) as read_into:
            while block := read_at(read_into, len(content), 1 << 20):
                content += block
                if len(content) > max_bytes:
                    raise ValueError(f"it is larger than the limit of {max_bytes >> 20} MiB")
                if len(block) < 1 << 20:
                    break
        return bytes(content)

    def probe(self, start: int, end: int) -> Probe:
        """Taken from the very bytes that were parsed, if they are still at hand."""
        content = self._recall(start, end - start)
        return start, len(content), crc32c(content)

    def has(self, probes: Iterable[Probe]) -> bool:
        return all(crc32c(read_at(self._read_into, offset, size)) == crc for offset, size, crc in probes)

    def is_still(self, probes: Iterable[Probe]) -> bool:
        """Whether the file has at most grown since it was listed and these probes were taken."""
        if not self.has(probes):
            return False
        if not self.local or self.listed.part:
            return True
        now, then = self.source.status(self.listed.path), self.listed
        return now.st_size > then.size or (now.st_size, now.st_mtime_ns) == (then.size, then.mtime_ns)

    def _recall(self, offset: int, size: int) -> bytes:
        base, content = self._last
        if base <= offset and offset + size <= base + len(content):
            return bytes(content[offset - base : offset - base + size])
        return read_at(self._read_into, offset, size)
