"""A closer look at a trace: one span, a selected range, and the peak of memory."""

import bisect
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from mindview.errors import NotFound
from mindview.logs.folder import Logs
from mindview.profiles.memory import memories, running_at
from mindview.profiles.model import Role, Trace
from mindview.profiles.saved import load_events
from mindview.profiles.tables import within
from mindview.queries.profiles.files import TraceName
from mindview.queries.profiles.reading import from_index, trace_of
from mindview.queries.profiles.timeline import CounterSamples, Time, Width, counter_samples, stretch

MAX_LINKS = 50
MAX_RANGE_ROWS = 200


class Span(Struct, frozen=True):
    span: int
    name: str
    category: str
    lane: str
    row: int
    start_us: float
    us: float


class SpanLink(Struct, frozen=True):
    """An arrow. One of its ends is the span that was asked about, or lies inside it."""

    source: Span
    target: Span


class SpanDetails(Span, frozen=True):
    self_us: float
    shape: str
    module: str
    source: str
    parent: Span | None
    links: list[SpanLink]  # The first 50 of `link_count`.
    link_count: int
    args: list[tuple[str, str]]  # Each value as the file spells it.


class RangeRow(Struct, frozen=True):
    name: str
    category: str
    count: int
    total_us: float
    self_us: float


class RangeSummary(Struct, frozen=True):
    """Only the part of a span that lies in the range counts."""

    spans: int
    names: int
    rows: list[RangeRow]  # The 200 with the most self time.


class DeviceMemory(Struct, frozen=True):
    """In bytes."""

    device: str
    allocated: CounterSamples | None
    reserved: CounterSamples | None
    peak_of: Literal["allocated", "reserved"]
    peak: float
    peak_us: float
    running: list[Span]  # At the peak: thread by thread, the outermost first.


class MemoryUse(Struct, frozen=True):
    devices: list[DeviceMemory]


class _Arguments(Struct):
    args: dict[str, Raw] = {}


def span_details(
    logs: Logs, trace: TraceName, span: Annotated[int, Meta(description="From /profile/window.")]
) -> SpanDetails:
    """A span with its arguments, and the arrows from and to it."""
    loaded = trace_of(logs, trace)
    if not 0 <= span < len(loaded.start):
        raise NotFound(f"{trace} has no span {span}.", "unknown_span")
    lane_end = loaded.legend.lanes[loaded.lane_of(span)].end
    after = span + max(1, int(np.searchsorted(loaded.start[span:lane_end], loaded.end[span])))
    children = span + np.flatnonzero(loaded.parent[span:after] == span)
    if loaded.role(span) is not Role.OPERATOR:
        after = span + 1  # A step would show all of its launches.
    links = np.flatnonzero(
        ((loaded.link_from >= span) & (loaded.link_from < after)) | (loaded.link_to == span)
    )
    batch = bisect.bisect(loaded.legend.batch_starts, loaded.event[span]) - 1
    events = from_index(logs, trace, lambda path: load_events(path, batch))
    parent, texts = int(loaded.parent[span]), loaded.legend.texts
    return SpanDetails(
        **msgspec.structs.asdict(_span(loaded, span)),
        self_us=max(0, int(loaded.end[span] - loaded.start[span] - loaded.durations(children).sum())) / 1000,
        shape=texts["shape"][loaded.shape[span]],
        module=texts["module"][loaded.module[span]],
        source=texts["source"][loaded.source[span]],
        parent=None if parent < 0 else _span(loaded, parent),
        links=[
            SpanLink(_span(loaded, loaded.link_from[each]), _span(loaded, loaded.link_to[each]))
            for each in links[:MAX_LINKS]
        ],
        link_count=len(links),
        args=_arguments(events[loaded.event[span] - loaded.legend.batch_starts[batch]]),
    )


def range_summary(
    logs: Logs,
    trace: TraceName,
    start_us: Time,
    end_us: Time,
    first_lane: Annotated[int, Meta(ge=0, description="A place in the lanes of /profile/timeline.")] = 0,
    last_lane: Annotated[int, Meta(ge=0)] | None = None,
) -> RangeSummary:
    """What ran between two times, by name."""
    loaded = trace_of(logs, trace)
    lanes = loaded.legend.lanes[first_lane : None if last_lane is None else last_lane + 1]
    lanes = [lane for lane in lanes if loaded.role(lane.first) is not Role.FRAME]
    counts, totals, own = within(loaded, *stretch(loaded, start_us, end_us), lanes)
    present, labels = np.flatnonzero(counts), loaded.legend.labels
    rows = [
        RangeRow(
            labels[at].name,
            labels[at].category,
            int(counts[at]),
            float(totals[at]) / 1000,
            float(own[at]) / 1000,
        )
        for at in present[np.argsort(-own[present], kind="stable")][:MAX_RANGE_ROWS]
    ]
    return RangeSummary(int(counts.sum()), len(present), rows)


def memory(
    logs: Logs, trace: TraceName, start_us: Time = 0, end_us: Time | None = None, width: Width = 1200
) -> MemoryUse:
    """Allocated and reserved memory over time. The peak is that of the whole trace."""
    loaded, devices = trace_of(logs, trace), []
    start, end = stretch(loaded, start_us, end_us)
    for each in memories(loaded):
        curves = (
            None
            if number is None
            else counter_samples(loaded, number, loaded.legend.counters[number], start, end, width)
            for number in (each.allocated, each.reserved)
        )
        devices.append(
            DeviceMemory(
                each.device,
                next(curves),
                next(curves),
                peak_of="reserved" if each.allocated is None else "allocated",
                peak=each.peak,
                peak_us=each.peak_ns / 1000,
                running=[_span(loaded, span) for span in running_at(loaded, each.peak_ns)],
            )
        )
    return MemoryUse(devices)


def _span(trace: Trace, span: int) -> Span:
    label, lane = trace.legend.labels[trace.label[span]], trace.legend.lanes[trace.lane_of(span)]
    start, end, place = int(trace.start[span]), int(trace.end[span]), f"{lane.process}, {lane.name}"
    return Span(
        int(span), label.name, label.category, place, int(trace.row[span]), start / 1000, (end - start) / 1000
    )


def _arguments(event: Raw) -> list[tuple[str, str]]:
    """As text, since a number in a trace may be too long for a browser's."""
    arguments = []
    for key, raw in msgspec.json.decode(bytes(event).decode(errors="replace"), type=_Arguments).args.items():
        text = bytes(raw).decode()
        arguments.append((key, msgspec.json.decode(text) if text.startswith('"') else " ".join(text.split())))
    return arguments
