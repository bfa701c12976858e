"""What went wrong in each run."""

import threading
import time
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from mindview.analysis.findings.events import across_lines
from mindview.analysis.findings.examine import examine
from mindview.analysis.findings.model import Finding
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import Overrides, Role, training_siblings
from mindview.analysis.trainings.training import Training
from mindview.bulk import no_collection
from mindview.logs.folder import Logs
from mindview.queries.findings.checkpoints import Finder
from mindview.queries.findings.joined import as_logged, whole_trainings
from mindview.queries.findings.subjects import plain_curves, subjects_of
from mindview.store.run import Run
from mindview.waiting import turn_at

TrainingTags = Annotated[Sequence[str], Meta(description="Tags to take as training losses.")]
ValidationTags = Annotated[Sequence[str], Meta(description="Tags to take as validation losses.")]
UpdatedWithin = Annotated[
    float, Meta(ge=0, description="Only runs whose files changed in these last seconds.")
]
MAX_NAMED_LOSSES = 100  # In an answer.
PAUSE_FACTOR = 3  # Growing runs are examined again only after this many times what that last cost,
MAX_PAUSE_SECONDS = 10  # up to this.
BATCH_POINTS = 600_000
SERIES_POINTS = 20  # A series takes as much memory again as this many points.
FINDING_BYTES = 500

# Several requests for findings must not crowd out those for charts.
_one_batch_at_a_time = threading.Lock()


class FindingList(Struct, frozen=True):
    findings: list[Finding]
    checked: int  # Runs with scalars. One that is still loading is left for a later request.
    training_tags: list[str]  # The losses that were recognised or named.
    validation_tags: list[str]
    set_aside: dict[str, int]  # For each run where resumes replaced points, how many.


class _Checked(Struct, frozen=True, gc=False):
    findings: list[Finding]
    losses: list[tuple[Role, str]]


class _Case(Struct, eq=False, gc=False):
    """A result holds until the run or its partner changes. Guessed and named losses each keep one."""

    run: Run
    partner: Run | None
    key: Hashable
    version: object


class _Throttle:
    """Keeps a page that follows growing runs from having a core examine them without a break."""

    def __init__(self) -> None:
        self.examined: dict[str, object] = {}  # Each run's version.
        self.until = 0.0


def findings(
    logs: Logs,
    run: Sequence[str] = (),
    train_tag: TrainingTags = (),
    val_tag: ValidationTags = (),
    updated_within: UpdatedWithin | None = None,
) -> FindingList:
    """Non-finite values, spikes, divergence, collapse, overfitting, plateaus and slowdowns, by run."""
    if updated_within is not None:
        since = time.time() - updated_within
        if not (run := [each.name for each in logs.runs(run) if each.points and each.updated >= since]):
            return FindingList([], 0, [], [], {})
    throttle = logs.results.get((_Throttle, type(logs).__name__), _Throttle)
    versions = {each.name: each.version for each in logs.runs(run) if each.points}
    grown = any(throttle.examined.get(name, version) is not version for name, version in versions.items())
    if grown:
        # Waiting keeps the answer current. An older one would stand for good once the training ends.
        time.sleep(max(0, throttle.until - time.monotonic()))
    started = time.thread_time()
    answer = findings_now(logs, run, train_tag, val_tag)
    if grown:
        throttle.until = time.monotonic() + min(
            PAUSE_FACTOR * (time.thread_time() - started), MAX_PAUSE_SECONDS
        )
    throttle.examined |= versions
    return answer


