"""Sum operators and kernels by name, and by shape, module or source line."""

from collections.abc import Iterable

import numpy as np

from mindview.profiles.columns import numbering
from mindview.profiles.links import launching_operators
from mindview.profiles.model import Array, Lane, Role, Trace
from mindview.profiles.nesting import self_times
from mindview.profiles.summary import Grouping, Row, Tables


class Tabulator:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._names: dict[str, int] = numbering()
        self._name_of_label = np.array([self._names[label.name] for label in trace.legend.labels], np.int64)
        self._operators, self._kernels = trace.having(Role.OPERATOR), trace.having(Role.KERNEL)
        own = self_times(trace.end - trace.start, trace.parent)[self._operators]
        self._operator_times = trace.durations(self._operators), own, _device_times(trace)[self._operators]

    def has(self, grouping: Grouping) -> bool:
        column = getattr(self._trace, grouping)
        return bool(column[self._operators].any() or column[self._kernels].any())

    def tables(self, grouping: Grouping | None = None) -> Tables:
        return Tables(
            self._rows(self._operators, self._operator_times, grouping),
            self._rows(self._kernels, (self._trace.durations(self._kernels),) * 3, grouping),
        )

    def _rows(self, spans: Array, times: tuple[Array, ...], grouping: Grouping | None) -> list[Row]:
        keys, names = self._name_of_label[self._trace.label[spans]], list(self._names)
        groups, details = np.arange(len(names)), [""]
        if grouping:
            details = self._trace.legend.texts[grouping]
            groups, keys = np.unique(
                keys * len(details) + getattr(self._trace, grouping)[spans], return_inverse=True
            )
        sums = [np.bincount(keys, each, len(groups)) / 1000 for each in times]
        columns = groups, np.bincount(keys, minlength=len(groups)), *sums
        rows = [
            Row(names[group // len(details)], count, total, own, device, details[group % len(details)])
            for group, count, total, own, device in zip(*(each.tolist() for each in columns), strict=True)
            if count
        ]
        return sorted(rows, key=lambda row: -row.self_us)


def _device_times(trace: Trace) -> Array:
    work, spans = launching_operators(trace)
    times, durations = np.zeros(len(trace.start), np.int64), trace.durations(work)
    while len(spans):
        np.add.at(times, spans, durations)
        nested = trace.parent[spans] >= 0
        spans, durations = trace.parent[spans[nested]], durations[nested]
    return times


def within(trace: Trace, start: int, end: int, lanes: Iterable[Lane]) -> tuple[Array, Array, Array]:
    """By label: the count, total and self time of the spans' parts between two times."""
    parts = [np.zeros(0, int)]
    for lane in lanes:
        last = lane.first + int(np.searchsorted(trace.start[lane.first : lane.end], end))
        parts.append(lane.first + np.flatnonzero(trace.end[lane.first : last] > start))
    spans, size = np.concatenate(parts), len(trace.legend.labels)
    inside = np.minimum(trace.end[spans], end) - np.maximum(trace.start[spans], start)
    totals, own = sum_by_label(trace, spans, inside)
    return np.bincount(trace.label[spans], minlength=size), totals, own


def sum_by_label(trace: Trace, spans: Array, times: Array) -> tuple[Array, Array]:
    """The sums of some time that each span has, and the same less that of the spans directly inside."""
    size, nested = len(trace.legend.labels), trace.parent[spans] >= 0
    totals = np.bincount(trace.label[spans], times, size).astype(float)
    inner = np.bincount(trace.label[trace.parent[spans[nested]]], times[nested], size)
    return totals, np.maximum(totals - inner, 0)
