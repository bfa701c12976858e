"""Cut a log into records, where it is framed as LevelDB frames its own: W&B's and SwanLab's."""

import re
import struct
from collections.abc import Iterator
from itertools import chain, islice
from zlib import crc32

from google.protobuf.message import DecodeError

from mindview.readers.log_format import Batch, LogFile, Reader
from mindview.readers.records import Facts, Fault
from mindview.readers.trackers.points import Points

HEADER_BYTES = 7  # Of the file, and of each fragment.
BLOCK_BYTES = 32 << 10
BATCH_BYTES = 4 << 20
MAX_RECORD_BYTES = 64 << 20
RESYNC_TRIES = 256  # In one block, so that a file of plausible headers costs a bounded multiple of its size.
WHOLE, FIRST, MIDDLE, LAST = 1, 2, 3, 4

Fragment = tuple[int, int, bytes]  # Its offset, type and content. Damage has the type 0.

_unpack_header = struct.Struct("<IHB").unpack_from
_CRC_OF_TYPE = [crc32(bytes([kind])) for kind in range(256)]
_RECORD_START = re.compile(rb"(?=.....[\0-\x7f][\1\2])", re.DOTALL)


class Records:
    """The records from `start` on, with their offsets. Bytes between two of them are damage."""

    def __init__(self, file: LogFile, start: int, window_bytes: int = BATCH_BYTES) -> None:
        self._file, self._window_bytes = file, window_bytes
        self.end = max(start, HEADER_BYTES)  # After the record last given.
        self.damaged = False  # What lies after `end` is more than a record that is still being written.

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        parts: list[bytes] = []
        first = 0
        for start, kind, content in chain.from_iterable(self._blocks()):
            if kind == WHOLE:
                parts = []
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
            self.end, self.damaged = start + HEADER_BYTES + len(content), False
            yield (first, b"".join(parts)) if parts else (start, content)
            parts = []

    def _blocks(self) -> Iterator[list[Fragment]]:
        offset, size = self.end, self._file.listed.size
        while offset < size:
            stop = min(offset - offset % BLOCK_BYTES + self._window_bytes, size)
            window = self._file.read(offset, stop - offset)
            for start in range(-(offset % BLOCK_BYTES), len(window), BLOCK_BYTES):
                block = window[max(start, 0) : start + BLOCK_BYTES]
                yield _fragments(block, offset + max(start, 0))
            offset = stop


def _fragments(block: bytes, base: int) -> list[Fragment]:
    position, room = 0, BLOCK_BYTES - base % BLOCK_BYTES
    fragments, size, candidates = [], len(block), None
    while position <= size - HEADER_BYTES:
        crc, length, kind = _unpack_header(block, position)
        end = position + HEADER_BYTES + length
        content = block[position + HEADER_BYTES : end]
        if crc32(content, _CRC_OF_TYPE[kind]) == crc and end <= size:
            fragments.append((base + position, kind, content))
            position = end
            continue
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


class Interpreter:
    """Turns a format's records into points and facts."""

    def __init__(self, file: LogFile) -> None:
        self.points = Points(file)
        self.facts = file.facts or Facts()
        self.state = file.state
        self.faults: list[Fault] = []
        self.name = file.listed.name

    def skip(self, offset: int) -> None:
        self.faults.append(
            (offset, offset, f"Skipped a record of {self.name} at byte {offset:,}: it is not valid.")
        )

    def batch(self, end: int, tail_fault: Fault | None = None) -> Batch:
        faults, self.faults = self.faults, []
        return Batch(end, self.points.take(), self.state, self.facts, sorted(faults), tail_fault)

    def take(self, offset: int, record: bytes) -> None:
        """Can raise ValueError or DecodeError, which loses this record alone."""
        raise NotImplementedError


class FramedReader(Reader):
    magic: bytes
    versions: range
    interpreter: type[Interpreter]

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
        records, seen = Records(file, file.end), self.interpreter(file)
        end = batch_start = records.end
        for start, record in records:
            if start > end and (start - end >= HEADER_BYTES or start % BLOCK_BYTES):  # Not just padding.
                seen.faults.append(
                    (end, start, f"Skipped {start - end:,} damaged bytes of {name} at byte {end:,}.")
                )
            end = records.end
            try:
                seen.take(start, record)
            except (ValueError, DecodeError):
                seen.skip(start)
            if end - batch_start > BATCH_BYTES:
                yield seen.batch(end)
                batch_start = end
        size = file.listed.size
        tail = (
            end,
            size,
            f"Skipped the last {size - end:,} bytes of {name}, from byte {end:,}: they are damaged.",
        )
        yield seen.batch(end, tail if records.damaged else None)
