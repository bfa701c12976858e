"""Look at another program's files without following a symlink or changing an access time."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

_NO_ATIME: int = getattr(os, "O_NOATIME", 0)  # Linux only, and only for a file's owner.

Parts = tuple[str, ...]  # A path below the cache's folder.


@contextlib.contextmanager
def opened(name: str | Path, flags: int, folder: int | None = None) -> Iterator[int]:
    descriptor = os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o640, dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def entered(root: Path, parts: Parts) -> Iterator[int]:
    """Open a folder step by step, so that no step can have become a symlink."""
    with contextlib.ExitStack() as stack:
        folder = None
        for name in str(root), *parts:
            try:
                folder = stack.enter_context(opened(name, os.O_DIRECTORY | _NO_ATIME, folder))
            except PermissionError:  # A folder's own access time decides nothing.
                folder = stack.enter_context(opened(name, os.O_DIRECTORY, folder))
        assert folder is not None
        yield folder


def contents(root: Path, parts: Parts) -> tuple[dict[str, os.stat_result], list[str]]:
    """A folder's regular files and its subfolders."""
    statuses = {}
    with entered(root, parts) as folder:
        for name in sorted(os.listdir(folder)):
            with contextlib.suppress(FileNotFoundError):
                statuses[name] = os.lstat(name, dir_fd=folder)
    files = {name: status for name, status in statuses.items() if stat.S_ISREG(status.st_mode)}
    return files, [name for name, status in statuses.items() if stat.S_ISDIR(status.st_mode)]


def peek(name: str | Path, max_bytes: int, folder: int | None = None) -> bytes:
    """Raises PermissionError for another user's file, whose access time could not be kept."""
    with opened(name, _NO_ATIME, folder) as descriptor:
        before = os.fstat(descriptor)
        if not _NO_ATIME and os.geteuid() not in (0, before.st_uid):
            raise PermissionError
        content = os.read(descriptor, min(max_bytes, before.st_size))
        if not _NO_ATIME:
            os.utime(descriptor, ns=(before.st_atime_ns, before.st_mtime_ns))
        return content
