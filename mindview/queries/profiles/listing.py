"""The profiles in a log folder, and the trainings that they belong to."""

import posixpath

from msgspec import Struct

from mindview.logs.folder import Logs
from mindview.queries.profiles.files import grouped, trace_files
from mindview.queries.runs.trainings import by_training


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
    trainings = by_training(logs).trainings() if files else []
    owners = {run: training.name for training in trainings for run in training.folders}
    for name, ranks in grouped(logs).items():
        traces = [
            TraceFile(trace, rank, files[trace].size, str(files[trace].ctime_ns))
            for trace, rank in ranks.items()
            if trace in files
        ]
        found.append(Profile(name, _training(next(iter(ranks)), owners), traces))
    return ProfileList(found)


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
