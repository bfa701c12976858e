"""Read a trainer's SQLite database without taking a lock on it, or making a file beside it.

Even a read-only connection delays the writer's commits, and leaves `-wal` and `-shm` files. So the database
is opened as if it could not change, and an answer counts only if it did not. What lies in a write-ahead log,
or behind a crashed writer's journal, is read from a private copy.
"""

import contextlib
import os
import shutil
import sqlite3
import tempfile
import threading
import time
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from mindview.readers.log_format import Unfinished
from mindview.readers.settings import text

PATIENCE_SECONDS = 2.0  # For a moment in which the writer is not committing.
MAX_QUERY_SECONDS = 60.0
PAGE_ROWS = 8000
MIN_PAGE_ROWS = 500

Rows = list[tuple[Any, ...]]


class _Stamp(NamedTuple):
    """Of one file. Its first bytes hold a count of commits, as clocks are too coarse to tell them apart."""

    inode: int = 0
    size: int = 0
    mtime_ns: int = 0
    head: bytes = b""


class _Stamps(NamedTuple):
    database: _Stamp = _Stamp()
    wal: _Stamp = _Stamp()
    journal: _Stamp = _Stamp()


def _stamp(path: str) -> _Stamp:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except FileNotFoundError:
        return _Stamp()
    try:
        status = os.fstat(descriptor)
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, os.read(descriptor, 32))
    finally:
        os.close(descriptor)


class Snapshots:
    """Each query sees the database as it was after some commit."""

    def __init__(self, path: str) -> None:
        self.path = os.path.realpath(path)
        self._lock = threading.Lock()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._copied = _Stamp()  # Of the database that the private copy equals.
        self._open: tuple[_Stamps, sqlite3.Connection, Any] | None = None  # The last closes the connection.

    def rows(self, sql: str, *arguments: object) -> Rows:
        """A `{page}` in the query is a number of rows, which shrinks when the writer leaves little time."""
        deadline, page = time.monotonic() + PATIENCE_SECONDS, PAGE_ROWS
        with self._lock:
            while (found := self._try(sql.replace("{page}", str(page)), arguments)) is None:
                if time.monotonic() > deadline:
                    raise Unfinished
                page = max(page // 2, MIN_PAGE_ROWS)
                time.sleep(0.001)
        return found

    def _close(self) -> None:
        if self._open:
            self._open[2]()
            self._open = None

    def _stamps(self) -> _Stamps:
        # A journal starts with zeros until the database itself is written to.
        database, wal, journal = (_stamp(self.path + suffix) for suffix in ("", "-wal", "-journal"))
        return _Stamps(database, wal, journal if journal.head[:8].strip(b"\0") else _Stamp())

    def _try(self, sql: str, arguments: Sequence[object]) -> Rows | None:
        before = self._stamps()
        if before.journal.size and abs(time.time_ns() - before.journal.mtime_ns) < PATIENCE_SECONDS * 5e8:
            return None  # A commit is under way. Only an old journal is a crashed writer's.
        private = bool(before.wal.size or before.journal.size)
        try:
            if not self._open or self._open[0] != before:
                self._close()
                uri = (
                    self._copy(before) if private else f"{quote(os.fsencode(self.path))}?immutable=1&mode=ro"
                )
                if not uri:
                    return None
                connection = sqlite3.connect(f"file:{uri}", uri=True, check_same_thread=False)
                self._open = before, connection, weakref.finalize(self, connection.close)
            found = _query(self._open[1], sql, arguments)
        except sqlite3.Error as error:
            self._close()
            if self._stamps() == before:
                raise ValueError(str(error)) from None
            return None
        if private or self._stamps()[::2] == before[::2]:
            return found
        self._close()
        return None

    def _copy(self, stamps: _Stamps) -> str | None:
        """While only the write-ahead log grows, only that is copied again."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="mindview-")
        copy, suffix = f"{self._folder.name}/copy", "-journal" if stamps.journal.size else "-wal"
        copied, self._copied = self._copied, _Stamp()
        for left_over in ("-shm", "-wal", "-journal"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(copy + left_over)
        try:
            if stamps.database != copied:
                shutil.copyfile(self.path, copy)
            shutil.copyfile(self.path + suffix, copy + suffix)
        except FileNotFoundError:
            return None
        # SQLite ignores a torn end of the log. A checkpoint changes the database, or the log's head.
        after = self._stamps()
        if (after.database, after.wal.head) != (stamps.database, stamps.wal.head):
            return None
        if stamps.journal.size:
            return quote(os.fsencode(copy))  # SQLite rolls the copy back.
        self._copied = stamps.database
        return f"{quote(os.fsencode(copy))}?mode=ro"


def _query(connection: sqlite3.Connection, sql: str, arguments: Sequence[object]) -> Rows:
    deadline = time.monotonic() + MAX_QUERY_SECONDS
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
    try:
        return connection.execute(sql, arguments).fetchall()
    except sqlite3.OperationalError as error:
        if "decode" not in str(error):
            raise
        connection.text_factory = text  # Far slower, so only where text is not UTF-8.
        return connection.execute(sql, arguments).fetchall()
