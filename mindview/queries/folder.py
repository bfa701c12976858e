"""Open a log folder, and wait for its runs. `web` and `cli` get the handles that queries take here."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence

from mindview.errors import BadInput, NotFound, NotReady
from mindview.loading.head_start import HeadStart
from mindview.loading.other_process import in_other_process
from mindview.logs.folder import Location, Logs, location_of, open_sources
from mindview.logs.indexing import build_index
from mindview.readers.scanning import COMPILED
from mindview.store.index import index_folder
from mindview.store.run import Run
from mindview.store.workspace import Workspace

__all__ = ["COMPILED", "Location", "Logs", "Run", "Workspace", "build_index", "open_sources"]

LOADING_WAIT_SECONDS = 30


def open_after_fork(
    logdir: Location | Mapping[str, Location], workspace: Location | None, title: str, **options: bool
) -> Callable[[], Logs]:
    """Check the folder now, and give the function that opens it in the child of the next fork."""
    check = functools.partial(open_sources, logdir, **options)
    # A process that has made a connection cannot safely fork on macOS.
    sources = next(in_other_process(lambda: [check()]), None) if "://" in str(logdir) else check()
    if sources is None:
        raise BadInput("Checking the log folder failed.")
    place = Workspace.at(workspace)
    head_start = HeadStart(sources, index_folder(place.cache, location_of(sources)))
    return lambda: Logs(sources, place, title=title, head_start=head_start)


def loaded_run(logs: Logs, name: str) -> Run | None:
    try:
        return loaded_runs(logs, [name])[0]
    except NotFound:
        return None


def loaded_runs(logs: Logs, names: Sequence[str] = ()) -> list[Run]:
    """The named runs, or all, once they have been read: for answers that cannot say that they are partial."""
    deadline = time.monotonic() + LOADING_WAIT_SECONDS
    while True:
        listed = logs.pool.listed.is_set()
        runs = logs.runs(names)
        unread = [run.name for run in runs if run.state != "CACHED"]
        if not unread and (names or listed):
            return runs
        if time.monotonic() > deadline:
            what = f"the run {unread[0]!r}" if unread else "the log folder"
            raise NotReady(f"Still reading {what} after {LOADING_WAIT_SECONDS} s. Ask again later.")
        time.sleep(0.02)
