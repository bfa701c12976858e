"""A trace's timeline: its lanes, what one window of it shows, and the spans that a search finds."""

from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from msgspec import Meta, Struct

from mindview.errors import BadInput, NotFound
from mindview.jsonify import Floats, Ints
from mindview.logs.folder import Logs
from mindview.profiles.model import Array, Counter, Role, Trace
from mindview.profiles.summary import Grouping
from mindview.profiles.timeline import Blocks, Pyramid, rare_spans, samples
from mindview.queries.profiles.files import TraceName, trace_file
from mindview.queries.profiles.reading import trace_of
from mindview.queries.profiles.tables import Search

T = TypeVar("T")

CELL_PIXELS = 2  # Spans shorter than this are merged.
MAX_ROWS = 400
MAX_NAME = 120  # Characters. /profile/span gives the whole name.
MAX_US = 4.5e15

Time = Annotated[float, Meta(ge=-MAX_US, le=MAX_US, description="Microseconds from the trace's first span.")]
Width = Annotated[int, Meta(ge=1, le=8192, description="In pixels.")]
Name = Annotated[str, Meta(description="Only spans of exactly this name.")]
Detail = Annotated[str, Meta(description="With `group`: only spans of this shape, module or source line.")]


class TimelineLane(Struct, frozen=True):
    process: str
    name: str
    first_row: int
    rows: int
    spans: int
    python: bool


class TimelineCounter(Struct, frozen=True):
    process: str
    name: str
    unit: str
    highest: float


class Timeline(Struct, frozen=True):
    us: float
    lanes: list[TimelineLane]
    counters: list[TimelineCounter]


class SpanBlocks(Struct, frozen=True):
    """Columns. A block is one span, or short neighbours; it then has the number and name of the longest."""

    row: Ints
    start_us: Floats
    us: Floats
    count: Ints
    busy: Ints  # The percentage of the block that its spans fill.
    span: Ints
    name: Ints  # An index into the window's `names`.


class CounterSamples(Struct, frozen=True):
    """The counter holds each `last` until the next time. In between it reached `low` and `high`."""

    counter: int
    time_us: Floats
    low: Floats
    high: Floats
    last: Floats


class TimelineWindow(Struct, frozen=True):
    names: list[str]
    blocks: SpanBlocks
    rare: SpanBlocks  # Single spans that a block might hide: draw them over it.
    matches: SpanBlocks | None
    counters: list[CounterSamples]


class Matches(Struct, frozen=True):
    count: int
    total_us: float
    index: int  # In order of start.
    span: int | None


class _Selection(NamedTuple):
    search: str
    name: str | None
    group: Grouping | None
    detail: str


def timeline(logs: Logs, trace: TraceName) -> Timeline:
    """The lanes of each process, thread and stream, and the counters."""
    loaded, lanes = trace_of(logs, trace), []
    _everything(logs, trace)
    for lane in loaded.legend.lanes:
        python = loaded.role(lane.first) is Role.PYTHON
        lanes.append(
            TimelineLane(lane.process, lane.name, lane.first_row, lane.rows, lane.end - lane.first, python)
        )
    counters = [
        TimelineCounter(
            each.process, each.name, each.unit, float(loaded.sample_value[each.first : each.end].max())
        )
        for each in loaded.legend.counters
    ]
    return Timeline(int(loaded.end.max(initial=0)) / 1000, lanes, counters)


