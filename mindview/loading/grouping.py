"""Sort the files that a search has found into runs."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from mindview.loading.candidates import Candidate
from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.sources import Source, below
from mindview.readers.formats import FORMATS, file_order
from mindview.readers.log_format import LogFile, Reader, Unfinished
from mindview.readers.records import SourceFile

Files = tuple[SourceFile, ...]


class Group(Struct, gc=False, array_like=True):
    """The runs that one folder's files make."""

    files: Files = ()  # Empty if they must be looked at again, even though they have not changed.
    runs: dict[str, Files] = {}
    problem: str = ""


def files_by_folder(found: Iterable[Candidate]) -> dict[str, Files]:
    """Each run's folder also gets the inherited files of the nearest folder, at or above it, that has any."""
    own: dict[str, list[SourceFile]] = {}
    inherited: dict[str, list[SourceFile]] = {}
    for each in found:
        if (role := FORMATS[each.file.format].role) != "apart":
            (inherited if role == "inherited" else own).setdefault(each.run, []).append(each.file)
    for name, files in own.items() if inherited else ():
        ups = ""
        while name not in inherited and name != ".":
            name, ups = name.rpartition("/")[0] or ".", ups + "../"
        files += [replace(file, name=ups + file.name) for file in inherited.get(name, ())]
    return {name: tuple(files) for name, files in own.items()}


def is_plain(files: Files) -> bool:
    """Whether a folder's files are one log that makes a run unopened, as in most large sweeps."""
    return len(files) == 1 and _is_plain(files[0].format)


@functools.cache
def _is_plain(format: str) -> bool:
    return FORMATS[format].makes_a_run and _takes_all(FORMATS[format].reader)


def group(source: Source, name: str, files: Files, earlier: Group) -> Group:
    """The folder's own run, if its files make one, and those that its formats put below it."""
    runs: dict[str, list[SourceFile]] = {}
    problem, settled = "", not any(map(SourceFile.changed_within, files))
    for format in dict.fromkeys(file.format for file in files):
        own = [file for file in files if file.format == format]
        try:
            chosen = _choose(source, FORMATS[format].reader, own, files)
        except Exception as error:  # The format keeps what it had, and the others lose nothing.
            if not isinstance(error, Unfinished):
                problem = cannot_read(", ".join(file.name for file in own[:3]), error)
            settled, start = False, len(below(name, ""))
            chosen = {
                "" if run == name else run[start:]: [file for file in kept if file.format == format]
                for run, kept in earlier.runs.items()
            }
        for title, kept in chosen.items():
            runs.setdefault(title, []).extend(kept)
    side = (
        [file for file in runs.get("", ()) if not FORMATS[file.format].makes_a_run]
        if runs.keys() - {""}
        else []
    )
    made = {
        below(name, title) if title else name: _in_order(kept + side if title and not kept[0].part else kept)
        for title, kept in runs.items()
        if any(FORMATS[file.format].makes_a_run for file in kept)
    }
    return Group(files if settled else (), made, problem)


def _takes_all(reader: Reader) -> bool:
    return reader.changes != "database" and type(reader).select is Reader.select


def _choose(
    source: Source, reader: Reader, own: list[SourceFile], files: Files
) -> dict[str, list[SourceFile]]:
    if _takes_all(reader):
        return {"": own}
    with contextlib.ExitStack() as stack:
        opened = [stack.enter_context(OpenFile(source, file)) for file in own]
        chosen = reader.select(opened, [file for file in files if file.format != own[0].format])
        groups = chosen if isinstance(chosen, Mapping) else {"": chosen}
        if reader.changes == "database":
            return dict(part for kept in groups.values() for file in kept for part in _parts(reader, file))
        return {title: [file.listed for file in kept] for title, kept in groups.items()}


def _parts(reader: Reader, file: LogFile) -> Iterator[tuple[str, list[SourceFile]]]:
    for title, (key, version, updated) in reader.parts(file).items():
        part = replace(file.listed, size=0, mtime_ns=int(updated * 1e9), ctime_ns=version, part=key)
        yield f"{part.name}/{title}", [part]


def _in_order(files: list[SourceFile]) -> Files:
    return tuple(sorted(files, key=lambda file: file_order(file.name)) if len(files) > 1 else files)
