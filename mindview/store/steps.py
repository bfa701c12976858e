"""Make a run's lines from its writes, by the rules of docs/steps.md."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from mindview.readers.formats import STEPLESS_KINDS
from mindview.readers.records import Key
from mindview.store.blocks import blocks_of
from mindview.store.chunks import LogState
from mindview.store.lines import Line, ReadAs, Resume
from mindview.store.pieces import Piece
from mindview.store.tracks import Later, Memo, Track
from mindview.store.workers import Merged
from mindview.store.writers import Writer, place

Numbers = Mapping[Key, Sequence[int | None]]  # Each series' row in each log's tables.


class Steps:
    def __init__(self, logs: Sequence[LogState], numbers: Numbers, previous: "Steps | None") -> None:
        self._logs, self._numbers = logs, numbers
        self._memo: Memo = Memo(previous._memo if previous else None)

    def lines(self, key: Key, read_as: ReadAs) -> list[Line]:
        if read_as in ("writes", "files"):
            return self._as_written(key, read_as)
        writers = self._writers if len(self._logs) > 1 else [Writer(self._logs[0], {})]
        tracks = {
            writer: writer.tracks.get(key) or Track(writer.log, number, self._memo)
            for writer, number in zip(writers, self._numbers[key], strict=True)
            if number is not None or writer.restarts
        }
        if not any(track.count for track in tracks.values()):
            metrics = [(writer, track.metric) for writer, track in tracks.items() if track.metric]
            return [
                Line([metric], is_metric=True, job=writer.job, files=(writer.log.file.name,))
                for writer, metric in metrics[-1:]
            ] or [Line([])]
        if read_as == "resumes":
            return [_line([[track] for track in tracks.values()], by_step=True)]
        lines = []
        for (job, rank), members in groupby(sorted(tracks, key=_lane), _lane):
            stages = _stages([(writer, tracks[writer]) for writer in members])
            if curves := [track for stage in stages for track in stage if track.count]:
                by_step = not any(track.is_unordered(curves[0].first_step) for track in curves)
                lines.append(_line(stages, by_step=by_step, job=job, rank=rank))
        _label(lines)
        return lines

    def metrics(self, key: Key) -> list[Piece]:
        """What `add_hparams` wrote of a series, in each log."""
        return [metric for log, number in self._holders(key) if (metric := Track(log, number, self._memo).metric)]

    def _holders(self, key: Key) -> list[tuple[LogState, int]]:
        pairs = zip(self._logs, self._numbers[key], strict=True)
        return [(log, number) for log, number in pairs if number is not None]

    def _as_written(self, key: Key, read_as: ReadAs) -> list[Line]:
        files = [((log.file.name,), blocks_of(log, number)) for log, number in self._holders(key)]
        if read_as == "writes" and len(files) > 1:
            files = [(tuple(name for (name,), _ in files), [block for _, blocks in files for block in blocks])]
        lines = []
        for job, (names, blocks) in enumerate(files):
            rising = all(block.row.rising for block in blocks) and all(
                a.last_step < b.first_step for a, b in pairwise(blocks)
            )
            label = names[0] if len(files) > 1 else ""
            lines.append(Line(blocks, files=names, job=job, label=label, order="step" if rising else "write"))
        return lines

    @functools.cached_property
    def _writers(self) -> list[Writer]:
        tracks: list[dict[Key, Track]] = [{} for _ in self._logs]
        for key, numbers in self._numbers.items():
            if key[1] not in STEPLESS_KINDS:
                for own, log, number in zip(tracks, self._logs, numbers, strict=True):
                    if number is not None and (track := Track(log, number, self._memo)).count:
                        own[key] = track
        writers = list(map(Writer, self._logs, tracks))
        place(writers)
        return writers


def _lane(writer: Writer) -> tuple[int, int]:
    return writer.job, writer.rank


def _stages(members: Sequence[tuple[Writer, Track]]) -> list[list[Track]]:
    """Gather the tracks of workers that wrote at the same time. One stage follows another."""
    stages: list[list[tuple[Writer, Track]]] = []
    for writer, track in members:
        if not stages or not any(writer.is_beside(other) for other, own in stages[-1] if own.count):
            stages.append([])
        stages[-1].append((writer, track))
    return [[track for _, track in stage] for stage in stages]


def _line(stages: Sequence[Sequence[Track]], *, by_step: bool, job: int = 0, rank: int = 0) -> Line:
    replaced: Counter[int] = Counter()
    backward: list[Piece] = []
    later = Later()
    for stage in reversed(stages):
        results = [track.standing(later, replaced, by_step=by_step) for track in stage]
        workers = [pieces for pieces, _ in results if pieces]
        if len(workers) > 1 and by_step:
            workers = [[Merged([Line(pieces) for pieces in workers])]]
        backward += reversed([piece for pieces in workers for piece in pieces])
        later = min((each for _, each in results), key=lambda each: (each.ceiling is None, each.ceiling or 0))
    return Line(
        backward[::-1],
        job=job,
        rank=rank,
        order="step" if by_step else "write",
        files=tuple(track.log.file.name for stage in stages for track in stage if track.count),
        resumes=tuple(Resume(*each) for each in sorted(replaced.items()) if each[1]),
    )


def _label(lines: Sequence[Line]) -> None:
    ranks = Counter(line.job for line in lines)
    for line in lines:
        parts = [f"job {line.job + 1}"] * (len(ranks) > 1) + [f"rank {line.rank}"] * (ranks[line.job] > 1)
        line.label = ", ".join(parts)
