"""Wait for a lock that slow work holds, but not for ever: that work may hang on a disk."""

import contextlib
import threading
from collections.abc import Iterator

from mindview.errors import NotReady

WAIT_SECONDS = 120


@contextlib.contextmanager
def turn_at(lock: threading.Lock, work: str) -> Iterator[None]:
    if not lock.acquire(timeout=WAIT_SECONDS):
        raise NotReady(f"{work} has taken over {WAIT_SECONDS} s so far. Ask again later.")
    try:
        yield
    finally:
        lock.release()
