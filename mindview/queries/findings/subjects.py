"""Read a run for the rules: a subject for each job and rank, and for each stretch that a resume replaced."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mindview.analysis.findings.attempts import attempts
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import Overrides, Role, is_validation, roles_of
from mindview.analysis.trainings.sources import SYSTEM_TAGS
from mindview.queries.findings.digest import MAX_POINTS, MIN_POINTS, digest
from mindview.readers.points import Points, join
from mindview.store.lines import Line
from mindview.store.run import Run
from mindview.store.short_chunks import read_chunks

RUN_POINTS = 2_000_000  # In memory at once. The lines of a larger run share them.


def subjects_of(
    run: Run, plain: dict[str, Points], overrides: Overrides, halves: Sequence[Subject] = ()
) -> list[Subject]:
    """`plain` is from `plain_curves`. `halves` are the subjects of its training half, if it has one."""
    roles = _roles(tuple(run.tags("scalar")), bool(halves), overrides)
    tags = list(roles)
    if not halves and plain and list(plain) == tags:
        return [Subject(run.name, roles, plain)]
    lanes: dict[tuple[int, int], dict[str, Line]] = defaultdict(dict, {(0, 0): {}} if plain else {})
    others = [tag for tag in tags if tag not in plain]
    for tag in others:
        for line in run.lines(tag):
            lanes[line.job, line.rank][tag] = line
    most = MAX_POINTS
    if run.points > RUN_POINTS:
        most = _share([line.count for lines in lanes.values() for line in lines.values()])
    subjects = []
    for (job, _), lines in lanes.items():
        series = {tag: digest(line, most) for tag, line in lines.items() if line.count}
        for tag in series if len(lanes) == 1 else ():
            if halves or is_validation(tag):
                series[tag] = _before_final_evaluation(run, tag, lines[tag], series[tag])
        if plain:
            series = {tag: points for tag in tags if (points := plain.get(tag) or series.get(tag))}
        training = min(
            halves, key=lambda each: (each.resumed_at is not None, abs(each.job - job)), default=None
        )
        labels = {tag: line.label for tag, line in lines.items() if line.label}
        unordered = [tag for tag, line in lines.items() if line.order == "write"]
        for part in filter(None, attempts(series, roles, unordered) if unordered else [series]):
            subjects.append(Subject(run.name, roles, part, job, labels, unordered, training))
        for tag, line in lines.items():
            if line.resumes:
                subjects += _replaced(run, roles, tag, line, most)
    for tag in others:
        subjects += _overwritten(run, roles, tag, [own[tag] for own in lanes.values() if tag in own], most)
    return subjects


@functools.lru_cache(maxsize=64)
def _roles(tags: tuple[str, ...], validating: bool, overrides: Overrides) -> Mapping[str, Role]:
    return roles_of(tuple([tag for tag in tags if not tag.startswith(SYSTEM_TAGS)]), validating, overrides)


def plain_curves(runs: Sequence[Run]) -> list[dict[str, Points]]:
    """Those of each short run that need no rule for their steps. Lines read the rest, and repair damage."""
    shorts = [short if (short := run.short_curves()) and short[1] else None for run in runs]
    read = iter(read_chunks([short[0] for short in shorts if short]))
    return [
        {tag: series[row] for tag, row in short[1].items()} if short and (series := next(read)) else {}
        for short in shorts
    ]


def _share(counts: list[int]) -> int:
    """The most points that one line may have, where short lines leave their share to long ones."""
    left = RUN_POINTS
    for done, count in enumerate(sorted(counts)):
        if count > (share := left // (len(counts) - done)):
            return min(max(share, MIN_POINTS), MAX_POINTS)
        left -= count
    return MAX_POINTS


def _before_final_evaluation(run: Run, tag: str, line: Line, points: Points) -> Points:
    """A second write of the last step is an evaluation of the best checkpoint. The first ended the curve."""
    writes = run.line(tag, "writes")
    if not writes or writes.count == line.count or line.order == "write":
        return points
    last = writes.read(writes.count - 2)
    if last.steps.tolist() != [line.last_step] * 2 or not np.isfinite(last.values[-1]):
        return points
    return join([points.take(slice(-1)), last.take(slice(1))])


def _replaced(run: Run, roles: Mapping[str, Role], tag: str, line: Line, most: int) -> Iterator[Subject]:
    files = [each for each in run.lines(tag, "files") if each.count and each.files[0] in line.files]
    writes = join([digest(each, max(MIN_POINTS, most // len(files))) for each in files])
    ceiling, end = line.last_step + 1, len(writes.steps)
    for start in (
        [0, *(np.flatnonzero(writes.steps[1:] < writes.steps[:-1]) + 1).tolist()][::-1] if end else ()
    ):
        if writes.steps[end - 1] >= (resumed_at := max(ceiling, line.resumes[0].step)):
            series = {tag: writes.take(slice(start, end))}
            yield Subject(run.name, roles, series, line.job, {tag: line.label}, resumed_at=resumed_at)
        ceiling, end = min(ceiling, int(writes.steps[start])), start


def _overwritten(
    run: Run, roles: Mapping[str, Role], tag: str, lines: Sequence[Line], most: int
) -> Iterator[Subject]:
    """A step that is written again gets no notice, but a NaN that was logged there is a fault."""
    writes = run.line(tag, "writes")
    if not writes or writes.count <= sum(line.count + line.replaced for line in lines):
        return
    if not (bad := writes.stats.first_non_finite) or any(line.stats.first_non_finite for line in lines):
        return
    if not any(resume.step <= bad.step for line in lines for resume in line.resumes):
        series = {tag: writes.read(max(0, bad.position - most), bad.position + 1)}
        yield Subject(run.name, roles, series, lines[0].job, resumed_at=bad.step)
