"""Cap Ascend's operator cache as its compiler does. An entry is a kernel: a descriptor and what it names."""

import contextlib
import fcntl
import functools
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from mindview.errors import BadInput
from mindview.retention import kernel_settings
from mindview.retention.policy import MB, Entry, Outcome, outcome_for
from mindview.retention.untouched import Parts, contents, entered, opened, peek

FOLDER = "kernel_cache"
EVICTION_LOCK = "op_cache_file_del.lock"
SPARE_SECONDS = 1800
MAX_DESCRIPTOR_BYTES = 16 * MB
_NOT_DESCRIPTORS = "_pre.json", "_mix_aic.json", "_mix_aiv.json"

Files = Mapping[str, os.stat_result]


def find_cache(folder: Path) -> Path | None:
    """The kernel_cache folder, given itself or its parent."""
    if folder.name == FOLDER or (folder / kernel_settings.INI).is_file():
        return folder
    if (folder / FOLDER).is_symlink():
        raise BadInput(f"{folder / FOLDER} is a symlink, and those are not followed. Name its target.")
    return folder / FOLDER if (folder / FOLDER).is_dir() else None


def examine(cache: Path, *, prune: bool, dry_run: bool) -> Outcome:
    limits, warnings = kernel_settings.limits_of(cache)
    outcome = outcome_for(cache, "operator cache", limits, dry_run=dry_run)
    outcome.warnings += warnings
    for chip in contents(cache, ())[1]:
        try:
            folders = dict(_walk(cache, chip))
            used = sum(status.st_size for files in folders.values() for status in files.values())
            outcome.count(chip, used)
            if prune and limits.excess(used):
                _prune(cache, chip, folders, limits.excess(used), outcome)
        except OSError as error:
            outcome.warnings.append(f"Passed over {cache / chip}: {error.strerror}.")
    return outcome


def _walk(cache: Path, chip: str) -> Iterator[tuple[Parts, Files]]:
    waiting: list[Parts] = [(chip,)]
    for parts in waiting:
        files, subfolders = contents(cache, parts)
        waiting += ((*parts, name) for name in subfolders)
        yield parts, files


def _prune(cache: Path, chip: str, folders: Mapping[Parts, Files], excess: int, outcome: Outcome) -> None:
    with entered(cache, (chip,)) as top, _locked(top, EVICTION_LOCK, create=not outcome.dry_run) as ours:
        if not ours:
            outcome.warnings.append(f"Passed over {cache / chip}: another process holds {EVICTION_LOCK}.")
            return
        entries = [
            entry for parts, files in folders.items() for entry in _entries(cache, parts, files, outcome)
        ]
        if left := outcome.free(chip, excess, entries, spare_seconds=SPARE_SECONDS):
            outcome.notes.append(
                f"{chip}: {left / MB:,.1f} MB more would go, but are in use, were used in the last "
                f"{SPARE_SECONDS // 60} minutes, or belong to no kernel."
            )


@contextlib.contextmanager
def _locked(folder: int, name: str, *, create: bool = False) -> Iterator[bool]:
    """Whether the lock is ours. The compiler's are fcntl locks, and their files stay behind."""
    with contextlib.ExitStack() as stack:
        ours = True
        with contextlib.suppress(FileNotFoundError):
            lock = stack.enter_context(opened(name, os.O_RDWR | (os.O_CREAT if create else 0), folder))
            try:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                ours = False
        yield ours


def _entries(cache: Path, parts: Parts, files: Files, outcome: Outcome) -> Iterator[Entry]:
    kernels, foreign = {}, 0
    with entered(cache, parts) as folder:
        for name in files:
            if name.endswith(".json") and not name.endswith(_NOT_DESCRIPTORS):
                try:
                    kernels[name] = _members(folder, name, files)
                except PermissionError:
                    foreign += 1
    path = cache.joinpath(*parts)
    if foreign:
        outcome.warnings.append(
            f"Left {foreign:,} kernels in {path} alone: only their owner can read them and keep their age."
        )
    parts_of_others = {member for members in kernels.values() for member in members[1:]}
    kernels = {name: members for name, members in kernels.items() if members and name not in parts_of_others}
    users = Counter(member for members in kernels.values() for member in members)
    for name, members in kernels.items():
        own = {member: files[member] for member in members if users[member] == 1}
        size = sum(status.st_size for status in own.values())
        paths = [str(path / member) for member in own]
        yield Entry(files[name].st_atime, size, paths, functools.partial(_evict, cache, parts, own))


def _members(folder: int, name: str, files: Files, *, is_part: bool = False) -> list[str]:
    """A descriptor, then the files beside it that it names. Nothing for what is no descriptor."""
    try:
        fields = json.loads(peek(name, MAX_DESCRIPTOR_BYTES, folder))
        parts = [] if is_part else [part["jsonFileName"] for part in fields.get("jsonList", ())]
        binaries = (
            [fields["binFileName"] + fields["binFileSuffix"]] if "binFileName" in fields or not parts else []
        )
        named = [binary for binary in binaries if binary in files]
        for part in files.keys() & {*parts, *(f"{part}.json" for part in parts)}:
            named += _members(folder, part, files, is_part=True) or [part]
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
    return [
        name,
        *sorted({x for x in named if x not in (name, kernel_settings.INI) and not x.endswith(".lock")}),
    ]


def _evict(cache: Path, parts: Parts, files: Files, really: bool) -> bool:
    descriptor = next(iter(files))
    with entered(cache, parts) as folder, _locked(folder, f"{descriptor.removesuffix('.json')}.lock") as ours:
        if not ours or os.lstat(descriptor, dir_fd=folder).st_atime_ns != files[descriptor].st_atime_ns:
            return False
        # The descriptor goes first, so that the compiler never finds one without its binary.
        for name in files if really else ():
            with contextlib.suppress(FileNotFoundError):
                os.unlink(name, dir_fd=folder)
    return True
