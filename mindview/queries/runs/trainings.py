"""A log folder's trainings, and the view of it in which every query takes them for runs."""

import threading
import time
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from mindview.analysis.trainings.joining import Joined
from mindview.analysis.trainings.labels import Naming, labels_of
from mindview.analysis.trainings.state import Course, Ending, Standing, State, course_of, standing_at
from mindview.analysis.trainings.training import Training
from mindview.errors import MindViewError, NotFound
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs.hparams import NOTHING, Logged, logged
from mindview.queries.runs.results import SMALL_BYTES
from mindview.readers.formats import natural_key
from mindview.readers.records import Problem
from mindview.readers.settings import Settings
from mindview.store.events_data import Snapshot
from mindview.store.run import CacheState, Run
from mindview.store.saved import Choice, SavedData
from mindview.store.saved_database import FILE_NAME
from mindview.wording import encodable

T = TypeVar("T")

JOINED_BYTES = 2000  # For each run, apart from the run itself.


class TrainingSummary(Struct, frozen=True, gc=False):
    name: str
    label: str
    folders: list[str]
    format: str
    kinds: list[str]
    cache_state: CacheState
    state: State
    started: float
    updated: float  # When its last point was logged.
    last_step: int | None
    progress: Float | None  # From 0 to 1, where the planned length is known.
    seconds_left: Float | None
    resumes: list[int]  # The first step of each part that took over in a new folder.
    hparams: dict[str, Float | str | bool]
    metrics: dict[str, Float]  # Those that were reported once, and are no curve.


class TrainingList(Struct, frozen=True):
    trainings: list[TrainingSummary]


class TrainingLogs(Logs):
    """The same open folder, whose runs are its trainings. What it adds to `Logs` is of one revision."""

    def __init__(self, logs: Logs, snapshot: Snapshot, previous: "TrainingLogs | None") -> None:
        vars(self).update(vars(logs))
        self.by_run: Logs = logs
        try:
            self.choices = SavedData(logs.workspace.data, logs.location).choices()
        except MindViewError as error:  # The curves must still show.
            self.choices = {}
            logs.report(Problem("", FILE_NAME, None, str(error)))
        chosen = {run: choice.training for run, choice in self.choices.items() if choice.training}
        self.joined: Joined = Joined(
            snapshot.runs, chosen, self.settings_of, previous.joined if previous else None
        )
        self._snapshot = replace(snapshot, runs=self.joined.trainings)
        self._labelled: tuple[list[Naming], dict[str, str]] = previous._labelled if previous else ([], {})
        same = previous and previous.joined.trainings.keys() == self.joined.trainings.keys()
        self._names: list[str] = (
            previous._names
            if previous and same
            else sorted(self.joined.trainings, key=lambda name: (natural_key(name), name))
        )

    def snapshot(self) -> Snapshot:
        return by_training(self)._snapshot

    def runs(self, names: Iterable[str] = ()) -> list[Run]:
        if names := list(names):
            self.wait_until_listed()
        return list(by_training(self).trainings(names))

    def training(self, name: str) -> Training:
        """By its own name, or that of any of its runs."""
        if training := self.joined.trainings.get(self.joined.owners.get(name, name)):
            return training
        raise NotFound(f"There is no run named {name!r}.", "unknown_run")

    def trainings(self, names: Iterable[str] = ()) -> list[Training]:
        """The named ones, which go to the front of the loading queue; with no names, all in natural order."""
        named = list(dict.fromkeys(map(self.training, names)))
        if named and self._snapshot.loading:
            self.pool.ask_for([name for each in named for name in each.folders])
        return named or [self.joined.trainings[name] for name in self._names]

    def settings_of(self, run: Run) -> Settings:
        return _logged(self.by_run, run).hparams

    def label(self, run: Run) -> str:
        training = self.training(run.name)
        return (self.choices and self.chosen(training).label) or self._labels[training.name]

    def chosen(self, training: Training) -> Choice:
        choices = [self.choices[name] for name in training.folders if name in self.choices]
        return Choice(*(next(filter(None, texts), "") for texts in zip(*map(astuple, choices), strict=True)))

    @cached_property
    def _labels(self) -> Mapping[str, str]:
        top = PurePosixPath(self.sources[""].location).name if "" in self.sources else ""
        namings = [_naming(each, _logged(self, each), top) for each in self.trainings()]
        if namings != self._labelled[0]:
            self._labelled = namings, labels_of(namings)
        return self._labelled[1]


