"""Look at one folder: which folders lie below it, and what its files are."""

import errno
import os
import re
import stat
import time
from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from mindview.loading import candidates
from mindview.loading.candidates import BULK, GONE, Candidate
from mindview.loading.open_file import cannot_read
from mindview.loading.sources import Source, valid_unicode
from mindview.readers.formats import FORMATS, format_of
from mindview.readers.other_folders import is_operator_dump, may_be_profile

MAX_FOLDER_DEPTH = 64
MANY = 64  # So many files in a folder, and no log, suggest a data set.
DATA_SET_SECONDS = 300  # For so long, a data set's unchanged stamp is believed. In a bucket it never changes.
NOT_SEARCHED = frozenset({"node_modules", "site-packages", "dist-packages", "__pycache__"})
OF_AN_ENVIRONMENT = frozenset({"bin", "conda-meta", "envs", "include", "lib", "lib64", "pkgs", "share"})
STILL_SHOWN = " What was read before is still shown."

_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,11}$").search


class Folder(Struct, gc=False, array_like=True):
    """A link counts as a folder, an empty one if it leads to a file."""

    name: str  # Its path below the log folder, or `.` for that itself.
    path: str
    ancestors: tuple[tuple[int, int], ...] = ()  # The device and inode of each.
    identity: tuple[int, int] = (0, 0)
    stamp: int | None = None  # Its change time when it was listed. None asks for another listing.
    trusted_until: float = 0  # Until then, it is listed only if that stamp changes.
    children: list[str] = []
    candidates: list[Candidate] = []
    problem: str = ""
    is_dump: bool = False
    may_be_profile: bool = False
    entry_count: int = 0

    def path_of(self, entry: str) -> str:
        return f"{self.path.rstrip('/')}/{entry}"

    def child(self, entry: str) -> "Folder":
        name = valid_unicode(entry if self.name == "." else f"{self.name}/{entry}")
        return Folder(name, self.path_of(entry), (*self.ancestors, self.identity), (self.identity[0], 0))


def follow(source: Source, known: Folder) -> Folder:
    """Look again at the logs that are known, with no listing. Gives `known` itself if nothing has changed."""
    try:
        stale = source.status(known.path).st_ctime_ns != known.stamp
    except OSError:
        return replace(known, stamp=None)
    found = []
    for each in known.candidates:
        now = candidates.judge(source, each) if each.is_followed else each
        stale |= not now
        found.append(now or each)
    if not stale and found == known.candidates:
        return known
    return replace(known, candidates=found, stamp=None if stale else known.stamp)


def visit(source: Source, known: Folder) -> Folder:
    """The folder as it is now. One that cannot be listed keeps what it had, with a problem."""
    try:
        return _list(source, known)
    except Exception as error:
        had_content = bool(known.children or known.candidates)
        problem = cannot_read(known.path if known.name == "." else known.name, error)
        if isinstance(error, OSError) and error.errno in GONE and not (source.remote and known.name == "."):
            if known.name == ".":
                return Folder(".", known.path, problem=problem)
            if source.remote or not os.path.islink(known.path):
                return replace(known, stamp=None)  # Whether it is deleted, or on a lost disk, shows above it.
            if not (problem := _broken_link(source, known, had_content)):
                return Folder(known.name, known.path, known.ancestors, stamp=-1)
        return replace(known, stamp=None, problem=problem + STILL_SHOWN * had_content)


def _broken_link(source: Source, known: Folder, had_content: bool) -> str:
    """A link into the log folder loses its target when the user deletes that. Any other, when a disk goes."""
    name, target = os.path.basename(known.path), os.path.realpath(known.path)
    if target.startswith(f"{source.location}/") or (_SUFFIX(name) and not (had_content or format_of(name))):
        return ""
    return f"{known.name} is a link to {valid_unicode(target)}, which is not there."


def _list(source: Source, known: Folder) -> Folder:
    name, path = known.name, known.path
    status = source.status(path)
    if status.st_ctime_ns == known.stamp and time.time() < known.trusted_until:
        return follow(source, known)
    is_fresh = abs(time.time_ns() - status.st_ctime_ns) < 2e9  # It can change again within its clock's tick.
    identity, stamp = (status.st_dev, status.st_ino), -1 if is_fresh else status.st_ctime_ns
    folder = Folder(name, path, known.ancestors, identity, stamp)
    if not stat.S_ISDIR(status.st_mode):
        folder.candidates = candidates.named_file(source, known.candidates) if name == "." else []
    elif status.st_ino and identity in folder.ancestors:
        pass
    elif is_operator_dump(path, named=name == "."):
        folder.is_dump = not source.remote
        if source.remote:
            folder.problem = f"{name} is an operator dump. To check it, copy it to a local folder."
    elif len(folder.ancestors) > MAX_FOLDER_DEPTH:
        folder.problem = f"Did not search {name}: it is more than {MAX_FOLDER_DEPTH} folders deep."
    else:
        _read_entries(source, folder, known)
    return folder


def _read_entries(source: Source, folder: Folder, known: Folder) -> None:
    files, folders, links = source.entries(folder.path)
    has_moved = known.identity[0] != folder.identity[0]
    if has_moved and (known.children or known.candidates) and not (files or folders or links):
        raise OSError(errno.ENODEV, "its disk is no longer mounted")
    folder.entry_count = len(files) + len(folders) + len(links)
    folder.may_be_profile = may_be_profile(folder.name.rpartition("/")[2])
    if links and any(row.no_links and re.search(row.no_links, folder.path) for row in FORMATS.values()):
        links = []
    if folders or links:
        children = folders + _may_be_folders(source, known, links)
        if "conda-meta" in folders or "pyvenv.cfg" in files:
            children = [name for name in children if name not in OF_AN_ENVIRONMENT]
        folder.children = _searched(folder, children)
    if files := files + links:
        folder.candidates = candidates.among(source, folder.path.rstrip("/"), files, known.candidates)
    if len(files) <= MANY or folder.children or source.remote:
        return
    if not any(each.verdict is True for each in folder.candidates):
        folder.trusted_until = time.time() + DATA_SET_SECONDS


def _may_be_folders(source: Source, known: Folder, links: list[str]) -> list[str]:
    """Of several links with one suffix, such as `.csv`, the first and the last speak for all but the logs."""
    logs = {each.file.path.rpartition("/")[2] for each in known.candidates if each.verdict is True}
    by_suffix = defaultdict(list)
    for link in links:
        if not link.endswith(BULK):
            by_suffix[suffix[0] if link not in logs and (suffix := _SUFFIX(link)) else ""].append(link)
    return [
        link
        for suffix, alike in by_suffix.items()
        if not (
            suffix and alike[2:] and all(_is_file(source, known.path_of(end(alike))) for end in (min, max))
        )
        for link in alike
    ]


def _is_file(source: Source, path: str) -> bool:
    try:
        return stat.S_ISREG(source.status(path).st_mode)
    except OSError:
        return False


def _searched(folder: Folder, entries: list[str]) -> list[str]:
    hidden = {row.hidden for row in FORMATS.values()}
    entries = [name for name in entries if name not in NOT_SEARCHED and (name[0] != "." or name in hidden)]
    if skipped := "|".join(row.skip for row in FORMATS.values() if row.skip):
        is_skipped, base = re.compile(f"(?:{skipped})$").search, folder.path_of("")
        entries = [name for name in entries if not is_skipped(base + name)]
    return sorted(entries)
