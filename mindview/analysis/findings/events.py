"""Join the findings of a run's lines. Ranks share their weights, so one fault shows in all of them."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from mindview.analysis.findings.model import Finding


def across_lines(lines: Sequence[Sequence[Finding]]) -> list[Finding]:
    """One list in step order, with one finding for each tag of an event."""
    events = [
        (source, list(event))
        for source, line in enumerate(lines)
        for _, event in groupby(line, key=lambda each: each.event)
    ]
    joined: list[tuple[int, list[Finding]]] = []
    for source, event in sorted(events, key=lambda pair: (pair[1][0].replaced, pair[1][0].step)):
        same = next((each for other, each in joined if other != source and _same(each[0], event[0])), None)
        if same:
            same += [each for each in event if all(each.tag != other.tag for other in same)]
        else:
            joined.append((source, event))
    joined.sort(key=lambda pair: pair[1][0].step)
    return [replace(each, event=number) for number, (_, event) in enumerate(joined) for each in event]


def _same(one: Finding, other: Finding) -> bool:
    alike = (one.job, one.kind, one.replaced) == (other.job, other.kind, other.replaced)
    return alike and one.step <= other.last_step and other.step <= one.last_step
