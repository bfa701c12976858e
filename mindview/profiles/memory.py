"""Find each device's memory among a trace's counters, with its peak and what ran then."""

from typing import NamedTuple

import numpy as np

from mindview.profiles.model import MEMORY, Role, Trace
from mindview.profiles.nesting import innermost

_RUNNING = Role.OPERATOR, Role.ANNOTATION, Role.KERNEL, Role.COPY


class Memory(NamedTuple):
    device: str
    allocated: int | None  # Numbers of counters.
    reserved: int | None
    peak: float  # Of what is allocated, if the trace says.
    peak_ns: int


def memories(trace: Trace) -> list[Memory]:
    """The host's comes last."""
    devices: dict[str, dict[str, int]] = {}
    for number, counter in enumerate(trace.legend.counters):
        if counter.process == MEMORY:
            device, _, what = counter.name.rpartition(" ")
            devices.setdefault(device, {})[what] = number
    found = []
    for device, numbers in devices.items():
        counter = trace.legend.counters[numbers.get("allocated", max(numbers.values()))]
        first = counter.first + int(np.searchsorted(trace.sample_time[counter.first : counter.end], 0))
        first = min(first, counter.end - 1)  # Samples from before the first span are outside the timeline.
        at = first + int(trace.sample_value[first : counter.end].argmax())
        peak = float(trace.sample_value[at]), int(trace.sample_time[at])
        found.append(Memory(device, numbers.get("allocated"), numbers.get("reserved"), *peak))
    return sorted(found, key=lambda memory: memory.device == "CPU")


def running_at(trace: Trace, time: int) -> list[int]:
    spans: list[int] = []
    for lane in trace.legend.lanes:
        span = int(innermost(trace.start, trace.end, trace.parent, lane.first, lane.end, np.array([time]))[0])
        while span >= 0:
            spans.append(span)
            span = int(trace.parent[span])
    return sorted(span for span in spans if trace.role(span) in _RUNNING)
