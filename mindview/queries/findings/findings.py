"""What went wrong in each run."""

import threading
import time
from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from mindview.analysis.align import NO_POINTS
from mindview.analysis.findings.examine import Subject, examine
from mindview.analysis.findings.model import Finding
from mindview.analysis.roles import Overrides, Role, roles_of, training_siblings
from mindview.logs.folder import Logs
from mindview.store.run import Run
from mindview.store.series import Points

TrainingTags = Annotated[Sequence[str], Meta(description="Tags to take as training losses.")]
ValidationTags = Annotated[Sequence[str], Meta(description="Tags to take as validation losses.")]
MAX_NAMED_LOSSES = 100  # In an answer.
PAUSE_FACTOR = 3  # Growing runs are examined again only after this many times what that last cost,
MAX_PAUSE_SECONDS = 10  # up to this.

# Several requests for findings must not crowd out those for charts.
_one_run_at_a_time = threading.Lock()


class FindingList(Struct, frozen=True):
    findings: list[Finding]
    checked: int  # Runs with scalars. One that is still loading is left for a later request.
    training_tags: list[str]  # The losses that were recognised or named.
    validation_tags: list[str]


class _Checked(Struct, frozen=True):
    findings: list[Finding]
    training_tags: list[str]
    validation_tags: list[str]


class _Throttle:
    """Keeps a page that follows growing runs from having a core examine them without a break."""

    def __init__(self) -> None:
        self.examined: dict[str, object] = {}  # Each run's version.
        self.until = 0.0


def findings(
    logs: Logs, run: Sequence[str] = (), train_tag: TrainingTags = (), val_tag: ValidationTags = ()
) -> FindingList:
    """Non-finite values, spikes, divergence, overfitting, plateaus and slowdowns, by run and step."""
    throttle = logs.results.get(_Throttle, _Throttle)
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
    logs: Logs, run: Sequence[str], train_tag: Sequence[str], val_tag: Sequence[str]
) -> FindingList:
    overrides = Overrides(frozenset(train_tag), frozenset(val_tag))
    runs, everything = logs.runs(run), logs.snapshot().runs
    results = [
        _check(logs, each, _training_half(each, everything), overrides)
        for each in runs
        if each.state == "CACHED" and each.points
    ]
    return FindingList(
        [finding for result in results for finding in result.findings],
        len(results),
        sorted({tag for result in results for tag in result.training_tags})[:MAX_NAMED_LOSSES],
        sorted({tag for result in results for tag in result.validation_tags})[:MAX_NAMED_LOSSES],
    )


def _training_half(run: Run, runs: Mapping[str, Run]) -> Run | None:
    return next(
        (runs[name] for name in training_siblings(run.name) if name in runs and runs[name].points), None
    )


def _check(logs: Logs, run: Run, partner: Run | None, overrides: "Overrides") -> _Checked:
    """A result holds until the run or its partner changes. Guessed and named losses each keep one."""

    def check() -> _Checked:
        with _one_run_at_a_time:
            subject = _subject(logs, run, overrides, validating=partner is not None)
            training = _subject(logs, partner, overrides, validating=False) if partner else None
            found = examine(subject, training)
        time.sleep(0)  # Let a waiting chart request have the interpreter.
        return _Checked(found, subject.tags(Role.TRAINING), subject.tags(Role.VALIDATION))

    version = run.version, partner and partner.version, overrides
    return logs.results.get((run.name, _check, any(overrides)), check, version=version)


def _subject(logs: Logs, run: Run, overrides: "Overrides", *, validating: bool) -> "Subject":
    def read(tag: str) -> Points:
        return logs.scalars(run, tag) or NO_POINTS

    return Subject(run.name, roles_of(tuple(run.tags("scalar")), validating, overrides), read)
