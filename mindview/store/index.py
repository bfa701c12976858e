"""Keep a log folder's columns on disk, so that memory stays small and a restart reads only what is new.

Two files are only ever appended to. `columns` holds the chunks' data. `catalog` holds checksummed records
of the log files' states. Data goes before the record that names it, and every block is checked when it is
read, so a crash, damage or a second writer costs a rescan at worst.
"""

import contextlib
import fcntl
import hashlib
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from pathlib import Path

from msgspec.structs import replace

from mindview.readers.columns import points_in
from mindview.readers.framing import Records
from mindview.retention.indexes import IN_USE_LOCK, INDEXES
from mindview.store.catalog import entry, records_of, states_in
from mindview.store.chunks import Chunk, Descriptor, LogState, fills, joined

VERSION = 7  # Raise it when the layout or the scanner's results change.
JOINED_BYTES = 4 << 20


def _groups(chunks: Sequence[Chunk]) -> list[list[Chunk]]:
    """Each open of a growing log leaves a small chunk. Those that can be joined."""
    groups: list[list[Chunk]] = []
    points = 0
    for chunk in chunks:
        if not groups or chunk.restart or chunk.is_full or fills(points, chunk.table):
            groups.append([])
            points = 0
        groups[-1].append(chunk)
        points += points_in(chunk.table)
    return groups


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
        self._loaded_bytes = 0  # Of the catalog.
        self._looked_at: tuple[int, float] | None = None  # The size and share that were last found in order.
        with self._or_memory():
            self._in_use = self._claim(folder)
            self._files = _open(folder / "catalog"), _open(folder / "columns")

    def repair_with(self, repair: Callable[[LogState], LogState]) -> None:
        """Have damaged chunks repaired by a method. Chunks must not keep its object alive."""
        method = weakref.WeakMethod(repair)
        if self._files:
            self._files[1].repair = lambda log: alive(log) if (alive := method()) else log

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

    def load(self, *, only_new: bool = False) -> dict[str, LogState]:
        """The saved state of each log, by its file's key. The caller checks it against the log.

        With `only_new`, of those logs that another process has first saved since the last call.
        """
        states: dict[str, LogState] = {}
        if self._files:
            catalog, columns = self._files
            with self._or_memory():
                start, size = self._loaded_bytes if only_new else 0, os.fstat(catalog.number).st_size
                records = Records(os.pread(catalog.number, max(0, size - start), start))
                states = states_in(records, columns, os.fstat(columns.number).st_size)
                self._loaded_bytes = start + records.position
        return states

    def store(self, *chunks: Chunk) -> Sequence[Chunk]:
        """Move the chunks' data to disk, in one write unless it is large."""
        if len(chunks) > 1 and sum([chunk.size for chunk in chunks]) > JOINED_BYTES:
            return [self.store(chunk)[0] for chunk in chunks]
        if files := self._files:
            columns = files[1]
            moved = [
                c.data if isinstance(c.data, bytes) else c.read(0, c.size).ljust(c.size, b"\0")
                for c in chunks
                if c.data is not columns
            ]
            with self._or_memory():
                start = self._append(columns, b"".join(moved)) if moved else 0
                offsets = accumulate(map(len, moved), initial=start)
                return [
                    c if c.data is columns else Chunk(c.table, c.restart, c.size, columns, next(offsets))
                    for c in chunks
                ]
        return chunks

    def save(self, states: Sequence[LogState], recorded: Mapping[str, LogState]) -> list[LogState]:
        """Store the states' chunks, and record them for the next start. `recorded` has the earlier ones."""
        states = [self._gathered(state) if len(state.chunks) > 1 else state for state in states]
        stored = self.store(*[chunk for state in states for chunk in state.chunks])
        left = iter(stored)
        saved = [replace(state, chunks=tuple(islice(left, len(state.chunks)))) for state in states]
        if saved and (files := self._files) and all(chunk.data is files[1] for chunk in stored):
            entries = [entry(each, recorded.get(each.file.key)) for each in saved]
            with self._or_memory():
                if self._append(files[0], records := records_of(entries)) == self._loaded_bytes:
                    self._loaded_bytes += len(records)
        return saved

    def _gathered(self, state: LogState) -> LogState:
        """With small chunks joined, if they have to move to new files anyway."""
        if not self._files or state.chunks[0].data is self._files[1]:
            return state
        groups = _groups(state.chunks)
        return replace(state, chunks=tuple(self.store(joined(g) if g[1:] else g[0])[0] for g in groups))

    def size(self) -> int:
        return sum(os.fstat(file.number).st_size for file in self._files or ())

    def is_dead_by(self, share: float, states: Iterable[LogState]) -> bool:
        """Whether it exceeds what the states would take in new files by more than this share."""
        size, live = self.size(), 0
        if (size, share) == self._looked_at:
            return False
        states = list(states)
        for state in states:
            live += sum(chunk.size for chunk in state.chunks)
        if size > live * (1 + share):  # Else there is no need to measure the catalog.
            for state in states:
                live += len(entry(replace(state, chunks=tuple(g[-1] for g in _groups(state.chunks)))))
        self._looked_at = (size, share) if size <= live * (1 + share) else None
        return not self._looked_at

    def start_over(self) -> None:
        """Begin new files. Chunks in the old ones stay readable, here and in other processes."""
        with self._or_memory():
            for name in "catalog", "columns":
                (self.folder / name).unlink(missing_ok=True)
            columns = _open(self.folder / "columns")
            columns.repair = self._files[1].repair if self._files else None
            self._files, self._loaded_bytes = (_open(self.folder / "catalog"), columns), 0

    def close(self) -> None:
        if self._files:
            with contextlib.suppress(OSError):
                os.utime(self._in_use.number)
        self._files = None
        self.__dict__.pop("_in_use", None)
