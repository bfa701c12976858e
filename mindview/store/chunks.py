"""What has been read of one log file: chunks of columns, in memory or in the index."""

import functools
import os
import weakref

from msgspec import Struct

from mindview.readers.columns import Row
from mindview.readers.framing import crc32c
from mindview.readers.records import Facts, Fault, Key, Probe, RawKey, SourceFile


class IndexDamaged(Exception):
    """Points in the index fail their checksum. Reading the run again from its logs repairs that."""


class Descriptor:
    """An open file that closes with its last user, so that old snapshots outlive a rebuilt index."""

    def __init__(self, number: int) -> None:
        self.number = number
        weakref.finalize(self, os.close, number)


class Chunk(Struct, frozen=True, gc=False):
    """The points of one scan, in the layout of readers/columns.py."""

    table: bytes
    restart: int | None
    size: int
    data: bytes | Descriptor
    offset: int = 0  # In the descriptor's file.

    def read(self, offset: int, size: int) -> bytes:
        if isinstance(self.data, bytes):
            return self.data[offset : offset + size]
        try:
            return os.pread(self.data.number, size, self.offset + offset)
        except OSError as error:
            raise IndexDamaged from error

    def block(self, row: Row) -> bytes:
        block = self.read(row.offset, size := row.size)
        if len(block) != size or crc32c(block) != row.crc:
            raise IndexDamaged
        return block


class LogState(Struct, frozen=True, gc=False):
    """Everything needed to serve a log file, and to go on reading it."""

    file: SourceFile
    end: int = 0  # After the last good record.
    keys: tuple[RawKey, ...] = ()
    chunks: tuple[Chunk, ...] = ()
    probes: tuple[Probe, ...] = ()  # The head, the tail, then each damaged place.
    faults: tuple[Fault, ...] = ()  # The first few.
    fault_count: int = 0
    tail_fault: Fault | None = None  # What follows `end`, if that is no write in progress.
    grew_late: bool = False  # It was seen to grow after a later file of its run existed.
    state: bytes = b""  # The parser's own.
    facts: Facts | None = None


@functools.lru_cache(maxsize=64)
def decode_keys(keys: tuple[RawKey, ...]) -> tuple[Key, ...]:
    """Runs of one sweep have the same tags, and so share the strings."""
    return tuple(
        (tag.decode(errors="backslashreplace"), kind.decode(errors="backslashreplace")) for tag, kind in keys
    )
