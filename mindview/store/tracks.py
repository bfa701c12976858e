"""The writes of one series in one file: which of them are a curve, and how their steps move.

Every answer is the same wherever the chunks happen to end, so a log that was read live ends as a fresh one.
"""

import functools
from collections import Counter
from typing import NamedTuple

import numpy as np

from mindview.lazy import cached_property
from mindview.readers.formats import HPARAMS_END
from mindview.store.blocks import Block, blocks_of
from mindview.store.chunks import LogState
from mindview.store.pieces import Part, Piece
from mindview.store.readings import BlockReadings
from mindview.store.standing import TOP, Later, Span, Steps, sift

SAMPLED_STEPS = 64
HPARAMS_SECONDS = 5  # `add_hparams` writes its metrics and the session's end at once.


class Motion(NamedTuple):
    """How steps have moved since the start of a file, or since its last SessionLog.START."""

    writes: int = 0
    last: int = 0
    highest: int = 0
    streak: int = 0  # Writes in a row at the last step, counted up to 3.
    thrice: int = 0  # Writes in streaks of 3 or more.
    again: int = 0  # Writes at or below the highest step before them.
    repeats: int = 0
    backs: int = 0
    lowest_back: int = TOP
    just_back: bool = False
    jumped: bool = False  # A step back was followed at once by one past the highest.


class Track:
    def __init__(self, log: LogState, number: int | None, readings: BlockReadings) -> None:
        self.log, self.readings = log, readings
        self.blocks = blocks_of(log, number)
        self.spans = [Span(block, 0, block.count) for block in self.blocks]
        self.metric: Piece | None = None  # What `add_hparams` wrote last.
        blocks = self.blocks
        if blocks and not (blocks[0].first_step and blocks[-1].last_step) and HPARAMS_END in log.keys:
            self._take_metrics()
        self.count = sum([stop - start for _, start, stop in self.spans])

    def _take_metrics(self) -> None:
        """PyTorch writes a metric after the session, and Lightning before it, with the curve to follow."""
        session_number = self.log.keys.index(HPARAMS_END)
        if not (sessions := blocks_of(self.log, session_number)):
            return
        count = sum(block.count for block in self.blocks)
        first, last, ended = self.blocks[0], self.blocks[-1], sessions[0].row.first_time
        start, stop = 0, count
        if last.last_step == 0 and (
            count == 1
            or (
                abs(last.row.last_time - sessions[-1].row.last_time) < HPARAMS_SECONDS
                and self._write(count - 2)[0]
            )
        ):
            self.metric, stop = Part(last, last.count - 1, last.count), count - 1
        if (
            stop > 1
            and first.number < session_number
            and first.first_step == 0
            and ended - HPARAMS_SECONDS < first.row.first_time <= ended <= self._write(1)[1]
        ):
            start = 1
        spans = (
            Span(block, max(0, start - block.position), min(block.count, stop - block.position))
            for block in self.blocks
        )
        self.spans = [span for span in spans if span.start < span.stop]

    def _write(self, position: int) -> tuple[int, float]:
        block = next(block for block in self.blocks if position < block.position + block.count)
        return self.readings.get(_step_and_time, block, position - block.position)

    def _step(self, span: Span, position: int) -> int:
        if position in (0, span.block.count - 1):
            return span.block.last_step if position else span.block.first_step
        return self.readings.get(_step_and_time, span.block, position)[0]

    @property
    def first_step(self) -> int:
        return self._step(self.spans[0], self.spans[0].start)

    @property
    def last_step(self) -> int:
        return self._step(self.spans[-1], self.spans[-1].stop - 1)

    def sample(self, lowest: int = -TOP - 1) -> list[int]:
        """The first few steps that are at least `lowest`, as written."""
        steps: list[int] = []
        for block, start, stop in self.spans:
            if not (block.row.rising and block.last_step < lowest):
                steps += self.readings.get(_sample, block, start, stop, lowest).tolist()
            if len(steps) >= SAMPLED_STEPS:
                break
        return steps[:SAMPLED_STEPS]

    @cached_property
    def sections(self) -> list[tuple[int | None, list[Span]]]:
        """The spans before any SessionLog.START, and those after each with its step."""
        sections: list[tuple[int | None, list[Span]]] = [(None, [])]
        spans = {id(span.block.chunk): span for span in self.spans}
        for chunk in self.log.chunks:
            if chunk.restart:
                sections.append((chunk.restart, []))
            if span := spans.get(id(chunk)):
                sections[-1][1].append(span)
        return sections

    def is_unordered(self, first_step: int) -> bool:
        """Whether its steps are no curve's: none was given, or they count epochs, start again or wrap."""
        return any(
            motion.jumped
            or (motion.backs and motion.lowest_back <= first_step)
            or 2 * motion.thrice > motion.writes
            or self._mostly_thrice(spans, motion)
            for (_, spans), motion in zip(self.sections, self._motions, strict=True)
        )

    @cached_property
    def _motions(self) -> list[Motion]:
        return [functools.reduce(self._move, spans, Motion()) for _, spans in self.sections]

    def _move(self, motion: Motion, span: Span) -> Motion:
        block, start, stop = span
        onward = not motion.writes or (block.first_step > motion.highest and not motion.just_back)
        if block.row.rising and onward and stop - start == block.count:
            return Motion(motion.writes + block.count, block.last_step, block.last_step, 1, *motion[4:])
        return self.readings.of_steps(_moved, block, start, stop, motion)

    def _mostly_thrice(self, spans: list[Span], motion: Motion) -> bool:
        """For writes of a step that lie apart. All steps are read, unless the counts rule it out."""
        most = min(1.5 * motion.again, motion.thrice + 4 * (motion.again - motion.repeats))
        if motion.backs + motion.repeats < 2 or 2 * most <= motion.writes:
            return False
        _, counts = np.unique(
            np.concatenate([block.steps(*span) for block, *span in spans]), return_counts=True
        )
        return bool(2 * counts[counts >= 3].sum() > motion.writes)

    def standing(self, later: Later, replaced: Counter[int], *, by_step: bool) -> tuple[list[Piece], Later]:
        """The writes that `later` leaves standing, and what they and it do to earlier ones.

        `by_step` says that a write replaces those at and after its step, as a SessionLog.START always does.
        """
        pieces: list[Piece] = []
        for restart, spans in reversed(self.sections):
            for span in reversed(spans):
                piece, lowest = sift(self.readings, span, later, replaced, by_step)
                if piece:
                    pieces.append(piece)
                if by_step:
                    later = later.lowered(lowest, self._step(span, span.start))
            if restart is not None:
                later = later.lowered(restart, None)
        return pieces[::-1], later


