"""Say where a profile's time is lost, with the evidence, the usual remedy and a place in the timeline."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from mindview.profiles.compare import changes, have_steps
from mindview.profiles.ranks import StepAcrossRanks, side_by_side
from mindview.profiles.summary import Split, Stall, Summary
from mindview.wording import microseconds, plural

FindingKind = Literal[
    "input_bound", "straggler", "communication_bound", "launch_bound", "sync_bound", "host_bound"
]

# The share of the steps' time from which a cause is reported.
THRESHOLDS: dict[FindingKind, float] = {
    "input_bound": 0.15,
    "straggler": 0.1,
    "communication_bound": 0.2,
    "launch_bound": 0.25,
    "sync_bound": 0.15,
    "host_bound": 0.25,
}
STRAGGLER_STEPS = 0.6  # The share of steps in which one rank must be the late one.
MIN_LAUNCH_GAPS = 10

REMEDIES: dict[FindingKind, str] = {
    "input_bound": "Give the loader more workers, pin its memory, or move decoding and augmentation out of "
    "the training loop.",
    "straggler": "Compare that rank's operators with another's. Look for uneven batches, work that only it "
    "does, such as logging, or a slower device.",
    "communication_bound": "Overlap it with compute by tuning bucket sizes or prefetching, accumulate "
    "gradients over more steps, or send them in lower precision.",
    "launch_bound": "Use a larger batch, or launch fewer kernels: compile the model, capture it as a graph, "
    "or use a fused optimiser.",
    "sync_bound": "Avoid .item(), .cpu() and printing tensors in the loop, and copy from pinned memory with "
    "non_blocking=True.",
    "host_bound": "Move that work out of the step or onto the device. If it is a first call's set-up, trace "
    "after a warm-up.",
}


class ProfileFinding(Struct, frozen=True):
    kind: FindingKind
    rank: int | None
    message: str
    remedy: str
    share: float  # Of the steps' time.
    trace: str  # The file and the stretch of its timeline that show it.
    start_us: float
    end_us: float


class _Cause(NamedTuple):
    kind: FindingKind
    trace: int
    share: float
    evidence: str
    start_us: float
    end_us: float


def findings(traces: Mapping[str, Summary]) -> list[ProfileFinding]:
    """For the ranks of one profile: each kind once, on the rank where it is worst. The costliest first."""
    names, summaries = list(traces), list(traces.values())
    steps = side_by_side(summaries) if len(summaries) > 1 else []
    causes = list(_straggler(summaries, steps))
    waited: dict[int, float] = defaultdict(float)
    for step in steps if causes else ():
        for rank in step.ranks:
            waited[rank.trace] += rank.waited_us
    for trace, summary in enumerate(summaries):
        if summary.whole.us:
            causes += _causes(trace, summary, waited[trace])
    by_kind: dict[FindingKind, list[_Cause]] = defaultdict(list)
    for cause in sorted(causes, key=lambda cause: -cause.share):
        if cause.share >= THRESHOLDS[cause.kind]:
            by_kind[cause.kind].append(cause)
    found = []
    for kind, (worst, *others) in by_kind.items():
        message = worst.evidence
        if len(summaries) > 1 and kind != "straggler":
            also = f" (and less so on {plural(len(others), 'other')})" if others else ""
            message = f"On {_rank(summaries, worst.trace)}{also}, {message[0].lower()}{message[1:]}"
        rank_number, share = summaries[worst.trace].rank, round(worst.share, 4)
        place = names[worst.trace], worst.start_us, worst.end_us
        found.append(ProfileFinding(kind, rank_number, message, REMEDIES[kind], share, *place))
    return found


def _causes(trace: int, summary: Summary, waited_us: float) -> Iterator[_Cause]:
    """`waited_us` is what a straggler already explains."""
    whole, stalls = summary.whole, summary.stalls

    def cause(kind: FindingKind, us: float, sentence: str, place: Split | Stall) -> _Cause:
        end = place.end_us if isinstance(place, Stall) else place.start_us + place.us
        return _Cause(
            kind, trace, us / whole.us, sentence.replace("{}", _cost(us, summary), 1), place.start_us, end
        )

    worst = max(summary.windows, key=lambda step: step.loading_us)
    yield cause("input_bound", whole.loading_us, "Waiting for data takes {}.", worst)
    worst = max(summary.windows, key=lambda step: step.communication_us)
    besides = ", besides the wait for the late rank" if waited_us else ""
    sentence = f"Communication that no compute overlaps takes {{}}{besides}."
    yield cause("communication_bound", whole.communication_us - waited_us, sentence, worst)
    if (stall := stalls.launching) and stall.count >= MIN_LAUNCH_GAPS:
        sentence = (
            f"The device waits between small launches for {{}}: {plural(stall.count, 'gap')} average "
            f"{microseconds(stall.us / stall.count)}, and the median kernel takes "
            f"{microseconds(stalls.kernel_us)}."
        )
        yield cause("launch_bound", stall.us, sentence, stall)
    if stall := stalls.synchronising:
        sentence = (
            f"After the host synchronises, the device is idle for {{}}: {plural(stall.count, 'time')} in the "
            f"trace, mostly after {stall.name}."
        )
        yield cause("sync_bound", stall.us, sentence, stall)
    if stall := stalls.host:
        blamed = f", most of all in {stall.name}" if stall.name else ""
        sentence = f"The device is idle for {{}}, in gaps of over 1 ms while the host works{blamed}."
        yield cause("host_bound", stall.us, sentence, stall)


def _straggler(summaries: Sequence[Summary], steps: Sequence[StepAcrossRanks]) -> Iterator[_Cause]:
    """A rank is late by what it keeps the others waiting, less what it waits itself."""
    lateness: dict[int, float] = defaultdict(float)
    shared = [step for step in steps if step.late is not None]
    for step in shared:
        for rank in step.ranks:
            lateness[rank.trace] += rank.late_us - rank.waited_us
    if not lateness:
        return
    trace = max(lateness, key=lateness.__getitem__)
    late = [rank for step in shared if step.late == trace for rank in step.ranks if rank.trace == trace]
    summary, others = summaries[trace], [each for at, each in enumerate(summaries) if at != trace]
    share = lateness[trace] / (summary.whole.us or 1)
    if len(late) < STRAGGLER_STEPS * len(shared) or share < THRESHOLDS["straggler"]:
        return
    often = f" in {len(late):,} of {plural(len(shared), 'step')}" if len(shared) > 1 else ""
    caused = sum(rank.late_us for step in shared for rank in step.ranks if rank.trace == trace)
    evidence = (
        f"{_rank(summaries, trace).capitalize()} is late{often}: in collectives the others wait for it for "
        f"{_cost(caused, summary)}."
    )
    scale = summary.full_steps if have_steps(summaries) else 1
    for change in changes(others, [summary])[:1]:
        if change.change_us * scale >= lateness[trace] / 4:
            evidence += f" It spends {microseconds(change.change_us)} more than they do in {change.name}."
    worst = max(late, key=lambda rank: rank.late_us).split
    yield _Cause("straggler", trace, share, evidence, worst.start_us, worst.start_us + worst.us)


def _cost(us: float, summary: Summary) -> str:
    steps, whole = summary.full_steps, summary.whole.us
    of = f"each {microseconds(whole / steps)} step" if steps else f"the trace's {microseconds(whole)}"
    return f"{microseconds(us / (steps or 1))} of {of} ({us / whole:.0%})"


def _rank(summaries: Sequence[Summary], trace: int) -> str:
    rank = summaries[trace].rank
    return f"trace {trace + 1}" if rank is None else f"rank {rank}"
