"""What has been read of one log file: chunks of columns, in memory or in the index."""

import os
import struct
import weakref
from collections.abc import Callable, Sequence

from msgspec import Struct

from mindview.readers import scanning
from mindview.readers.columns import ROW, points_in
from mindview.readers.framing import crc32c
from mindview.readers.records import Facts, Fault, Probe, RawKey, SourceFile

FULL_POINTS = 20_000


class IndexDamaged(Exception):
    """Points in the index fail their checksum. Reading the run again from its logs repairs that."""


def checked(data: bytes, size: int, crc: int) -> bytes:
    if len(data) != size or crc32c(data) != crc:
        raise IndexDamaged
    return data


class Descriptor:
    """An open file that closes with its last user, so that old snapshots outlive a rebuilt index."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.repair: Callable[[LogState], LogState] | None = (
            None  # Scans a log whose chunks here are damaged.
        )
        weakref.finalize(self, os.close, number)


class Chunk(Struct, frozen=True, gc=False):
    """The points of one scan, in the layout of readers/columns.py."""

    table: bytes
    restart: int | None  # The step of a SessionLog.START before its points, if that is above 0.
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

    def in_memory(self) -> "Chunk":
        """So that many of its blocks cost one read."""
        return Chunk(self.table, self.restart, self.size, self.read(0, self.size))

    def last_value(self, number: int) -> float:
        """Of a short series with points, by its row in the table. Making a Row would double its cost."""
        times_at, count, crc, *_, even, narrow, _, rest_at = ROW.unpack_from(self.table, number * ROW.size)
        size = count * (16 - 8 * even - 4 * narrow)
        columns = checked(self.read(times_at, 8 * count) + self.read(rest_at, size), 8 * count + size, crc)
        value: float = struct.unpack_from("f" if narrow else "d", columns, -4 if narrow else -8)[0]
        return value

    @property
    def is_full(self) -> bool:
        return fills(points_in(self.table), self.table)


def fills(points: int, table: bytes) -> bool:
    """Tables stay in memory, so a file with many tags needs larger chunks."""
    return points >= FULL_POINTS and points >= 100 * len(table) // ROW.size


def joined(chunks: Sequence[Chunk]) -> Chunk:
    """One chunk in memory with the points of several, of which only the first may have a restart."""
    try:
        table, data = scanning.concatenate([(chunk.table, chunk.read(0, chunk.size)) for chunk in chunks])
    except ValueError as error:
        raise IndexDamaged from error
    return Chunk(table, chunks[0].restart, len(data), data)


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
    state: bytes = b""  # The parser's own.
    facts: Facts | None = None
