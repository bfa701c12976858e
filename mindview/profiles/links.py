"""Tie spans to each other: a launch to its kernel, an operator to its backward."""

import numpy as np

from mindview.profiles.columns import Table
from mindview.profiles.model import Array, Role, Trace
from mindview.profiles.nesting import inherit, innermost


def link(trace: Trace, correlation: Array, flows: Table, flow_threads: Array, origin_ns: int) -> None:
    """Fill in the trace's links, from correlation ids and from flow events."""
    is_call = np.array(
        [each.category.lower().endswith(("runtime", "driver")) for each in trace.legend.labels], bool
    )
    spans = np.flatnonzero(correlation)
    calls, work = spans[is_call[trace.label[spans]]], spans[~is_call[trace.label[spans]]]
    call, launched = _match(correlation[calls], correlation[work])

    ids, begins = flows.take("id"), flows.take("begins").astype(bool)
    tails, heads = np.flatnonzero(begins), np.flatnonzero(~begins)
    tail, head = _match(ids[tails], ids[heads])
    ends = np.concatenate([tails[tail], heads[head]])
    spans = _bind(trace, flow_threads[flows.take("thread")[ends]], flows.take("time")[ends] - origin_ns)

    sources = np.concatenate([calls[call], spans[: len(tail)]])
    targets = np.concatenate([work[launched], spans[len(tail) :]])
    pairs = np.sort((targets << 32 | sources)[(sources >= 0) & (targets >= 0) & (sources != targets)])
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    trace.link_from, trace.link_to = (pairs & 0xFFFFFFFF).astype(np.int32), (pairs >> 32).astype(np.int32)


def launching_operators(trace: Trace) -> tuple[Array, Array]:
    """The work on devices whose operator is known, and the innermost operator that launched each."""
    operators, own = trace.having(Role.OPERATOR), np.zeros(len(trace.start), np.int32)
    work = trace.having(Role.KERNEL, Role.COPY)
    if not len(work):
        return work, work
    own[operators] = operators + 1
    sources = inherit(own, trace.parent)[trace.link_from]
    launcher = np.zeros(len(own), np.int32)
    launcher[trace.link_to[sources > 0]] = sources[sources > 0]
    work = work[launcher[work] > 0]
    return work, launcher[work] - 1


def _match(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Positions in `keys` and in `wanted` that hold the same value."""
    if not len(keys):
        return np.zeros(0, int), np.zeros(0, int)
    order, asked = np.argsort(keys), np.argsort(wanted)  # Searching in order is several times faster.
    found = order[np.minimum(np.searchsorted(keys[order], wanted[asked]), len(keys) - 1)]
    same = keys[found] == wanted[asked]
    return found[same], asked[same]


def _bind(trace: Trace, threads: Array, times: Array) -> Array:
    """The span that each end of a flow lies in, or -1. Of a thread's lanes, the latest start wins."""
    spans, order = np.full(len(times), -1), np.lexsort((times, threads))
    sorted_threads = threads[order]
    for lane in trace.legend.lanes:
        if trace.role(lane.first) is not Role.PYTHON:
            ends = order[slice(*np.searchsorted(sorted_threads, [lane.thread, lane.thread + 1]))]
            found = innermost(trace.start, trace.end, trace.parent, lane.first, lane.end, times[ends])
            better = (found >= 0) & ((spans[ends] < 0) | (trace.start[found] > trace.start[spans[ends]]))
            spans[ends[better]] = found[better]
    return spans
