"""Scalar series, whole or reduced for a chart."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from numpy.typing import NDArray

from mindview.jsonify import Float, Floats, Ints, Streamed
from mindview.logs.folder import Logs
from mindview.readers.points import Points
from mindview.store.drawing import EXACT_POINTS, Drawn, draw, read_reduced, visible
from mindview.store.lines import Axis, Line, Order, ReadAs, main_line
from mindview.store.run import Run

AllLines = Annotated[bool, Meta(description="Every job and rank, and not only the latest job's first rank.")]
Reading = Annotated[ReadAs, Meta(description="Overrules the guess at what the steps mean.")]
MaxPoints = Annotated[int, Meta(ge=1, description="At most this many points a series, with its extremes.")]
MaxTotal = Annotated[
    int,
    Meta(ge=1, description="About this many points over all series, though each keeps a couple of dozen."),
]
MaxRuns = Annotated[int, Meta(ge=1, description="Only this many runs, the newest, and `keep_run` too.")]
Smoothing = Annotated[float, Meta(ge=0, lt=1, description="The weight of a debiased moving average.")]

MIN_SHARE = 24  # Of `max_total`: with fewer points, a curve loses its shape.
STREAMED_ROWS = 50_000
KEPT_LINE_BYTES = 16 << 20
MAX_RESUME_MARKS = 20  # Of a line: those that replaced most.
HELD_POINTS = 1_000_000  # Of an answer. Further series are read while it is sent,
MAX_CHART_POINTS = 20_000  # unless they are reduced to this many.


class ResumeMark(Struct, frozen=True):
    """`position` and `wall_time` are those of the first point from `step` on, or of the last before it."""

    position: int
    step: int
    wall_time: Float
    replaced: int


class LineFacts(Struct, frozen=True):
    run: str
    tag: str
    count: int  # Of the whole line, however few points are sent.
    replaced: (
        int  # Points that resumes set aside: in this line with `all_lines`, and else in all of the tag's.
    )
    first_wall_time: Float
    line: str  # Such as "job 2, rank 1". Empty if the tag has no other.
    job: int
    rank: int
    lines: int  # How many the tag has in this run.
    order: Order
    resumes: list[ResumeMark]
    smoothing_error: Float  # No smoothed value is further than this from the true one.


class Series(LineFacts, frozen=True):
    steps: Ints
    wall_times: Floats
    values: Floats
    smoothed: Floats | None
    positions: Ints | None  # In the line, from 0. Sent if `x` or `order` is "write".


class SeriesList(Struct, frozen=True):
    series: list[Series]
    omitted_runs: int  # By `max_runs`.


class Chosen(NamedTuple):
    """A line that a request asks for."""

    run: Run
    tag: str
    line: Line
    siblings: int
    replaced: int

    def facts(self, smoothing_error: float = 0.0) -> dict[str, Any]:
        line = self.line
        return {
            "run": self.run.name,
            "tag": self.tag,
            "count": line.count,
            "replaced": self.replaced,
            "first_wall_time": line.first_time,
            "line": line.label,
            "job": line.job,
            "rank": line.rank,
            "lines": self.siblings,
            "order": line.order,
            "resumes": _resume_marks(line) if line.resumes and line.count else [],
            "smoothing_error": smoothing_error,
        }


def series(
    logs: Logs,
    tag: Annotated[Sequence[str], Meta(min_length=1)],
    run: Sequence[str] = (),
    max_points: MaxPoints | None = None,
    all_writes: bool = False,
    smoothing: Smoothing = 0,
    x: Axis = "step",
    x_min: float | None = None,
    x_max: float | None = None,
    max_total: MaxTotal | None = None,
    max_runs: MaxRuns | None = None,
    keep_run: str | None = None,
    all_lines: AllLines = False,
    read_as: Reading = "auto",
) -> SeriesList:
    """The points of each tag in each run. A range on the x axis includes one point beyond each end."""
    runs, omitted = newest(logs.runs(run), tag, max_runs, keep_run)
    lines = choose(logs, runs, tag, "writes" if all_writes else read_as, all_lines)
    max_points = share(max_points, max_total, len(lines))
    found, held = [], 0
    for each in lines:
        start, stop = visible(each.line, x_min, x_max, x)
        size = min(stop - start, max_points or stop)
        held += size
        if held > HELD_POINTS and (size > MAX_CHART_POINTS or size == stop - start):
            error, columns = 0.0, _streamed(each.line, start, stop, max_points, smoothing)
        else:
            drawn = draw(each.line, start, stop, max_points, smoothing)
            error, columns = drawn.smoothing_error, _columns(drawn)
        if not smoothing:
            columns["smoothed"] = None
        if "write" not in (x, each.line.order):
            columns["positions"] = None
        found.append(Series(**each.facts(error), **columns))
    return SeriesList(found, omitted)


def rows(logs: Logs, run: str, tag: str, convert: Callable[[Points], list[Any]]) -> list[Any] | Streamed:
    """Every point of the main line, for the routes of other tools, which have no way to ask for less."""
    line = logs.run(run).line(tag) or Line([])
    if line.count <= STREAMED_ROWS:
        return convert(line.read())
    return Streamed(lambda: map(convert, line.batches(size=STREAMED_ROWS)))


def _columns(drawn: Drawn) -> dict[str, Any]:
    return {**drawn.points._asdict(), "smoothed": drawn.smoothed, "positions": drawn.positions}


def _streamed(line: Line, start: int, stop: int, max_points: int | None, smoothing: float) -> dict[str, Any]:
    """Each column is read anew, a batch at a time, when its turn in the answer comes."""

    def batches(name: str) -> Iterator[NDArray[Any]]:
        weight = smoothing if name == "smoothed" or max_points else 0
        return (_columns(drawn)[name] for drawn in read_reduced(line, start, stop, max_points, weight))

    return {name: Streamed(partial(batches, name)) for name in (*Points._fields, "smoothed", "positions")}


def _resume_marks(line: Line) -> list[ResumeMark]:
    marks = []
    for step, replaced in sorted(
        heapq.nlargest(MAX_RESUME_MARKS, line.resumes, key=lambda each: each.replaced)
    ):
        point = line.point(min(line.window(step, None)[0], line.count - 1))
        marks.append(ResumeMark(point.position, step, point.wall_time, replaced))
    return marks


def choose(
    logs: Logs, runs: Iterable[Run], tags: Sequence[str], read_as: ReadAs, all_lines: bool = False
) -> list[Chosen]:
    chosen = []
    for run in runs:
        for tag in dict.fromkeys(tags):
            lines = _lines(logs, run, tag, read_as)
            # Whoever asks for every write is still told how many the rules would set aside.
            replaced = run.replaced(tag) if read_as == "writes" else sum(line.replaced for line in lines)
            if all_lines and len(lines) > 1:
                chosen += [Chosen(run, tag, line, len(lines), line.replaced) for line in lines]
            elif lines:
                chosen.append(Chosen(run, tag, main_line(lines), len(lines), replaced))
    return chosen


def _lines(logs: Logs, run: Run, tag: str, read_as: ReadAs) -> list[Line]:
    """Very long lines are kept, with their outlines, until the run changes."""
    key = run.name, tag, read_as, type(run).__name__
    if logs.results.has(key, run.version):
        return logs.results.get(key, partial(run.lines, tag, read_as), version=run.version, weigh=_weigh)
    lines = run.lines(tag, read_as)
    if any(line.count > EXACT_POINTS for line in lines) and _weigh(lines) < KEPT_LINE_BYTES:
        logs.results.get(key, lambda: lines, version=run.version, weigh=_weigh)
    return lines


def _weigh(lines: list[Line]) -> int:
    return sum(line.nbytes for line in lines)


def newest(runs: list[Run], tags: Sequence[str], most: int | None, keep: str | None) -> tuple[list[Run], int]:
    """The latest to start of the runs that have one of the tags, in their order, and how many others do."""
    if most is None:
        return runs, 0
    holders = [run for run in runs if any(run.has(tag, "scalar") for tag in tags)]
    latest = set(sorted(holders, key=lambda run: -run.started)[:most])
    kept = [run for run in holders if run in latest or run.name == keep]
    return kept, len(holders) - len(kept)


def share(max_points: int | None, max_total: int | None, series: int) -> int | None:
    """The most points for each of this many series."""
    if max_total is None:
        return max_points
    each = max(MIN_SHARE, max_total // max(1, series))
    return each if max_points is None else min(each, max_points)
