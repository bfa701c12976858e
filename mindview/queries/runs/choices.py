"""Why a training's runs were joined, and what the user says instead: another label, a split or a join."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from mindview.analysis.trainings.joining import Joined
from mindview.errors import BadInput
from mindview.logs.folder import Logs
from mindview.queries.runs.trainings import TrainingLogs, TrainingSummary, by_training, standing, summary_of
from mindview.readers.formats import FORMATS
from mindview.store.saved import SavedData

MAX_LABEL_CHARS = 100


class TrainingSource(Struct, frozen=True):
    run: str
    writers: list[str]
    reason: str | None  # Why it belongs to the training.
    first_step: int | None
    last_step: int | None


class TrainingDetails(Struct, frozen=True):
    training: TrainingSummary
    evidence: str  # For its state.
    renamed: bool
    chosen: bool  # The user split or joined it.
    sources: list[TrainingSource]
    left_out: list[str]  # Placeholders and copies, in sentences.


def details(logs: Logs, run: str) -> TrainingDetails:
    """A training's state with the evidence, its runs and why they were joined, and what it leaves out."""
    view = _view(logs)
    training = view.training(run)
    choice = view.chosen(training)
    sources = [
        TrainingSource(
            each.name,
            [source.run.facts.title or FORMATS[source.format].title for source in each.sources],
            training.reasons.get(each.name),
            min((extent.first for extent in each.extents.values()), default=None),
            each.last_step if each.has_curves else None,
        )
        for each in training.members
    ]
    return TrainingDetails(
        summary_of(view, training),
        standing(view, training).evidence,
        bool(choice.label),
        bool(choice.training),
        sources,
        training.left_out(),
    )


def rename(logs: Logs, run: str, label: Annotated[str, Meta(max_length=MAX_LABEL_CHARS)]) -> TrainingDetails:
    """Give a training another label. An empty one restores its own."""
    first, *others = _view(logs).training(run).folders
    return _change(logs, {first: {"label": label.strip()}} | {name: {"label": ""} for name in others}, run)


def join(logs: Logs, run: Annotated[Sequence[str], Meta(min_length=2)]) -> TrainingDetails:
    """Make the named trainings one."""
    return _change(
        logs, _together([name for each in _view(logs).trainings(run) for name in each.folders]), run[0]
    )


def split(logs: Logs, run: Annotated[Sequence[str], Meta(min_length=1)]) -> TrainingDetails:
    """Take the named runs out of their training, as one training of their own. Answers with what is left."""
    view = _view(logs)
    leaving = [each.name for each in view.by_run.runs(run)]
    training, *others = view.trainings(leaving)
    staying = [name for name in training.folders if name not in leaving]
    if others or not staying:
        raise BadInput("Name some of the runs of one training, and not all of them.", "bad_parameter")
    changes = _together(leaving, label="") | _together(staying, label=view.chosen(training).label)
    return _change(logs, changes, staying[0])


def forget(logs: Logs, run: str) -> TrainingDetails:
    """Let MindView join these runs as it sees fit, with those that were split from them."""
    view = _view(logs)
    automatic = Joined(view.by_run.snapshot().runs, {}, view.settings_of)
    own = view.training(run).folders
    names = {name for each in own for name in automatic.trainings[automatic.owners[each]].folders}
    return _change(logs, {name: {"training": ""} for name in names}, own[0])


def _together(runs: Sequence[str], **fields: str) -> dict[str, dict[str, str]]:
    return dict.fromkeys(runs, {"training": uuid.uuid4().hex} | fields)


def _change(logs: Logs, changes: Mapping[str, Mapping[str, str]], run: str) -> TrainingDetails:
    SavedData(logs.workspace.data, logs.location).change_choices(changes)
    logs.data.touch()
    return details(logs, run)


def _view(logs: Logs) -> TrainingLogs:
    logs.wait_until_listed()
    return by_training(logs)
