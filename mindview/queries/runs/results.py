"""A metric's last and best values, over every line of a run."""

import math

from msgspec import Struct

from mindview.analysis.trainings.sources import is_placeholder_line
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.store.lines import Line, Point, main_line, same_writer
from mindview.store.run import Run

SMALL_BYTES = 300  # Weighing a few numbers would take longer than working them out.


class Result(Struct, frozen=True):
    """NaN is an extreme only where there is nothing else. A value that was logged with no step has none."""

    last: Float
    min: Float
    max: Float
    min_step: int | None = None
    max_step: int | None = None


def result_of(logs: Logs, run: Run, tag: str) -> Result | None:
    def read() -> Result | None:
        lines = _lines(run, tag)
        if not lines or not (last := main_line(lines).stats.last):
            return None
        low, high = _best(lines, -1), _best(lines, 1)
        if not low or not high or lines[0].is_metric:
            return Result(last.value, last.value, last.value)
        return Result(last.value, low[1].value, high[1].value, low[1].step, high[1].step)

    return (
        logs.remember(run, (result_of, tag), read, lambda _: SMALL_BYTES) if run.has(tag, "scalar") else None
    )


def last_values(logs: Logs, run: Run, tags: tuple[str, ...]) -> dict[str, float]:
    def read() -> dict[str, float]:
        if (values := run.short_last_values(tags)) is not None:
            return values
        lines = {tag: main_line(found) for tag in tags if (found := _lines(run, tag))}
        return {tag: float(line.read(line.count - 1).values[0]) for tag, line in lines.items()}

    return logs.remember(run, (last_values, tags), read, lambda values: 100 * len(values))


def value_at_best(logs: Logs, run: Run, tag: str, other: str, sign: int) -> float | None:
    """A tag's last value at or before the step where another was lowest (-1) or highest (1)."""

    def read() -> float | None:
        lines, best = _lines(run, tag), _best(_lines(run, other), sign)
        if not lines or not best or lines[0].is_metric:
            return None
        lead, point = best
        line = same_writer(lines, lead)
        if lead.order == "write" and line.count == lead.count:
            return line.point(point.position).value
        found = line.at(point.step)
        return found.value if found else None

    return logs.remember(run, (value_at_best, tag, other, sign), read, lambda _: 0)


def _lines(run: Run, tag: str) -> list[Line]:
    return [line for line in run.lines(tag) if line.count and not is_placeholder_line(tag, line)]


def _best(lines: list[Line], sign: int) -> tuple[Line, Point] | None:
    found = [(line, point) for line in lines if (point := _extreme(line, sign))]
    return max(found, key=lambda each: sign * each[1].value, default=None)


def _extreme(line: Line, sign: int) -> Point | None:
    """Summaries keep the finite extremes. An infinity is looked for only where some value is not."""
    stats = line.stats
    finite, other = stats.max if sign > 0 else stats.min, stats.first_non_finite
    if not other:
        return finite
    position = other.position
    for batch in line.batches(position):
        if (found := batch.values == sign * math.inf).any():
            return line.point(position + int(found.argmax()))
        if math.isinf(batch.values[first := int((abs(batch.values) == math.inf).argmax())]) and not finite:
            finite = line.point(position + first)
        position += len(batch.values)
    return finite
