"""Follow trainings, and pick out what is new since the last look."""

import math
import time
from collections import deque
from collections.abc import Collection, Iterator

from mindview.analysis.findings.stalls import LEAST_SECONDS
from mindview.analysis.trainings.state import QUIET_SECONDS
from mindview.analysis.trainings.training import Training
from mindview.logs.folder import Logs
from mindview.queries.findings.events import Event, events_of
from mindview.queries.findings.findings import findings
from mindview.queries.runs.trainings import TrainingLogs, by_training, standing
from mindview.queries.watch.news import News, is_followed, of_ending, of_finding, of_stall, patience_with
from mindview.queries.watch.told import Record, Told
from mindview.readers.records import Problem
from mindview.store.run import Run
from mindview.wording import encodable

KEPT_ARRIVALS = 1000
_EPISODES = "spike", "non_finite"  # These can happen again. A trend is one event, though its step may move.
_STATES = "running", "finished", "failed"


class _Followed:
    def __init__(self, heard: float) -> None:
        self.version: object = None
        self.size: tuple[object, ...] = ()
        self.heard = heard  # When it last logged.
        self.arrivals: deque[float] = deque(maxlen=KEPT_ARRIVALS)
        self.may_stall = True
        self.patience: float | None = None


class Watch:
    """Trainings that were quiet when it `began` are no news until they log again."""

    def __init__(self, logs: Logs, on: Collection[str], stall_after: float | None, began: float) -> None:
        self.logs, self.on, self.stall_after, self.began = logs, on, stall_after, began
        self.told = Told(logs)
        self.passed_over = 0  # Findings in those trainings.
        self._followed: dict[str, _Followed] = {}
        self._first_look = True

    @property
    def count(self) -> int:
        return len(self._followed)

    def follow(self, reload_seconds: float) -> None:
        """Read what is logged from now on, in the background."""
        self.logs.pool.start(reload_seconds)

    def look(self) -> list[News]:
        view = by_training(self.logs)
        trainings = list(filter(is_followed, view.trainings()))
        # One that is missing from a listing may come back, and must not then count as new.
        self._followed |= {each.name: self._follow(view, each) for each in trainings}
        changed = [each for each in trainings if self._followed[each.name].version is not each.version]
        events = events_of(findings(view, [each.name for each in changed]).findings) if changed else []
        found = [news for event in events if (news := self._finding(view, event))]
        for training in changed:
            self._followed[training.name].version = training.version
            found += self._ending(view, training)
        for training in trainings:
            found += self._stall(view, training)
        self._first_look = False
        return found

    def _follow(self, view: TrainingLogs, training: Training) -> _Followed:
        followed = self._followed.get(training.name)
        if followed and followed.version is training.version:
            return followed
        now, size = time.time(), (training.points, training.last_step, training.times)
        if not followed:
            followed = _Followed(standing(view, training).updated)
            if self._first_look or now - training.updated > QUIET_SECONDS:
                silence = (self.began if self._first_look else now) - followed.heard
                followed.may_stall = not self._is_stall(view, training, followed, silence)
            else:
                followed.heard = now
        elif size != followed.size:
            if followed.may_stall:
                followed.arrivals.append(now - followed.heard)
            followed.heard, followed.may_stall, followed.patience = now, True, None
        followed.size = size
        return followed

    def _was_quiet(self, training: Training) -> bool:
        new_to_us = self._followed[training.name].version is None
        return new_to_us and self.began - training.updated > max(QUIET_SECONDS, self.stall_after or 0)

    def _finding(self, view: TrainingLogs, event: Event) -> News | None:
        first, training = event.first, view.training(event.first.run)
        last = max(each.last_step for each in (first, *event.others)) if first.kind == "spike" else first.step
        steps = sorted((first.step, max(last, first.last_step)))
        if first.kind not in self.on or any(
            (told.kind, told.job) == (first.kind, first.job)
            and (first.kind not in _EPISODES or (told.first <= steps[1] and steps[0] <= told.last))
            for told in self._records(training)
        ):
            return None
        self._record(training, first.kind, first.job, *steps)
        if self._was_quiet(training):
            self.passed_over += 1
            return None
        return of_finding(view, event)

    def _ending(self, view: TrainingLogs, training: Training) -> Iterator[News]:
        """A training that goes on after an ending can end again."""
        news = of_ending(view, training, standing(view, training))
        state = news.kind if news else "running"
        before = [told.kind for told in self._records(training) if told.kind in _STATES]
        if before[-1:] == [state]:
            return
        self._record(training, state)
        missed = bool(before) or not (self._first_look and self.told.is_new)
        if news and news.kind in self.on and missed and not self._was_quiet(training):
            yield news

    def _stall(self, view: TrainingLogs, training: Training) -> Iterator[News]:
        followed = self._followed[training.name]
        silence = time.time() - followed.heard
        if followed.may_stall and self._is_stall(view, training, followed, silence):
            followed.may_stall = False
            step, points = training.last_step or 0, training.points
            told = any(
                each.kind == "stalled" and (each.first, each.last) == (step, points)
                for each in self._records(training)
            )
            if "stalled" in self.on and not told and not of_ending(view, training, standing(view, training)):
                self._record(training, "stalled", 0, step, points)
                yield of_stall(view, training, silence)

    def _is_stall(self, view: TrainingLogs, training: Training, followed: _Followed, silence: float) -> bool:
        if self.stall_after or silence <= LEAST_SECONDS:
            return silence > (self.stall_after or LEAST_SECONDS)
        followed.patience = followed.patience or patience_with(view, training, followed.arrivals)
        return silence > followed.patience

    def _records(self, training: Training) -> list[Record]:
        return self.told.about(_identities(training))

    def _record(self, training: Training, kind: str, job: int = 0, first: int = 0, last: int = 0) -> None:
        try:
            self.told.add([Record(*_identities(training)[-1], kind, job, first, last)])
        except OSError as error:
            message = f"Cannot write it: {error.strerror}. A restart may tell events again."
            self.logs.report(Problem("", str(self.told.path), None, message))


def _identities(training: Training) -> list[tuple[str, float]]:
    """By its runs, as a training can gain runs and change its name."""
    return [(encodable(run.name), run.times[0] if run.times else _beginning(run)) for run in training.runs]


def _beginning(run: Run) -> float:
    """A table has no times, and each rerun overwrites it. Its first values tell the jobs apart."""
    firsts = [line.point(0) for tag in run.extents() for line in run.lines(tag)[:1] if line.count]
    step = min((point.step for point in firsts), default=0)
    return math.fsum(point.value for point in firsts if point.step == step and abs(point.value) < 1e300)
