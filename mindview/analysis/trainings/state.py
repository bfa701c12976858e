"""Tell whether a training is running, finished, failed or stopped, and how far it has come."""

import bisect
import math
import re
from typing import Literal, NamedTuple

from msgspec import Struct

from mindview.analysis.trainings.settings import PLANNED, PLANNED_EPOCHS, PLANNED_STEPS, planned
from mindview.analysis.trainings.sources import Extent
from mindview.analysis.trainings.training import Training
from mindview.readers.settings import Settings
from mindview.store.lines import main_line
from mindview.store.run import Run

State = Literal["running", "finished", "failed", "stopped"]

QUIET_SECONDS = 600  # A training is stopped after this long with no point,
QUIET_INTERVALS = 3  # or after this many of its own intervals, if that is longer.

_EPOCH_TAGS = "epoch", "train/epoch"
_TRAINER_TOTALS = "train/train_runtime", "train_runtime"
_KERAS_TAG = re.compile("(train/)?epoch_")


class Ending(NamedTuple):
    state: State
    evidence: str


class Course(Struct, frozen=True, gc=False):
    """What the logs say. The state of a training with no ending depends on the clock as well."""

    ending: Ending | None
    last_step: int | None
    updated: float
    quiet_seconds: float
    progress: float | None
    seconds_left: float | None


class Standing(Struct, frozen=True, gc=False):
    state: State
    evidence: str
    last_step: int | None
    updated: float  # When its last point was logged.
    progress: float | None  # From 0 to 1, where the planned length is known.
    seconds_left: float | None  # After the last point, while it runs.


def standing_at(course: Course, now: float) -> Standing:
    if course.ending:
        state, evidence = course.ending
    elif now - course.updated <= course.quiet_seconds:
        state, evidence = "running", f"It has logged in the last {course.quiet_seconds / 60:,.0f} minutes."
    else:
        state, evidence = "stopped", "It no longer logs, and nothing in its files says that it finished."
    left = course.seconds_left if state == "running" else None
    return Standing(state, evidence, course.last_step, course.updated, course.progress, left)


def course_of(training: Training, settings: Settings, recorded: Ending | None) -> Course:
    """`recorded` is an ending that was found in records which only a query can decode."""
    members = training.members
    latest = max(members, key=lambda each: (each.has_curves, each.times[1])) if members[1:] else members[0]
    # A copy of a log is newer than its points, and a file is never older than they are.
    updated = min(max([each.times[1] for each in members]) or math.inf, training.updated)
    began, ended = latest.times if latest.times[1] else _file_times(latest.run)
    interval = (ended - began) / max(1, latest.pace[1].points - 1)
    progress, reached = _progress(training, settings, latest.pace[1])
    left = None
    if progress and latest.last_step > latest.start and ended > began:
        seconds_a_step = (ended - began) / (latest.last_step - latest.start)
        left = seconds_a_step * latest.last_step * (1 - progress) / progress
    ending = _exit(training) or recorded or _totals(training) or reached
    quiet = max(QUIET_SECONDS, QUIET_INTERVALS * interval)
    return Course(ending, training.last_step, updated, quiet, progress, left)


def _file_times(run: Run) -> tuple[float, float]:
    """Ultralytics logs no times, but saves its settings once, as it starts."""
    saved = [file.mtime_ns / 1e9 for file in run.files if file.name in ("args.yaml", "opt.yaml")]
    return min([*saved, run.updated]), run.updated


def _exit(training: Training) -> Ending | None:
    """Only a writer's latest part counts, and not if another writer's resume went on after it."""
    for strand in training.strands if [run for run in training.runs if run.facts.state] else ():
        run, shown = strand.parts[-1].run, training.strands[0]
        if run.facts.state and run.facts.state != "running":
            last = max((each.last for each in strand.extents.values()), default=math.inf)
            if len(shown.parts) <= len(strand.parts) or last >= (training.last_step or 0):
                return Ending(run.facts.state, f"The log in `{run.name}` records that it {run.facts.state}.")
    return None


def _totals(training: Training) -> Ending | None:
    for tag in _TRAINER_TOTALS:
        if tag in training.curves and training.curves[tag].last == training.last_step:
            return Ending("finished", f"The Trainer logged its closing totals, such as `{tag}`.")
    return None


def _progress(training: Training, settings: Settings, pace: Extent) -> tuple[float | None, Ending | None]:
    """Steps and epochs may count from 0 or from 1."""
    if (PLANNED.isdisjoint(settings) and not training.facts.planned_steps) or (
        step := training.last_step
    ) is None:
        return None, None
    curves = training.curves
    if (axis := training.facts.axes.get("*")) in curves and axis:
        step = int(_last_value(training, axis))
    steps = planned(settings, PLANNED_STEPS) or (
        ("its log", training.facts.planned_steps) if training.facts.planned_steps else None
    )
    epochs = planned(settings, PLANNED_EPOCHS)
    if not steps and epochs and _KERAS_TAG.match(next(iter(curves))) and pace.interval == 1:
        steps = epochs
    if steps:
        name, length = steps
        # An agent's loop ends with its last whole batch, below the total.
        short = pace.interval if name.endswith("total_timesteps") else 0
        began = max(curves.values(), key=lambda each: each.points).first  # Before any resume.
        from_zero = pace.first % max(1, round(pace.interval)) != 0 or began == 0
        if step + max(short, from_zero) >= length:
            return 1, Ending("finished", f"It reached step {step:,}, and {name} planned {length:,.0f}.")
        return max(0, step / length), None
    tag = next((tag for tag in _EPOCH_TAGS if tag in curves), None)
    if not epochs or not tag:
        return None, None
    name, length = epochs
    first, epoch = main_line(training.lines(tag)).read(0, 1).values[0], _last_value(training, tag)
    done = epoch if first % 1 or epoch % 1 else _epochs_done(training, tag, epoch, from_one=bool(first == 1))
    if done >= length:
        return 1, Ending("finished", f"It completed the {length:g} epochs that {name} planned.")
    return (done / length if done > 0 else None), None


def _last_value(training: Training, tag: str) -> float:
    last = main_line(training.lines(tag)).stats.last
    return last.value if last and abs(last.value) < 2**63 else 0


def _epochs_done(training: Training, tag: str, epoch: float, *, from_one: bool) -> float:
    """A whole number says which epoch is under way. It is over once it is as long as the others."""
    line, before = main_line(training.lines(tag)), epoch - from_one
    start = bisect.bisect_left(range(line.count), epoch, key=lambda at: line.read(at, at + 1).values[0])
    if not start or before < 1:
        return before
    ended = int(line.read(start - 1, start).steps[0])
    return before + min(1, (line.last_step - ended) * before / (ended + (not from_one)) if ended > 0 else 0)
