"""Apply the rules to the series of one run, and tell each event once."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

import numpy as np

from mindview.analysis.findings import context, non_finite, pace, spikes, trends
from mindview.analysis.findings.curve import MIN_BLOCK_POINTS, Curve, median
from mindview.analysis.findings.model import Event, Finding
from mindview.analysis.roles import LOSSES, Role, closest, words_of
from mindview.store.series import Points

MAX_CONTEXT_TAGS = 12  # How many other series are looked at for each event,
MAX_CONTEXT_PHRASES = 2  # and how many of them a message names.
_CONTEXT_ORDER = Role.RATE, Role.GRADIENT, *LOSSES, Role.SCORE, Role.OTHER


class Subject:
    """A run's series with their roles. `read` is called once for each tag, and again for a few."""

    def __init__(self, name: str, roles: Mapping[str, Role], read: Callable[[str], Points]) -> None:
        self.name, self.roles, self.read = name, roles, read
        self._kept: dict[str, Points] = {}

    def points(self, tag: str) -> Points:
        if tag not in self._kept:
            self._kept[tag] = self.read(tag)
        return self._kept[tag]

    def tags(self, role: Role) -> list[str]:
        return [tag for tag, its_role in self.roles.items() if its_role is role]

    def curve(self, tag: str) -> Curve | None:
        return _curve(self.points(tag))


def _curve(points: Points) -> Curve | None:
    if not (finite := np.isfinite(points.values)).all():
        points = points.take(finite)
    return Curve(points) if len(points.steps) >= MIN_BLOCK_POINTS else None


def examine(run: Subject, training_run: Subject | None = None) -> list[Finding]:
    """A run's findings in step order. A validation run is judged against its `training_run`."""
    with np.errstate(all="ignore"):
        return _Examination(run, training_run or run).findings()


