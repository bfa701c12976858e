"""A trace in memory: its spans as columns, and the lanes and counters of its timeline."""

import enum
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Array = NDArray[Any]

MEMORY = "Memory"  # The process of counters such as `GPU 0 allocated` and `GPU 0 reserved`.


class Role(enum.IntEnum):
    """What a span is to the analyses."""

    OTHER = 0
    OPERATOR = 1
    ANNOTATION = 2
    RUNTIME = 3  # A call of the host into the device's library.
    PYTHON = 4
    KERNEL = 5
    COPY = 6  # Or a memset.
    TASK = 7  # What else an Ascend stream does.
    PHASE = 8  # Ascend's own account of the device's time.
    FRAME = 9  # The profiler's span around the whole trace.


class Purpose(enum.IntEnum):
    """What a span's time is spent on, whatever its role."""

    NONE = 0
    STEP = 1
    LOADING = 2  # The host waits for data.
    FETCHING = 3  # MindSpore's operator that waits for data.
    COLLECTIVE = 4
    WAITING = 5  # The host waits for a collective, or starts one.
    SYNCHRONISING = 6


class Label(Struct, frozen=True, array_like=True, gc=False):
    name: str
    category: str
    role: Role
    purpose: Purpose


class Lane(Struct, frozen=True):
    """The spans of one thread or stream that nest in each other. Python calls have a lane of their own."""

    process: str
    name: str
    thread: int  # Lanes of one thread share this.
    first: int  # Its spans are those from `first` up to `end`.
    end: int
    first_row: int
    rows: int


class Counter(Struct, frozen=True):
    process: str
    name: str
    unit: str
    first: int  # Its samples are those from `first` up to `end`.
    end: int


class Legend(Struct, frozen=True):
    """What the numbers in the columns stand for. Text number 0 is the empty one."""

    labels: list[Label]
    lanes: list[Lane]
    counters: list[Counter]
    texts: dict[str, list[str]]  # For the columns `shape`, `module` and `source`.
    batch_starts: list[int]


class Trace(Struct):
    """Spans go by lane and then by start, each before those inside it. Times are ns from the first span."""

    legend: Legend
    start: Array
    end: Array
    label: Array
    parent: Array  # -1 for none.
    row: Array
    event: Array  # Its number in the file.
    shape: Array
    module: Array
    source: Array
    link_from: Array  # Pairs of spans, such as a launch and its kernel.
    link_to: Array
    sample_time: Array
    sample_value: Array

    def having(self, *wanted: Role | Purpose) -> Array:
        """The spans with any of these roles or purposes."""
        chosen = [any(w is each.role or w is each.purpose for w in wanted) for each in self.legend.labels]
        return self.labelled(chosen)

    def labelled(self, chosen: list[bool]) -> Array:
        return np.flatnonzero(np.array(chosen)[self.label]) if any(chosen) else np.zeros(0, np.int64)

    def name(self, span: int) -> str:
        name: str = self.legend.labels[self.label[span]].name
        return name

    def role(self, span: int) -> Role:
        role: Role = self.legend.labels[self.label[span]].role
        return role

    def lane_of(self, spans: Any) -> Any:
        return np.searchsorted([lane.end for lane in self.legend.lanes], spans, "right")

    def durations(self, spans: Array) -> Array:
        durations: Array = self.end[spans] - self.start[spans]
        return durations


COLUMNS = Trace.__struct_fields__[1:]
