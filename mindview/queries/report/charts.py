"""Lay out a report's line charts, for a template to write as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.model import Finding, number
from mindview.jsonify import to_json
from mindview.store.drawing import draw
from mindview.store.lines import Line

WIDTH, HEIGHT = 1120, 560  # Twice the pixels that it usually fills, so that whole numbers place points well.
LEFT, RIGHT, TOP, BOTTOM = 116, 1096, 36, 480
LOG_RATIO = 50  # Of a chart's highest value to a usual one, above which a linear axis shows only the peak.
LARGEST = 1e300

Values = NDArray[np.float64]


class Curve(NamedTuple):
    label: str
    style: int  # Its training's place in the report.
    line: Line
    findings: Sequence[Finding]


class Trace(NamedTuple):
    label: str
    style: int
    path: str
    readings: str  # JSON: the x and the value of each point of the path.


class Mark(NamedTuple):
    x: int
    style: int
    text: str


class Chart(NamedTuple):
    tag: str
    traces: list[Trace]
    marks: list[Mark]
    x_title: str
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]
    remarks: list[str]


class _Axis:
    def __init__(self, values: Values, start: int, end: int, *, log: bool = False) -> None:
        self.log, self.start, self.end = log, start, end
        self.low, self.high = map(float, self._scaled(np.array([values.min(), values.max()])))
        if self.high - self.low <= max(1e-9 * abs(self.high), 1 / LARGEST):
            room = max(abs(self.high) / 10, 1 / LARGEST) if self.high else 1
            self.low, self.high = self.low - room, self.high + room

    def _scaled(self, values: Values) -> Values:
        return np.log10(values) if self.log else values.clip(-LARGEST, LARGEST)

    def place(self, values: Values) -> list[int]:
        shares = (self._scaled(values) - self.low) / (self.high - self.low)
        return list(np.rint(self.start + shares * (self.end - self.start)).astype(int).tolist())

    def ticks(self, *, whole: bool = False) -> list[tuple[int, str]]:
        least = max((self.high - self.low) / 6, 1 if whole or self.log else 0)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= least)
        values = np.arange(math.ceil(self.low / step), math.floor(self.high / step) + 1) * step
        values = 10**values if self.log else values
        for digits in range(3, 13):
            labels = [
                f"{each:,.0f}" if (whole or step >= 1) and 1 <= abs(each) < 1e7 else f"{each:.{digits}g}"
                for each in values
            ]
            if len(set(labels)) == len(labels):
                break
        return list(zip(self.place(np.array(values, float)), labels, strict=True))


def chart(tag: str, curves: Sequence[Curve], max_points: int) -> Chart:
    by_write = any(each.line.order == "write" for each in curves)
    drawn = [_points(each, max_points, by_write=by_write) for each in curves]
    xs, values = (np.concatenate(column) for column in zip(*drawn, strict=True))
    finite = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    log = bool(finite.min() > 0 and finite.max() / LOG_RATIO > np.sort(finite)[len(finite) // 2])
    x_axis, y_axis = _Axis(xs, LEFT, RIGHT), _Axis(finite, BOTTOM, TOP, log=log)
    traces, marks = [], []
    for curve, (x, y) in zip(curves, drawn, strict=True):
        traces.append(_trace(curve, x, y, x_axis, y_axis))
        spots = [(each.step, each.message) for each in curve.findings if not by_write]
        told = {each.step for each in curve.findings if each.kind == "non_finite" and not by_write}
        if (bad := curve.line.stats.first_non_finite) and bad.step not in told:
            spots.append(
                (bad.position if by_write else bad.step, f"{number(bad.value)} at step {bad.step:,}")
            )
        for at, text in spots:
            marks.append(Mark(x_axis.place(np.array([at], float))[0], curve.style, f"{curve.label}: {text}"))
    total, replaced = sum(each.line.count for each in curves), sum(each.line.replaced for each in curves)
    remarks = ["log scale"] * log
    if len(values) < total:
        remarks.append(f"{len(values):,} of {total:,} points, with the highs and lows")
    if replaced:
        remarks.append(f"{replaced:,} more were replaced by resumes")
    x_title = "Write, as steps do not order the points" if by_write else "Step"
    return Chart(tag, traces, marks, x_title, x_axis.ticks(whole=True), y_axis.ticks(), remarks)


def _points(curve: Curve, max_points: int, *, by_write: bool) -> tuple[Values, Values]:
    """A spike that shares its stretch of the line with a higher one is kept too."""
    line = curve.line
    positions, (steps, _, values), *_ = draw(line, 0, line.count, max_points)
    kept = dict(zip(positions.tolist(), zip(steps.tolist(), values.tolist(), strict=True), strict=True))
    for spike in (each for each in curve.findings if each.kind == "spike" and len(kept) < line.count):
        start, stop = line.window(min(spike.step, spike.last_step), max(spike.step, spike.last_step))
        if start < stop:
            peak = line.pages(start, stop, most=1)["high"][0]
            kept[int(peak["position"])] = int(peak["step"]), float(peak["value"])
    rows = np.array([(at if by_write else step, value) for at, (step, value) in sorted(kept.items())], float)
    return rows[:, 0], rows[:, 1]


def _trace(curve: Curve, x: Values, y: Values, x_axis: _Axis, y_axis: _Axis) -> Trace:
    """A value that is not finite leaves a gap. A point between two gaps shows as a dot."""
    finite = np.isfinite(y)
    starts = (finite & ~np.append(False, finite[:-1]))[finite].tolist()
    x, y = x[finite], y[finite]
    path = "".join(
        f"M{left} {top}h0" if start else f"L{left} {top}"
        for start, left, top in zip(starts, x_axis.place(x), y_axis.place(y), strict=True)
    )
    readings = to_json([list(map(int, x.tolist())), [float(f"{value:.7g}") for value in y.tolist()]])
    return Trace(curve.label, curve.style, path, readings.decode())
