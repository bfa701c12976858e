"""The profiles in a log folder, and the trainings that they belong to. No trace is parsed for this."""

import contextlib
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from mindview.errors import NotFound
from mindview.loading.sources import read_at
from mindview.logs.folder import Logs
from mindview.profiles.grouping import ascend_rank, group
from mindview.readers.log_format import HEAD_BYTES
from mindview.readers.records import SourceFile
from mindview.readers.traces import Head, read_head

ProfileName = Annotated[str, Meta(description="A profile's name from /profile/list.")]
TraceName = Annotated[str, Meta(description="A trace's name from /profile/list.")]


class TraceFile(Struct, frozen=True):
    name: str
    rank: int | None
    bytes: int
    version: str  # Changes when the file does.


class Profile(Struct, frozen=True):
    """The traces that were taken together: one for each rank."""

    name: str
    training: str | None
    traces: list[TraceFile]


class ProfileList(Struct, frozen=True):
    profiles: list[Profile]


def profiles(logs: Logs) -> ProfileList:
    """The profiles, each with its traces."""
    files, found = trace_files(logs), []
    owners = {run.name: run.name for run in logs.runs()} if files else {}
    for name, ranks in grouped(logs).items():
        traces = [
            TraceFile(trace, rank, files[trace].size, str(files[trace].ctime_ns))
            for trace, rank in ranks.items()
            if trace in files
        ]
        found.append(Profile(name, _training(next(iter(ranks)), owners), traces))
    return ProfileList(found)


def trace_files(logs: Logs) -> dict[str, SourceFile]:
    return {name: file for name, file in logs.snapshot().files.items() if file.format == "trace"}


def trace_file(logs: Logs, name: str) -> SourceFile:
    if name not in logs.snapshot().files:
        logs.wait_until_listed()
    if (file := logs.snapshot().files.get(name)) and file.format == "trace":
        return file
    raise NotFound(f"There is no trace named {name!r}.", "unknown_trace")


def grouped(logs: Logs) -> dict[str, dict[str, int | None]]:
    files = trace_files(logs)

    def head(file: SourceFile) -> Head:
        return logs.results.get(("trace head", file.path), lambda: _head(logs, file), version=file)

    return logs.results.get(
        "profiles", lambda: group({name: head(file) for name, file in files.items()}), version=files
    )


def traces_of(logs: Logs, names: Sequence[str] = ()) -> dict[str, list[str]]:
    """The traces of these profiles, or of all."""
    if logs.snapshot().loading:
        logs.wait_until_listed()
    known = grouped(logs)
    try:
        return {name: list(known[name]) for name in names or known}
    except KeyError as error:
        raise NotFound(f"There is no profile named {error.args[0]!r}.", "unknown_profile") from None


def _head(logs: Logs, file: SourceFile) -> Head:
    source, head = logs.source_of(file), Head(None, None, None)
    with contextlib.suppress(OSError), source.open(file.path) as read_into:
        head = read_head(read_at(read_into, 0, HEAD_BYTES))
    return (
        head._replace(rank=ascend_rank(Path(file.path))) if head.rank is None and not source.remote else head
    )


def _training(trace: str, owners: dict[str, str]) -> str | None:
    """That of the nearest folder above the trace that has runs, unless it has several trainings."""
    folder = trace
    while folder:
        folder = posixpath.dirname(folder)
        if (folder or ".") in owners:
            return owners[folder or "."]
        if beside := {owner for run, owner in owners.items() if not folder or run.startswith(f"{folder}/")}:
            return beside.pop() if len(beside) == 1 else None
    return None
