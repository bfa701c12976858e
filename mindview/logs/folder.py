"""The logs that queries ask about: the one door to the loaders, the store and the files."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from mindview.cache import Cache, estimate_bytes
from mindview.errors import NotFound, NotReady
from mindview.loading.copies import local_copy
from mindview.loading.head_start import HeadStart
from mindview.loading.local import LocalSource
from mindview.loading.open_file import OpenFile
from mindview.loading.pool import LoaderPool
from mindview.loading.sources import Source
from mindview.loading.watcher import SummaryWatcher
from mindview.logs.payloads import log_of
from mindview.readers.formats import FORMATS, natural_key
from mindview.readers.framing import MAX_RECORD_BYTES
from mindview.readers.records import Item, Problem, SourceFile
from mindview.store.events_data import EventsData, Snapshot
from mindview.store.index import Index, index_folder
from mindview.store.run import Run
from mindview.store.workspace import Workspace

T = TypeVar("T")
Location = str | os.PathLike[str]

LISTING_WAIT_SECONDS = 30
RESULTS_BYTES = 64 << 20
MODELS_BYTES = 1 << 30


def open_sources(
    logdir: Location | Mapping[str, Location], *, follow_symlinks: bool = True, may_be_missing: bool = False
) -> dict[str, Source]:
    """Check a log folder, or several by name. Raises BadInput for one that does not exist, unless it may."""
    locations = logdir if isinstance(logdir, Mapping) else {"": logdir}
    return {
        prefix: _source(os.fspath(location), follow_symlinks, may_be_missing)
        for prefix, location in locations.items()
    }


def _source(location: str, follow_symlinks: bool, may_be_missing: bool) -> Source:
    if re.match(r"[\w+:]+://", location := location.removeprefix("file://")):
        from mindview.loading.remote import RemoteSource

        return RemoteSource(location).check()
    return LocalSource(location, follow_symlinks=follow_symlinks, may_be_missing=may_be_missing)


def location_of(sources: Mapping[str, Source]) -> str:
    return ",".join(
        f"{prefix}:{each.location}" if prefix else each.location for prefix, each in sources.items()
    )


class Logs:
    def __init__(
        self,
        sources: Mapping[str, Source],
        workspace: Workspace,
        *,
        title: str = "MindView",
        head_start: HeadStart | None = None,
    ) -> None:
        self.sources, self.workspace, self.title = sources, workspace, title
        self.location = location_of(sources)
        self.read_only = self.needs_token = False  # Set by a server, so that its page can say so.
        # Two caches, so that one large model cannot push out thousands of small results.
        self.results, self.models = Cache(RESULTS_BYTES), Cache(MODELS_BYTES)
        self.data = EventsData()
        index = Index(index_folder(workspace.cache, self.location))
        self.pool = LoaderPool(SummaryWatcher(sources), self.data, index, head_start)
        self._sorted: tuple[set[str], list[str]] = set(), []

    @classmethod
    def read(cls, logdir: Location | Mapping[str, Location], workspace: Location | None = None) -> "Logs":
        """Load everything once, with no server. `refresh` reads what was added since."""
        logs = cls(open_sources(logdir), Workspace.at(workspace))
        try:
            logs.refresh()
        except BaseException:
            logs.close()
            raise
        return logs

    def refresh(self) -> None:
        self.pool.refresh()

    def close(self) -> None:
        self.pool.close()

    def __enter__(self) -> "Logs":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait_until_listed(self) -> None:
        """Before the first listing, no name can be said to be unknown."""
        if not self.pool.listed.wait(LISTING_WAIT_SECONDS):
            raise NotReady(f"Still searching the log folder after {LISTING_WAIT_SECONDS} s. Ask again later.")

    def snapshot(self) -> Snapshot:
        self.pool.ask_for()
        return self.data.snapshot()

    def run(self, name: str) -> Run:
        return self.runs([name])[0]

    def runs(self, names: Iterable[str] = ()) -> list[Run]:
        """The named runs, which go to the front of the loading queue; with no names, all in natural order."""
        names = list(dict.fromkeys(names))
        if not all(map(self.data.get, names)):
            self.wait_until_listed()
        self.pool.ask_for(names)
        runs = self.snapshot().runs
        if not names:
            known, names = self._sorted
            if known != runs.keys():
                names = sorted(runs, key=natural_key)
                self._sorted = set(names), names
        try:
            return [runs[name] for name in names]
        except KeyError as error:
            raise NotFound(f"There is no run named {error.args[0]!r}.", "unknown_run") from None

    def remember(
        self, run: Run, key: Hashable, make: Callable[[], T], weigh: Callable[[T], int] = estimate_bytes
    ) -> T:
        """Keep a small result until the run's files change. A training is named as one of its runs is."""
        return self.results.get((run.name, type(run) is Run, key), make, version=run.version, weigh=weigh)

    def payload(self, item: Item, max_bytes: int = MAX_RECORD_BYTES) -> bytes:
        """An item's bytes from the log: a serialised Value, or a field of the event such as its graph."""
        return self.payloads([item], max_bytes)[0]

    def payloads(self, items: Sequence[Item], max_bytes: int = MAX_RECORD_BYTES) -> list[bytes]:
        """Of items in one log, which is opened and checked once."""
        with log_of(self.source_of(items[0].file), items[0]) as file:
            payload = FORMATS[file.listed.format].reader.payload
            return [payload(file, item, max_bytes) for item in items]

    def open(self, file: SourceFile) -> OpenFile:
        return OpenFile(self.source_of(file), file)

    def local_path(self, file: SourceFile) -> Path:
        """The file itself, or a copy of a remote one."""
        source = self.source_of(file)
        return local_copy(source, file, self.pool.index.folder) if source.remote else Path(file.path)

    def source_of(self, file: SourceFile) -> Source:
        holders = [source for source in self.sources.values() if file.path.startswith(source.location)]
        return max(holders, key=lambda source: len(source.location)) if holders[1:] else holders[0]

    def report(self, problem: Problem) -> None:
        self.data.report(problem)
