"""Keep a picture of one log folder current, in slices of time, so that known logs never wait for a search.

A look follows the logs that are known, then lists the folders that are new or have changed, and spends what
is left of its allowance on listing the others in turn: in a mounted bucket, no folder ever seems to change.
"""

import functools
import math
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from mindview.loading import folders, grouping
from mindview.loading.disk_calls import PATIENCE_SECONDS, DiskCall, DiskCalls
from mindview.loading.folders import STILL_SHOWN, Folder
from mindview.loading.grouping import Files, Group
from mindview.loading.listing import listing_of
from mindview.loading.sources import Source, valid_unicode
from mindview.readers.records import Listing, Problem

HANG_SECONDS = 5  # A call that is out for longer gets a warning, and is not waited for.
REMOTE_HANG_SECONDS = 120
ROUND_SHARE = 0.01  # Of a core, for listing folders that do not seem to have changed.
ROUND_SECONDS = 0.02  # At least this much of it can be spent in one look.

_Packed = tuple[dict[str, Folder], dict[str, Group]]
_is_followed = attrgetter("is_followed")


class Search:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.runs: dict[str, Files] = {}  # Files in the order written.
        self.listing = Listing()
        self.following_seconds = 0.0  # The processor time that the last look took to follow known logs.
        self._hang_seconds = REMOTE_HANG_SECONDS if source.remote else HANG_SECONDS
        self._calls = DiskCalls(REMOTE_HANG_SECONDS if source.remote else PATIENCE_SECONDS)
        self._folders = {source.location: Folder(".", source.location)}
        self._groups: dict[str, Group] = {}
        self._due = OrderedDict.fromkeys(self._folders)  # Folders that are new, or have changed.
        self._round: deque[str] = deque()  # What is left of the current round of all folders.
        self._followed: list[str] | None = None  # Folders with logs, and those above them.
        self._packed = b""  # Another process's folders and groups, until a look needs them.
        self._allowance, self._looked_at = 0.0, time.monotonic()
        self._thorough = False  # Every folder below one that is due is due too.
        self._changed = True
        self._ungrouped = False  # A folder has been looked at since the files were last sorted into runs.
        self._hanging: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        """Calls that are out stay with this process, so the other makes them again.

        What pickle would be slow to copy travels packed. A name that is not UTF-8 raises UnicodeError.
        """
        if self._calls.waiting():
            self.start_over()
        packed = {"runs": msgpack.encode(self.runs), "_packed": msgpack.encode((self._folders, self._groups))}
        return {**self.__dict__, "_calls": None, "_folders": {}, "_groups": {}, **packed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        runs = msgpack.decode(state["runs"], type=dict[str, Files])
        self.__dict__.update(state, runs=runs, _calls=DiskCalls())

    def is_complete(self, patience_seconds: float = 0) -> bool:
        """Whether nothing is left to list, but for folders that hang, and have for so long."""
        waits = self._calls.waiting().items()
        return not self._due and all(name in self._hanging and out > patience_seconds for name, out in waits)

    def start_over(self) -> None:
        """Have every folder listed again, by the next looks."""
        self._due[self.source.location] = None
        self._thorough = True

    def look(self, seconds: float = math.inf, *, follow: bool = False) -> None:
        """List what is due, for about so long. `follow` starts by looking for changes."""
        if self._packed:
            if not (follow or (self._due and seconds)):
                return
            self._folders, self._groups = msgpack.decode(self._packed, type=_Packed)
            self._packed, self._changed = b"", True
        if follow and self.source.remote and not self._due:
            self.start_over()  # One listing of a bucket has all there is to know.
        elif follow and not self.source.remote:
            self._calls.run(self._follow())
        deadline = time.monotonic() + seconds
        self._calls.run(self._list_due(deadline))
        if follow and not self.source.remote:
            self._calls.run(self._list_in_turn(deadline))
        self._gather()
        self._due.update(dict.fromkeys(self._calls.to_try_again()))
        self._thorough &= not self.is_complete()

    def _call(self, look: Callable[[Source, Folder], Folder], folder: Folder) -> DiskCall:
        call = functools.partial(look, self.source, folder)
        return DiskCall(
            folder.path, folder.identity[0], call, self._keep if look is folders.visit else self._note
        )

    def _follow(self) -> Iterator[DiskCall]:
        self._followed = self._followed or self._to_follow()
        started = time.thread_time()
        for path in self._followed:
            if folder := self._folders.get(path):
                yield self._call(folders.follow, folder)
        self.following_seconds = max(0, time.thread_time() - started)

    def _list_due(self, deadline: float) -> Iterator[DiskCall]:
        while self._due and time.monotonic() < deadline:
            if folder := self._folders.get(self._due.popitem(last=False)[0]):
                folder.trusted_until *= not self._thorough
                yield self._call(folders.visit, folder)

    def _list_in_turn(self, deadline: float) -> Iterator[DiskCall]:
        now, then = time.monotonic(), self._looked_at
        self._allowance = min(self._allowance, 0) + max(ROUND_SECONDS, ROUND_SHARE * (now - then))
        self._round, self._looked_at = self._round or deque(self._folders), now
        while self._round and self._allowance > 0 and time.monotonic() < deadline:
            if folder := self._folders.get(self._round.popleft()):
                started = time.thread_time()
                yield self._call(folders.visit, folder)
                self._allowance -= max(0, time.thread_time() - started)  # It may be another thread's by now.
        yield from self._list_due(deadline)

    def _note(self, folder: Folder) -> None:
        if (known := self._folders.get(folder.path)) and folder is not known:
            self._folders[folder.path], self._ungrouped = folder, True
            self._changed |= folder.candidates != known.candidates
            if folder.stamp is None:
                self._due[folder.path] = None
                self._due.move_to_end(folder.path, last=False)

    def _keep(self, folder: Folder) -> None:
        if not (known := self._folders.get(folder.path)):
            return  # It went while it was being listed.
        self._folders[folder.path], self._ungrouped = folder, True
        self._changed = self._changed or folder != replace(
            known, stamp=folder.stamp, trusted_until=folder.trusted_until
        )
        if known.children:
            self._forget(known, set(known.children).difference(folder.children))
        if not folder.children or (self.source.remote and folder.problem):
            return
        ancestors = *folder.ancestors, folder.identity
        for entry in folder.children:
            if not (child := self._folders.get(path := folder.path_of(entry))):
                self._folders[path], self._due[path] = folder.child(entry), None
            elif self._thorough or child.ancestors != ancestors:  # Or a folder above it is another now.
                child.ancestors, self._due[path] = ancestors, None

    def _forget(self, parent: Folder, entries: Iterable[str]) -> None:
        for entry in entries:
            if child := self._folders.pop(parent.path_of(entry), None):
                self._forget(child, child.children)

    def _gather(self) -> None:
        self._ungrouped = self._changed or not all(group.files for group in self._groups.values())
        while self._ungrouped:  # A slow listing can come back meanwhile.
            self._ungrouped = False
            found = [each for folder in self._folders.values() for each in folder.candidates]
            by_folder = grouping.files_by_folder([each for each in found if each.verdict is True])
            plain = {name: files for name, files in by_folder.items() if grouping.is_plain(files)}
            by_folder = {name: files for name, files in by_folder.items() if name not in plain}
            self._groups = {name: self._groups.get(name) or Group() for name in by_folder}
            self._calls.run(self._regroup(by_folder))
            grouped = {name: files for group in self._groups.values() for name, files in group.runs.items()}
            self.runs, self._changed = plain | grouped, True
        hanging = [name for name, seconds in self._calls.waiting().items() if seconds > self._hang_seconds]
        if self._changed or hanging != self._hanging:
            self._changed, self._hanging = False, hanging
            self.source.hanging = tuple(f"{path.removesuffix('/.')}/" for path in hanging)
            self.listing, self._followed = listing_of(self._folders, self._problems()), None

    def _regroup(self, by_folder: dict[str, Files]) -> Iterator[DiskCall]:
        def keep(name: str, group: Group) -> None:
            self._groups[name], self._changed = group, True

        for name, files in by_folder.items():
            if files != (earlier := self._groups[name]).files:
                earlier.files = ()
                call = functools.partial(grouping.group, self.source, name, files, earlier)
                yield DiskCall(f"{files[0].path}/.", name, call, functools.partial(keep, name))

    def _problems(self) -> Iterator[Problem]:
        for name, group in self._groups.items():
            if group.problem:
                yield Problem(name, "", None, group.problem)
        for path in (path.rstrip("/") for path in self.source.hanging):
            name = valid_unicode(path[len(self.source.location) :].strip("/"))
            message = f"{name or path} does not answer: its disk may hang.{STILL_SHOWN}"
            yield Problem(name or ".", "", None, message)

    def _to_follow(self) -> list[str]:
        followed = {self.source.location}
        for path, folder in self._folders.items():
            if folder.problem or any(map(_is_followed, folder.candidates)):
                while path not in followed and path in self._folders:
                    followed.add(path)
                    path = path.rpartition("/")[0]
        return sorted(followed)
