"""Search one log folder, and sort the files that it holds into runs."""

import contextlib
import re
from collections import deque
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from mindview.loading.folders import GONE, Folder, visit
from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.sources import Source
from mindview.readers.formats import FORMATS, file_order
from mindview.readers.log_format import LogFile, Reader, Unfinished
from mindview.readers.records import Listing, Problem, SourceFile

PROFILE = re.compile(r"(?:^|/)(?:profiler[^/]*|[^/]*_ascend_ms|rank_\d+)$")

Files = tuple[SourceFile, ...]


class Search:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.runs: dict[str, Files] = {}  # Files in the order written.
        self.listing = Listing()
        self._folders: dict[str, Folder] = {}
        self._settled: dict[str, tuple[Files, dict[str, Files]]] = {}  # The runs that a folder's files made.

    def look(self) -> None:
        known, self._folders = self._folders, {}
        queue = deque([Folder(".", self.source.location)])
        while queue:
            folder = queue.popleft()
            folder = known.get(folder.path, folder)
            try:
                folder = visit(self.source, folder)
            except OSError as error:
                if error.errno in GONE and folder.name != ".":
                    continue
                shown = folder.path if folder.name == "." else folder.name
                message = cannot_read(shown, error)
                if error.errno in GONE:
                    folder = Folder(".", folder.path)
                elif folder.children or folder.candidates:
                    message += " What was read before is still shown."
                folder = replace(folder, problems=[Problem(folder.name, "", None, message)])
            self._folders[folder.path] = folder
            queue += map(folder.child, folder.children)
        self._gather()

    def _gather(self) -> None:
        listing = Listing()
        by_run: dict[str, list[SourceFile]] = {}
        inherited: dict[str, list[SourceFile]] = {}
        for folder in self._folders.values():
            listing.problems += folder.problems
            if folder.is_dump:
                listing.dumps[folder.name] = folder.path
            elif PROFILE.search(folder.name):
                listing.profiles.append(folder.name)
            for each in folder.candidates.values():
                if each.verdict is True:
                    role = FORMATS[each.file.format].role
                    if role == "apart":
                        listing.files[below(each.run, each.file.name)] = each.file
                    else:
                        (inherited if role == "inherited" else by_run).setdefault(each.run, []).append(
                            each.file
                        )
        settled, self._settled, runs = self._settled, {}, {}
        for name, found in by_run.items():
            files = tuple(found + _inherited(name, inherited) if inherited else found)
            if name in settled and settled[name][0] == files:
                made = settled[name][1]
            else:
                try:
                    made = self._runs_of(name, files)
                except Exception as error:
                    if not isinstance(error, Unfinished):
                        names = ", ".join(file.name for file in files[:3])
                        listing.problems.append(Problem(name, "", None, cannot_read(names, error)))
                    files, made = (), settled[name][1] if name in settled else {}
            self._settled[name] = () if any(file.changed_within() for file in files) else files, made
            runs.update(made)
        self.runs, self.listing = runs, listing

    def _runs_of(self, name: str, files: Files) -> dict[str, Files]:
        """The folder's own run, if its files make one, and those that its formats put below it."""
        runs: dict[str, list[SourceFile]] = {}
        for format in dict.fromkeys(file.format for file in files):
            reader = FORMATS[format].reader
            with contextlib.ExitStack() as stack:
                own = [stack.enter_context(OpenFile(self.source, f)) for f in files if f.format == format]
                chosen = reader.select(own, [file for file in files if file.format != format])
                for title, group in chosen.items() if isinstance(chosen, Mapping) else [("", chosen)]:
                    if reader.changes == "database":
                        runs.update(part for file in group for part in _parts(reader, file))
                    else:
                        runs.setdefault(title, []).extend(file.listed for file in group)
        side = [file for file in runs.get("", ()) if not FORMATS[file.format].makes_a_run]
        return {
            below(name, title) if title else name: _in_order(
                kept + side if title and not kept[0].part else kept
            )
            for title, kept in runs.items()
            if any(FORMATS[file.format].makes_a_run for file in kept)
        }


def _parts(reader: Reader, file: LogFile) -> Iterator[tuple[str, list[SourceFile]]]:
    for title, (key, version, updated) in reader.parts(file).items():
        part = replace(file.listed, size=0, mtime_ns=int(updated * 1e9), ctime_ns=version, part=key)
        yield f"{part.name}/{title}", [part]


def _in_order(files: list[SourceFile]) -> Files:
    return tuple(sorted(files, key=lambda file: file_order(file.name)) if len(files) > 1 else files)


def _inherited(name: str, by_folder: dict[str, list[SourceFile]]) -> list[SourceFile]:
    """The files of the nearest folder at or above a run that has any."""
    ups = ""
    while name not in by_folder and name != ".":
        name, ups = name.rpartition("/")[0] or ".", ups + "../"
    return [replace(file, name=ups + file.name) for file in by_folder.get(name, ())]


def below(folder: str, name: str) -> str:
    return name if folder in ("", ".") else f"{folder}/{name}"
