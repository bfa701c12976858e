"""Split each step's time into compute, communication, data loading and idle."""

import re

import numpy as np

from mindview.profiles.cover import Cover
from mindview.profiles.model import Array, Purpose, Role, Trace
from mindview.profiles.summary import Collective, Device, Split

_SERIAL = re.compile(r"(?:__\d+_\d+_\d+|_\d+)$|\(.*")  # What differs between calls of one collective.


class Breakdown:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        steps = trace.having(Purpose.STEP)
        self._steps = steps[np.argsort(trace.start[steps], kind="stable")]
        self._collectives = trace.having(Purpose.COLLECTIVE)
        self._work = trace.having(Role.KERNEL, Role.COPY)
        self._phases = trace.having(Role.PHASE)
        self.has_device = bool(len(self._work) or len(self._phases))
        self._computing = np.setdiff1d(trace.having(Role.KERNEL), self._collectives, assume_unique=True)
        if len(steps):
            self._starts, self._ends = trace.start[self._steps], trace.end[self._steps]
        else:
            spans = trace.labelled([label.role is not Role.FRAME for label in trace.legend.labels])
            self._starts, self._ends = (
                np.array([extreme(times[spans]) if len(spans) else 0])
                for extreme, times in ((np.min, trace.start), (np.max, trace.end))
            )
        self.compute, self.communication, self.loading = self._covers()
        self._busy = self.compute | self.communication | self.loading

    def _covers(self) -> tuple[Cover, Cover, Cover]:
        """Each moment counts for one of these at most."""
        trace = self._trace
        loaders = trace.having(Purpose.LOADING)
        # A loader on another thread than the steps' prefetches, and keeps nobody waiting.
        loaders = loaders[
            np.isin(trace.lane_of(loaders), trace.lane_of(self._steps)) | (not len(self._steps))
        ]
        loading, fetching = Cover.of(trace, loaders), Cover.of(trace, trace.having(Purpose.FETCHING))
        communication = Cover.of(trace, self._collectives) | Cover.of(trace, self._phase("Communication"))
        if self.has_device:
            spans = np.concatenate([self._computing, self._phase("Computing"), trace.having(Role.COPY)])
            compute = Cover.of(trace, spans) - fetching
            communication = communication - compute - fetching
            return compute, communication, (loading - compute - communication) | fetching
        loading |= fetching
        waiting = Cover.of(trace, trace.having(Purpose.WAITING))
        compute = Cover.of(trace, trace.having(Role.OPERATOR)) - loading - waiting
        return compute, (communication | waiting) - compute - loading, loading

    def _phase(self, name: str) -> Array:
        labels = self._trace.legend.labels
        return self._trace.labelled([label.role is Role.PHASE and label.name == name for label in labels])

    def idle(self) -> Cover:
        return Cover(self._starts, self._ends) - self._busy

    def splits(self) -> tuple[list[Split], Split]:
        """Those of the steps, and their sum."""
        covers = self.compute, self.communication, self.loading
        lengths, parts = self._ends - self._starts, [each.within(self._starts, self._ends) for each in covers]
        table = np.column_stack([self._starts, lengths, *parts, lengths - sum(parts)])
        rows = zip(self._steps, (table / 1000).tolist(), strict=False)
        steps = [Split(self._trace.name(step), *row) for step, row in rows]
        sums = (table[:, 1:].sum(axis=0) / 1000).tolist()
        return steps, Split("All steps" if steps else "Whole trace", int(self._starts[0]) / 1000, *sums)

    def full_steps(self) -> int:
        lengths = self._trace.durations(self._steps)
        busy = self._busy.within(self._starts, self._ends)[: len(lengths)] > 0
        return int((busy & (lengths * 100 > np.median(lengths))).sum()) if len(lengths) else 0

    def device(self) -> Device | None:
        trace = self._trace
        if len(self._phases):
            names = "Computing", "Communication", "Communication(Not Overlapped)", "Free"
            compute, communication, exposed, idle = (
                int(trace.durations(self._phase(n)).sum()) for n in names
            )
            overlap = max(0, communication - exposed)
        elif len(self._work):
            kernels = Cover.of(trace, self._computing)
            labels = trace.legend.labels  # A collective of the host's is no time of the device's.
            on_device = [
                each.purpose is Purpose.COLLECTIVE and each.role is not Role.ANNOTATION for each in labels
            ]
            collectives = Cover.of(trace, trace.labelled(on_device))
            busy = Cover.of(trace, self._work) | collectives
            compute, communication = kernels.total(), collectives.total()
            overlap = compute + communication - (kernels | collectives).total()
            idle = int(trace.end[self._work].max() - trace.start[self._work].min())
            idle = max(idle, int(np.ptp([*busy.starts[:1], *busy.ends[-1:]] or [0]))) - busy.total()
        else:
            return None
        return Device(compute / 1000, communication / 1000, overlap / 1000, idle / 1000)

    def collectives(self) -> list[Collective]:
        """In order of start, each with the last step that began before it."""
        trace = self._trace
        spans = self._collectives[np.argsort(trace.start[self._collectives], kind="stable")]
        steps = np.searchsorted(self._starts, trace.start[spans], "right") - 1
        names = {
            label: _SERIAL.sub("", trace.legend.labels[label].name)
            for label in set(trace.label[spans].tolist())
        }
        columns = steps, trace.label[spans], trace.start[spans] / 1000, trace.durations(spans) / 1000
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [Collective(step, names[label], start, us) for step, label, start, us in rows if step >= 0]