class _Examination:
    def __init__(self, run: Subject, training_run: Subject) -> None:
        self.run, self.training_run = run, training_run
        rates = (training_run.points(tag) for tag in training_run.tags(Role.RATE))
        self.rate = next((points for points in rates if len(points.steps)), None)
        self.context = [tag for role in _CONTEXT_ORDER for tag in run.tags(role)][:MAX_CONTEXT_TAGS]
        self.events: list[tuple[str, Event]] = []
        self.extents: dict[str, tuple[int, int, int]] = {}  # First step, last step, points.
        self._moved: dict[tuple[str, str, int], str | None] = {}

    def findings(self) -> list[Finding]:
        broken: dict[str, Points] = {}
        for tag, role in self.run.roles.items():
            points = self.run.points(tag) if tag in self.context else self.run.read(tag)
            if not len(points.steps):
                continue
            self.extents[tag] = int(points.steps[0]), int(points.steps[-1]), len(points.steps)
            if not np.isfinite(points.values).all():
                broken[tag] = points
            if role in spikes.STRICTNESS and (curve := _curve(points)):
                self.events += ((tag, event) for event in self._events_of(tag, role, curve))
        self._drop_symptoms()
        self._add_non_finite(broken)
        if self.extents and self.training_run is self.run:
            clock = max(self.extents, key=lambda tag: (self.extents[tag][2], self.run.roles[tag] in LOSSES))
            if event := pace.slowdown(self.run.points(clock)):
                self.events.append((clock, event))
        self.events.sort(key=lambda pair: (pair[1].first, self.run.roles[pair[0]].value))
        return [self._finding(tag, event) for tag, event in self.events]

    def _events_of(self, tag: str, role: Role, curve: Curve) -> Iterator[Event]:
        if trend := role in LOSSES and self._trend(tag, role, curve):
            yield trend
        for spike in spikes.spikes(curve, role):
            end_of_a_rise = trend and trend.kind == "overfitting" and spike.last == trend.last
            if not end_of_a_rise and not self._scheduled(curve, spike):
                yield spike

    def _trend(self, tag: str, role: Role, curve: Curve) -> Event | None:
        rising = trends.divergence(curve, role, self.rate)
        excused = rising is not None and self._scheduled(curve, rising)
        if role is Role.VALIDATION:
            return self._validation_trend(tag, curve, None if excused else rising)
        if rising or role is Role.UNSTEADY:
            return None if excused else rising
        return self._plateau(tag, curve)

    def _plateau(self, tag: str, curve: Curve) -> Event | None:
        candidates = self.run.tags(Role.VALIDATION)
        validation = self.run.curve(closest(tag, candidates)) if candidates else None
        # Validation comes at the end of an epoch, so a loss that is logged no more often counts epochs.
        per_epoch = "epoch" in words_of(tag) or bool(validation and validation.count >= 0.9 * curve.count)
        confirmed = bool(validation and trends.level_throughout(validation))
        flat = trends.plateau(curve, per_epoch=per_epoch, confirmed=confirmed)
        return flat if flat and not self._learning_or_warming_up(tag) else None

    def _validation_trend(self, tag: str, curve: Curve, rising: Event | None) -> Event | None:
        """A validation loss that rises has diverged if the training loss has, and otherwise may overfit."""
        worse_than_untrained = curve.start
        if candidates := self.training_run.tags(Role.TRAINING):
            partner = closest(tag, candidates)
            if training := self.training_run.curve(partner):
                if trends.divergence(training, Role.TRAINING, self.rate):
                    return rising
                name = partner if self.training_run is self.run else f"{partner} of {self.training_run.name}"
                restarts = self.rate is not None and context.ever_restarted(self.rate)
                if event := trends.overfitting(curve, training, name, restarts=restarts):
                    return event
                worse_than_untrained += abs(curve.start)
        return rising if median(curve.tail(0)) > worse_than_untrained else None

    def _scheduled(self, curve: Curve, event: Event) -> bool:
        """A restart of the learning rate excuses a rise, unless it left the loss worse than at the start."""
        if self.rate is None or not context.rate_restarted(self.rate, event):
            return False
        during = curve.values[(curve.steps >= event.first) & (curve.steps <= event.last)]
        if event.kind == "spike" and len(during) == 2 and during[0] > 4 * abs(during[1]):
            return False  # A restart's effect fades over many steps.
        return bool(during.max() < max(curve.start, curve.peaks[: len(curve.peaks) // 10 + 1].max()))

    def _learning_or_warming_up(self, flat_tag: str) -> bool:
        if self.rate is not None and context.warming_up(self.rate):
            return True
        losses = self.run.tags(Role.TRAINING) + self.run.tags(Role.VALIDATION)
        curves = (self.run.curve(tag) for tag in losses[:MAX_CONTEXT_TAGS] if tag != flat_tag)
        return any(trends.clearly_fell(each) for each in curves if each)

    def _drop_symptoms(self) -> None:
        """Once a loss diverges, every series is wild: its spikes are part of the divergence."""
        onsets = [(tag, event.first) for tag, event in self.events if event.kind == "divergence"]
        if onsets:
            tag, onset = min(onsets, key=lambda pair: pair[1])
            onset -= self._stride(tag) * max(2, self.extents[tag][2] // 50)
            self.events = [pair for pair in self.events if pair[1].kind != "spike" or pair[1].last < onset]

    def _stride(self, tag: str) -> int:
        first, last, count = self.extents[tag]
        return max(1, (last - first) // max(1, count - 1))

    def _add_non_finite(self, broken: Mapping[str, Points]) -> None:
        found = non_finite.non_finite(broken, self.run.roles)
        if not found:
            return
        # A blow-up that overflows within a few points is one event, and so is a flat start that ends in NaN.
        leader = min(found, key=lambda tag: found[tag].first)
        onset = found[leader].first
        lead_up = self._stride(leader) * max(10, self.extents[leader][2] // 50)
        kept = []
        for tag, event in self.events:
            if tag in found and event.kind == "plateau" and found[tag].last - onset > onset - event.first:
                continue
            overflowed = event.first >= onset - lead_up and event.first <= found[leader].last
            if not (overflowed and event.kind in ("spike", "divergence")):
                kept.append((tag, event))
        self.events = kept + list(found.items())

    def _finding(self, tag: str, event: Event) -> Finding:
        phrases = islice(self._what_else_moved(tag, event), MAX_CONTEXT_PHRASES)
        meanwhile = " and ".join(phrases)
        message = f"{tag} {event.evidence}{'; meanwhile ' if meanwhile else ''}{meanwhile}."
        first, last, _ = self.extents[tag]
        margin = max((event.last - event.first) * (2 if event.kind == "spike" else 1), 40 * self._stride(tag))
        end = event.first if event.kind == "non_finite" else event.last
        if event.kind == "non_finite":
            margin = 40 * self._stride(tag)
        window = max(first, event.first - margin), min(last, end + margin)
        return Finding(self.run.name, tag, event.kind, event.first, message, *window)

    def _what_else_moved(self, subject: str, event: Event) -> Iterator[str]:
        for tag in self.context:
            if tag == subject or tag not in self.extents:
                continue
            key = tag, event.kind, event.first
            if key not in self._moved:
                self._moved[key] = self._movement(tag, event)
            if self._moved[key]:
                yield f"{tag} {self._moved[key]}"

    def _movement(self, tag: str, event: Event) -> str | None:
        if event.kind in ("overfitting", "slowdown"):
            return None
        if self.run.roles[tag] is Role.RATE:
            return context.rate_change(self.run.points(tag), event)
        if event.kind == "non_finite":
            event = event._replace(last=event.first)
        return None if event.kind == "plateau" else context.movement(self.run.points(tag), event)
