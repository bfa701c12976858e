"""Cut a log into records, where it is framed as LevelDB frames its own: W&B's and SwanLab's."""

import operator
import re
import struct
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any
from zlib import crc32

from google.protobuf.message import DecodeError

from mindview.readers.log_format import Batch, LogFile, Reader
from mindview.readers.records import Facts, Fault
from mindview.readers.trackers.points import PointBuffer

HEADER_BYTES = 7  # Of the file, and of each fragment.
BLOCK_BYTES = 32 << 10
BATCH_BYTES = 4 << 20
MAX_RECORD_BYTES = 64 << 20
RESYNC_TRIES = 256  # In one block, so that a file of plausible headers costs a bounded multiple of its size.
WHOLE, FIRST, MIDDLE, LAST = 1, 2, 3, 4

Test = Callable[[bytes], object]
Fragment = tuple[int, int, bytes]  # Its offset, type and content. Damage has the type 0.

_unpack_header = struct.Struct("<IHB").unpack_from
_CRC_OF_TYPE = [crc32(bytes([kind])) for kind in range(256)]
_RECORD_START = re.compile(rb"(?=.....[\0-\x7f][\1\2])", re.DOTALL)


class Records:
    """The records from `start` on, with their offsets. Those that `is_idle` accepts may be left out."""

    def __init__(
        self, file: LogFile, start: int, window_bytes: int = BATCH_BYTES, is_idle: Test = operator.not_
    ) -> None:
        self._file, self._window_bytes, self._is_idle = file, window_bytes, is_idle
        self.gaps: list[tuple[int, int]] = []  # Damage before records that were given.
        self.end = max(start, HEADER_BYTES)  # After the record last given.
        self.damaged = False  # What lies after `end` is more than a record that is still being written.

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        parts: list[bytes] = []
        first = 0
        for start, kind, content in chain.from_iterable(self._blocks()):
            if kind == WHOLE:
                if parts:
                    parts, self.damaged = [], True
                first = start
            elif kind == FIRST:
                self.damaged |= bool(parts)
                first, parts = start, [content]
                continue
            elif parts and kind in (MIDDLE, LAST) and start - first < MAX_RECORD_BYTES:
                parts.append(content)
                if kind == MIDDLE:
                    continue
            else:
                parts, self.damaged = [], True
                continue
            if self.damaged:
                self.gaps.append((self.end, first))
            self.end, self.damaged = start + HEADER_BYTES + len(content), False
            if parts:
                content, parts = b"".join(parts), []
            yield first, content

    def _blocks(self) -> Iterator[list[Fragment]]:
        offset, size = self.end, self._file.listed.size
        while offset < size:
            stop = min(offset - offset % BLOCK_BYTES + self._window_bytes, size)
            window = self._file.read(offset, stop - offset)
            for start in range(-(offset % BLOCK_BYTES), len(window), BLOCK_BYTES):
                block = window[max(start, 0) : start + BLOCK_BYTES]
                yield _fragments(block, offset + max(start, 0), self._is_idle)
            offset = stop


def _fragments(block: bytes, base: int, is_idle: Test) -> list[Fragment]:
    position, room = 0, BLOCK_BYTES - base % BLOCK_BYTES
    fragments: list[Fragment] = []
    size, candidates = len(block), None
    after_whole = can_go = False  # An idle record between two whole ones tells nothing, even of damage.
    while position <= size - HEADER_BYTES:
        crc, length, kind = _unpack_header(block, position)
        end = position + HEADER_BYTES + length
        content = block[position + HEADER_BYTES : end]
        if crc32(content, _CRC_OF_TYPE[kind]) == crc and end <= size:
            if kind != WHOLE:
                after_whole = can_go = False
                fragments.append((base + position, kind, content))
            else:
                if can_go:
                    fragments[-1] = base + position, kind, content
                else:
                    fragments.append((base + position, kind, content))
                after_whole, can_go = True, bool(after_whole and is_idle(content))
            position = end
            continue
        after_whole = can_go = False
        if candidates is None:
            found = islice(_RECORD_START.finditer(block, position + 1), RESYNC_TRIES)
            candidates = (match.start() for match in found)
        following = next((at for at in candidates if at > position and _holds(block, at)), None)
        if following or not (size < end <= room and WHOLE <= kind <= LAST):
            fragments.append((base + position, 0, b""))
        position = following or size
    return fragments


def _holds(block: bytes, position: int) -> bool:
    crc, length, _ = _unpack_header(block, position)
    return bool(crc32(block[position + HEADER_BYTES - 1 : position + HEADER_BYTES + length]) == crc)


def seconds_of(time: Any) -> float:
    """Both formats log a time as a message of these two fields."""
    return float(time.seconds + time.nanoseconds / 1e9)


class Interpreter:
    """Turns a format's records into points and facts."""

    def __init__(self, file: LogFile) -> None:
        self.points = PointBuffer(file)
        self.facts = file.facts or Facts()
        self.state = file.state
        self.faults: list[Fault] = []
        self.name = file.listed.name

    def skip(self, offset: int) -> None:
        self.faults.append(
            (offset, offset, f"Skipped a record of {self.name} at byte {offset:,}: it is not valid.")
        )

    def batch(self, records: Records, tail_fault: Fault | None = None) -> Batch:
        gaps = (
            (start, end, f"Skipped {end - start:,} damaged bytes of {self.name} at byte {start:,}.")
            for start, end in records.gaps
        )
        faults, self.faults, records.gaps = [*self.faults, *gaps], [], []
        return Batch(records.end, self.points.take(), self.state, self.facts, sorted(faults), tail_fault)

    def take(self, offset: int, record: bytes) -> None:
        """Can raise ValueError or DecodeError, which loses this record alone."""
        raise NotImplementedError


class FramedReader(Reader):
    magic: bytes
    versions: range
    interpreter: type[Interpreter]
    is_idle: Test = operator.not_

    def recognise(self, file: LogFile) -> bool | str | None:
        header = file.head(HEADER_BYTES)
        if len(header) < HEADER_BYTES:
            return None
        if header.startswith(b"SQLite"):  # SwanLab gives its list of runs the suffix of its logs.
            return False
        return header[:4] == self.magic[:4] or "it does not start as such a log does"

    def read(self, file: LogFile) -> Iterator[Batch]:
        header, name = file.head(HEADER_BYTES), file.listed.name
        if len(header) < HEADER_BYTES:
            return
        if not header.startswith(self.magic) or header[-1] not in self.versions:
            raise ValueError(f"it has version {header[-1]} of its format, which MindView does not read")
        records, seen = Records(file, file.end, is_idle=type(self).is_idle), self.interpreter(file)
        batch_start = records.end
        for start, record in records:
            try:
                seen.take(start, record)
            except (ValueError, DecodeError):
                seen.skip(start)
            if start - batch_start > BATCH_BYTES:
                yield seen.batch(records)
                batch_start = start
        end, size = records.end, file.listed.size
        tail = (
            end,
            size,
            f"Skipped the last {size - end:,} bytes of {name}, from byte {end:,}: they are damaged.",
        )
        yield seen.batch(records, tail if records.damaged else None)
