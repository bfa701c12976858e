"""Cap MindView's own cache. An entry is the index of one log folder."""

import contextlib
import fcntl
import functools
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from mindview.errors import BadInput
from mindview.retention.policy import MB, Entry, Limits, Outcome, outcome_for
from mindview.retention.settings import Ini, Setting, read_limits, unknown_keys

INDEXES = "index"  # Below the cache folder.
IN_USE_LOCK = "in-use"  # Held shared by all who have the index open; its time is that of the last use.
INI = "cache.ini"
SECTION = "cache"
SIZE = Setting("max_cache_size", "MINDVIEW_MAX_CACHE_SIZE", 10_240)
RATIO = Setting("remain_cache_size_ratio", "MINDVIEW_REMAIN_CACHE_SIZE_RATIO", 50)
TEMPLATE = f"""\
# Limits of MindView's index. To set one, remove the # before it.
# A value here wins over {SIZE.variable} and {RATIO.variable}.
[{SECTION}]

# In MB, or -1 for no cap. At this size, the least recently used log folders lose their index.
# {SIZE.key} = {SIZE.default}

# The percentage of that size which is kept, from 1 to 100.
# {RATIO.key} = {RATIO.default}
"""
_NAME = re.compile(r"[0-9a-f]{20}\.v\d+")  # Of any version, so that an outdated index goes too.


def is_cache(folder: Path) -> bool:
    return (folder / INI).is_file() or bool(_folders(folder))


class Cap:
    """Holds the cache to its limits on behalf of one open index, which is itself never purged."""

    def __init__(self, folder: Path, size: Callable[[], int]) -> None:
        self.warnings: list[str] = []
        self._size, self._cache = size, folder.parents[1]
        self._checked_at_bytes = -MB
        with contextlib.suppress(OSError), (self._cache / INI).open("x") as file:
            file.write(TEMPLATE)

    def enforce(self, compact: Callable[[], object]) -> None:
        """At the cap, the open index sheds its dead bytes before others lose their live ones."""
        if self.warnings or abs(self._size() - self._checked_at_bytes) >= MB:
            self._checked_at_bytes = self._size()
            try:
                if limits_of(self._cache)[0].excess(sum(_entry(each).size for each in _folders(self._cache))):
                    compact()
                self.warnings = examine(self._cache, prune=True, dry_run=False).warnings
            except BadInput as error:
                self.warnings = [f"{error} Meanwhile the index has no cap."]


def limits_of(cache: Path) -> tuple[Limits, list[str]]:
    """The limits, and warnings about the file that sets them."""
    try:
        ini = Ini.parse(cache / INI, (cache / INI).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        ini = Ini.parse(cache / INI, b"")
    except OSError as error:
        raise BadInput(f"Cannot read {cache / INI}: {error.strerror}.") from error
    return read_limits(ini, SECTION, SIZE, RATIO), unknown_keys(ini, SECTION, SIZE.key, RATIO.key)


def examine(cache: Path, *, prune: bool, dry_run: bool) -> Outcome:
    limits, warnings = limits_of(cache)
    outcome = outcome_for(cache, "index", limits, dry_run=dry_run)
    outcome.warnings += warnings
    entries = list(map(_entry, _folders(cache)))
    outcome.count(INDEXES, sum(entry.size for entry in entries))
    if prune and (left := outcome.free(INDEXES, limits.excess(outcome.used_bytes), entries)):
        outcome.notes.append(f"{left / MB:,.1f} MB more would go, but are in use.")
    return outcome


def _folders(cache: Path) -> list[Path]:
    with contextlib.suppress(OSError), os.scandir(cache / INDEXES) as found:
        return [Path(x) for x in found if _NAME.fullmatch(x.name) and x.is_dir(follow_symlinks=False)]
    return []


def _entry(folder: Path) -> Entry:
    used_at, size = 0.0, 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                status = os.lstat(os.path.join(parent, name))
                used_at, size = max(used_at, status.st_mtime), size + status.st_size
    return Entry(used_at, size, [str(folder)], functools.partial(_evict, folder))


def _evict(folder: Path, really: bool) -> bool:
    with contextlib.ExitStack() as held:
        try:
            lock = os.open(
                folder / IN_USE_LOCK, os.O_RDWR | os.O_NOFOLLOW | (os.O_CREAT if really else 0), 0o666
            )
            held.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except FileNotFoundError:
            return folder.exists()
        if really:
            # The lock goes last: whoever waits for it then starts afresh, and loses no file to us.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == IN_USE_LOCK):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
            with contextlib.suppress(OSError):
                folder.rmdir()
    return True
