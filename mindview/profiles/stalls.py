"""Say why a device was idle: the host synchronised, launched too slowly, or was busy with something else."""

import numpy as np

from mindview.profiles.cover import Cover
from mindview.profiles.model import Array, Purpose, Role, Trace
from mindview.profiles.summary import Stall, Stalls
from mindview.profiles.tables import sum_by_label

SHORT_GAP_NS = 1_000_000  # A host that only launches does not leave a longer one.
WAKING_NS = 200_000  # How soon after the device has run dry a call that waited for it returns.
SHOWN_GAPS = 30


def stalls(trace: Trace, idle: Cover) -> Stalls:
    kernels = trace.having(Role.KERNEL)
    if not len(kernels) or not len(idle.starts):
        return Stalls()
    lengths = idle.ends - idle.starts
    calls = trace.having(Purpose.SYNCHRONISING)
    gaps = np.maximum(np.searchsorted(idle.starts, trace.end[calls], "right") - 1, 0)
    woken = trace.end[calls] - idle.starts[gaps]
    drained = (woken >= 0) & (woken <= np.minimum(WAKING_NS, lengths[gaps]))
    after_call = np.zeros(len(lengths), bool)
    after_call[gaps[drained]] = True
    short = lengths < SHORT_GAP_NS

    def stall(chosen: Array, name: str, shown: int) -> Stall | None:
        if not chosen.any():
            return None
        starts, ends, shown = idle.starts[chosen], idle.ends[chosen], min(shown, int(chosen.sum()))
        # The gaps to show: a run of them that is close together, or else the longest.
        stretches = ends[shown - 1 :] - starts[: len(starts) - shown + 1]
        first = np.argsort(stretches)[len(stretches) // 2] if shown > 1 else stretches.argmax()
        start, end = int(starts[first]), int(ends[first + shown - 1])
        return Stall(int(lengths[chosen].sum()) / 1000, len(starts), name, start / 1000, end / 1000)

    long = ~after_call & ~short
    return Stalls(
        synchronising=stall(after_call, _caller(trace, calls[drained], lengths[gaps[drained]]), 1),
        launching=stall(~after_call & short, "", SHOWN_GAPS),
        host=stall(long, _busiest(trace, Cover(idle.starts[long], idle.ends[long])), 1),
        kernel_us=float(np.median(trace.durations(kernels))) / 1000,
    )


def _caller(trace: Trace, calls: Array, costs: Array) -> str:
    """The costliest of the calls by name, with the operator that made it."""
    if not len(calls):
        return ""
    label = np.bincount(trace.label[calls], costs).argmax()
    own = trace.label[calls] == label
    span = call = calls[own][costs[own].argmax()]
    while (above := trace.parent[span]) >= 0 and trace.legend.labels[
        trace.label[above]
    ].role is Role.OPERATOR:
        span = above
    return trace.name(call) if span == call else f"{trace.name(call)} in {trace.name(span)}"


def _busiest(trace: Trace, gaps: Cover) -> str:
    """What the host spent most of the gaps in, if that is a fifth of them or more."""
    spans = trace.having(Role.OPERATOR, Role.RUNTIME, Role.ANNOTATION)
    if not len(spans) or not len(gaps.starts):
        return ""
    _, totals = sum_by_label(trace, spans, gaps.within(trace.start[spans], trace.end[spans]))
    totals[[label.purpose is Purpose.STEP for label in trace.legend.labels]] = 0
    return trace.legend.labels[totals.argmax()].name if totals.max() * 5 >= gaps.total() else ""
