"""Read event files, TensorBoard's and MindSpore's: checksummed records, of which a scanner makes columns."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from mindview.readers.framing import HEADER, MAX_RECORD_BYTES, Records, record_size
from mindview.readers.log_format import PROBE_BYTES, Batch, LogFile, Packed, Reader
from mindview.readers.records import Fault, Item
from mindview.readers.scanning import COMPILED, Scan, scan
from mindview.readers.wire import Malformed, read_varint

WINDOW_BYTES = 4 << 20 if COMPILED else 1 << 20  # The allocator keeps a few times this after loading.
SHARED_WINDOWS = 8  # With fewer left, more threads are not worth their memory.
SCANNERS = 2
ZEROS_BYTES = 1 << 20  # A tail that starts with this many zeros is taken to be all zeros.
FIRST_READ_BYTES = 4096  # Most values fit, so that one read fetches both their length and their bytes.

_large_files: set[int] = set()  # That are being read, by their ids. Each already keeps a core busy.


class Events(Reader):
    def recognise(self, file: LogFile) -> bool | str | None:
        name = file.listed.name
        # Git on Windows, a zip file or a bucket leaves a link as a file that holds its target's path.
        if "/wandb/" in file.listed.path and file.listed.size < 1024 and file.head().endswith(name.encode()):
            return False
        if "tfevents" in name or name.endswith(("_MS", "_lineage")) or record_size(file.head(HEADER.size)):
            return True
        return "it does not start with a record" if file.listed.size >= HEADER.size else None

    def read(self, file: LogFile) -> Iterator[Batch]:
        name, file_size = file.listed.name, file.listed.size
        for position, found, *_ in _windows(file):
            faults = found.faults
            if found.end > position > file.end:  # Damage that began in an earlier window.
                continued = bool(faults) and faults[0][0] == position and not faults[0][2]
                faults = [(file.end, faults[0][1] if continued else position, False), *faults[continued:]]
            points = Packed(found.new_keys, found.table, found.data, found.restart)
            if found.end > position:
                yield Batch(found.end, points, faults=[_fault(name, *fault) for fault in faults])
        if not _is_unfinished(file):
            no_log = 0, file_size, f"{name} is named like a log but holds no valid record."
            yield Batch(file.end, tail_fault=_fault(name, file.end, file_size, False) if file.end else no_log)

    def read_whole(self, content: bytearray, size: int, format: str) -> Packed | None:
        found = scan(content, 0, size, 0, format, ())
        is_sound = found.end == size and not found.faults
        return Packed(found.new_keys, found.table, found.data, found.restart) if is_sound else None

    def payload(self, file: LogFile, item: Item, max_bytes: int) -> bytes:
        """A serialised Value, or a field of the event such as its graph."""
        head = file.read(item.offset, FIRST_READ_BYTES)
        size, start = read_varint(head, 0)
        size = min(size, max_bytes)
        payload = (
            head[start : start + size] if start + size <= len(head) else file.read(item.offset + start, size)
        )
        if len(payload) < size:
            raise Malformed
        return payload


class _Window(NamedTuple):
    position: int
    found: Scan
    next_size: int  # Of the record at `found.resume`, if its header was in the window.
    is_last: bool


def _windows(file: LogFile) -> Iterator[_Window]:
    position, next_size = file.end, 0
    try:
        while True:
            left, window = file.listed.size - position, None
            wanted = max(_window_bytes(file, left), next_size)
            if COMPILED and file.local and file.keys and left > SHARED_WINDOWS * wanted:
                _large_files.add(id(file))
                for window in _scanned_ahead(file, position, wanted):
                    yield window
            if not window:
                yield (window := _scan_window(file, position, wanted))
            position, next_size = window.found.resume, window.next_size
            if window.is_last or position + next_size > file.listed.size:
                return
    finally:
        _large_files.discard(id(file))


def _has_spare_cores() -> bool:
    return len(_large_files) <= max(1, (os.cpu_count() or 1) // SCANNERS)


def _scanned_ahead(file: LogFile, position: int, size: int) -> Iterator[_Window]:
    """While one window is stored, other threads scan the next, from where records seem to start."""
    ahead: deque[tuple[int, Future[_Window]]] = deque()
    with ThreadPoolExecutor(SCANNERS, "scanner") as scanners:
        while True:
            while (
                len(ahead) <= SCANNERS
                and _has_spare_cores()
                and (end := _record_after(file, position + size))
            ):
                ahead.append((end, scanners.submit(_scan_window, file, position, end - position)))
                position = end
            if not ahead:
                return
            end, scanning = ahead.popleft()
            yield (window := scanning.result())
            # The next one holds only if this one ends where it starts, and numbers the series as it does.
            if window.found.end != end or window.found.new_keys or window.is_last:
                return scanners.shutdown(cancel_futures=True)


def _scan_window(file: LogFile, position: int, wanted: int) -> _Window:
    base = max(0, position - PROBE_BYTES)  # Early, so that the probes need no read of their own.
    length = min(file.listed.size, position + wanted) - base
    buffer, size = file.window(base, length)
    # If the file has shrunk meanwhile, this finds nothing, and the next look will see why.
    found = scan(buffer, min(position - base, size), size, base, file.listed.format, file.keys)
    header = bytes(buffer[found.resume - base : min(size, found.resume - base + HEADER.size)])
    is_last = not found.paused and (size < length or base + size >= file.listed.size)
    return _Window(position, found, record_size(header) or 0, is_last)


def _record_after(file: LogFile, offset: int) -> int | None:
    return next((offset + start for start, _, _ in Records(file.read(offset, FIRST_READ_BYTES))), None)


def _window_bytes(file: LogFile, left: int) -> int:
    """Each window costs Python some time, and more for each tag, so large and wide files get larger ones."""
    size = WINDOW_BYTES * min(4, 1 + (file.listed.size > 16 * WINDOW_BYTES) + len(file.keys) // 1000)
    return left if left < 1.5 * size else size


def _is_unfinished(file: LogFile) -> bool:
    """Whether the last bytes of a file are a write in progress: part of a record, then perhaps zeros."""
    start, end = file.end, file.listed.size
    if end - start < HEADER.size:
        return True
    # On NFS a file's size can arrive before its data, which reads as zeros.
    last_byte = start + (record_size(file.read(start, HEADER.size)) or HEADER.size) - 1
    return last_byte >= end or not file.read(last_byte, min(end - last_byte, ZEROS_BYTES)).strip(b"\0")


def _fault(name: str, start: int, end: int, malformed: bool) -> Fault:
    size, place = end - start, f"at byte {start:,} of {name}"
    if malformed:
        return start, end, f"The record {place} is not a valid event. What could be read of it is shown."
    if size > MAX_RECORD_BYTES:
        cause = f"they are damaged, or a record over the limit of {MAX_RECORD_BYTES >> 30} GiB"
        return start, end, f"Skipped {size:,} bytes {place}: {cause}."
    return start, end, f"Skipped {size:,} damaged bytes {place}: a length or checksum is wrong."
