"""Keep what was derived from a trace in one ZIP file, whose members are checksummed and read one by one."""

import contextlib
import os
import sys
import threading
import zipfile
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from mindview.profiles.model import COLUMNS, Array, Legend, Trace
from mindview.profiles.summary import Grouping, Summary, Tables

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")

VERSION = 1  # Raise it when the layout or any result of the importer changes.
MAX_PENDING = 32
QUICK_LEVEL = -3


class Damaged(Exception):
    """The file is gone or does not hold what was written. The trace must be read again."""


class Saver:
    """Writes on a thread of its own. The file appears whole, or not at all."""

    def __init__(self, target: Path) -> None:
        self._target = target
        self._partial = target.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        self._archive = zipfile.ZipFile(self._partial, "w")
        self._thread = ThreadPoolExecutor(1)
        self._pending: deque[Future[None]] = deque()
        self._batches = 0

    def __enter__(self) -> "Saver":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self._thread.shutdown(cancel_futures=bool(failure))
            self._archive.close()
            if not failure:
                self._wait(0)
                self._partial.replace(self._target)
        finally:
            self._partial.unlink(missing_ok=True)

    def add_events(self, text: bytes) -> None:
        """Kept to show a span's arguments, as one cannot seek in a gzipped trace."""
        name, self._batches = f"events/{self._batches}", self._batches + 1
        self._pending.append(
            self._thread.submit(lambda: self._archive.writestr(name, zstd.compress(text, QUICK_LEVEL)))
        )
        self._wait(MAX_PENDING)

    def add_trace(self, trace: Trace) -> None:
        self._add("legend", trace.legend)
        self._pending += (self._thread.submit(self._write, name, getattr(trace, name)) for name in COLUMNS)

    def add_summary(self, summary: Summary, tables: Mapping[Grouping, Tables]) -> None:
        self._add("summary", summary)
        for grouping, each in tables.items():
            self._add(f"tables/{grouping}", each)

    def _add(self, name: str, value: object) -> None:
        self._pending.append(self._thread.submit(self._archive.writestr, name, msgspec.msgpack.encode(value)))

    def _write(self, name: str, column: Array) -> None:
        with self._archive.open(name, "w") as member:
            np.save(member, column)

    def _wait(self, left: int) -> None:
        while len(self._pending) > left:
            self._pending.popleft().result()


def load_summary(path: Path) -> Summary:
    return _load(path, "summary", Summary)


def load_tables(path: Path, grouping: Grouping) -> Tables:
    return _load(path, f"tables/{grouping}", Tables)


def load_trace(path: Path) -> Trace:
    legend = _load(path, "legend", Legend)
    with _opened(path) as archive:
        return Trace(legend, *(np.lib.format.read_array(archive.open(name)) for name in COLUMNS))


def load_events(path: Path, batch: int) -> list[msgspec.Raw]:
    with _opened(path) as archive:
        return msgspec.json.decode(zstd.decompress(archive.read(f"events/{batch}")), type=list[msgspec.Raw])


def _load(path: Path, name: str, kind: type[T]) -> T:
    with _opened(path) as archive:
        return msgspec.msgpack.decode(archive.read(name), type=kind)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except Exception as error:  # What a damaged archive raises is of many kinds.
        raise Damaged from error
