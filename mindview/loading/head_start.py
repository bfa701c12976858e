"""Put a second core to work on local log folders, while the server is still importing modules.

In the server's worker, each of a search's system calls would have to win the GIL back. Small runs take
Python's time, which threads cannot share either, so a part of them is indexed here.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from mindview.loading.other_process import OtherProcess, detach
from mindview.loading.run_loader import RunLoader
from mindview.loading.saver import Saver
from mindview.loading.search import Search
from mindview.loading.sources import Source
from mindview.loading.watcher import FoundRun, newest_first
from mindview.store.index import Index

SEARCH_SECONDS = 0.7  # Then the worker shows what has been found, and searches on.
MIN_SHARED_RUNS = 500
SHARE = 0.6  # Of the small runs. It must be done before the worker, which starts with the newest, gets there.
RUNS_PER_WRITE = 100


class HeadStart:
    """The first process to ask gets the searches. A worker that replaces it makes its own."""

    def __init__(self, sources: Mapping[str, Source], index_folder: Path) -> None:
        self._process = OtherProcess(functools.partial(_search, sources, index_folder))
        self._is_indexing = False

    def searches(self) -> dict[str, Search]:
        searches, self._is_indexing = self._process.result() or ({}, False)
        return searches

    def has_indexed(self) -> bool:
        """Waits until that is done."""
        self._process.wait()
        return self._is_indexing


def _search(sources: Mapping[str, Source], index_folder: Path) -> tuple[dict[str, Search], bool]:
    for output in 1, 2:  # Should a disk hang, whoever reads the server's output must not wait for us.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    searches = {prefix: Search(source) for prefix, source in sources.items() if not source.remote}
    for search in searches.values():
        search.look(SEARCH_SECONDS)
        search.source.shared.clear()
    is_indexing = (
        sum(len(search.runs) for search in searches.values()) >= MIN_SHARED_RUNS
        and (os.cpu_count() or 1) > 1
        and (index := Index(index_folder)).size() == 0
    )
    if is_indexing:
        detach(functools.partial(_index_oldest, list(searches.values()), index))
    return searches, is_indexing


def _index_oldest(searches: Sequence[Search], index: Index) -> None:
    found = (
        FoundRun(name, search.source, files) for search in searches for name, files in search.runs.items()
    )
    small = newest_first(run for run in found if run.is_small and not run.files[0].part)
    oldest, saver = small[::-1][: int(SHARE * len(small))], Saver(index)
    for start in range(0, len(oldest), RUNS_PER_WRITE):
        batch = oldest[start : start + RUNS_PER_WRITE]
        saver.save([RunLoader(run, {}, index, lambda _: None).load() for run in batch])
