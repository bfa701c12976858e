"""How loading stands, and what went wrong in it."""

from msgspec import Struct

from mindview.logs.folder import Logs
from mindview.readers.formats import FORMATS
from mindview.readers.records import NearMiss, Problem
from mindview.version import __version__
from mindview.wording import encodable, plural, printable

TOLD_MISSES = 10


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
    looked_for: list[str] = []  # While there is no run: the formats that make one.
    near_misses: list[NearMiss] = []  # Files that are named like logs, and why each is not read.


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
        looked_for=[]
        if snapshot.runs
        else list(dict.fromkeys(row.title for row in FORMATS.values() if row.makes_a_run)),
        near_misses=list(snapshot.near_misses),
        needs_token=logs.needs_token,
    )


def why_no_runs(now: Status) -> str:
    lines = [f"No runs in {now.logdir}. Looked for: {', '.join(now.looked_for)}."]
    lines += (
        f"  {miss.file} is not read as {miss.format}: {miss.reason}."
        for miss in now.near_misses[:TOLD_MISSES]
    )
    if more := len(now.near_misses[TOLD_MISSES:]):
        lines.append(f"  And {more} more.")
    return "\n".join(map(printable, lines))


def describe(now: Status) -> str:
    return f"{plural(now.runs, 'run')} and {plural(now.points, 'point')}"


def warning_line(problem: Problem) -> str:
    return f"{', '.join(filter(None, (problem.run, problem.file)))}: {problem.message}"
