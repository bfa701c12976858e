"""Read a file that a run's own config names, provided that it lies inside the run."""

import contextlib
import itertools
import posixpath
from collections.abc import Iterator

from mindview.errors import BadInput
from mindview.loading.open_file import OpenFile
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
        self._source, self._config, self._name = logs.source_of(config), config, name
        self._path = self._source.inside(posixpath.dirname(config.path), name)
        # Writers save the config after the files that it names.
        self.stamp: tuple[object, ...] = self._path, config
        if not self._source.remote:
            status = self._source.status(self._path)
            self.stamp = self._path, status.st_ino, status.st_size, status.st_ctime_ns

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SideFile) and self.stamp == other.stamp

    def __hash__(self) -> int:
        return hash(self.stamp)

    def blocks(self) -> Iterator[bytes]:
        with self._source.open(self._path) as read_into:
            for offset in itertools.count(0, BLOCK_BYTES):
                yield (block := read_at(read_into, offset, BLOCK_BYTES))
                if len(block) < BLOCK_BYTES:
                    return

    def read(self, max_bytes: int) -> bytes:
        return OpenFile(self._source, self._config).beside(self._name, max_bytes)
