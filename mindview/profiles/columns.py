"""Gather batches of events into columns, in the order of the file."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from decimal import Decimal
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from numpy.typing import NDArray

from mindview.profiles.events import Batch, Event
from mindview.profiles.model import Array

K = TypeVar("K", bound=Hashable)
Id = int | str
CounterKey = tuple[str | None, str, str]  # Process (None for allocations), name and argument.
Sample = tuple[CounterKey, int, float]

MAX_NAMES = 1_000_000  # Each thread, call stack and shape that a name comes with counts.
MAX_LANES = 20_000  # Threads and counters.
EXACT_US = 2.0**43  # Below this, a double holds a time to the nanosecond.
MIN_US, MAX_US = -1e14, 4e15  # Up to the year 2096 in Unix time. In nanoseconds, the range must fit 62 bits.
MAX_DURATION_US = 7 * 86400e6  # A longer one is a counter that wrapped.
INSTANT = "instant"  # The category under which instants are kept, as spans of no duration.
KNOWN_PHASES = b"XMCiIstf"
DEVICE_TYPES = {0: "CPU", 1: "GPU", 6: "GPU", 12: "XPU", 13: "MPS", 19: "MTIA", 20: "NPU"}  # c10::DeviceType


_FRACTION = re.compile(rb'"ts"\s*:\s*"?\d+\.')


class _Time(Struct, gc=False):
    ts: Decimal = Decimal(0)


class _Arguments(Struct, gc=False):
    args: dict[str, Any] = {}


_decode_times = msgspec.json.Decoder(list[_Time]).decode
_decode_raw = msgspec.json.Decoder(list[Raw]).decode
_decode_arguments = msgspec.json.Decoder(_Arguments).decode


def numbering(*first: K) -> dict[K, int]:
    """Gives each key that it has not met the next number."""
    return defaultdict(itertools.count(len(first)).__next__, {key: at for at, key in enumerate(first)})


class Table:
    """Named columns that grow by batches."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Array]] = defaultdict(list)

    def add(self, **columns: Array) -> None:
        for name, column in columns.items():
            self._parts[name].append(column)

    def take(self, name: str) -> Array:
        """A column can be taken once, which frees its parts."""
        return np.concatenate(self._parts.pop(name, [np.zeros(0, np.int64)]))


