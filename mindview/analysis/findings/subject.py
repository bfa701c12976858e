"""What the rules examine: the series that one job or rank logged, and how they line up."""

from collections.abc import Collection, Mapping
from typing import Any

from numpy.typing import NDArray

from mindview.analysis.findings.cast import cast_of
from mindview.analysis.findings.curve import Curve, curve_of
from mindview.analysis.findings.overfitting import without_final_evaluation
from mindview.analysis.roles import Role
from mindview.readers.points import Points


class Subject:
    """`series` has no empty one. A validation run is judged against its `training` half."""

    def __init__(
        self,
        name: str,
        roles: Mapping[str, Role],
        series: dict[str, Points],
        job: int = 0,
        labels: Mapping[str, str] | None = None,
        unordered: Collection[str] = (),
        training: "Subject | None" = None,
        resumed_at: int | None = None,
    ) -> None:
        self.name, self.roles, self.series, self.job, self.training = name, roles, series, job, training
        self.labels = labels or {}  # Of the lines, where a tag has several.
        self.unordered = unordered  # The tags whose steps do not give the order of their points.
        self.resumed_at = resumed_at  # If so, these are the points from before a resume at that step.
        self._by_time: bool | None = None
        cast = self.cast = cast_of(tuple(series), tuple(map(roles.__getitem__, series)))
        self.rate: Points | None = training.rate if training else None
        if cast.rate is not None:
            self.rate = self.rate or series[cast.rate]
        for tag in cast.evaluations:
            points = series[tag]
            placeholder = roles[tag] is Role.VALIDATION and len(points.values) > 1 and not points.values[0]
            series[tag] = without_final_evaluation(points.take(slice(1, None)) if placeholder else points)

    def tags(self, *roles: Role) -> list[str]:
        return self.cast.tags(*roles)

    def curve(self, tag: str) -> Curve | None:
        return curve_of(self.series[tag])

    def resumed(self) -> bool:
        """Whether its log starts too late to hold the training's beginning."""
        first = min(points.steps[0] for points in self.series.values())
        return bool(first > max(1, max(points.steps[-1] for points in self.series.values()) / 10))

    def axis(self, points: Points) -> NDArray[Any]:
        """What all series have in common: steps, or time if some count epochs, or steps go back."""
        if self._by_time is None:
            ends = [each.steps.item(-1) for each in self.series.values() if len(each.steps) > 2] or [0]
            differ = bool(self.unordered) or max(ends) > 3 * min(ends) > 0
            self._by_time = differ and any(each[1][-1] > each[1][0] for each in self.series.values())
        return points.wall_times if self._by_time else points.steps

    def position(self, points: Points, moment: float) -> int:
        """Of the first point at or after a moment on the axis, or else of the last."""
        return min(int(self.axis(points).searchsorted(moment)), len(points.steps) - 1)
