"""What is known of a trace once it has been read: small values, which need no columns to be shown."""

from typing import Literal

from msgspec import Struct

Grouping = Literal["shape", "module", "source"]
Kind = Literal["operator", "kernel"]
KINDS: tuple[Kind, ...] = "operator", "kernel"


class Split(Struct, frozen=True):
    """A stretch of time, and its four parts. Times are microseconds, and starts count from the first span."""

    name: str
    start_us: float
    us: float
    compute_us: float  # With a device, its kernels and copies; else the operators.
    communication_us: float  # That which no compute overlaps.
    loading_us: float  # Waiting for data, with nothing else to do.
    idle_us: float


class Device(Struct, frozen=True):
    compute_us: float
    communication_us: float
    overlap_us: float
    idle_us: float


class Row(Struct, frozen=True, gc=False):
    """The operators or kernels of one name, and of one shape, module or source line if that was asked for."""

    name: str
    count: int
    total_us: float
    self_us: float
    device_us: float  # Of the kernels and copies that an operator launched, also through those inside it.
    detail: str


class Tables(Struct, frozen=True):
    operators: list[Row]  # The largest self time first.
    kernels: list[Row]

    def of(self, kind: Kind) -> list[Row]:
        return self.operators if kind == "operator" else self.kernels


class Stall(Struct, frozen=True):
    """The time for which one cause left the device idle."""

    us: float
    count: int
    name: str  # The call or operator that is most to blame.
    start_us: float  # Of a stretch that shows it.
    end_us: float


class Stalls(Struct, frozen=True):
    synchronising: Stall | None = None
    launching: Stall | None = None  # Short gaps between kernels.
    host: Stall | None = None  # Long gaps.
    kernel_us: float = 0  # The median.


class Collective(Struct, frozen=True, array_like=True, gc=False):
    step: int  # An index into `windows`.
    name: str
    start_us: float
    us: float


class Summary(Struct, frozen=True):
    rank: int | None
    host: str
    device_name: str
    spans: int
    origin_ns: int  # The first span's start, in Unix time if the trace says how.
    us: float
    steps: list[Split]
    whole: Split  # The sum of the steps, or the whole trace if it marks none.
    full_steps: int  # Those in which something ran. A profiler that is stopped leaves an empty one.
    device: Device | None
    stalls: Stalls
    collectives: list[Collective]
    tables: Tables
    groupings: list[Grouping]
    complete: bool
    warnings: list[str]

    @property
    def windows(self) -> list[Split]:
        return self.steps or [self.whole]
