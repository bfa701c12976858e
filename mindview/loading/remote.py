"""List and read what is behind an fsspec URL, such as s3://bucket/logs."""

import contextlib
import errno
import functools
import importlib
import os
import posixpath
import re
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any, TypeVar

from mindview.errors import BadInput, import_extra
from mindview.loading.sources import OUTSIDE, Entries, ReadInto, Status
from mindview.readers.framing import crc32c

T = TypeVar("T")
Info = Mapping[str, Any]

RETRY_SECONDS = 0.2, 1  # The pauses between tries. After the last, the next poll tries again.
_FOLDER: Info = {"type": "directory"}
# Each store has its own words for these.
_TIME_KEYS = "LastModified", "last_modified", "mtime", "updated", "modify", "created"
_VERSION_KEYS = "ETag", "etag", "generation", "md5Hash", "sha"


class RemoteSource:
    remote = True

    def __init__(self, url: str) -> None:
        self.url = url
        self.location = re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", url).rstrip("/")  # Pages show it: no password.
        self.name = self.location.rpartition("/")[2]
        self.shared: dict[Any, Any] = {}
        self._listed: dict[str, dict[str, Info]] = {}  # The entries of each folder, as last listed.
        self._connected: tuple[int, Any, str] | None = None

    def __reduce__(self) -> tuple[type["RemoteSource"], tuple[str]]:
        return RemoteSource, (self.url,)

    def check(self) -> "RemoteSource":
        """Raise BadInput unless the place can be reached. A prefix with no objects yet is fine."""
        is_s3 = re.match("s3a?://", self.url)
        import_extra(*(("s3fs", "s3") if is_s3 else ("fsspec", "remote")), f"Reading {self.location}")
        try:
            store, root = self._store()
            try:
                store.info(root)
            except FileNotFoundError:
                if not _is_flat(store) or not root.partition("/")[0]:
                    raise
                store.ls(root.partition("/")[0])
        except Exception as error:
            reason = "there is no such bucket or folder" if isinstance(error, FileNotFoundError) else error
            raise BadInput(f"Cannot open {self.location}: {str(reason).rstrip('.')}.") from error
        return self

    def _store(self) -> tuple[Any, str]:
        if not self._connected or self._connected[0] != os.getpid():  # Connections do not survive a fork.
            connect = importlib.import_module("fsspec.core").url_to_fs
            store, root = connect(self.url, use_listings_cache=False, skip_instance_cache=True)
            self._connected = os.getpid(), store, root.rstrip("/")
        return self._connected[1:]

    def _key(self, path: str) -> str:
        root, below = self._store()[1], path.removeprefix(self.location)
        return root + below if root or not _is_flat(self._store()[0]) else below.lstrip("/")

    def status(self, path: str) -> Status:
        """A search starts by asking for the root. An object store then lists all depths at once."""
        if path == self.location:
            return _status(_retrying(self._list_root))
        folder, _, name = path.rpartition("/")
        if not (info := self._listed.get(folder, {}).get(name)):
            raise FileNotFoundError(errno.ENOENT, "there is no such file")
        if info["type"] != "directory" and info["size"] is None:
            return _status(_retrying(functools.partial(self._store()[0].info, info["name"])))
        return _status(info)

    def _list_root(self) -> Info:
        store, root = self._store()
        if not _is_flat(store):
            own = [info for info in store.ls(root, detail=True) if info["name"].strip("/") == root.strip("/")]
            return store.info(root) if own and own[0]["type"] != "directory" else _FOLDER
        listed: dict[str, dict[str, Info]] = {}
        for key, info in store.find(root, detail=True).items():
            below = key.lstrip("/").removeprefix(root.lstrip("/")).strip("/")
            if not below and info["type"] != "directory" and not key.endswith("/"):
                return dict(info)
            while below:
                below, _, name = below.rpartition("/")
                listed.setdefault(f"{self.location}/{below}".rstrip("/"), {})[name], info = info, _FOLDER
        self._listed = listed
        return _FOLDER

    def entries(self, folder: str) -> Entries:
        store, key = self._store()[0], self._key(folder)
        if not _is_flat(store):
            self._listed[folder] = {
                info["name"].rstrip("/").rpartition("/")[2]: info
                for info in _retrying(lambda: store.ls(key, detail=True))
                if len(info["name"].strip("/")) > len(key.strip("/"))
            }
        found = Entries([], [], [])
        for name, info in self._listed.get(folder, {}).items():
            if name:
                (found.folders if info["type"] == "directory" else found.files).append(name)
        return found

    def inside(self, folder: str, name: str) -> str:
        name = posixpath.normpath(name.replace("\\", "/").removeprefix(f"{folder}/"))
        if name.partition("/")[0] in ("", "..") or ":/" in name:
            raise ValueError(OUTSIDE)
        return f"{folder}/{name}"

    @contextlib.contextmanager
    def open(self, path: str) -> Iterator[ReadInto]:
        def fetch(start: int, end: int) -> bytes:
            store, key = self._store()[0], self._key(path)
            try:
                content: bytes = store.cat_file(key, start=start, end=end)
            except Exception as error:
                # Stores refuse a range that starts at the end, each in its own way.
                if isinstance(error, FileNotFoundError) or start < store.size(key):
                    raise
                return b""
            return content[start:end] if len(content) > end - start else content  # Ranges were not honoured.

        def read_into(view: memoryview, offset: int) -> int:
            content = _retrying(functools.partial(fetch, offset, offset + len(view))) if len(view) else b""
            view[: len(content)] = content
            return len(content)

        yield read_into


def _is_flat(store: Any) -> bool:
    """Whether the store has its own `find`, as object stores do, which lists all depths at once."""
    return not getattr(store, "_find", store.find).__module__.startswith(("fsspec.spec", "fsspec.asyn"))


def _retrying(request: Callable[[], T]) -> T:
    """Whatever a store's client raises becomes an OSError."""
    pauses = iter(RETRY_SECONDS)
    while True:
        try:
            return request()
        except FileNotFoundError as error:
            raise FileNotFoundError(errno.ENOENT, "there is no such file") from error
        except PermissionError:
            raise
        except Exception as error:
            if (pause := next(pauses, None)) is None:
                raise OSError(errno.EIO, str(error).rstrip(".") or type(error).__name__) from error
            time.sleep(pause)


def _status(info: Info) -> Status:
    """With no inode or change time, a checksum of the object's version tells a rewrite of the same size."""
    if info["type"] == "directory":
        return Status(stat.S_IFDIR)
    changed = next((info[key] for key in _TIME_KEYS if info.get(key)), 0)
    version = repr([changed, info["size"], *map(info.get, _VERSION_KEYS)])
    if isinstance(changed, str):
        with contextlib.suppress(ValueError):
            changed = datetime.fromisoformat(changed.replace("Z", "+00:00"))
    seconds = (
        changed.timestamp() if isinstance(changed, datetime) else 0 if isinstance(changed, str) else changed
    )
    return Status(stat.S_IFREG, info["size"] or 0, int(seconds * 1e9), crc32c(version.encode()))
