"""Find the same points as several writers logged them, by their values: tags and steps can differ."""

import bisect
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from mindview.analysis.roles import words_of
from mindview.analysis.trainings.folders import parent_of
from mindview.analysis.trainings.sources import CLOCK_SLACK_SECONDS, Link, Member, Source, shared_folders

ENOUGH_POINTS = 3
MAX_CANDIDATES = 8  # Of the runs that begin alike, as those of one seed do, only the nearest are compared.
TOLERANCE = 1e-4  # Some tables keep five digits.

_VERSION = re.compile(r"(.*)version_(\d{1,9})")

Head = Sequence[float]


def agreement(a: Head, b: Head) -> int:
    """How many values are the same from the start."""
    for position, (one, other) in enumerate(zip(a, b, strict=False)):
        if not math.isclose(one, other, rel_tol=TOLERANCE) and not (math.isnan(one) and math.isnan(other)):
            return position
    return min(len(a), len(b))


def copy_links(members: Collection[Member]) -> Iterator[Link]:
    """A run has at most one copy by each other writer."""
    sources = sorted((source for each in members for source in each.sources), key=lambda each: each.name)
    taken = {(a.name, a.format, b.format) for each in members for a in each.sources for b in each.sources}
    matches = []
    for first, second in _candidates(sources):
        a, b = sources[first], sources[second]
        if _written_together(a, b) and (points := _shared_points(a, b)):
            shared = shared_folders([a.name.split("/"), b.name.split("/")])
            apart = abs(a.run.started - b.run.started) // 60
            longer = abs(_length(a) - _length(b))
            matches.append((-shared, -points, longer, apart, second - first, first, second))
    for *_, first, second in sorted(matches):
        a, b = sorted((sources[first], sources[second]), key=lambda each: each.rank)
        claims = {(a.name, a.format, b.format), (b.name, b.format, a.format)}
        if taken.isdisjoint(claims):
            taken |= claims
            yield Link(b.name, a.name, f"It holds the same points as {a.name}, from another writer.")


def _candidates(sources: Sequence[Source]) -> set[tuple[int, int]]:
    """Pairs of positions. Each source looks for those that begin as its own curves do."""
    beginning: dict[tuple[str, ...], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    wanted = []
    for position, source in enumerate(sources):
        for head in source.telling_heads.values():
            key = tuple(f"{value:.3g}" for value in head[:ENOUGH_POINTS])
            wanted += [(position, key), (position, key[:1])]
            for length in range(len(key)):
                beginning[key[: length + 1]][source.format].append(position)
    # The Trainer's state, two folders above its event files, also has the steps from before a resume.
    places = {source.name: position for position, source in enumerate(sources)}
    pairs = {
        (min(above, position), max(above, position))
        for position, source in enumerate(sources)
        if (above := places.get(parent_of(parent_of(source.name)))) is not None
        if sources[above].format != source.format
    }
    for position, key in wanted:
        for format, others in beginning[key].items():
            if format != sources[position].format:
                start = max(0, bisect.bisect(others, position) - MAX_CANDIDATES // 2)
                pairs |= {
                    (min(position, n), max(position, n)) for n in others[start : start + MAX_CANDIDATES]
                }
    return pairs


def _written_together(a: Source, b: Source) -> bool:
    """A rerun with the same seed can give the same values. Lightning numbers its loggers' folders in turn."""
    if (one := a.run.times) and (other := b.run.times):
        return max(one[0], other[0]) <= min(one[1], other[1]) + CLOCK_SLACK_SECONDS
    first, second = _VERSION.fullmatch(a.name), _VERSION.fullmatch(b.name)
    return not (first and second and first[1] == second[1] and abs(int(first[2]) - int(second[2])) > 2)


def _shared_points(a: Source, b: Source) -> int:
    """The length of the evidence, or 0. A file above a run may hold a resume too, which leaves its curve."""
    nested = any(
        outer.name == "." or inner.name.startswith(f"{outer.name}/") for outer, inner in ((a, b), (b, a))
    )
    points = 0
    for tag, head in a.telling_heads.items():
        for other, other_head in b.telling_heads.items():
            same, most = agreement(head, other_head), min(len(head), len(other_head))
            if _repeats(a, tag, b, other) if nested else same == most and _end_alike(a, tag, b, other):
                points += max(1, same)
                break
    return points if points >= ENOUGH_POINTS or nested else 0


def _length(source: Source) -> int:
    return max(source.extents[tag].points for tag in source.telling_heads)


def _end_alike(a: Source, tag: str, b: Source, other: str) -> bool:
    lines = a.line(tag), b.line(other)
    end = min(line.count for line in lines)
    return bool(agreement(*(line.read(end - 1, end).values.tolist() for line in lines)))


def twin(source: Source, tag: str, rivals: Mapping[str, tuple[Source, str]]) -> str | None:
    """Which of these curves, by another writer of the same training, this one repeats."""
    own, words = _changes(source.head(tag)), words_of(tag)
    if tag in rivals and _repeats(source, tag, *rivals[tag]):
        return tag
    # Constants and counters are alike by chance, so their names must be alike too.
    distinctive = len(own) >= ENOUGH_POINTS and not all(map(float.is_integer, own))
    alike = [
        name
        for name, (other, logged) in rivals.items()
        if words & words_of(name) or (distinctive and agreement(own[:1], other.head(logged)))
    ]
    alike.sort(key=lambda name: len(words ^ words_of(name)))
    return next((name for name in alike if _repeats(source, tag, *rivals[name])), None)


def _repeats(a: Source, tag: str, b: Source, other: str) -> bool:
    """Whether two curves begin alike, or agree from the step where the later one begins."""
    firsts = a.extents[tag].first, b.extents[other].first
    for start in [None] if firsts[0] == firsts[1] else [None, max(firsts)]:
        one, two = _changes(a.head(tag, start)), _changes(b.head(other, start))
        if agreement(one, two) >= min(len(one), len(two), ENOUGH_POINTS) > 0:
            return True
    return False


def _changes(head: Head) -> list[float]:
    """One writer keeps a value that is logged again at the same step, and another does not."""
    return [value for position, value in enumerate(head) if not position or value != head[position - 1]]
