"""List and read what is behind an fsspec URL, such as s3://bucket/logs."""

import contextlib
import errno
import posixpath
import re
import stat
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, unquote

from mindview.errors import BadInput, import_extra
from mindview.loading.connection import Connection
from mindview.loading.sources import OUTSIDE, Entries, ReadInto, Status
from mindview.readers.framing import crc32c

Info = Mapping[str, Any]

_FOLDER: Info = {"type": "directory"}
# Each store has its own words for these.
_TIME_KEYS = "LastModified", "last_modified", "Last-Modified", "mtime", "updated", "modify", "created"
_VERSION_KEYS = "ETag", "etag", "generation", "md5Hash", "sha"


class RemoteSource:
    remote = True
    hanging: tuple[str, ...] = ()  # Requests have time limits of their own.

    def __init__(self, url: str) -> None:
        self.url = url
        self.location = re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", url).rstrip("/")  # Pages show it: no password.
        self.shared: dict[Any, Any] = {}
        self._connection = Connection(url)
        self._is_web = self._connection.protocol in ("http", "https")
        self.name = (unquote if self._is_web else str)(self.location.rpartition("/")[2])
        self._listed: dict[str, dict[str, Info]] = {}  # The entries of each folder, as last listed.
        self._links: set[str] = set()

    def __reduce__(self) -> tuple[type["RemoteSource"], tuple[str]]:
        return RemoteSource, (self.url,)

    def check(self) -> "RemoteSource":
        """Raise BadInput unless the place can be reached. A prefix with no objects yet is fine."""

        def reach(store: Any, root: str) -> None:
            try:
                store.info(root) if _is_flat(store) else self._list_root(store, root)
            except FileNotFoundError:
                if not _is_flat(store) or not root.partition("/")[0]:
                    raise
                store.ls(root.partition("/")[0])

        is_s3 = self._connection.protocol in ("s3", "s3a")
        import_extra(*(("s3fs", "s3") if is_s3 else ("fsspec", "remote")), f"Reading {self.location}")
        try:
            self._connection.ask(reach)
        except OSError as error:
            raise BadInput(f"Cannot open {self.location}: {error.strerror or error}.") from error
        return self

    def _key(self, store: Any, root: str, path: str) -> str:
        below = path.removeprefix(self.location)
        if self._is_web:
            return root + quote(below)
        return below.lstrip("/") if not root and _is_flat(store) else root + below or "/"

    def status(self, path: str) -> Status:
        """A search starts by asking for the root. An object store then lists all depths at once."""
        if path == self.location:
            return _status(self._connection.ask(self._list_root))
        folder, _, name = path.rpartition("/")
        if not (info := self._listed.get(folder, {}).get(name)):
            raise FileNotFoundError(errno.ENOENT, "there is no such file")
        if info["type"] == "link" or (info["type"] != "directory" and info["size"] is None):
            info = self._connection.ask(lambda store, root: store.info(self._key(store, root, path)))
        return _status(info)

    def _list_root(self, store: Any, root: str) -> Info:
        if self._is_web:  # Everything is a file there, and a folder is a page with links below it.
            with contextlib.suppress(FileNotFoundError):
                if store.info(f"{root}/").get("mimetype", "text/html") == "text/html":
                    return _FOLDER
        if not _is_flat(store):
            return dict(store.info(root or "/"))
        listed: dict[str, dict[str, Info]] = {}
        found = store.find(root, detail=True)
        for key, info in found.items():
            below = key.lstrip("/").removeprefix(root.lstrip("/")).strip("/")
            if not below and len(found) == 1 and info["type"] != "directory" and not key.endswith("/"):
                return dict(info)
            while below:
                below, _, name = below.rpartition("/")
                listed.setdefault(f"{self.location}/{below}".rstrip("/"), {})[name], info = info, _FOLDER
        self._listed = listed
        return _FOLDER

    def entries(self, folder: str) -> Entries:
        def list_folder(store: Any, root: str) -> None:
            if not _is_flat(store):
                key = self._key(store, root, folder)
                infos = store.ls(f"{key}/" if self._is_web else key, detail=True)
                self._listed[folder] = {name: info for info in infos if (name := self._name(info, key))}

        self._connection.ask(list_folder)
        found: Entries = [], [], []
        files, folders, links = found
        # With no inodes to tell a loop by, links are followed only one deep.
        below_a_link = f"{folder}/".startswith(tuple(self._links))
        for name, info in self._listed.get(folder, {}).items():
            if info["type"] != "link":
                (folders if info["type"] == "directory" else files).append(name)
            elif not below_a_link:
                links.append(name)
                self._links.add(f"{folder}/{name}/")
        return found

    def _name(self, info: Info, folder: str) -> str | None:
        """None for what is no entry of the folder, such as a page's links to its parent, or to sort it."""
        path: str = info["name"]
        if self._is_web:
            if re.search("[?#]", path):
                return None
            path, folder = unquote(path), unquote(folder)
        parent, _, name = posixpath.normpath(path).rpartition("/")
        return name if parent.strip("/") == posixpath.normpath(folder).strip("/") else None

    def inside(self, folder: str, name: str) -> str:
        name = posixpath.normpath(name.replace("\\", "/").removeprefix(f"{folder}/"))
        if name.partition("/")[0] in ("", "..") or ":/" in name:
            raise ValueError(OUTSIDE)
        return f"{folder}/{name}"

    @contextlib.contextmanager
    def open(self, path: str) -> Iterator[ReadInto]:
        def read_into(view: memoryview, start: int) -> int:
            def fetch(store: Any, root: str) -> bytes:
                return self._fetch(store, self._key(store, root, path), start, start + len(view))

            content = self._connection.ask(fetch) if len(view) else b""
            view[: len(content)] = content
            return len(content)

        yield read_into

    def _fetch(self, store: Any, key: str, start: int, end: int) -> bytes:
        if self._connection.protocol in ("sftp", "ssh"):
            with store.open(key) as file:  # A plain read would wait for each 32 KB in turn.
                size = min(end, file.stat().st_size) - start
                return b"".join(file.readv([(start, size)])) if size > 0 else b""
        try:
            content: bytes = store.cat_file(key, start=start, end=end)
        except Exception as error:
            # Stores refuse a range that starts at the end, each in its own way.
            if isinstance(error, FileNotFoundError) or start < store.size(key):
                raise
            return b""
        # A web server may ignore the range, and send the whole file.
        is_whole = self._is_web and start and start + len(content) > store.size(key)
        return content[start:end] if is_whole or len(content) > end - start else content


def _is_flat(store: Any) -> bool:
    """Whether the store has its own `find`, as object stores do, which lists all depths at once."""
    return not getattr(store, "_find", store.find).__module__.startswith(("fsspec.spec", "fsspec.asyn"))


def _status(info: Info) -> Status:
    """With no inode or change time, a checksum of the object's version tells a rewrite of the same size."""
    if info["type"] == "directory":
        return Status(stat.S_IFDIR)
    changed = next((info[key] for key in _TIME_KEYS if info.get(key)), 0)
    version = repr([changed, info["size"], *map(info.get, _VERSION_KEYS)])
    return Status(stat.S_IFREG, info["size"] or 0, int(_seconds(changed) * 1e9), crc32c(version.encode()))


def _seconds(time: datetime | str | float) -> float:
    if isinstance(time, str):
        try:
            if time[:14].isdigit():  # FTP's.
                time = datetime.strptime(time[:14], "%Y%m%d%H%M%S").replace(tzinfo=timezone.utc)
            elif time[0].isdigit():
                time = datetime.fromisoformat(time.replace("Z", "+00:00"))
            else:
                time = parsedate_to_datetime(time)
        except ValueError:
            return 0
    return time.timestamp() if isinstance(time, datetime) else time
