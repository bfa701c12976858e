"""One curve of a tag, which reads only what it is asked for."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.lazy import cached_property
from mindview.readers import points
from mindview.readers.columns import PAGE_POINTS
from mindview.readers.pages import PAGE, Pages, merge, shifted
from mindview.readers.points import Points
from mindview.readers.records import Item
from mindview.store.pieces import Held, Part, Piece

Axis = Literal["step", "relative", "wall_time", "write"]
Order = Literal["step", "write"]
ReadAs = Literal["auto", "resumes", "files", "writes"]
BATCH_POINTS = 1 << 18
BATCH_SUMMARY_BYTES = 8 << 20
FINE_POINTS = 1 << 25  # A window of up to this many points is drawn page by page,
COARSE_PAGES = 2048  # and a longer one from about this many merged pages.
SEARCHED_POINTS = 8 * PAGE_POINTS  # A piece of up to this many is searched without its summaries.


class Point(NamedTuple):
    position: int
    step: int
    wall_time: float
    value: float


class Resume(NamedTuple):
    step: int
    replaced: int


class Stats(NamedTuple):
    """`min`, `max` and `mean` are of the finite values. Of equal ones, the earliest counts."""

    first: Point | None = None
    last: Point | None = None
    min: Point | None = None
    max: Point | None = None
    first_non_finite: Point | None = None
    finite: int = 0
    mean: float = float("nan")


class Line:
    """In `step` order its steps never fall. In `write` order they say nothing of where a point belongs."""

    label = ""  # What tells it from the tag's other lines.
    job = rank = 0
    files: tuple[str, ...] = ()
    order: Order = "step"
    is_metric = False  # It is no curve, but the value that `add_hparams` wrote.
    resumes: tuple[Resume, ...] = ()
    _outline: Pages | None = None

    def __init__(self, pieces: Sequence[Piece], **fields: Any) -> None:
        self.pieces = pieces
        self._starts = [0, *accumulate([piece.count for piece in pieces])]
        self.count = self._starts[-1]
        self.first_step, self.last_step = (pieces[0].first_step, pieces[-1].last_step) if pieces else (0, -1)
        vars(self).update(fields)

    @classmethod
    def of(cls, held: Points, **fields: Any) -> "Line":
        return cls([Held(held)] if len(held.steps) else [], **fields)

    def but(self, **fields: Any) -> "Line":
        line = copy.copy(self)
        vars(line).update(fields)
        return line

    @property
    def replaced(self) -> int:
        return sum(resume.replaced for resume in self.resumes)

    @property
    def precedence(self) -> tuple[bool, int, int]:
        """A tag's main line is the first rank of the latest job, unless a resume has left that no point."""
        return self.count > 0, self.job, -self.rank

    @property
    def first_time(self) -> float:
        return self.pieces[0].first_time if self.count else 0.0

    @cached_property
    def stats(self) -> Stats:
        if not self.count:
            return Stats()
        whole = np.frombuffer(self.pieces[0].summary(), PAGE) if len(self.pieces) == 1 else self.pages(most=1)
        _, count, finite, total, *_, first, last, low, high, bad = whole.tolist()[0]
        return Stats(
            Point(*first),
            Point(*last),
            Point(*low) if finite else None,
            Point(*high) if finite else None,
            Point(*bad) if finite < count else None,
            finite,
            total / finite if finite else float("nan"),
        )

    def read(self, start: int = 0, stop: int | None = None) -> Points:
        if len(self.pieces) == 1 and not start and stop in (None, self.count):
            return self.pieces[0].read(0, self.count)  # As for most series: spare them the search.
        return points.join([piece.read(low, high) for piece, _, low, high in self._spans(start, stop)])

    def batches(self, start: int = 0, stop: int | None = None, size: int = BATCH_POINTS) -> Iterator[Points]:
        stop = self.count if stop is None else min(stop, self.count)
        return (self.read(low, high) for low, high in pairwise([*range(start, stop, size), stop]))

    def items(self, tag: str) -> list[Item]:
        """For kinds other than scalars, whose values are offsets into their logs."""
        logs = (log for piece in self.pieces for log in piece.logs())
        columns = zip(logs, *(column.tolist() for column in self.read()), strict=True)
        return [
            Item(step, time, log.file, int(offset), tag, log.probes) for log, step, time, offset in columns
        ]

    def point(self, position: int) -> Point:
        steps, wall_times, values = self.read(position, position + 1)
        return Point(position, steps.item(), wall_times.item(), values.item())

    def at(self, step: int) -> Point | None:
        """The last point at or before a step."""
        _, stop = self.window(None, step)
        return self.point(stop - 1) if stop else None

    def pages(self, start: int = 0, stop: int | None = None, most: int | None = None) -> Pages:
        """Summaries that cover a range exactly, merged to about equal lengths if there are over `most`."""
        stop = self.count if stop is None else min(stop, self.count)
        width = max(1, -(-(stop - start) // most)) if most else 1

        def merged(pages: Pages) -> Pages:
            if width == 1:
                return pages
            groups = (pages["first"]["position"] - start) // width
            return merge(pages, np.flatnonzero(np.diff(groups, prepend=-1)))

        batches = list(map(merged, self._summaries(start, stop, width)))
        return batches[0] if len(batches) == 1 else merged(np.concatenate([np.empty(0, PAGE), *batches]))

    def outline(self, start: int, stop: int) -> Pages:
        """The summaries that a chart is drawn from. The line keeps those of its whole length."""
        if (start, stop) == (0, self.count) and self._outline is not None:
            return self._outline
        pages = self.pages(start, stop, None if stop - start <= FINE_POINTS else COARSE_PAGES)
        if (start, stop) == (0, self.count):
            self._outline = pages
        return pages

    @property
    def nbytes(self) -> int:
        """About what it holds once it has been drawn."""
        pages = self.count // PAGE_POINTS if self.count <= FINE_POINTS else COARSE_PAGES
        return sum(piece.nbytes for piece in self.pieces) + pages * PAGE.itemsize

    def window(self, low: float | None, high: float | None, axis: Axis = "step") -> tuple[int, int]:
        """From the first point at or above `low` to the last at or below `high`. Either may be first."""
        if axis == "write":
            positions = range(self.count)
            return (
                0 if low is None else bisect_left(positions, low),
                self.count if high is None else bisect_right(positions, high),
            )
        origin = self.first_time if axis == "relative" else 0
        return (
            0 if low is None else self._search(low, axis == "step", origin, backward=False),
            self.count if high is None else self._search(high, axis == "step", origin, backward=True),
        )

    def _spans(self, start: int, stop: int | None) -> Iterator[tuple[Piece, int, int, int]]:
        """Each piece in a range, its position in the line, and the part of it that is meant."""
        start, stop = max(0, start), self.count if stop is None else min(stop, self.count)
        if start < stop:
            for number in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, stop)):
                piece, position = self.pieces[number], self._starts[number]
                yield piece, position, max(0, start - position), min(piece.count, stop - position)

    def _summaries(self, start: int, stop: int, width: int) -> Iterator[Pages]:
        """In batches. A piece of up to `width` points has one summary, and a longer one has its pages."""
        parts, positions, size = [], [], 0
        for piece, position, low, high in self._spans(start, stop):
            part = piece if high - low == piece.count else Part(piece, low, high)
            parts.append(part.summary() if part.count <= width else part.pages())
            positions.append(position + low)
            size += len(parts[-1])
            if size >= BATCH_SUMMARY_BYTES or position + high == stop:
                lengths = [len(each) // PAGE.itemsize for each in parts]
                yield shifted(bytearray().join(parts), np.repeat(positions, lengths))
                parts, positions, size = [], [], 0

    @np.errstate(all="ignore")  # Wall times can be infinite.
    def _search(self, bound: float, by_step: bool, origin: float, *, backward: bool) -> int:
        """The position of the first point at or above a bound; backward, after the last at or below it."""
        field = f"{'min' if backward else 'max'}_{'step' if by_step else 'time'}"
        numbers = range(len(self.pieces))
        if ordered := by_step and self.order == "step":
            numbers = (
                numbers[: bisect_right(self.pieces, bound, key=lambda piece: piece.first_step)]
                if backward
                else numbers[bisect_left(self.pieces, bound, key=lambda piece: piece.last_step) :]
            )

        def within(x: NDArray[Any]) -> NDArray[np.intp]:
            return np.flatnonzero(x - origin <= bound if backward else x - origin >= bound)

        pick = -1 if backward else 0
        for number in reversed(numbers) if backward else numbers:
            piece = self.pieces[number]
            low, high = 0, piece.count
            if high > SEARCHED_POINTS:
                if not (ordered or len(within(np.frombuffer(piece.summary(), PAGE)[field]))):
                    continue
                pages = np.frombuffer(piece.pages(), PAGE)
                if not len(found := within(pages[field])):
                    continue
                page = pages[found[pick]]
                low, high = int(page["first"]["position"]), int(page["last"]["position"]) + 1
            if len(found := within(piece.read(low, high)[0 if by_step else 1])):
                return self._starts[number] + low + int(found[pick]) + backward
        return 0 if backward else self.count


def same_writer(lines: Sequence[Line], line: Line) -> Line:
    """Of another tag's lines, that of the same job and rank, or else the main one."""
    return next((each for each in lines if (each.job, each.rank) == (line.job, line.rank)), main_line(lines))


def main_line(lines: Sequence[Line]) -> Line:
    return max(lines, key=lambda line: line.precedence)