def findings_now(
    logs: Logs, run: Sequence[str] = (), train_tag: Sequence[str] = (), val_tag: Sequence[str] = ()
) -> FindingList:
    overrides = Overrides(frozenset(train_tag), frozenset(val_tag))
    runs, everything, finder = logs.runs(run), logs.snapshot().runs, Finder(logs)
    checked = [each for each in runs if each.state == "CACHED" and each.points]
    whole = whole_trainings(logs, checked, [*train_tag, *val_tag])
    judged = dict.fromkeys(whole.get(each.name, each) for each in checked)
    cases = [_case(each, everything, overrides) for each in judged]
    results = {
        case.run: result
        for batch in _batches(cases)
        for case, result in zip(batch, _check(logs, batch, overrides, finder), strict=True)
    }
    losses = sorted({loss for result in results.values() for loss in result.losses})
    return FindingList(
        [
            as_logged(each, finding) if whole and isinstance(each, Training) else finding
            for each in judged
            for finding in results[each].findings
        ],
        len(checked),
        [tag for role, tag in losses if role is Role.TRAINING][:MAX_NAMED_LOSSES],
        [tag for role, tag in losses if role is Role.VALIDATION][:MAX_NAMED_LOSSES],
        {each.name: count for each in runs if each.set_aside and (count := _scalars_set_aside(each))},
    )


def _scalars_set_aside(run: Run) -> int:
    return sum(count for (_, kind), count in run.set_aside.items() if kind == "scalar")


def _case(run: Run, runs: Mapping[str, Run], overrides: Overrides) -> _Case:
    partner = None
    for name in training_siblings(run.name):
        partner = partner or (runs[name] if name in runs and runs[name].points else None)
    key = run.name, _Case, type(run).__name__, any(overrides)
    return _Case(run, partner, key, (run.version, partner and partner.version, overrides))


def _batches(cases: list[_Case]) -> Iterator[list[_Case]]:
    """Runs of one length go together, as the rules then take them in one go."""
    cases, start, points = sorted(cases, key=lambda case: case.run.points), 0, 0
    for end, case in enumerate(cases, 1):
        points += _size(case.run) + (_size(case.partner) if case.partner else 0)
        if points >= BATCH_POINTS or end == len(cases):
            yield cases[start:end]
            start, points = end, 0


def _size(run: Run) -> int:
    return run.points + SERIES_POINTS * len(run.tags("scalar"))


def _check(logs: Logs, cases: list[_Case], overrides: Overrides, finder: Finder) -> Iterator[_Checked]:
    """The first case that has no result has all such cases examined with it."""
    fresh: dict[_Case, _Checked] = {}

    def check(case: _Case) -> _Checked:
        stale = [each for each in cases if each is case or not logs.results.has(each.key, each.version)]
        with no_collection():
            fresh.update(zip(stale, _examine(stale, overrides, finder), strict=True))
        logs.results.put_all([(each.key, each.version, fresh[each], _weigh(fresh[each])) for each in stale])
        return fresh[case]

    for case in cases:
        yield fresh.get(case) or logs.results.get(
            case.key, partial(check, case), version=case.version, weigh=_weigh
        )


def _weigh(result: _Checked) -> int:
    return FINDING_BYTES * (1 + len(result.findings))


def _read(cases: list[_Case], overrides: Overrides) -> list[list[Subject]]:
    plain = iter(plain_curves([run for case in cases for run in (case.partner, case.run) if run]))
    subjects = []
    for case in cases:
        halves = subjects_of(case.partner, next(plain), overrides) if case.partner else ()
        subjects.append(subjects_of(case.run, next(plain), overrides, halves))
    return subjects


def _examine(cases: list[_Case], overrides: Overrides, finder: Finder) -> list[_Checked]:
    with turn_at(_one_batch_at_a_time, "Examining other runs"):
        subjects = _read(cases, overrides)
        found = iter(examine([subject for own in subjects for subject in own]))
    results = []
    for case, own in zip(cases, subjects, strict=True):
        if len(own) == 1:
            results.append(_Checked(finder.add_to(next(found), case.run, own[0]), own[0].cast.losses))
        else:
            lists = [finder.add_to(next(found), case.run, subject) for subject in own]
            results.append(_Checked(across_lines(lists), [loss for each in own for loss in each.cast.losses]))
    return results
