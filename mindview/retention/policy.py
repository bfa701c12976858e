"""Decide what goes when a cache is full. Each kind of cache says what an entry is, and how it is removed."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec import Struct

MB = 1 << 20
NO_CAP = -1


class Limits(Struct, frozen=True):
    max_mb: int
    remain_ratio: int  # Percent of the cap, not of what is used.
    origins: dict[str, str]  # Where each of the two came from.

    def excess(self, used_bytes: int) -> int:
        """How many bytes to free."""
        if self.max_mb == NO_CAP or used_bytes < self.max_mb * MB:
            return 0
        return used_bytes - self.max_mb * MB * self.remain_ratio // 100


class Entry(NamedTuple):
    """Files that go together. `evict(really)` says whether nobody uses them, and then may remove them."""

    used_at: float
    size: int
    paths: list[str]
    evict: Callable[[bool], bool]


class Outcome(Struct, kw_only=True):
    """What a look at a cache found, and what pruning removed or would remove."""

    folder: str
    kind: str
    max_mb: int
    remain_ratio: int
    origins: dict[str, str]
    dry_run: bool
    used_bytes: int = 0  # After the pruning, unless that was a dry run.
    freed_bytes: int = 0
    parts: dict[str, int] = {}  # The bytes in each folder that has the cap to itself.
    removed: list[str] = []
    notes: list[str] = []  # Why less went than the policy asks for.
    warnings: list[str] = []

    def count(self, part: str, size: int) -> None:
        self.used_bytes += size
        self.parts[part] = self.parts.get(part, 0) + size

    def free(self, part: str, excess: int, entries: Iterable[Entry], *, spare_seconds: float = 0) -> int:
        """Evict the longest unused entries until `excess` bytes are free. Return what is left of it."""
        for entry in sorted(entries, key=lambda entry: (entry.used_at, entry.paths)):
            if excess <= 0 or (spare_seconds and time.time() - entry.used_at < spare_seconds):
                break
            try:
                if not entry.evict(not self.dry_run):
                    continue
            except OSError as error:
                self.warnings.append(f"Cannot remove {entry.paths[0]}: {error.strerror}.")
                continue
            excess -= entry.size
            self.freed_bytes += entry.size
            self.removed += entry.paths
            self.count(part, 0 if self.dry_run else -entry.size)
        return max(0, excess)


def outcome_for(folder: object, kind: str, limits: Limits, *, dry_run: bool) -> Outcome:
    return Outcome(
        folder=str(folder),
        kind=kind,
        max_mb=limits.max_mb,
        remain_ratio=limits.remain_ratio,
        origins=limits.origins,
        dry_run=dry_run,
    )
