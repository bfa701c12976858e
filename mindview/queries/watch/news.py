"""Each training's findings, silence and ending, under the names that were logged."""

import time
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from mindview.analysis.findings.model import Kind
from mindview.analysis.findings.stalls import patience
from mindview.analysis.roles import is_validation
from mindview.analysis.trainings.state import Standing
from mindview.analysis.trainings.training import Training
from mindview.logs.folder import Logs
from mindview.queries.findings.events import Event, events_of
from mindview.queries.findings.findings import findings
from mindview.queries.runs.trainings import TrainingLogs, by_training, standing
from mindview.store.lines import main_line
from mindview.wording import duration

NewsKind = Literal[Kind, "stalled", "finished", "failed"]
KINDS: tuple[NewsKind, ...] = get_args(NewsKind)
StallAfter = Annotated[float, Meta(gt=0, description="Seconds. By default, judged from each run's pace.")]
PACE_POINTS = 250_000


class News(Struct, frozen=True):
    kind: NewsKind
    run: str
    tag: str | None
    step: int | None
    message: str
    label: str  # Of its training.
    checkpoint: str | None = None


class NewsList(Struct, frozen=True):
    events: list[News]


def news(logs: Logs, on: Sequence[NewsKind] = (), stall_after: StallAfter | None = None) -> NewsList:
    """The events of `mindview watch` that hold now, whether or not they have been told."""
    view = by_training(logs)
    found = [of_finding(view, event) for event in events_of(findings(view).findings)]
    for training in filter(is_followed, view.trainings()):
        now = standing(view, training)
        if ending := of_ending(view, training, now):
            found.append(ending)
        elif (silence := time.time() - now.updated) > (stall_after or patience_with(view, training)):
            found.append(of_stall(view, training, silence))
    return NewsList([each for each in found if not on or each.kind in on])


def is_followed(training: Training) -> bool:
    """A job can fail before its first point."""
    return training.state == "CACHED" and bool(training.points or training.facts.state)


def of_finding(view: TrainingLogs, event: Event) -> News:
    first, training = event.first, view.training(event.first.run)
    run, tag = training.origin(first.tag, first.step, first.wall_time)
    return News(
        first.kind, run, tag, first.step, event.message, view.label(training), first.checkpoint or None
    )


def of_ending(view: TrainingLogs, training: Training, now: Standing) -> News | None:
    if now.state != "finished" and now.state != "failed":
        return None
    message = f"The training {now.state}{_at(now.last_step)}. {now.evidence}"
    return News(now.state, _latest_run(training), None, now.last_step, message, view.label(training))


def of_stall(view: TrainingLogs, training: Training, seconds: float) -> News:
    step = training.last_step
    message = (
        f"Nothing has been logged for {duration(seconds)}: the training hangs{_at(step)}, "
        "or it ended without saying so."
    )
    return News("stalled", _latest_run(training), None, step, message, view.label(training))


def patience_with(view: TrainingLogs, training: Training, arrivals: Sequence[float] = ()) -> float:
    """How many seconds of silence are a stall."""
    if not training.curves:
        return float("inf")
    line = main_line(training.lines(_densest(training)))
    times = line.read(max(0, line.count - PACE_POINTS)).wall_times
    resumes, evaluated = max(len(line.files) - 1, len(line.resumes)), any(map(is_validation, training.curves))
    return patience(times, arrivals, resumes=resumes, evaluated=evaluated)


def _densest(training: Training) -> str:
    return max(training.curves, key=lambda tag: training.curves[tag].points)


def _latest_run(training: Training) -> str:
    return training.origin(_densest(training))[0] if training.curves else training.folders[-1]


def _at(step: int | None) -> str:
    return "" if step is None else f" at step {step:,}"