def window(
    logs: Logs,
    trace: TraceName,
    start_us: Time = 0,
    end_us: Time | None = None,
    width: Width = 1200,
    row: Annotated[Sequence[int], Meta(max_length=MAX_ROWS, description="None means the first 400.")] = (),
    counter: Annotated[Sequence[int], Meta(max_length=MAX_ROWS)] = (),
    search: Search = "",
    name: Name | None = None,
    group: Grouping | None = None,
    detail: Detail = "",
) -> TimelineWindow:
    """What some rows and counters show between two times, at most one block for every two pixels."""
    loaded, (pyramid, rare) = trace_of(logs, trace), _everything(logs, trace)
    start, end = stretch(loaded, start_us, end_us)
    rows = sorted({each for each in row or range(MAX_ROWS) if 0 <= each < pyramid.rows})
    cells = width // CELL_PIXELS + 1
    shown = (
        np.isin(rare.row, rows)
        & (rare.end >= start)
        & (rare.start <= end)
        & (rare.busy < 2 * (end - start) / cells)
    )
    parts = [pyramid.window(rows, start, end, cells), Blocks(*(each[shown] for each in rare))]
    if search.strip() or name is not None:
        selection = _Selection(search, name, group, detail)
        found = _kept(
            logs, trace, ("pyramid", selection), lambda: Pyramid(loaded, _select(logs, trace, selection))
        )
        parts.append(found.window(rows, start, end, cells))
    labels = np.unique(np.concatenate([loaded.label[part.span()] for part in parts]))
    blocks, single, *matches = (_columns(loaded, part, labels) for part in parts)
    known = loaded.legend.counters
    return TimelineWindow(
        [loaded.legend.labels[label].name[:MAX_NAME] for label in labels.tolist()],
        blocks,
        single,
        matches[0] if matches else None,
        [
            counter_samples(loaded, each, known[each], start, end, width)
            for each in counter
            if 0 <= each < len(known)
        ],
    )


def find(
    logs: Logs,
    trace: TraceName,
    search: Search = "",
    name: Name | None = None,
    group: Grouping | None = None,
    detail: Detail = "",
    index: Annotated[int, Meta(description="Which match, counted round. None means the longest.")]
    | None = None,
) -> Matches:
    """How many spans a search finds, and one of them."""
    spans = _select(logs, trace, _Selection(search, name, group, detail))
    if not len(spans):
        return Matches(0, 0, 0, None)
    durations = trace_of(logs, trace).durations(spans)
    index = int(durations.argmax()) if index is None else index % len(spans)
    return Matches(len(spans), float(durations.sum(dtype=float)) / 1000, index, int(spans[index]))


def stretch(trace: Trace, start_us: float, end_us: float | None) -> tuple[int, int]:
    """In nanoseconds."""
    start = round(start_us * 1000)
    end = max(start, int(trace.end.max(initial=0))) if end_us is None else round(end_us * 1000)
    if end < start:
        raise BadInput("end_us must not be before start_us.", "bad_parameter")
    return start, end


def counter_samples(
    trace: Trace, number: int, counter: Counter, start: int, end: int, width: int
) -> CounterSamples:
    time, *values = samples(trace, counter, start, end, width // CELL_PIXELS + 1)
    return CounterSamples(number, time / 1000, *values)


def _kept(logs: Logs, trace: str, key: Hashable, make: Callable[[], T]) -> T:
    return logs.models.get(("timeline", trace, key), make, version=trace_file(logs, trace))


def _everything(logs: Logs, trace: str) -> tuple[Pyramid, Blocks]:
    loaded = trace_of(logs, trace)
    return (
        _kept(logs, trace, "pyramid", lambda: Pyramid(loaded, np.arange(len(loaded.start)))),
        _kept(logs, trace, "rare", lambda: Blocks.of(loaded, rare_spans(loaded))),
    )


def _select(logs: Logs, trace: str, selection: _Selection) -> Array:
    """In order of start."""
    loaded, (search, name, group, detail) = trace_of(logs, trace), selection

    def select() -> Array:
        wanted, labels = search.strip().casefold(), loaded.legend.labels
        spans = loaded.labelled(
            [name in (None, each.name) and wanted in each.name.casefold() for each in labels]
        )
        if group:
            if detail not in (texts := loaded.legend.texts[group]):
                raise NotFound(f"{trace} has no {group} {detail!r}.", "not_recorded")
            spans = spans[getattr(loaded, group)[spans] == texts.index(detail)]
        return spans[np.argsort(loaded.start[spans], kind="stable")]

    return _kept(logs, trace, selection, select)


def _columns(trace: Trace, blocks: Blocks, labels: Array) -> SpanBlocks:
    lengths, spans = blocks.end - blocks.start, blocks.span()
    busy = np.minimum(100, np.ceil(100 * (blocks.busy + 1.0) / (lengths + 1))).astype(np.int32)
    names = np.searchsorted(labels, trace.label[spans])
    return SpanBlocks(blocks.row, blocks.start / 1000, lengths / 1000, blocks.spans, busy, spans, names)
