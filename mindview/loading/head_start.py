"""Put a second core to work on local log folders, while the server is still importing modules.

In the server's worker, each of a search's system calls would have to win the GIL back, and so would reading
a run. So another process searches, and then fills an empty index from the oldest run on. The worker starts
with the newest, and each takes from the index what the other has read.
"""

import functools
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mindview.loading.other_process import OtherProcess, detach
from mindview.loading.run_loader import RunLoader
from mindview.loading.saver import Saver
from mindview.loading.schedule import BATCH_SECONDS
from mindview.loading.search import Search
from mindview.loading.sources import Source
from mindview.loading.watcher import FoundRun, newest_first
from mindview.store.chunks import LogState
from mindview.store.index import Index

SEARCH_SECONDS = 0.7  # Then the worker shows what has been found, and searches on.
# Where the two meet, both read a run. That must be quick, and leave few dead bytes in the index.
MIN_SHARED_RUNS = 20
MAX_SHARED_RUN_BYTES = 32 << 20


class HeadStart:
    """The first process to ask gets the searches. A worker that replaces it makes its own."""

    def __init__(self, sources: Mapping[str, Source], index_folder: Path) -> None:
        def search() -> dict[str, Search]:
            os.close(self._heard)
            return _search(sources, index_folder, told)

        self._heard, told = os.pipe()
        self._process = OtherProcess(search)
        os.close(told)

    def searches(self) -> dict[str, Search]:
        return self._process.result() or {}

    def saves(self) -> Iterator[bytes]:
        """Yields whenever the other process has added to the index, until it ends."""
        with open(self._heard, "rb", buffering=0) as pipe:
            yield from iter(functools.partial(pipe.read, 4096), b"")


def _search(sources: Mapping[str, Source], index_folder: Path, told: int) -> dict[str, Search]:
    for output in 1, 2:  # Should a disk hang, whoever reads the server's output must not wait for us.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    searches = {prefix: Search(source) for prefix, source in sources.items() if not source.remote}
    for search in searches.values():
        search.look(SEARCH_SECONDS)
        search.source.shared.clear()
    if (
        sum(len(search.runs) for search in searches.values()) >= MIN_SHARED_RUNS
        and (os.cpu_count() or 1) > 1
        and (index := Index(index_folder)).size() == 0
        and not index.failure
    ):
        detach(functools.partial(_index_oldest, list(searches.values()), index, told))
    return searches


def _index_oldest(searches: Sequence[Search], index: Index, told: int) -> None:
    found = (
        FoundRun(name, search.source, files) for search in searches for name, files in search.runs.items()
    )
    left = newest_first(run for run in found if run.size <= MAX_SHARED_RUN_BYTES and not run.files[0].part)
    saver = Saver(index)
    while left and not index.failure:
        due, batch = time.monotonic() + BATCH_SECONDS, list[LogState]()
        while left and (not batch or time.monotonic() < due):
            run = left.pop()
            if not all(file.key in saver.saved for file in run.files):
                batch += RunLoader(run, {}, index, lambda _: None).read_logs()
        saver.save_logs(batch)
        os.write(told, b".")  # Once the server has gone, this fails, and so ends the process.
        saver.catch_up()
