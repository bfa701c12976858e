"""Order the columns of a file into a trace: lanes, nesting, counters and links."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from mindview.profiles import origins
from mindview.profiles.columns import INSTANT, Columns, numbering
from mindview.profiles.links import link
from mindview.profiles.model import MEMORY, Array, Counter, Label, Lane, Legend, Role, Trace
from mindview.profiles.nesting import nest
from mindview.profiles.roles import label_of
from mindview.readers.formats import natural_key

HOUR_NS = 3600 * 10**9
MAIN, PYTHON, ASIDE = range(3)  # The lanes of a thread. Only spans of the first count against self times.
_LAYERS = {Role.PYTHON: PYTHON, Role.OTHER: ASIDE, Role.FRAME: ASIDE}
_ASCEND_MEMORY = "NPU MEM", "APP/HBM", "KB"  # All that the process holds on the device.
_MEMORY_NAMES = {"Total Allocated": "allocated", "Bytes": "allocated", "Total Reserved": "reserved"}


class Assembled(NamedTuple):
    trace: Trace
    origin_ns: int  # The first span's start, on the trace's own clock.
    strays: int  # Operators that overlap another span in part.


class _Place(NamedTuple):
    pid: str
    tid: str
    layer: int


class _Names:
    """What the metadata events say of processes and threads."""

    def __init__(self, metadata: dict[tuple[str, str, str], object]) -> None:
        self._metadata = metadata

    def process(self, pid: str) -> str:
        return str(self._metadata.get(("process_name", pid, ""), pid)).strip()

    def title(self, pid: str) -> str:
        label, name = str(self._metadata.get(("process_labels", pid, ""), "")), self.process(pid)
        return (
            f"{label}: {name}" if label and label != name else f"Process {name}" if name.isdigit() else name
        )

    def thread(self, pid: str, tid: str) -> str:
        name = str(self._metadata.get(("thread_name", pid, tid), tid)).strip()
        return f"thread {name}" if name.lstrip("-").isdigit() else name

    def order(self, place: _Place) -> tuple[object, ...]:
        """The host comes before its devices."""
        pid, tid, layer = place
        label = self._metadata.get(("process_labels", pid, ""))
        process, thread = (
            index if isinstance(index := self._metadata.get(key), int) else math.inf
            for key in (("process_sort_index", pid, ""), ("thread_sort_index", pid, tid))
        )
        return label != "CPU", process, natural_key(pid), pid, thread, natural_key(tid), tid, layer


def assemble(columns: Columns) -> Assembled:
    names = _Names(columns.metadata)
    labels, places, label_of_kind, lane_of_kind = _classify(columns, names)
    spans = columns.spans
    kind, start, end = spans.take("kind"), spans.take("start"), spans.take("end")
    lane = lane_of_kind[kind]
    if (unset := start == 0).any() and not unset.all() and start[~unset].min() > HOUR_NS:
        lane[unset] = -1  # A driver that has lost a kernel's time writes 0.
        columns.untimed += int(unset.sum())
    order = _in_order(lane, start, end)
    bounds = np.cumsum(np.bincount(lane + 1, minlength=len(places) + 1)).tolist()
    order, bounds = order[bounds[0] :], [bound - bounds[0] for bound in bounds]
    start, end, kind = start[order], end[order], kind[order]
    label = label_of_kind[kind]
    origin = int(start.min()) if len(start) else 0
    start -= origin
    end -= origin

    parent, row = np.empty((2, len(start)), np.int32)
    lanes: list[Lane] = []
    threads: dict[tuple[str, str], int] = numbering()
    is_operator, strays = np.array([each.role is Role.OPERATOR for each in labels], bool), 0
    for place, (first, last) in zip(places, itertools.pairwise(bounds), strict=True):
        if first == last:
            continue
        part = slice(first, last)
        nesting = nest(start[part], end[part], label[part])
        first_row = lanes[-1].first_row + lanes[-1].rows if lanes else 0
        parent[part] = np.where(nesting.parent < 0, -1, nesting.parent + first)
        row[part] = nesting.row + first_row
        strays += int(is_operator[label[part][nesting.strays]].sum())
        name = names.thread(place.pid, place.tid)
        if place.layer == PYTHON:
            name += ", Python"
        elif place[:2] in threads:
            name += f", {labels[label[first]].category or 'other'}"
        rows = int(nesting.row.max()) + 1
        lanes.append(Lane(names.title(place.pid), name, threads[place[:2]], first, last, first_row, rows))

    counters, sample_time, sample_value = _counters(columns, names)
    nothing = np.zeros(0, np.int32)
    trace = Trace(
        Legend(labels, lanes, counters, {}, columns.batch_starts),
        start=start,
        end=end,
        label=label,
        parent=parent,
        row=row,
        event=spans.take("event")[order],
        shape=nothing,
        module=nothing,
        source=nothing,
        link_from=nothing,
        link_to=nothing,
        sample_time=sample_time - origin,
        sample_value=sample_value,
    )
    flow_threads = np.array([threads.get((str(pid), str(tid)), -1) for pid, tid in columns.threads], int)
    link(trace, spans.take("correlation")[order], columns.flows, flow_threads, origin)
    origins.attribute(trace, columns, kind, spans.take("shape")[order])
    return Assembled(trace, origin, strays)


def _classify(columns: Columns, names: _Names) -> tuple[list[Label], list[_Place], Array, Array]:
    """Labels and lanes, and those of each kind. Instants on threads that have no spans get lane -1."""
    labels: dict[Label, int] = numbering()
    label_of_kind, place_of_kind = [], []
    for name, category, process, thread, task, *_ in columns.kinds:
        pid, tid = str(process), str(thread)
        label = label_of(name, category or "", names.process(pid), names.thread(pid, tid), task)
        label_of_kind.append(labels[label])
        place_of_kind.append(_Place(pid, tid, _LAYERS.get(label.role, MAIN)))
    busy = {place[:2] for place, kind in zip(place_of_kind, columns.kinds, strict=True) if kind[1] != INSTANT}
    places = sorted({place for place in place_of_kind if place[:2] in busy}, key=names.order)
    lanes = {place: lane for lane, place in enumerate(places)}
    lane_of_kind = np.array([lanes.get(place, -1) for place in place_of_kind], np.int32)
    return list(labels), places, np.array(label_of_kind, np.int32), lane_of_kind


def _in_order(lane: Array, start: Array, end: Array) -> Array:
    """By lane, by start, and the longer first. Few spans start together, so only those are sorted by end."""
    order = np.lexsort((start, lane))
    same = (np.diff(start[order]) == 0) & (np.diff(lane[order]) == 0)
    tied = np.flatnonzero(np.append(same, False) | np.insert(same, 0, False))[: len(order)]
    spans = order[tied]
    order[tied] = spans[np.lexsort((-end[spans], start[spans], lane[spans]))]
    return order


def _counters(columns: Columns, names: _Names) -> tuple[list[Counter], Array, Array]:
    counter, time, value = (columns.samples.take(name) for name in ("counter", "time", "value"))
    order = np.lexsort((time, counter))
    time, value = time[order], value[order].astype(float)
    bounds = [0, *np.cumsum(np.bincount(counter, minlength=len(columns.counters))).tolist()]
    has_allocator = any(
        key[0] is None and bounds[at] < bounds[at + 1] for key, at in columns.counters.items()
    )
    counters = []
    for (pid, name, key), (first, end) in zip(columns.counters, itertools.pairwise(bounds), strict=True):
        if first == end:
            continue
        if key == "Bytes" and pid is None:  # Early versions of Kineto give only each change.
            value[first:end] = np.cumsum(value[first:end])
            value[first:end] -= min(0, value[first:end].min())
        if pid is not None and not has_allocator and (names.process(pid), name, key) == _ASCEND_MEMORY:
            value[first:end] *= 1024
            counters.append(Counter(MEMORY, "NPU reserved", "bytes", first, end))
        elif pid is not None:
            counters.append(
                Counter(names.title(pid), name, "" if key in ("value", name) else key, first, end)
            )
        elif key != "Total Reserved" or value[first:end].any():
            counters.append(Counter(MEMORY, f"{name} {_MEMORY_NAMES[key]}", "bytes", first, end))
    counters.sort(key=lambda each: (each.process != MEMORY, each.process, natural_key(each.name)))
    return counters, time, value
