"""Tell which of a folder's files are of a known format: by name, then by content, once for each change."""

import errno
import math
import re
import stat

from msgspec import Struct
from msgspec.structs import replace

from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.sources import Source, valid_unicode
from mindview.readers.formats import FORMATS, PASSED_OVER
from mindview.readers.log_format import LogFormat
from mindview.readers.records import SourceFile

MAX_MISSES = 64  # With so many files that a format's pattern fits and none of that format, it is a data set.
MAX_SPREAD_MISSES = 256
# Data sets are made of these. No format is, so large folders are spared the patterns.
BULK = ".jpg", ".JPG", ".jpeg", ".JPEG", ".png", ".wav", ".flac", ".mp3", ".mp4", ".npy", ".npz", ".pt"
DATA_SET = "it is taken for part of a data set, as many files like it are none"
_NUMBERS = re.compile(r"[\da-f]*\d[\da-f]*")
GONE = errno.ENOENT, errno.ENOTDIR, errno.ELOOP


class Candidate(Struct, gc=False, array_like=True):
    """A file whose name fits a format."""

    run: str
    file: SourceFile
    verdict: bool | str | None = None  # As `Reader.recognise` gave it.
    settled: bool = False  # The verdict holds until the file's stamp changes.
    error: str = ""  # Why the file could not be looked at. The verdict is then the one from before.

    @property
    def is_followed(self) -> bool:
        return self.verdict is True or self.verdict is None


def among(source: Source, folder: str, names: list[str], earlier: list[Candidate]) -> list[Candidate]:
    known = {(each.file.path, each.file.format): each for each in earlier} if earlier else {}
    found: list[Candidate] = []
    taken: set[str] = set()
    likely = [name for name in names if not name.endswith(BULK)] if len(names) > MAX_MISSES else names
    for row in FORMATS.values():
        if len(taken) == len(names):
            break
        fitting = list(filter(row.fits, likely)) if row.names else names
        if not fitting or (home := row.run_folder(folder)) is None:
            continue
        run = valid_unicode(home[len(source.location.rstrip("/")) + 1 :]) or "."
        misses, skipped = 0 if taken.isdisjoint(fitting) else -math.inf, None
        for name in sorted(fitting):
            if name in taken or PASSED_OVER(name):
                continue
            path = f"{folder}/{name}"
            each = known.get((path, row.name)) or _unseen(run, path[len(home) + 1 :], path, row)
            if misses >= MAX_MISSES:
                skipped = each
                break
            if not (judged := judge(source, each) if each.file.size >= 0 else _judge_new(source, each)):
                continue
            if judged.verdict is DATA_SET:
                skipped = skipped or each
                continue
            found.append(judged)
            if judged.verdict is True:
                taken.add(name)
            misses += -math.inf if judged.verdict is True else 1
        if skipped:
            found.append(Candidate(run, skipped.file, DATA_SET))
    if len(found) == len(taken):
        return found
    return [each for each in found if each.verdict is True or each.file.path[len(folder) + 1 :] not in taken]


def _judge_new(source: Source, new: Candidate) -> Candidate | None:
    """A data set may be spread over many folders. Its files lie equally deep, and differ only in numbers."""
    file = new.file
    tally: dict[object, float] = source.shared.setdefault(__name__, {})
    if file.format in tally:  # Only formats that have had a miss are worth the work.
        top, *rest = file.path[len(source.location) + 1 :].split("/")
        kind = file.format, top, len(rest), _NUMBERS.sub("", file.name)
        if tally.get(kind, 0) >= MAX_SPREAD_MISSES:
            return replace(new, verdict=DATA_SET)
        if (judged := judge(source, new)) and judged.verdict is not None:
            tally[kind] = -math.inf if judged.verdict is True else tally.get(kind, 0) + 1
    elif (judged := judge(source, new)) and judged.verdict not in (True, None):
        tally[file.format] = 0
    return judged


def named_file(source: Source, earlier: list[Candidate]) -> list[Candidate]:
    """The formats whose patterns fit are tried first."""
    path, found = source.location, []
    folder = path.rpartition("/")[0]
    for row in sorted(FORMATS.values(), key=lambda row: not row.fits(source.name)):
        home = row.run_folder(folder) if row.fits(source.name) else None
        if (home is None and not row.any_name) or row.role in ("side", "inherited"):
            continue
        name = source.name if home is None else f"{folder}/{source.name}"[len(home) + 1 :]
        known = next((each for each in earlier if each.file.format == row.name), None)
        if each := judge(source, known or _unseen(".", name, path, row)):
            if each.verdict is True:
                return [each]
            found.append(each)
            if each.verdict is not False and home is not None:
                break  # It is too young to tell, or the reason is worth more than another format's guess.
    return found


def _unseen(run: str, name: str, path: str, row: LogFormat) -> Candidate:
    return Candidate(run, SourceFile(valid_unicode(name), path, row.name, -1, 0, 0, 0))


def judge(source: Source, earlier: Candidate) -> Candidate | None:
    """`earlier` itself if the file is as it was, and None if it is gone."""
    then = earlier.file
    row = FORMATS[then.format]
    try:
        status = source.status(then.path)
        if not stat.S_ISREG(status.st_mode):
            return None
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        file = SourceFile(then.name, then.path, then.format, *stamp)
        if row.companion:
            file = _with_companion(source, file, row.companion)
        if earlier.settled and file == then:
            return earlier
        with OpenFile(source, file) as opened:
            verdict = row.reader.recognise(opened)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in GONE:
            return None
        return replace(earlier, settled=False, error=cannot_read(then.name, error))
    verdict = True if verdict is None and earlier.verdict is True else verdict
    return Candidate(earlier.run, file, verdict, not file.changed_within())


def _with_companion(source: Source, file: SourceFile, suffix: str) -> SourceFile:
    try:
        other = source.status(file.path + suffix)
    except FileNotFoundError:
        return file
    mtime_ns, ctime_ns = max(file.mtime_ns, other.st_mtime_ns), max(file.ctime_ns, other.st_ctime_ns)
    return replace(file, size=file.size + other.st_size, mtime_ns=mtime_ns, ctime_ns=ctime_ns)
