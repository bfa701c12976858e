"""Make a run's lines from its writes, by the rules of docs/steps.md."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby, pairwise

from mindview.readers.formats import HPARAMS_END, STEPLESS_KINDS
from mindview.readers.records import Key
from mindview.store.blocks import blocks_of
from mindview.store.chunks import LogState
from mindview.store.lines import Line, Resume
from mindview.store.pieces import Piece
from mindview.store.readings import BlockReadings
from mindview.store.standing import Later
from mindview.store.survey import Numbers
from mindview.store.tracks import Track
from mindview.store.workers import Merged
from mindview.store.writers import Writer, identify

Rows = Sequence[int | None]  # A series' row in each log's tables.


def as_written(logs: Sequence[LogState], rows: Rows, *, by_file: bool) -> list[Line]:
    """Every write in order."""
    files = [
        (log.file.name, blocks_of(log, row)) for log, row in zip(logs, rows, strict=True) if row is not None
    ]
    if len(files) == 1 and len(blocks := files[0][1]) == 1 and blocks[0].row.rising:
        return [Line(blocks, files=(files[0][0],))]  # As for most series: spare them the rest.
    groups = [[file] for file in files] if by_file else [files]
    lines = []
    for job, group in enumerate(groups):
        names, blocks = tuple([name for name, _ in group]), [block for _, own in group for block in own]
        line = Line(blocks, files=names, job=job, label=names[0] if groups[1:] else "")
        if not all(
            [block.row.rising for block in blocks] + [a.last_step < b.first_step for a, b in pairwise(blocks)]
        ):
            line.order = "write"
        lines.append(line)
    return lines


class Steps:
    """It holds no log, as chunks move to the index after a run is made."""

    def __init__(
        self, logs: Sequence[LogState], numbers: Numbers, irregular: Sequence[Key], previous: "Steps | None"
    ) -> None:
        self._readings: BlockReadings = BlockReadings(previous._readings if previous else None)
        tracks: list[dict[Key, Track]] = [{} for _ in logs]
        several = len([log for log in logs if log.chunks]) > 1  # A file of settings is no writer.
        self.judged: Container[Key] = numbers if several else set(irregular)  # Others stand as written.
        for key, rows in numbers.items() if several else ():
            if key[1] not in STEPLESS_KINDS:
                for own, log, row in zip(tracks, logs, rows, strict=True):
                    if row is not None and (track := Track(log, row, self._readings)).count:
                        own[key] = track
        self._writers = identify(list(zip(logs, tracks, strict=True)))

    def lines(self, logs: Sequence[LogState], rows: Rows, *, guess: bool) -> list[Line]:
        """Without `guess`, there is one line, in which every step back is a resume."""
        members = [
            (writer, Track(log, row, self._readings))
            for writer, log, row in zip(self._writers, logs, rows, strict=True)
            if row is not None or writer.restarts
        ]
        if not any(track.count for _, track in members):
            metrics = [(track.metric, track.log.file.name) for _, track in members if track.metric]
            return [Line([metric], is_metric=True, files=(name,)) for metric, name in metrics[-1:]] or [
                Line([])
            ]
        if not guess:
            return [_line([[track] for _, track in members], by_step=True)]
        lines = []
        for (job, rank), lane in groupby(sorted(members, key=_lane), _lane):
            stages = _stages(list(lane))
            if curves := [track for stage in stages for track in stage if track.count]:
                by_step = not any(track.is_unordered(curves[0].first_step) for track in curves)
                lines.append(_line(stages, by_step=by_step, job=job, rank=rank))
        _label(lines)
        return lines

    def metrics(self, logs: Sequence[LogState], rows: Rows) -> list[float]:
        """What `add_hparams` wrote of a series, in each log."""
        tracks = (
            Track(log, row, self._readings)
            for log, row in zip(logs, rows, strict=True)
            if HPARAMS_END in log.keys
        )
        return [track.metric.read(0, 1).values.item() for track in tracks if track.metric]


def _lane(member: tuple[Writer, Track]) -> tuple[int, int]:
    return member[0].job, member[0].rank


def _stages(members: Sequence[tuple[Writer, Track]]) -> list[list[Track]]:
    """Gather the tracks of workers that wrote at the same time. One stage follows another."""
    stages: list[list[tuple[Writer, Track]]] = []
    for writer, track in members:
        if not stages or not any(
            writer.is_beside(other) or (writer.evaluates and track.count and track.first_step < own.last_step)
            for other, own in stages[-1]
            if own.count
        ):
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
