"""Cut a long run of sibling layers into few enough pieces to read: fold what repeats, and part the rest."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from mindview.graphs.view.order import Indices
from mindview.graphs.view.wiring import Mask

MAX_PIECES = 48
PARTS_WANTED = 12
MAX_PERIOD = 256
MIN_REPEATS = 3
MIN_BURYING, MIN_BURIED_NODES, MIN_LOOSE_RUN = 12, 16, 3
MIN_PARALLEL_REPEATS = 8  # Query, key and value look alike, but are better seen side by side.


class Piece(NamedTuple):
    """The units from `start` up to `stop`. A fold repeats every `period` units; a block is one repeat."""

    kind: Literal["unit", "fold", "block", "part"]
    start: int
    stop: int
    period: int = 1

    @property
    def repeats(self) -> int:
        return (self.stop - self.start) // self.period


class Siblings:
    """The direct members (units) of one scope, in running order. Units that look alike share a signature."""

    def __init__(
        self,
        signatures: Indices,
        sizes: Indices,
        is_port: Mask,
        is_loose: Mask,
        tails: Indices,
        heads: Indices,
    ) -> None:
        self._signatures = signatures
        self._sizes, self._is_scope = sizes, sizes > 1
        self._is_port, self._is_loose = is_port, is_loose  # A loose operator is no layer of its own.
        near, far = np.minimum(tails, heads), np.maximum(tails, heads)
        by_near = np.argsort(near)
        self._near, self._far = near[by_near], far[by_near]
        # How many units' results a cut just before each unit would sever.
        units = np.arange(len(signatures))
        last_use = units.copy()
        np.maximum.at(last_use, near, far)
        self._severed = np.cumsum(np.bincount(units + 1) - np.bincount(last_use + 1))

    def split(self, piece: Piece, fold: bool) -> list[Piece]:
        """At most MAX_PIECES pieces that cover `piece`."""
        if piece.kind == "fold":
            return _unfold(piece)
        folds = self._find_folds(piece.start, piece.stop) if fold else []
        is_edge = np.ones(piece.stop - piece.start + 1, dtype=bool)
        for found in folds:
            is_edge[found.start - piece.start + 1 : found.stop - piece.start] = False
        for start, stop in self._loose_runs(piece, folds):
            is_edge[start + 1 : stop] = False
        cuts = np.flatnonzero(is_edge) + piece.start
        if len(cuts) - 1 > MAX_PIECES:
            # The model's input and output stay in sight.
            ends = self._is_port[[piece.start, piece.stop - 1]]
            cuts = np.union1d(
                self._narrowest(cuts), np.intersect1d(cuts, np.array([piece.start + 1, piece.stop - 1])[ends])
            )
        known = {(found.start, found.stop): found for found in folds}
        return [
            known.get((start, stop)) or Piece("unit" if stop - start == 1 else "part", start, stop)
            for start, stop in pairwise(cuts.tolist())
        ]

    def _loose_runs(self, piece: Piece, folds: list[Piece]) -> list[list[int]]:
        """The stretches of loose operators, such as those that make a mask, that would bury large layers."""
        units = slice(piece.start, piece.stop)
        loose = self._is_loose[units].copy()
        if loose.sum() < MIN_BURYING or self._sizes[units].max() < MIN_BURIED_NODES:
            return []
        for fold in folds:
            loose[fold.start - piece.start : fold.stop - piece.start] = False
        runs = np.flatnonzero(np.diff(loose, prepend=False, append=False)).reshape(-1, 2)
        return list(runs[runs[:, 1] - runs[:, 0] >= MIN_LOOSE_RUN].tolist())

    def _narrowest(self, cuts: Indices) -> Indices:
        """A few of `cuts`, about evenly spaced, each where the fewest results cross."""
        count = len(cuts) - 1
        parts = max(min(PARTS_WANTED, math.ceil(count / PARTS_WANTED)), min(round(count ** (1 / 3)), 24))
        slack = count // parts // 3
        chosen = [0]
        for part in range(1, parts):
            even = count * part // parts
            window = np.arange(even - slack, even + slack + 1)
            chosen.append(window[np.lexsort((np.abs(window - even), self._severed[cuts[window]]))[0]])
        return cuts[[*chosen, count]]

    def _find_folds(self, start: int, stop: int) -> list[Piece]:
        signatures = self._signatures[start:stop]
        crowded = len(signatures) > MAX_PIECES
        found: list[Piece] = []
        for period in range(1, min(MAX_PERIOD, len(signatures) // MIN_REPEATS) + 1):
            same = signatures[period:] == signatures[:-period]
            # A run covers one of these stretches whole. Most periods have none, and this is quick to see.
            if not same[: len(same) // period * period].reshape(-1, period).all(axis=1).any():
                continue
            same = np.concatenate(([False], same, [False]))
            runs = np.flatnonzero(same[1:] != same[:-1]).reshape(-1, 2) + start
            runs = runs[runs[:, 1] - runs[:, 0] >= period * (MIN_REPEATS - 1)]
            found += (Piece("fold", first, last + period, period) for first, last in runs.tolist())
        is_taken = bytearray(stop)
        folds = []
        for run in sorted(found, key=lambda run: (run.start - run.stop, run.period)):
            if is_taken.find(1, run.start, run.stop) < 0 and self._is_worth_folding(run, crowded):
                fold = self._align(run)
                is_taken[fold.start : fold.stop] = b"\1" * (fold.stop - fold.start)
                folds.append(fold)
        return folds

    def _is_worth_folding(self, run: Piece, crowded: bool) -> bool:
        second = run.start + run.period
        if not self._is_scope[run.start : second].any():
            return run.stop - run.start >= (PARTS_WANTED if crowded else MAX_PIECES // 2)
        return run.repeats >= MIN_PARALLEL_REPEATS or self._is_chained(run.start, second, second + run.period)

    def _is_chained(self, first: int, second: int, third: int) -> bool:
        from_first = np.searchsorted(self._near, [first, second])
        targets = self._far[from_first[0] : from_first[1]]
        return bool(((second <= targets) & (targets < third)).any())

    def _align(self, run: Piece) -> Piece:
        """Drop the odd units of a run from whichever end lets its repeats pass on the fewest results."""
        length = run.repeats * run.period
        second = run.start + run.period
        shift = int(self._severed[second : second + run.stop - run.start - length + 1].argmin())
        return Piece("fold", run.start + shift, run.start + shift + length, run.period)


def _unfold(fold: Piece) -> list[Piece]:
    step = fold.period
    while math.ceil((fold.stop - fold.start) / step) > MAX_PIECES:
        step *= 10
    pieces = []
    for start in range(fold.start, fold.stop, step):
        piece = Piece("fold", start, min(start + step, fold.stop), fold.period)
        if piece.repeats == 1:
            piece = piece._replace(kind="unit" if fold.period == 1 else "block")
        pieces.append(piece)
    return pieces
