"""Apply the rules to many runs. Series that are alike go through them together, as rows of one array."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mindview.analysis.findings import collapse, judging, pace, spikes, trends
from mindview.analysis.findings.curve import MIN_BLOCK_POINTS, Curve, Stack, finite, stacked
from mindview.analysis.findings.model import Finding
from mindview.analysis.findings.subject import Subject
from mindview.analysis.findings.telling import Seen, seen, tell
from mindview.analysis.roles import LOSSES, Role
from mindview.readers.points import Points

STACK_POINTS = 100_000  # More would not fit the processor's cache.

_Member = tuple[int, str, Points]  # Which subject, and which of its series.


def examine(subjects: Sequence[Subject]) -> list[list[Finding]]:
    """Each subject's findings, event by event."""
    with np.errstate(all="ignore"):
        examination = _Examination(subjects)
        examination.check_values()
        examination.check_clocks()
        return [
            tell(run, signs, broken) if signs or broken else []
            for run, signs, broken in zip(subjects, examination.signs, examination.broken, strict=True)
        ]


class _Examination:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.subjects = subjects
        self.signs: list[list[Seen]] = [[] for _ in subjects]
        self.broken: list[list[str]] = [[] for _ in subjects]

    def check_values(self) -> None:
        alike: dict[tuple[Role, int], list[_Member]] = defaultdict(list)
        for number, run in enumerate(self.subjects):
            for tag, points in run.series.items():
                alike[run.roles[tag], len(points.steps)].append((number, tag, points))
        for (role, count), members in alike.items():
            rows = max(1, STACK_POINTS // max(1, count))
            for start in range(0, len(members), rows):
                self._check(role, members[start : start + rows])

    def check_clocks(self) -> None:
        alike: dict[int, list[_Member]] = defaultdict(list)
        for number, run in enumerate(self.subjects):
            if run.series and not run.training:
                points = run.series[tag := judging.clock_of(run)]
                if len(points.steps) >= pace.MIN_POINTS:
                    alike[len(points.steps)].append((number, tag, points))
        for members in alike.values():
            for row in np.flatnonzero(~pace.keep_pace([points for _, _, points in members])):
                number, tag, _ = members[row]
                if sign := judging.slowdown(self.subjects[number], tag):
                    self.signs[number].append(seen(self.subjects[number], tag, sign))

    def _check(self, role: Role, members: list[_Member]) -> None:
        values = stacked([points.values for _, _, points in members])
        whole = np.isfinite(values).all(axis=1)
        if not whole.all():
            for row in np.flatnonzero(~whole).tolist():
                number, tag, points = members[row]
                self.broken[number].append(tag)
                self._check(role, [(number, tag, finite(points))])
            members, values = [members[row] for row in np.flatnonzero(whole)], values[whole]
        if not members or values.shape[1] < MIN_BLOCK_POINTS or role in (Role.RATE, Role.GAUGE):
            return
        stack, overfit = Stack([points for _, _, points in members], values), {}
        if role not in (Role.GRADIENT, Role.OTHER):
            fine = trends.ends_well(stack, role) if role in LOSSES else collapse.ends_high(stack)
            for row in np.flatnonzero(~fine).tolist():
                number, tag, points = members[row]
                if sign := judging.trend(self.subjects[number], tag, Curve(points)):
                    self.signs[number].append(seen(self.subjects[number], tag, sign))
                    if sign.kind == "overfitting":
                        overfit[row] = sign.last
        for row, spike in spikes.spikes(stack, role):
            number, tag, _ = members[row]
            run = self.subjects[number]
            if overfit.get(row) != spike.last and judging.is_fault(run, role, spike):
                self.signs[number].append(seen(run, tag, spike))
