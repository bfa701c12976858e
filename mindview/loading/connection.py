"""Reach the store behind an fsspec URL: when first needed, with retries, and in turns if it cannot share."""

import contextlib
import errno
import importlib
import os
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

RETRY_SECONDS = 0.2, 1  # The pauses between tries. After the last, the next poll tries again.
TIMEOUT_SECONDS = 30
_AWS_ENDPOINTS = "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "FSSPEC_S3_ENDPOINT_URL"


class Connection:
    def __init__(self, url: str) -> None:
        self.url, self.protocol = url, url.partition("://")[0]
        self._lock = threading.RLock()
        self._connected: tuple[Any, str] | None = None

    def ask(self, request: Callable[[Any, str], T]) -> T:
        """`request` gets the store and the root's path in it. Whatever it raises becomes an OSError."""
        pauses = iter(RETRY_SECONDS)
        while True:
            try:
                return self._ask_once(request)
            except PermissionError:
                raise
            except Exception as error:
                if _is_missing(error):
                    raise FileNotFoundError(
                        errno.ENOENT, "there is no such bucket, folder or file"
                    ) from error
                if (pause := next(pauses, None)) is None or isinstance(error, ImportError | ValueError):
                    cause = error.__cause__ or error if isinstance(error, FileNotFoundError) else error
                    raise OSError(errno.EIO, str(cause).rstrip(".") or type(cause).__name__) from error
                time.sleep(pause)

    def _ask_once(self, request: Callable[[Any, str], T]) -> T:
        with self._lock:
            store, root = self._connected = self._connected or self._connect()
            if not store.async_impl:  # It has one connection, which threads cannot share, and which can drop.
                try:
                    return request(store, root)
                except Exception as error:
                    if not _is_missing(error):
                        self._connected = None
                        with contextlib.suppress(Exception):
                            store.client.close()  # SFTP's has a thread of its own.
                    raise
        return request(store, root)

    def _connect(self) -> tuple[Any, str]:
        connect = importlib.import_module("fsspec.core").url_to_fs
        store, root = connect(self.url, skip_instance_cache=True, **self.options())
        store.dircache.use_listings_cache = False  # Not as an option, which SFTP would pass on to SSH.
        if self.protocol in ("sftp", "ssh"):
            store.ftp.get_channel().settimeout(TIMEOUT_SECONDS)
        return store, root.rstrip("/")

    def options(self) -> dict[str, Any]:
        if self.protocol in ("sftp", "ssh", "ftp"):
            return {"timeout": TIMEOUT_SECONDS}
        if self.protocol in ("http", "https"):
            return {"headers": {"Accept-Encoding": "identity"}, "simple_links": False}
        endpoint = os.environ.get("S3_ENDPOINT")  # TensorBoard's. TensorFlow's may lack the scheme.
        if self.protocol in ("s3", "s3a") and endpoint and not any(map(os.environ.get, _AWS_ENDPOINTS)):
            scheme = "http" if os.environ.get("S3_USE_HTTPS") == "0" else "https"
            return {"endpoint_url": endpoint if "://" in endpoint else f"{scheme}://{endpoint}"}
        return {}


def _is_missing(error: Exception) -> bool:
    """fsspec's HTTP store calls a file missing whatever went wrong, which would make an outage drop runs."""
    if not isinstance(error, FileNotFoundError):
        return False
    cause = error.__cause__
    is_from_http = isinstance(cause, TimeoutError) or type(cause).__module__.startswith(
        ("aiohttp", "asyncio")
    )
    return not is_from_http or getattr(cause, "status", 0) == 404
