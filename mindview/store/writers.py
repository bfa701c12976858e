"""Tell which job and rank wrote each file of a run, from all of its series together."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mindview.readers.records import Key
from mindview.store.chunks import LogState
from mindview.store.tracks import Track

COMPARED_SERIES = 8  # The longest that two files share decide whether they share steps.


Tracks = Mapping[Key, Track]  # Those series of a file that are curves.


class Writer(NamedTuple):
    began: float
    ended: float
    restarts: bool  # It has a SessionLog.START above step 0,
    resumes: bool  # before its first point.
    evaluates: bool  # It tests a checkpoint, and its one step may be an earlier one without being a resume.
    job: int = 0
    rank: int = 0

    def is_beside(self, earlier: "Writer") -> bool:
        """Whether both wrote at the same time, unless this one says that it takes over from the other."""
        return self.began < earlier.ended and earlier.began < self.ended and self.resumes <= earlier.resumes


def identify(files: Sequence[tuple[LogState, Tracks]]) -> list[Writer]:
    """A resumed rank goes on with the first line that no other writer has at the time."""
    writers: list[Writer] = []
    job: list[tuple[Writer, Tracks]] = []
    firsts: dict[Key, Track] = {}  # Of the job's first rank.
    lasts: dict[Key, Track] = {}
    for log, tracks in files:
        restarts = any(chunk.restart for chunk in log.chunks)
        writer = Writer(
            min((track.spans[0].block.row.first_time for track in tracks.values()), default=0.0),
            max((track.spans[-1].block.row.last_time for track in tracks.values()), default=0.0),
            restarts,
            restarts and not any(track.sections[0][1] for track in tracks.values()),
            not restarts and _is_evaluation(tracks, lasts),
            writers[-1].job if writers else 0,
        )
        beside = [
            (other, own) for other, own in job if writer.is_beside(other) and tracks.keys() & own.keys()
        ]
        if beside:
            taken = {other.rank for other, own in beside if _share_steps(tracks, own)}
            writer = writer._replace(rank=min(set(range(len(taken) + 1)) - taken))
        elif not (writer.resumes or writer.evaluates) and _starts_over(tracks, firsts, lasts):
            writer = writer._replace(job=writer.job + 1)
            job, firsts, lasts = [], {}, {}
        writers.append(writer)
        job.append((writer, tracks))
        if not writer.rank:
            firsts, lasts = {**tracks, **firsts}, {**lasts, **tracks}
    return writers


def _is_evaluation(tracks: Tracks, trained: Tracks) -> bool:
    """One write of each series, with new ones in place of some of the training's: Lightning's `test`."""
    once = all(track.count == 1 for track in tracks.values())
    return bool(once and tracks.keys() - trained.keys() and trained.keys() - tracks.keys())


def _share_steps(ours: Tracks, theirs: Tracks) -> bool:
    """Most steps must be shared, since workers can meet at one, such as the first."""
    shared = compared = 0
    for key in sorted((key for key in ours if key in theirs), key=lambda key: -ours[key].count)[
        :COMPARED_SERIES
    ]:
        lowest = max(ours[key].first_step, theirs[key].first_step)
        a, b = set(ours[key].sample(lowest)), set(theirs[key].sample(lowest))
        if a and b:
            highest = min(max(a), max(b))
            shared += len(a & b)
            compared += min(sum(step <= highest for step in steps) for steps in (a, b))
    return 2 * shared > compared


def _starts_over(tracks: Tracks, firsts: Tracks, lasts: Tracks) -> bool:
    """Each series votes with its number of writes. A counter that starts again anyway only breaks a tie."""
    votes = {False: 0, True: 0}
    for key, track in tracks.items():
        if key in lasts:
            unordered = track.is_unordered(track.first_step) or lasts[key].is_unordered(
                firsts[key].first_step
            )
            votes[unordered] += track.count * _vote(track, firsts[key], lasts[key])
    return (votes[False] or votes[True]) > 0


def _vote(track: Track, first: Track, last: Track) -> int:
    """1 if the series begins anew, -1 if it goes on or resumes, and 0 if it cannot tell."""
    step = track.first_step
    if step == last.last_step == first.first_step:
        return int(step <= 1 and last.count > 2)  # With no step given, a series stays at 0.
    if step >= last.last_step:
        return -1
    interval = _interval(track) or _interval(first)
    if step <= max(1, interval):
        return 1
    return 0 if step <= first.first_step + interval else -1


def _interval(track: Track) -> int:
    """The first gap between steps, or a usual long one where they vary, as the lengths of episodes do."""
    gaps = [b - a for a, b in pairwise(track.sample()) if b > a]
    return max(gaps[0], sorted(gaps)[(len(gaps) - 1) * 3 // 4]) if gaps else 0
