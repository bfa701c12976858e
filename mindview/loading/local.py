"""List and read a local or mounted file system."""

import errno
import os
import stat
from typing import Any

from mindview.errors import BadInput
from mindview.loading.sources import OUTSIDE, Entries, ReadInto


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
        done = 0
        while done < len(view) and (count := self._read_some(view[done:], offset + done)):
            done += count
        return done

    def _read_some(self, view: memoryview, offset: int) -> int:
        if hasattr(os, "preadv"):  # Some builds of Python for macOS lack it.
            return os.preadv(self._descriptor, [view], offset)
        content = os.pread(self._descriptor, len(view), offset)
        view[: len(content)] = content
        return len(content)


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
        found = files, folders, links = Entries([], [], [])
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    (folders if entry.is_dir() else files).append(entry.name)
                elif self._follow_symlinks:
                    links.append(entry.name)
        return found

    def open(self, path: str) -> _File:
        if f"{path}/".startswith(self.hanging):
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
