"""How loading stands, and what went wrong in it."""

from msgspec import Struct

from mindview.logs.folder import Logs
from mindview.readers.records import Problem
from mindview.version import __version__
from mindview.wording import encodable, plural


class Status(Struct, frozen=True):
    loading: bool
    revision: int
    runs: int
    loaded: int
    points: int
    warnings: list[Problem]
    title: str
    logdir: str
    version: str
    read_only: bool = False  # Notes and saved views cannot be changed.
    needs_token: bool = False


def status(logs: Logs) -> Status:
    """Progress and warnings. `revision` changes whenever any other answer may have."""
    snapshot = logs.snapshot()
    return Status(
        loading=snapshot.loading,
        revision=snapshot.revision,
        runs=len(snapshot.runs),
        loaded=snapshot.loaded,
        points=snapshot.points,
        warnings=snapshot.warnings,
        title=logs.title,
        logdir=encodable(logs.location),
        version=__version__,
        read_only=logs.read_only,
        needs_token=logs.needs_token,
    )


def describe(now: Status) -> str:
    return f"{plural(now.runs, 'run')} and {plural(now.points, 'point')}"