class _Latest:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.view: TrainingLogs | None = None


def by_training(logs: Logs) -> TrainingLogs:
    logs = logs.by_run if isinstance(logs, TrainingLogs) else logs
    latest = logs.models.get(_Latest, _Latest, weigh=lambda _: 0)
    with latest.lock:
        snapshot = logs.snapshot()
        if not latest.view or latest.view._snapshot.revision != snapshot.revision:
            latest.view = TrainingLogs(logs, snapshot, latest.view)
            logs.models.resize(_Latest, JOINED_BYTES * len(snapshot.runs))
        return latest.view


def trainings(logs: Logs) -> TrainingList:
    """Every training, with its label, runs, state, progress and settings. No curve is read for this."""
    view = by_training(logs)
    return TrainingList([summary_of(view, each) for each in view.trainings()])


def summary_of(view: TrainingLogs, training: Training) -> TrainingSummary:
    own, now = _logged(view, training), standing(view, training)
    return TrainingSummary(
        training.name,
        view.label(training),
        training.folders,
        training.format,
        sorted(training.kinds),
        training.state,
        now.state,
        training.started,
        now.updated,
        now.last_step,
        now.progress,
        now.seconds_left,
        training.resumes,
        own.hparams,
        own.metrics,
    )


def standing(view: Logs, training: Training) -> Standing:
    """Its state, the evidence for that, and how far it has come."""

    def work_out() -> Course:
        return course_of(training, _logged(view, training).hparams, _recorded(view, training))

    return standing_at(view.remember(training, standing, work_out, lambda _: SMALL_BYTES), time.time())


def _recorded(logs: Logs, training: Training) -> Ending | None:
    """An ending counts only if no point came after it. A script that reports each epoch has many."""
    records = [(run, own) for run in training.runs if (own := _logged(logs, run)).status or own.has_lineage]
    if not records:
        return None
    last = max((each.times[1] for each in training.members if each.has_curves), default=0)
    ends = [(run, own) for run, own in records if own.status in ("success", "failure")]
    if len(ends) == 1 and (own := ends[0][1]).ended >= last:
        state: State = "finished" if own.status == "success" else "failed"
        return Ending(state, f"`{ends[0][0].name}` logged a session's {own.status} after the last point.")
    for run, own in records:
        if own.has_lineage and run.items("", "train_lineage")[-1].wall_time >= last - 1:
            return Ending("finished", "MindSpore wrote its lineage, which it does when a training ends.")
    return None


def _logged(logs: Logs, run: Run) -> Logged:
    try:
        return logged(logs, run)
    except MindViewError:  # A file changed under us. The next poll brings a new run.
        return NOTHING


def _naming(training: Training, own: Logged, top: str) -> Naming:
    """`top` is the name of the log folder itself, or of the one file that was opened."""
    facts, named = training.facts, str(own.hparams.get("run_name", ""))
    # Unless the user gave one, the Trainer's `run_name` is its output folder, which the path may say better.
    if named == own.hparams.get("output_dir"):
        named = "" if (folder := PurePosixPath(named).name) in training.name.split("/") else folder
    given = facts.name or (named if named != "None" else None)
    overrides = facts.details.get("overrides")
    if training.name == "." and not (given or overrides):
        given = encodable(top)
    return Naming(training.name, given, overrides, own.hparams)
