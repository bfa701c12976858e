"""Tell which job and rank wrote each file of a run, from all of its series together."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from mindview.readers.records import Key
from mindview.store.chunks import LogState
from mindview.store.tracks import Track

COMPARED_SERIES = 8  # The longest that two files share decide whether they share steps.


class Writer:
    """One file. `tracks` has those of its series that are curves."""

    def __init__(self, log: LogState, tracks: Mapping[Key, Track]) -> None:
        self.log, self.tracks = log, tracks
        self.job = self.rank = 0
        self.began = min((track.spans[0].block.row.first_time for track in tracks.values()), default=0.0)
        self.ended = max((track.spans[-1].block.row.last_time for track in tracks.values()), default=0.0)
        self.restarts = any(chunk.resumes for chunk in log.chunks)  # It has a SessionLog.START above step 0,
        self.resumes = self.restarts and not any(track.sections[0][1] for track in tracks.values())  # up front.

    def is_beside(self, earlier: "Writer") -> bool:
        """Whether both wrote at the same time, unless this one says that it takes over from the other."""
        return self.began < earlier.ended and earlier.began < self.ended and self.resumes <= earlier.resumes

    def shares_steps(self, other: "Writer") -> bool:
        """Most steps must be shared, since workers can meet at one, such as the first."""
        shared = compared = 0
        keys = [key for key in self.tracks if key in other.tracks]
        for key in sorted(keys, key=lambda key: -self.tracks[key].count)[:COMPARED_SERIES]:
            pair = self.tracks[key], other.tracks[key]
            lowest = max(track.first_step for track in pair)
            ours, theirs = (set(track.sample(lowest)) for track in pair)
            if ours and theirs:
                highest = min(max(ours), max(theirs))
                shared += len(ours & theirs)
                compared += min(sum(step <= highest for step in steps) for steps in (ours, theirs))
        return 2 * shared > compared


def place(writers: Sequence[Writer]) -> None:
    """Give each writer its job and rank. A resumed rank goes on with the first line that is free."""
    job: list[Writer] = []
    firsts: dict[Key, Track] = {}  # In the job's first rank.
    lasts: dict[Key, Track] = {}
    for writer in writers:
        beside = [
            other for other in job if writer.is_beside(other) and not writer.tracks.keys().isdisjoint(other.tracks)
        ]
        taken = {other.rank for other in beside if writer.shares_steps(other)}
        writer.job = job[0].job if job else 0
        writer.rank = min(set(range(len(taken) + 1)) - taken)
        if not beside and not writer.resumes and _starts_over(writer, firsts, lasts):
            writer.job += 1
            job, firsts, lasts = [], {}, {}
        job.append(writer)
        if not writer.rank:
            lasts |= writer.tracks
            for key, track in writer.tracks.items():
                firsts.setdefault(key, track)


def _starts_over(writer: Writer, firsts: Mapping[Key, Track], lasts: Mapping[Key, Track]) -> bool:
    """Each series votes with its number of writes. A counter that starts again anyway only breaks a tie."""
    votes = {False: 0, True: 0}
    for key, track in writer.tracks.items():
        if key in lasts:
            unordered = track.is_unordered(track.first_step) or lasts[key].is_unordered(firsts[key].first_step)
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
