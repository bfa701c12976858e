"""Assemble one series from its blocks, and decide which of its writes still stand."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.readers.columns import EMPTY_ROW, Row, parts, row_at
from mindview.readers.formats import HPARAMS_END
from mindview.readers.records import Item
from mindview.store.chunks import LogState


class Points(NamedTuple):
    steps: NDArray[np.int64]
    wall_times: NDArray[np.float64]
    values: NDArray[np.float64]

    def take(self, which: NDArray[Any] | slice) -> "Points":
        return Points(self.steps[which], self.wall_times[which], self.values[which])


def decode(row: Row, block: bytes) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[Any]]:
    """A block's steps, wall times and values, the last as narrow as they are stored."""
    wall_times, steps, values = parts(row, block)
    return (
        np.arange(row.first_step, row.last_step + 1, row.stride)
        if row.even
        else np.frombuffer(steps, np.int64),
        np.frombuffer(wall_times),
        np.frombuffer(values, np.float32 if row.narrow else np.float64),
    )


class Writes:
    """Every point of a series in the order written. `numbers` has its row in each log's tables, or None."""

    def __init__(self, logs: Sequence[LogState], numbers: Sequence[int | None]) -> None:
        self.logs = logs
        self.ends: list[int] = []  # How many writes there are up to the end of each log.
        self.restarts: list[tuple[int, int]] = []  # The number of writes before it, and its step.
        blocks, count = [], 0
        for log, number in zip(logs, numbers, strict=True):
            for chunk in log.chunks:
                if chunk.restart is not None and count:
                    self.restarts.append((count, chunk.restart))
                if number is not None and (row := row_at(chunk.table, number)).points:
                    blocks.append(decode(row, chunk.block(row)))
                    count += row.points
            self.ends.append(count)
        blocks = blocks or [decode(EMPTY_ROW, b"")]
        steps, wall_times, values = (
            blocks[0] if len(blocks) == 1 else map(np.concatenate, zip(*blocks, strict=True))
        )
        self.points = Points(steps, wall_times, values.astype(np.float64, copy=False))

    def items(self, tag: str, *, standing_only: bool) -> list[Item]:
        """For kinds other than scalars, whose values are offsets into their logs."""
        which = np.flatnonzero(self.standing()) if standing_only else np.arange(len(self.points.steps))
        steps, wall_times, offsets = (column.tolist() for column in self.points.take(which))
        logs = [self.logs[number] for number in np.searchsorted(self.ends, which, side="right")]
        return [
            Item(step, wall_time, log.file, int(offset), tag, log.probes)
            for step, wall_time, log, offset in zip(steps, wall_times, logs, offsets, strict=True)
        ]

    def hparams_metrics(self) -> list[int]:
        """The positions of values written by `add_hparams`: at step 0, and the last in a finished session."""
        return [
            end - 1
            for log, start, end in zip(self.logs, [0, *self.ends], self.ends, strict=False)
            if end > start and self.points.steps[end - 1] == 0 and HPARAMS_END in log.keys
        ]

    def _curve(self) -> NDArray[np.bool_]:
        """Which writes belong to the curve. A metric is a curve of one point only where there is no other."""
        curve = np.ones(len(self.points.steps), bool)
        if (metrics := self.hparams_metrics()) and self.points.steps.any():
            curve[metrics] = False
        return curve

    def standing(self) -> NDArray[np.bool_]:
        """A write stands if all later writes and restarts are at higher steps."""
        steps, stands = self.points.steps, self._curve()
        ceilings = np.where(stands, steps, np.iinfo(np.int64).max)[1:]
        for count, step in self.restarts:
            if count < len(steps):
                ceilings[count - 1] = min(ceilings[count - 1], step)
            else:
                stands &= steps < step
        stands[:-1] &= steps[:-1] < np.minimum.accumulate(ceilings[::-1])[::-1]
        return stands

    def replaced(self, standing: NDArray[np.bool_], *, repeats_are_normal: bool) -> int:
        """How many writes were set aside that the user would want to hear of."""
        aside = self._curve() & ~standing
        if repeats_are_normal:
            repeat = np.append(self.points.steps[:-1] == self.points.steps[1:], False)
            twice = repeat & ~np.roll(repeat, 1) & ~np.roll(repeat, -1)
            aside &= ~twice
        return int(aside.sum())

    def overshadowed(self, standing: NDArray[np.bool_]) -> tuple[LogState, LogState] | None:
        """A log whose newest point is hidden by an older write in a later log, and that later log."""
        steps, wall_times, _ = self.points
        curve = self._curve()
        for log, start, end in zip(self.logs, [0, *self.ends], self.ends, strict=False):
            if end == start or standing[end - 1] or not curve[end - 1]:
                continue
            hiding = end + np.flatnonzero(curve[end:] & (steps[end:] <= steps[end - 1]))[:1]
            if len(hiding) and (log.grew_late or wall_times[end - 1] > wall_times[hiding[0]]):
                return log, self.logs[int(np.searchsorted(self.ends, hiding[0], side="right"))]
        return None
