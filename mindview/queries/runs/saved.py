"""Read and change what users save: notes, labels and hiding of runs, and named views."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from mindview.errors import BadInput
from mindview.logs.folder import Logs
from mindview.queries.runs.trainings import TrainingLogs, by_training
from mindview.readers.formats import natural_key
from mindview.store.saved import NO_NOTES, Notes, SavedData, SavedView

MAX_NOTE_CHARS = 10_000
MAX_LABELS = 32
MAX_LABEL_CHARS = 64
MAX_MARK = 10
MAX_VIEW_NAME_CHARS = 100
MAX_VIEW_QUERY_CHARS = 100_000

RunNames = Annotated[Sequence[str], Meta(min_length=1)]
Label = Annotated[str, Meta(max_length=MAX_LABEL_CHARS)]


class NotesByRun(Struct, frozen=True):
    notes: dict[str, Notes]


class SavedViews(Struct, frozen=True):
    views: list[SavedView]


def notes(logs: Logs) -> NotesByRun:
    """The text, labels, hidden flag and mark of every run that has any."""
    found = _saved(logs).notes()
    if not isinstance(logs, TrainingLogs):
        return NotesByRun(found)
    owners, gathered = by_training(logs).joined.owners, defaultdict(list)
    for name in sorted(found, key=natural_key):
        gathered[owners.get(name, name)].append(found[name])
    return NotesByRun({name: _merged(each) for name, each in gathered.items()})


def _merged(notes: Sequence[Notes]) -> Notes:
    return Notes(
        "\n\n".join(dict.fromkeys(each.text for each in notes if each.text)),
        tuple(dict.fromkeys(label for each in notes for label in each.labels)),
        any(each.hidden for each in notes),
        max(each.mark for each in notes),
    )


def set_notes(
    logs: Logs,
    run: RunNames,
    text: Annotated[str, Meta(max_length=MAX_NOTE_CHARS)] | None = None,
    labels: Annotated[Sequence[Label], Meta(max_length=MAX_LABELS)] | None = None,
    hidden: bool | None = None,
    mark: Annotated[int, Meta(ge=0, le=MAX_MARK)] | None = None,
) -> NotesByRun:
    """Change the notes of the named runs. A field that is left out keeps its value."""
    names = [each.name for each in logs.runs(run)]
    if labels is not None:
        labels = tuple(dict.fromkeys(filter(None, map(str.strip, labels))))
    given = {"text": text, "labels": labels, "hidden": hidden, "mark": mark}
    changes = {key: value for key, value in given.items() if value is not None}
    saved = _saved(logs)
    saved.change_notes(names, changes)
    # The new value was made from the merged one, and takes the place of its parts.
    if others := _with_their_runs(logs, names).difference(names):
        saved.change_notes(others, {key: getattr(NO_NOTES, key) for key in changes})
    logs.data.touch()
    now = notes(logs).notes
    return NotesByRun({name: now.get(name, NO_NOTES) for name in names})


def delete_notes(logs: Logs, run: RunNames) -> NotesByRun:
    """Forget the notes of the named runs, even of runs whose logs are gone. Answers with those left."""
    saved = _saved(logs)
    if noted := saved.notes().keys() & _with_their_runs(logs, run):
        saved.change_notes(noted, structs.asdict(NO_NOTES))
        logs.data.touch()
    return notes(logs)


def views(logs: Logs) -> SavedViews:
    """The saved views of this log folder, by name."""
    return SavedViews(sorted(_saved(logs).views(), key=lambda view: natural_key(view.name.casefold())))


def save_view(
    logs: Logs,
    name: Annotated[str, Meta(min_length=1, max_length=MAX_VIEW_NAME_CHARS)],
    query: Annotated[str, Meta(max_length=MAX_VIEW_QUERY_CHARS)],
) -> SavedView:
    """Save the page's query string under a name, in place of any view of that name."""
    if not name.strip():
        raise BadInput("A saved view needs a name.", "bad_parameter")
    view = _saved(logs).save_view(name.strip(), query.removeprefix("?"))
    logs.data.touch()
    return view


def delete_view(logs: Logs, name: str) -> SavedViews:
    """Delete a saved view. Answers with those left."""
    _saved(logs).delete_view(name)
    logs.data.touch()
    return views(logs)


def _with_their_runs(logs: Logs, names: Sequence[str]) -> set[str]:
    known = by_training(logs).joined.trainings if isinstance(logs, TrainingLogs) else {}
    return {*names, *(run for name in names if name in known for run in known[name].folders)}


def _saved(logs: Logs) -> SavedData:
    return SavedData(logs.workspace.data, logs.location)
