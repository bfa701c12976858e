"""Read a file that a run's own config names, provided that it lies inside the run."""

import contextlib
import itertools
import os
import posixpath
import stat
from collections.abc import Iterator

from mindview.errors import BadInput
from mindview.loading.sources import read_at
from mindview.logs.folder import Logs
from mindview.readers.records import SourceFile

BLOCK_BYTES = 2 << 20


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Put the file's name to whatever goes wrong with it."""
    try:
        yield
    except FileNotFoundError:
        raise BadInput(f"Cannot read {name}: there is no such file in the run.", "unreadable") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Cannot read {name}: {reason}.", "unreadable") from error


class SideFile:
    """Raises OSError or ValueError; use it within `reading`. Two are equal until the file changes."""

    def __init__(self, logs: Logs, config: SourceFile, name: str) -> None:
        self._source = logs.source_of(config)
        folder = posixpath.dirname(config.path)
        name = name.replace("\\", "/")  # As written on Windows.
        self.stamp: tuple[object, ...]
        if self._source.remote:
            name = posixpath.normpath(name.removeprefix(f"{folder}/"))
            self._check_inside(name.partition("/")[0] not in ("", "..") and ":/" not in name)
            self._path = f"{folder}/{name}"
            self.stamp = self._path, config.stamp  # Writers save the config after the files that it names.
        else:
            folder = os.path.realpath(folder)
            self._path = os.path.realpath(os.path.join(folder, name))
            self._check_inside(os.path.commonpath([folder, self._path]) == folder)
            status = os.stat(self._path)
            if not stat.S_ISREG(status.st_mode):
                raise ValueError("it is not a regular file")
            self.stamp = self._path, status.st_ino, status.st_size, status.st_ctime_ns

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SideFile) and self.stamp == other.stamp

    def __hash__(self) -> int:
        return hash(self.stamp)

    @staticmethod
    def _check_inside(inside: bool) -> None:
        if not inside:
            raise ValueError(
                "it lies outside the run's folder. Move it there, and name it by a relative path"
            )

    def blocks(self) -> Iterator[bytes]:
        with self._source.open(self._path) as read_into:
            for offset in itertools.count(0, BLOCK_BYTES):
                yield (block := read_at(read_into, offset, BLOCK_BYTES))
                if len(block) < BLOCK_BYTES:
                    return

    def read(self, max_bytes: int) -> bytes:
        content = b"".join(itertools.islice(self.blocks(), max_bytes // BLOCK_BYTES + 1))
        if len(content) > max_bytes:
            raise ValueError(f"it is larger than the limit of {max_bytes >> 20} MiB")
        return content
