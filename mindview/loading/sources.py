"""What a place that holds logs must be able to do, whether it is a folder or a bucket."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from os import stat_result
from typing import Any, NamedTuple, Protocol

OUTSIDE = "it lies outside the run's folder. Move it there, and name it by a relative path"

# Fills the view from that offset of an open file. It returns fewer bytes only at the file's end.
ReadInto = Callable[[memoryview, int], int]


class Status(NamedTuple):
    """What is used of os.stat's result."""

    st_mode: int
    st_size: int = 0
    st_mtime_ns: int = 0
    st_ctime_ns: int = 0
    st_ino: int = 0
    st_dev: int = 0


Entries = tuple[list[str], list[str], list[str]]  # The names of files, of folders and of links.


class Source(Protocol):
    """Methods raise OSError when the place cannot be reached. Paths start with `location`."""

    location: str  # The resolved path or URL.
    name: str  # Its last part, as the user gave it.
    remote: bool
    hanging: tuple[str, ...]  # Paths that start with these are not opened, as that would never return.
    shared: dict[Any, Any]  # What readers keep while it is open.

    def status(self, path: str) -> Status | stat_result: ...
    def entries(self, folder: str) -> Entries: ...
    def open(self, path: str) -> AbstractContextManager[ReadInto]: ...
    def inside(self, folder: str, name: str) -> str:
        """The path of a file that a log names. Raises ValueError if it leaves the folder."""


def read_at(read_into: ReadInto, offset: int, size: int) -> bytes:
    view = memoryview(bytearray(size))
    return bytes(view[: read_into(view, offset)])


def below(folder: str, name: str) -> str:
    return name if folder in ("", ".") else f"{folder}/{name}"


def valid_unicode(name: str) -> str:
    """A file name that is not UTF-8, with the odd bytes spelt out."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")
