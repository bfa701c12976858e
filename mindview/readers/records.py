"""The plain values that readers produce and the other layers pass around."""

import time
from typing import Literal

from msgspec import Struct

Key = tuple[str, str]  # A series' tag and kind.
RawKey = tuple[bytes, bytes]
Probe = tuple[int, int, int]  # Offset, size and CRC-32C of bytes in a log.
Fault = tuple[int | None, int, str]  # The start and end of skipped bytes, and a sentence naming the file.
RawFault = tuple[int, int, bool]  # Start, end, and whether the checksums held but the message was malformed.
RawScan = tuple[int, int, bool, int | None, list[RawKey], bytes, bytes, list[RawFault]]


class SourceFile(Struct, frozen=True, array_like=True, gc=False):
    """A log or graph file, as it was when its folder was last listed."""

    name: str
    path: str
    format: str
    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int
    part: str = ""  # Which run of a database this stands for. Its times are then that run's own.

    @property
    def key(self) -> str:
        return f"{self.path}\0{self.part}" if self.part else self.path

    def changed_within(self, seconds: float = 2) -> bool:
        """File systems with coarse clocks can hide a second change within 2 seconds."""
        return abs(time.time_ns() - self.ctime_ns) < seconds * 1e9


class Item(Struct, frozen=True, gc=False):
    """A value that stays in the log: an image, a histogram, a graph."""

    step: int
    wall_time: float
    file: SourceFile
    offset: int  # In event files, of the length that precedes its bytes.
    tag: str = ""
    probes: tuple[Probe, ...] = ()  # These tell whether the file is still the one that was read.


class Problem(Struct, frozen=True, gc=False):
    """Something wrong in the data, which the user sees as a warning."""

    run: str
    file: str
    offset: int | None
    message: str


class NearMiss(Struct, frozen=True):
    """A file that is named like a log of some format, and is not read."""

    file: str
    format: str  # Its title.
    reason: str


class Listing(Struct):
    """What a log folder holds besides runs. Names are paths below it, and `.` is the folder itself."""

    files: dict[str, SourceFile] = {}  # Those that stand apart from runs.
    dumps: dict[str, str] = {}  # Folders of operator dumps: name to path.
    profiles: list[str] = []  # Folders that may hold a profile, or one rank's debugger dump.
    only_logs: set[str] = set()  # The whole paths of folders that have logs, and nothing else.
    problems: list[Problem] = []
    near_misses: list[NearMiss] = []
    is_complete: bool = False  # The first search has ended.


class Facts(Struct, frozen=True, omit_defaults=True):
    """What a file says of its run, besides points."""

    settings: dict[str, bool | int | float | str] = {}  # Flat, with nested names joined by dots.
    name: str | None = None
    id: str | None = None
    group: str | None = None
    parent: str | None = None  # The id of the run that this one is nested in.
    state: Literal["running", "finished", "failed", "stopped"] | None = None
    planned_steps: int | None = None
    started: float | None = None
    axes: dict[str, str] = {}  # A tag, or a glob of tags, to the tag that was declared as its x axis.
    title: str | None = None  # Of the writer, where that says more than the format's.
    details: dict[str, str] = {}  # Anything else for the run's page, such as the project or the host.
