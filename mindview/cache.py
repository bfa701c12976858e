"""Keep results of slow work within a bound in bytes, and do that work once however many threads ask."""

import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from msgspec import Struct

from mindview.waiting import turn_at

T = TypeVar("T")

ENTRY_BYTES = 300  # What an entry and its key cost by themselves.
SAMPLED_PARTS = 8


def estimate_bytes(value: object, depth: int = 5) -> int:
    """Roughly what a value holds. A few parts of a large container stand for all of them."""
    if isinstance(value, type | FunctionType | ModuleType):
        return 0
    size = max(sys.getsizeof(value), getattr(value, "nbytes", 0))
    if depth and (parts := gc.get_referents(value)):
        sample = parts[:: len(parts) // SAMPLED_PARTS | 1]  # Odd, as keys and values may alternate.
        size += sum(estimate_bytes(part, depth - 1) for part in sample) * len(parts) // len(sample)
    return size


class _Entry(Struct, eq=False):
    version: object
    making: threading.Lock
    made: tuple[Any] | None = None
    size: int = 0


class Cache:
    """The least recently used entries go first. The newest stays, even if it alone is over the bound."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes, self.used_bytes = max_bytes, 0
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()

    def get(
        self,
        key: Hashable,
        make: Callable[[], T],
        *,
        version: object = None,
        weigh: Callable[[T], int] = estimate_bytes,
    ) -> T:
        """A key holds one version at a time. If `make` raises, the next caller tries again."""
        with self._lock:
            entry = self._entries.get(key)
            if not entry or entry.version != version:
                self.used_bytes -= entry.size if entry else 0
                entry = self._entries[key] = _Entry(version, threading.Lock())
            self._entries.move_to_end(key)
        if not entry.made:
            with turn_at(entry.making, "The same work for another request"):
                try:
                    entry.made = entry.made or (make(),)
                finally:
                    self._count(key, entry, weigh(entry.made[0]) if entry.made else 0)
        value: T = entry.made[0]
        return value

    def put_all(self, made: Iterable[tuple[Hashable, object, object, int]]) -> None:
        """Each is a key, a version, a value and its size. An entry of that version stays as it is."""
        unneeded = threading.Lock()
        with self._lock:
            for key, version, value, size in made:
                if not (old := self._entries.get(key)) or old.version != version:
                    self.used_bytes += ENTRY_BYTES + size - (self._entries.pop(key).size if old else 0)
                    self._entries[key] = _Entry(version, unneeded, (value,), ENTRY_BYTES + size)
            self._evict()

    def has(self, key: Hashable, version: object = None) -> bool:
        entry = self._entries.get(key)
        return bool(entry and entry.made and entry.version == version)

    def resize(self, key: Hashable, size: int) -> None:
        """For a value that has grown since it was made."""
        if entry := self._entries.get(key):
            self._count(key, entry, size)

    def _count(self, key: Hashable, entry: _Entry, size: int) -> None:
        with self._lock:
            if self._entries.get(key) is entry:
                self._entries.move_to_end(key)
                self.used_bytes += ENTRY_BYTES + size - entry.size
                entry.size = ENTRY_BYTES + size
                self._evict()

    def _evict(self) -> None:
        while self.used_bytes > self.max_bytes and len(self._entries) > 1:
            self.used_bytes -= self._entries.popitem(last=False)[1].size
