"""Put a second core to work on local log folders, while the server is still importing modules.

In the server's worker, each of a search's system calls would have to win the GIL back, and so would reading
a run. So another process searches, and then fills an empty index from the oldest run on. The worker starts
with the newest, and each takes from the index what the other has read. Of a few runs, it begins the largest.
A long search sends its first runs ahead, for the worker to read meanwhile.
"""

import contextlib
import functools
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from mindview.loading.log_file import read_whole
from mindview.loading.open_file import OpenFile
from mindview.loading.other_process import in_other_process
from mindview.loading.run_loader import RunLoader, Stopped
from mindview.loading.saver import Saver
from mindview.loading.schedule import BATCH_SECONDS
from mindview.loading.search import Search
from mindview.loading.sources import Source
from mindview.loading.watcher import FoundRun, RunsByPrefix, named, newest_first, runs_of
from mindview.readers.formats import FORMATS
from mindview.store.chunks import LogState
from mindview.store.index import Index
from mindview.store.run import Run

AHEAD_SECONDS = 0.14  # By then the worker is about to have time for runs.
SEARCH_SECONDS = 0.6  # After so much more, the worker shows what has been found, and searches on.
# Where the two meet, both read a run. That must be quick, and leave few dead bytes in the index.
MIN_SHARED_RUNS = 20
MAX_SHARED_RUN_BYTES = 32 << 20
CLAIM_SECONDS = 2  # The worker waits no longer for a run that the other process has begun.

Searches = dict[str, Search]


class HeadStart:
    """The first process to ask gets the searches. A worker that replaces it makes its own."""

    def __init__(self, sources: Mapping[str, Source], index_folder: Path) -> None:
        self._news = in_other_process(functools.partial(_search_and_index, sources, index_folder))

    def searches(self, begin: Callable[[RunsByPrefix], None]) -> tuple[Searches, str | None]:
        """If they could be handed over. The run that is named is being read, until `saves` ends."""
        while isinstance(news := next(self._news, None), bytes):
            begin(msgpack.decode(news, type=RunsByPrefix))
        return news if isinstance(news, tuple) else ({}, None)

    def saves(self) -> Iterator[list[str]]:
        """After the searches, the names of runs as the other process adds them to the index."""
        return self._news


def _search_and_index(sources: Mapping[str, Source], index_folder: Path) -> Iterator[Any]:
    for output in 1, 2:  # Should a disk hang, whoever reads the server's output must not wait for us.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    searches = {prefix: Search(source) for prefix, source in sources.items() if not source.remote}
    for search in searches.values():
        search.look(AHEAD_SECONDS)
    index = Index(index_folder)
    can_help = (os.cpu_count() or 1) > 1 and index.size() == 0  # Before the worker adds to it.
    unfinished = [search for search in searches.values() if not search.is_complete()]
    if unfinished and _are_many(searches):
        yield msgpack.encode(runs_of(searches))
    for search in unfinished:
        search.look(SEARCH_SECONDS)
    for search in searches.values():
        search.source.shared.clear()
    runs = named(runs_of(searches), sources)
    many = _are_many(searches)
    large = None if many else max(filter(_is_worth_beginning, runs), key=lambda run: run.size, default=None)
    helps = can_help and (many or large)
    yield searches, large.name if helps and large else None
    if helps:
        yield from _begin(large, index) if large else _index_oldest(runs, index)


def _are_many(searches: Searches) -> bool:
    return sum(len(search.runs) for search in searches.values()) >= MIN_SHARED_RUNS


def _is_worth_beginning(run: FoundRun) -> bool:
    largest = max(run.files, key=lambda file: file.size)
    row = FORMATS[largest.format]
    return largest.size > MAX_SHARED_RUN_BYTES and row.role == "log" and row.reader.changes == "appended"


def _begin(run: FoundRun, index: Index) -> Iterator[list[str]]:
    """Until it would first show its progress. To the worker, a log that was cut off there has since grown."""
    logs: list[LogState] = []

    def stop(partial: Run) -> None:
        *whole, last = partial.logs
        logs.extend([*whole, replace(last, file=replace(last.file, size=last.end))])
        raise Stopped

    with contextlib.suppress(Stopped):
        logs += RunLoader(run, {}, index, stop).read_logs()
    Saver(index).save_logs(logs)
    yield [run.name]


def _index_oldest(runs: Iterable[FoundRun], index: Index) -> Iterator[list[str]]:
    left = newest_first([run for run in runs if run.size <= MAX_SHARED_RUN_BYTES and not run.files[0].part])
    saver = Saver(index)
    while left and not index.failure:
        due, batch, names = time.monotonic() + BATCH_SECONDS, list[LogState](), []
        while left and (not batch or time.monotonic() < due):
            run = left.pop()
            if not all(file.key in saver.saved for file in run.files):
                batch += _read(run, index)
                names.append(run.name)
        saver.save_logs(batch)
        yield names
        saver.catch_up()


def _read(run: FoundRun, index: Index) -> list[LogState]:
    """Most runs of a large sweep are one small log, which needs no loader."""
    if len(run.files) == 1:
        try:
            with OpenFile(run.source, run.files[0]) as file:
                if log := read_whole(file, FORMATS[file.listed.format].reader):
                    return [log]
        except OSError:
            return []  # The worker tries again, and says what is wrong.
    return RunLoader(run, {}, index, lambda _: None).read_logs()
