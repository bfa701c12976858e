"""List and read a local or mounted file system."""

import errno
import os
import stat
from typing import Any

from mindview.errors import BadInput
from mindview.loading.sources import OUTSIDE, Entries, ReadInto


def _pread_and_copy(descriptor: int, views: list[memoryview], offset: int) -> int:
    content = os.pread(descriptor, len(views[0]), offset)
    views[0][: len(content)] = content
    return len(content)


class _File:
    def __init__(self, path: str) -> None:
        # Without O_NONBLOCK, a pipe that has taken the file's place would block for ever.
        self._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def __enter__(self) -> ReadInto:
        return self._read_into

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def _read_into(self, view: memoryview, offset: int) -> int:
        """Threads may read at once, so the descriptor's own position is not used."""
        preadv = getattr(os, "preadv", _pread_and_copy)  # Some builds of Python for macOS lack it.
        done, size = 0, len(view)
        while done < size and (count := preadv(self._descriptor, [view[done:]], offset + done)):
            done += count
        return done


class LocalSource:
    remote = False
    hanging: tuple[str, ...] = ()

    def __init__(self, location: str, *, follow_symlinks: bool = True, may_be_missing: bool = False) -> None:
        path = os.path.expanduser(location)
        try:
            if not may_be_missing or os.path.exists(path):
                os.stat(path)
        except (OSError, ValueError) as error:
            reason = "there is no such folder or file" if isinstance(error, FileNotFoundError) else error
            raise BadInput(f"Cannot open {location}: {reason}.") from error
        self.location, self.name = os.path.realpath(path), os.path.basename(path)
        self.shared: dict[Any, Any] = {}
        self._follow_symlinks = follow_symlinks

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "shared": {}, "hanging": ()}

    def status(self, path: str) -> os.stat_result:
        return os.stat(path)

    def entries(self, folder: str) -> Entries:
        found: Entries = [], [], []
        files, folders, links = found
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    (folders if entry.is_dir() else files).append(entry.name)
                elif self._follow_symlinks:
                    links.append(entry.name)
        return found

    def open(self, path: str) -> _File:
        if self.hanging and f"{path}/".startswith(self.hanging):
            raise TimeoutError(errno.ETIMEDOUT, "its disk does not answer")
        return _File(path)

    def inside(self, folder: str, name: str) -> str:
        folder = os.path.realpath(folder)
        path = os.path.realpath(os.path.join(folder, name.replace("\\", "/")))  # As written on Windows.
        if os.path.commonpath([folder, path]) != folder:
            raise ValueError(OUTSIDE)
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise ValueError("it is not a regular file")
        return path
