"""The trace files of a log folder, and which of them were taken together. None is parsed for this."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from mindview.errors import NotFound
from mindview.logs.folder import Logs
from mindview.profiles.ascend import ascend_rank
from mindview.profiles.grouping import group
from mindview.readers.log_format import HEAD_BYTES
from mindview.readers.records import SourceFile
from mindview.readers.traces import Head, read_head

ProfileName = Annotated[str, Meta(description="A profile's name from /profile/list.")]
TraceName = Annotated[str, Meta(description="A trace's name from /profile/list.")]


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
    head = Head(None, None, None)
    with logs.open(file) as opened, contextlib.suppress(OSError):
        head = read_head(opened.read(0, HEAD_BYTES))
    return head._replace(rank=ascend_rank(Path(file.path))) if head.rank is None and opened.local else head
