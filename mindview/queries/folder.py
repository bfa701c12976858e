"""Open a log folder, and wait for its runs. `web` and `cli` get the handles that queries take here."""

import time
from collections.abc import Callable, Mapping

from mindview.errors import NotFound
from mindview.loading import head_start
from mindview.logs.folder import Location, Logs, open_sources
from mindview.logs.indexing import build_index
from mindview.readers.scanning import COMPILED
from mindview.store.run import Run
from mindview.store.workspace import Workspace

__all__ = ["COMPILED", "Location", "Logs", "Run", "Workspace", "build_index", "open_sources"]

LOADING_WAIT_SECONDS = 30


def open_after_fork(
    logdir: Location | Mapping[str, Location], workspace: Location | None, title: str, **options: bool
) -> Callable[[], Logs]:
    """Check the folder now, and give the function that opens it in the child of the next fork."""
    sources = open_sources(logdir, **options)
    searches = head_start.start(sources)
    return lambda: Logs(sources, Workspace.at(workspace), title=title, head_start=searches)


def loaded_run(logs: Logs, name: str) -> Run | None:
    """A run, once it has been read: for callers that cannot say that an answer is partial."""
    try:
        _wait_until(lambda: logs.run(name).state == "CACHED")
        return logs.run(name)
    except NotFound:
        return None


def loaded_runs(logs: Logs) -> list[Run]:
    _wait_until(lambda: not logs.snapshot().loading)
    return logs.runs()


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + LOADING_WAIT_SECONDS
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
