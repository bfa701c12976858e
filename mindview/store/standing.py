"""Work out which of a block's writes the later steps leave standing."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.readers import scanning
from mindview.readers.points import Points
from mindview.store.blocks import Block
from mindview.store.chunks import LogState
from mindview.store.pieces import Part, Piece
from mindview.store.readings import BlockReadings

Steps = NDArray[np.int64]

TOP = np.iinfo(np.int64).max


class Span(NamedTuple):
    """The writes of a block that belong to a curve."""

    block: Block
    start: int
    stop: int


class Later(NamedTuple):
    """What follows some writes."""

    ceiling: int | None = None  # Those at this step or above are set aside.
    next_step: int | None = None  # Of the very next write. To be followed by the same step is no loss.

    def lowered(self, ceiling: int, next_step: int | None) -> "Later":
        return Later(ceiling if self.ceiling is None else min(ceiling, self.ceiling), next_step)


def sift(
    readings: BlockReadings, span: Span, later: Later, replaced: Counter[int], by_step: bool
) -> tuple[Piece | None, int]:
    """The writes of a span that stand, and its lowest step. `replaced` counts the others."""
    block, start, stop = span
    if stop - start == block.count:
        if later.ceiling is None and not by_step:
            return block, block.first_step
        if block.row.rising and (later.ceiling is None or block.last_step < later.ceiling):
            return block, block.first_step
        if block.row.rising and later.ceiling is not None and block.first_step >= later.ceiling:
            replaced[later.ceiling] += block.count - (block.last_step == later.next_step)
            return None, block.first_step
    kept = readings.of_steps(_kept, block, start, stop, start, later, by_step)
    replaced.update(dict(kept.replaced))
    if not kept.writes:
        return None, kept.lowest
    if kept.stop - kept.start == kept.writes:
        return Part(block, kept.start, kept.stop, kept.first_step, kept.last_step), kept.lowest
    return _Sifted(readings, span, later, by_step, kept), kept.lowest


class _Kept(NamedTuple):
    writes: int
    start: int
    stop: int
    first_step: int
    last_step: int
    lowest: int  # Of all steps, kept or not.
    replaced: tuple[tuple[int, int], ...]  # How many writes, by the step that replaced them.


class _Sifted(Piece):
    """The standing writes of a block, where others lie between them."""

    def __init__(self, readings: BlockReadings, span: Span, later: Later, by_step: bool, kept: _Kept) -> None:
        self.readings, self.block, self.rule = readings, span.block, (span.start, span.stop, later, by_step)
        self.count, self.first_step, self.last_step = kept.writes, kept.first_step, kept.last_step

    def read(self, start: int, stop: int) -> Points:
        return _read_standing(self.block, *self.rule).take(slice(start, stop))

    def logs(self) -> list[LogState]:
        return [self.block.log] * self.count

    def pages(self) -> bytes:
        return self.readings.get(_summarise_standing, self.block, *self.rule)


def _stands(steps: Steps, later: Later, by_step: bool) -> tuple[NDArray[np.bool_], Steps]:
    """Which writes stand, and the lowest step that follows each."""
    ceilings = np.full(len(steps), TOP if later.ceiling is None else later.ceiling)
    if by_step:
        ceilings[:-1] = steps[1:]
        ceilings = np.minimum.accumulate(ceilings[::-1])[::-1]
    stands = steps < ceilings
    if later.ceiling is None:
        stands[-1 if by_step else 0 :] = True  # Even at the highest step there is.
    return stands, ceilings


def _kept(steps: Steps, start: int, later: Later, by_step: bool) -> _Kept:
    stands, ceilings = _stands(steps, later, by_step)
    repeated = np.append(steps[:-1] == steps[1:], int(steps[-1]) == later.next_step) & by_step
    at, counts = np.unique(ceilings[~(stands | repeated)], return_counts=True)
    first, last = int(stands.argmax()), len(steps) - 1 - int(stands[::-1].argmax())
    ends = start + first, start + last + 1, int(steps[first]), int(steps[last])
    return _Kept(
        int(stands.sum()), *ends, int(steps.min()), tuple(zip(at.tolist(), counts.tolist(), strict=True))
    )


def _read_standing(block: Block, start: int, stop: int, later: Later, by_step: bool) -> Points:
    points = block.read(start, stop)
    return points.take(_stands(points.steps, later, by_step)[0])


def _summarise_standing(block: Block, start: int, stop: int, later: Later, by_step: bool) -> bytes:
    return scanning.summarise(_read_standing(block, start, stop, later, by_step).to_raw())