def _step_and_time(block: Block, position: int) -> tuple[int, float]:
    point = block.read(position, position + 1)
    return point.steps.item(), point.wall_times.item()


def _sample(block: Block, start: int, stop: int, lowest: int) -> Steps:
    steps = block.steps(start, stop)
    return steps[np.flatnonzero(steps >= lowest)[:SAMPLED_STEPS]]


def _moved(written: Steps, before: Motion) -> Motion:
    steps = np.concatenate([np.full(before.streak, before.last), written])
    streaks = np.diff(np.flatnonzero(np.concatenate([[True], steps[1:] != steps[:-1], [True]])))
    steps = steps[max(0, before.streak - 1) :]  # With the one write before the block, if there is any.
    highest = np.maximum.accumulate(np.maximum(steps, before.highest if before.writes else steps[0]))
    back = np.concatenate([[before.just_back], steps[1:] < steps[:-1]])
    return Motion(
        writes=before.writes + len(written),
        last=int(steps[-1]),
        highest=int(highest[-1]),
        streak=min(3, int(streaks[-1])),
        thrice=before.thrice + int(streaks[streaks >= 3].sum()) - 3 * (before.streak == 3),
        again=before.again + int((steps[1:] <= highest[:-1]).sum()),
        repeats=before.repeats + int((steps[1:] == steps[:-1]).sum()),
        backs=before.backs + int(back[1:].sum()),
        lowest_back=int(steps[back].min(initial=before.lowest_back)),
        just_back=bool(back[-1]),
        jumped=before.jumped or bool((back[:-1] & (steps[1:] > highest[:-1])).any()),
    )
