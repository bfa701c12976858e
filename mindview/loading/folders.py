"""Look at one folder: which folders lie below it, and which of its files are of a known format."""

import errno
import re
import stat
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.sources import Source
from mindview.readers.formats import FORMATS, PASSED_OVER
from mindview.readers.log_format import LogFormat
from mindview.readers.records import Problem, SourceFile

MAX_FOLDER_DEPTH = 64
MAX_MISSES = 64  # With so many files that a format's pattern fits and none of that format, it is a data set.
DUMP = re.compile(r"(?:^|/)(?:tensors|atb_dump_data/data)/\d+_\d+$")
GONE = errno.ENOENT, errno.ENOTDIR, errno.ELOOP


class Candidate(Struct, gc=False):
    """A file whose name fits a format."""

    run: str
    file: SourceFile
    verdict: bool | str | None  # As `Reader.recognise` gave it.
    settled: bool  # The verdict holds until the file's stamp changes.


class Folder(Struct, gc=False):
    name: str  # Its path below the log folder, or `.` for that itself.
    path: str
    ancestors: tuple[tuple[int, int], ...] = ()  # The device and inode of each.
    identity: tuple[int, int] = (0, 0)
    children: list[str] = []
    candidates: dict[tuple[str, str], Candidate] = {}  # By path and format.
    problems: list[Problem] = []
    is_dump: bool = False

    def child(self, entry: str) -> "Folder":
        name = valid_unicode(entry if self.name == "." else f"{self.name}/{entry}")
        return Folder(name, f"{self.path.rstrip('/')}/{entry}", (*self.ancestors, self.identity))


def visit(source: Source, known: Folder) -> Folder:
    """The folder as it is now. Raises OSError if it cannot be listed."""
    name, path = known.name, known.path
    status = source.status(path)
    folder = Folder(name, path, known.ancestors, (status.st_dev, status.st_ino))
    if name == "." and not stat.S_ISDIR(status.st_mode):
        _judge_named_file(source, folder, known)
    elif not stat.S_ISDIR(status.st_mode) or (status.st_ino and folder.identity in folder.ancestors):
        pass
    elif path[-1].isdigit() and DUMP.search(re.sub(r"/\d+$", "", path) if name == "." else path):
        folder.is_dump = not source.remote  # The log folder itself may be one token of a dump.
        if source.remote:
            message = f"{name} is an operator dump. To check it, copy it to a local folder."
            folder.problems.append(Problem(name, "", None, message))
    elif len(folder.ancestors) > MAX_FOLDER_DEPTH:
        message = f"Did not search {name}: it is more than {MAX_FOLDER_DEPTH} folders deep."
        folder.problems.append(Problem(name, "", None, message))
    else:
        files, folders, links = source.entries(path)
        folder.children = [entry for entry in folders + links if _is_searched(path, entry)]
        _judge_files(source, folder, known, files + links)
    return folder


def _is_searched(path: str, entry: str) -> bool:
    if entry[0] == "." and all(row.hidden != entry for row in FORMATS.values()):
        return False
    return not any(row.skip and re.search(f"(?:{row.skip})$", f"{path}/{entry}") for row in FORMATS.values())


def _judge_files(source: Source, folder: Folder, known: Folder, names: list[str]) -> None:
    base, taken = folder.path.rstrip("/"), set()
    for row in FORMATS.values() if names else ():
        if not (fitting := list(filter(row.fits, names))) or (home := row.run_folder(base)) is None:
            continue
        run = valid_unicode(home[len(source.location.rstrip("/")) + 1 :]) or "."
        found = False
        for count, entry in enumerate(sorted(fitting)):
            if entry in taken or PASSED_OVER(entry):
                continue
            if count >= MAX_MISSES and not found and not any(other in taken for other in fitting):
                break
            path = f"{base}/{entry}"
            if _judge(source, folder, known, row, run, path[len(home) + 1 :], path):
                taken.add(entry)
                found = True


def _judge_named_file(source: Source, folder: Folder, known: Folder) -> None:
    rows: Iterable[LogFormat] = sorted(FORMATS.values(), key=lambda row: not row.fits(source.name))
    for row in rows:
        home = row.run_folder(folder.path.rpartition("/")[0]) if row.fits(source.name) else None
        name = (
            source.name
            if home is None
            else folder.path[len(home) + 1 :].rpartition("/")[0] + "/" + source.name
        )
        wanted = (row.any_name or home is not None) and row.role not in ("side", "inherited")
        if wanted and _judge(source, folder, known, row, ".", name.lstrip("/"), folder.path):
            return


def _judge(
    source: Source, folder: Folder, known: Folder, row: LogFormat, run: str, name: str, path: str
) -> bool:
    """Note whether a file is of a format, reading its head only if it has changed."""
    earlier = known.candidates.get((path, row.name))
    try:
        if not (file := _describe(source, row, name, path)):
            return False
        if not (earlier and earlier.settled and earlier.file == file):
            with OpenFile(source, file) as opened:
                verdict = row.reader.recognise(opened)
            if verdict is None and earlier and earlier.verdict is True:
                verdict = True
            earlier = Candidate(run, file, verdict, not file.changed_within())
    except Exception as error:
        if isinstance(error, OSError) and error.errno in GONE:
            return False
        folder.problems.append(Problem(run, name, None, cannot_read(name, error)))
    if earlier:
        folder.candidates[path, row.name] = earlier
    return bool(earlier and earlier.verdict is True)


def _describe(source: Source, row: LogFormat, name: str, path: str) -> SourceFile | None:
    status = source.status(path)
    if not stat.S_ISREG(status.st_mode):
        return None
    stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    file = SourceFile(valid_unicode(name), path, row.name, *stamp)
    try:
        other = source.status(path + row.companion) if row.companion else None
    except FileNotFoundError:
        return file
    if other:
        mtime_ns, ctime_ns = max(file.mtime_ns, other.st_mtime_ns), max(file.ctime_ns, other.st_ctime_ns)
        return replace(file, size=file.size + other.st_size, mtime_ns=mtime_ns, ctime_ns=ctime_ns)
    return file


def valid_unicode(name: str) -> str:
    """A file name that is not UTF-8, with the odd bytes spelt out."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")
