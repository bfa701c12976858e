"""The time that a step takes, along a run."""

import numpy as np
from msgspec import Struct

from mindview.analysis.findings.curve import medians
from mindview.analysis.findings.pace import intervals
from mindview.errors import NotFound
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.findings.digest import digest
from mindview.store.lines import Line

MAX_POINTS = 1000


class Pace(Struct, frozen=True):
    line: str
    by_step: bool  # Otherwise `x` counts writes, and the seconds are for each write.
    x: list[int]  # Where each interval ends.
    seconds: list[Float]
    intervals: int  # Above 1, each value is the median of this many.


class PaceList(Struct, frozen=True):
    lines: list[Pace]


def pace(logs: Logs, run: str, tag: str) -> PaceList:
    """Seconds for each step, from the times at which a tag was logged."""
    if not (lines := logs.run(run).lines(tag)):
        raise NotFound(f"The run {run!r} has no scalar tag named {tag!r}.", "unknown_tag")
    return PaceList([_pace(line) for line in lines if line.count > 1])


@np.errstate(all="ignore")
def _pace(line: Line) -> Pace:
    points, strides, by_step = intervals(digest(line))
    seconds = np.diff(points.wall_times) / strides
    x = points.steps[1:] if by_step else np.linspace(1, line.count - 1, len(seconds)).astype(int)
    width = max(1, -(-len(seconds) // MAX_POINTS))
    skipped = len(seconds) % width
    usual = medians(seconds[skipped:].reshape(-1, width))
    return Pace(line.label, by_step, x[skipped + width - 1 :: width].tolist(), usual.tolist(), width)
