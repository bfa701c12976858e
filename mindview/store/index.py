"""Keep a log folder's columns on disk, so that memory stays small and a restart reads only what is new.

Two files are only ever appended to. `columns` holds the chunks' data. `catalog` holds checksummed records,
each the state of one log file, and the last one for a file counts. Data goes before the record that names
it, and every block is checked when it is read, so a crash, damage or a second writer costs a rescan at worst.
"""

import contextlib
import fcntl
import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mindview.readers.framing import Records, frame
from mindview.readers.records import Facts, Fault, Probe, RawKey, SourceFile
from mindview.retention.indexes import IN_USE_LOCK, INDEXES
from mindview.store.chunks import Chunk, Descriptor, LogState

VERSION = 3  # Raise it when the layout or the scanner's results change.
JOINED_BYTES = 4 << 20
SPARE_BYTES = 64 << 20  # Compaction waits until this much, and half of the index, is dead.


class _Entry(msgspec.Struct, array_like=True, gc=False):
    """A LogState as the catalog holds it."""

    file: SourceFile
    end: int
    keys: tuple[RawKey, ...]
    chunks: list[tuple[bytes, int | None, int, int]]  # Table, restart, size, offset.
    probes: tuple[Probe, ...]
    faults: tuple[Fault, ...]
    fault_count: int
    tail_fault: Fault | None
    grew_late: bool
    state: bytes
    facts: Facts | None


def _record(state: LogState, columns: Descriptor) -> bytes:
    file, end, keys, chunks, *rest = msgspec.structs.astuple(state)
    extents = [(c.table, c.restart, c.size, c.offset) for c in chunks if c.data is columns]
    if len(extents) < len(chunks):
        return b""
    try:
        return frame(msgspec.msgpack.encode(_Entry(file, end, keys, extents, *rest)))
    except (UnicodeError, OverflowError):
        return b""  # A path that is not UTF-8 has no place in the catalog: that log is read at each start.


def index_folder(cache: Path, location: str) -> Path:
    digest = hashlib.sha256(os.fsencode(location)).hexdigest()[:20]
    return cache / INDEXES / f"{digest}.v{VERSION}"


def _open(path: Path) -> Descriptor:
    return Descriptor(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666))


class Index:
    """Once a write has failed, chunks stay in memory; `failure` then says why."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failure: str | None = None
        self._files: tuple[Descriptor, Descriptor] | None = None  # Catalog and columns.
        self._lock = threading.Lock()
        with self._or_memory():
            self._in_use = self._claim(folder)
            self._files = _open(folder / "catalog"), _open(folder / "columns")

    @staticmethod
    def _claim(folder: Path) -> Descriptor:
        while True:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock = _open(folder / IN_USE_LOCK)
            except FileNotFoundError:
                if folder.exists():
                    raise
                continue  # It was purged just now.
            fcntl.flock(lock.number, fcntl.LOCK_SH)
            if os.fstat(lock.number).st_nlink:  # Else it was purged while we waited.
                os.utime(lock.number)
                return lock

    @contextlib.contextmanager
    def _or_memory(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._files = None
            self.failure = (
                f"Cannot write the index in {self.folder}: {error.strerror}. "
                "MindView works from memory, and will read the logs again at its next start."
            )

    def _append(self, file: Descriptor, data: bytes) -> int:
        # O_APPEND alone is not atomic on NFS, nor across a short write.
        with self._lock:
            fcntl.flock(file.number, fcntl.LOCK_EX)
            try:
                written = os.write(file.number, data)
                while written < len(data):
                    written += os.write(file.number, memoryview(data)[written:])
                return os.lseek(file.number, 0, os.SEEK_CUR) - len(data)
            finally:
                fcntl.flock(file.number, fcntl.LOCK_UN)

    def load(self) -> dict[str, LogState]:
        """The saved state of each log, by its file's key. The caller checks it against the log."""
        states: dict[str, LogState] = {}
        if self._files:
            catalog, columns = self._files
            decode = msgspec.msgpack.Decoder(_Entry).decode
            with self._or_memory():
                records = Records(os.pread(catalog.number, os.fstat(catalog.number).st_size, 0))
                available = os.fstat(columns.number).st_size
                for _, _, payload in records:
                    with contextlib.suppress(msgspec.DecodeError, UnicodeError):
                        file, end, keys, extents, *rest = msgspec.structs.astuple(decode(payload))
                        chunks = tuple(
                            Chunk(table, restart, size, columns, at) for table, restart, size, at in extents
                        )
                        if all(chunk.offset + chunk.size <= available for chunk in chunks):
                            states[file.key] = LogState(file, end, keys, chunks, *rest)
        return states

    def store(self, *chunks: Chunk) -> Sequence[Chunk]:
        """Move the chunks' data to disk, in one write unless it is large."""
        if len(chunks) > 1 and sum(chunk.size for chunk in chunks) > JOINED_BYTES:
            return [self.store(chunk)[0] for chunk in chunks]
        if files := self._files:
            columns = files[1]
            moved = [c.read(0, c.size).ljust(c.size, b"\0") for c in chunks if c.data is not columns]
            with self._or_memory():
                start = self._append(columns, b"".join(moved)) if moved else 0
                offsets = accumulate(map(len, moved), initial=start)
                return [
                    c if c.data is columns else Chunk(c.table, c.restart, c.size, columns, next(offsets))
                    for c in chunks
                ]
        return chunks

    def save(self, *states: LogState) -> list[LogState]:
        """Store the states' chunks, and record them for the next start."""
        stored = iter(self.store(*(chunk for state in states for chunk in state.chunks)))
        saved = [replace(state, chunks=tuple(islice(stored, len(state.chunks)))) for state in states]
        if saved and (files := self._files):
            with self._or_memory():
                self._append(files[0], b"".join(_record(state, files[1]) for state in saved))
        return saved

    def size(self) -> int:
        return sum(os.fstat(file.number).st_size for file in self._files or ())

    def is_mostly_dead(self, states: list[LogState]) -> bool:
        if self.size() < SPARE_BYTES:
            return False
        live = sum(chunk.size + len(chunk.table) for state in states for chunk in state.chunks)
        return self.size() - live > max(live, SPARE_BYTES)

    def start_over(self) -> None:
        """Begin new files. Chunks in the old ones stay readable, here and in other processes."""
        with self._or_memory():
            for name in "catalog", "columns":
                (self.folder / name).unlink(missing_ok=True)
            self._files = _open(self.folder / "catalog"), _open(self.folder / "columns")

    def close(self) -> None:
        if self._files:
            with contextlib.suppress(OSError):
                os.utime(self._in_use.number)
        self._files = None
        self.__dict__.pop("_in_use", None)
