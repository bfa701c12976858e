"""Join the findings of a run's lines. Ranks share their weights, so one fault shows in all of them."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from mindview.analysis.findings.model import Finding


def across_lines(lines: Sequence[Sequence[Finding]]) -> list[Finding]:
    """One list in step order, with one finding for each tag of an event."""
    events = [list(event) for line in lines for _, event in groupby(line, key=lambda each: each.event)]
    joined: list[list[Finding]] = []
    for event in sorted(events, key=lambda event: (event[0].replaced, event[0].step)):
        same = next((each for each in joined if _same(each[0], event[0])), None)
        if same:
            same += [each for each in event if all(each.tag != other.tag for other in same)]
        else:
            joined.append(event)
    joined.sort(key=lambda event: event[0].step)
    return [replace(each, event=number) for number, event in enumerate(joined) for each in event]


def _same(one: Finding, other: Finding) -> bool:
    apart = one.job != other.job or (one.line, one.replaced) == (other.line, other.replaced)
    return (
        not apart and one.kind == other.kind and one.step <= other.last_step and other.step <= one.last_step
    )
