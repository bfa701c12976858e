"""Read and change what users save: notes, labels and hiding of runs, and named views."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from mindview.errors import BadInput
from mindview.logs.folder import Logs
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
    return NotesByRun(_saved(logs).notes())


def set_notes(
    logs: Logs,
    run: RunNames,
    text: Annotated[str, Meta(max_length=MAX_NOTE_CHARS)] | None = None,
    labels: Annotated[Sequence[Label], Meta(max_length=MAX_LABELS)] | None = None,
    hidden: bool | None = None,
    mark: Annotated[int, Meta(ge=0, le=MAX_MARK)] | None = None,
) -> NotesByRun:
    """Change the notes of the named runs. A field that is left out keeps its value."""
    logs.runs(run)  # Refuses an unknown run.
    if labels is not None:
        labels = tuple(dict.fromkeys(filter(None, map(str.strip, labels))))
    given = {"text": text, "labels": labels, "hidden": hidden, "mark": mark}
    changed = _saved(logs).change_notes(
        run, {key: value for key, value in given.items() if value is not None}
    )
    logs.data.touch()
    return NotesByRun(changed)


def delete_notes(logs: Logs, run: RunNames) -> NotesByRun:
    """Forget the notes of the named runs, even of runs whose logs are gone. Answers with those left."""
    saved = _saved(logs)
    if noted := saved.notes().keys() & set(run):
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


def _saved(logs: Logs) -> SavedData:
    return SavedData(logs.workspace.data, logs.location)