class Columns:
    """Times are nanoseconds on the trace's own clock."""

    def __init__(self) -> None:
        self.spans, self.flows, self.samples = Table(), Table(), Table()
        # Name, category, process, thread, Ascend's task type, call stack and module.
        self.kinds: dict[tuple[str, str | None, Id, Id, str, str, str], int] = numbering()
        self.shapes = numbering(b"")
        self.threads: dict[tuple[Id, Id], int] = numbering()  # Of flows.
        self.counters: dict[CounterKey, int] = numbering()
        self.metadata: dict[tuple[str, str, str], object] = {}  # By its name, process and thread.
        self.batch_starts = [0]  # The number of each batch's first event.
        self.span_count = self.untimed = self._counted_kinds = 0
        self._places: set[tuple[Id, Id]] = set()
        self.other_phases: Counter[str] = Counter()

    def excess(self) -> str | None:
        """The limit that has been passed, if any."""
        if len(self.kinds) + len(self.shapes) + len(self.metadata) > MAX_NAMES:
            return f"{MAX_NAMES:,} different names"
        fresh = itertools.islice(reversed(self.kinds), len(self.kinds) - self._counted_kinds)
        self._places.update(kind[2:4] for kind in fresh)
        self._counted_kinds = len(self.kinds)
        if max(len(self._places), len(self.threads)) + len(self.counters) > MAX_LANES:
            return f"{MAX_LANES:,} threads and counters"
        return None

    def add(self, batch: Batch) -> None:
        events = batch.events
        letters = "".join([event.ph for event in events]).encode()
        phases = np.frombuffer(letters, "S1")
        self.other_phases.update(letters.translate(None, KNOWN_PHASES).decode())
        times, timed = _times(batch)
        durations = _column(events, "dur", np.float64)
        spans, instants = phases == b"X", timed & ((phases == b"i") | (phases == b"I"))
        usable = spans & timed & (durations >= 0) & (durations < MAX_DURATION_US)
        self.span_count += int(spans.sum())
        self.untimed += int((spans & ~usable).sum())
        with_values = (phases == b"M") | (timed & (phases == b"C"))
        for at in np.flatnonzero(instants).tolist():
            if events[at].name == "[memory]":
                with_values[at] = True
            else:
                events[at].cat, durations[at], usable[at] = INSTANT, 0, True
        correlated = self._add_spans(batch, usable, times[usable], _nanoseconds(durations[usable]))
        flows = timed & ((phases == b"s") | (phases == b"f"))
        if correlated:  # A third of a GPU's events are then flows that say the same again.
            flows[flows] = [flow.cat != "ac2g" for flow in itertools.compress(events, flows.tobytes())]
        self._add_flows(events, flows, phases == b"s", times)
        if with_values.any():
            self._add_values(batch, np.flatnonzero(with_values).tolist(), times.tolist())
        self.batch_starts.append(self.batch_starts[-1] + len(events))

    def _add_spans(self, batch: Batch, chosen: NDArray[np.bool_], starts: Array, durations: Array) -> bool:
        """Returns whether they have correlation ids."""
        spans, kinds = list(itertools.compress(batch.events, chosen.tobytes())), self.kinds
        shapes = [span.args.shapes for span in spans]
        shape = _numbers([self.shapes[bytes(each)] for each in shapes]) if any(shapes) else None
        correlation = np.fromiter(map(hash, [span.args.correlation for span in spans]), np.int64, len(spans))
        self.spans.add(
            start=starts,
            end=starts + durations,
            event=(np.flatnonzero(chosen) + self.batch_starts[-1]).astype(np.int32),
            kind=_numbers(
                [kinds[s.name, s.cat, s.pid, s.tid, (a := s.args).task, a.stack, a.module] for s in spans]
            ),
            correlation=correlation,
            shape=np.zeros(len(spans), np.int8) if shape is None else shape,
        )
        return bool(correlation.any())

    def _add_flows(self, events: list[Event], chosen: NDArray[np.bool_], begins: Array, times: Array) -> None:
        flows, threads = list(itertools.compress(events, chosen.tobytes())), self.threads
        self.flows.add(
            id=np.fromiter(map(hash, map(attrgetter("cat", "id"), flows)), np.int64, len(flows)),
            thread=_numbers([threads[flow.pid, flow.tid] for flow in flows]),
            time=times[chosen],
            begins=begins[chosen],
        )

    def _add_values(self, batch: Batch, chosen: list[int], times: list[int]) -> None:
        """Metadata, counters and allocations, whose arguments have no fixed keys."""
        texts, samples = _decode_raw(batch.text), []
        for at in chosen:
            event = batch.events[at]
            try:
                args = _decode_arguments(texts[at]).args
            except (msgspec.DecodeError, ValueError):
                self.untimed += 1
                continue
            if event.ph == "M":
                thread = str(event.tid) if event.name.startswith("thread") else ""
                self.metadata[event.name, str(event.pid), thread] = next(iter(args.values()), "")
                continue
            for counter, value in _readings(event, args):
                if type(value) in (int, float) and abs(value) < 1e300:
                    samples.append((counter, times[at], value))
        self.add_samples(samples)

    def add_samples(self, samples: Iterable[Sample]) -> None:
        rows = ((self.counters[counter], time, value) for counter, time, value in samples)
        table = np.fromiter(rows, [("counter", np.int32), ("time", np.int64), ("value", np.float64)])
        self.samples.add(counter=table["counter"], time=table["time"], value=table["value"])


def _readings(event: Event, args: dict[str, Any]) -> list[tuple[CounterKey, Any]]:
    if event.ph == "C":
        # Ascend writes the counters of many units under one name, and the unit as an argument.
        name = f"{event.name} {args.pop('acc_id')}" if "acc_id" in args else event.name
        return [((str(event.pid), name, key), value) for key, value in args.items()]
    kind, number = args.get("Device Type", 0), args.get("Device Id")
    device = DEVICE_TYPES.get(kind, "Device") if isinstance(kind, int) else "Device"
    device += f" {number}" if isinstance(number, int) and number >= 0 else ""
    keys = ("Total Allocated", "Total Reserved") if "Total Allocated" in args else ("Bytes",)
    return [((None, device, key), args.get(key)) for key in keys]


def _column(events: list[Event], field: str, dtype: type) -> Array:
    return np.fromiter(map(attrgetter(field), events), dtype, len(events))


def _numbers(numbers: list[int]) -> Array:
    return np.fromiter(numbers, np.int32, len(numbers))


def _nanoseconds(microseconds: Array) -> Array:
    whole = np.floor(microseconds)
    times: Array = whole.astype(np.int64) * 1000 + np.rint((microseconds - whole) * 1000).astype(np.int64)
    return times


def _times(batch: Batch) -> tuple[Array, NDArray[np.bool_]]:
    """When each event happened, and whether it says."""
    rough = _column(batch.events, "ts", np.float64)
    timed = (rough > MIN_US) & (rough < MAX_US)
    rough[~timed] = 0
    times = _nanoseconds(rough)
    if (rough > EXACT_US).any() and _FRACTION.search(batch.text):
        exact = itertools.compress(_decode_times(batch.text), timed.tobytes())
        times[timed] = [int(each.ts * 1000) for each in exact]
    return times, timed
