"""Build the index ahead of time, here or on a cluster."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from msgspec import Struct

from mindview.errors import BadInput
from mindview.loading.cluster import bytes_of, index_on_cluster
from mindview.loading.watcher import SummaryWatcher
from mindview.logs.folder import Logs
from mindview.readers.records import Problem
from mindview.retention.indexes import limits_of

Progress = Callable[[int, int], None]  # Bytes of logs that are done, and in all.


class Indexed(Struct, frozen=True):
    runs: int
    points: int
    seconds: float
    index: str
    index_bytes: int
    warnings: list[Problem]


def build_index(logs: Logs, scheduler: str | None, progress: Progress) -> Indexed:
    started, index = time.monotonic(), logs.pool.index
    limits_of(logs.workspace.cache)  # A bad setting should stop us before the work, not after.
    if scheduler and not index.failure:
        runs, done = SummaryWatcher(logs.sources).poll()[0], 0
        total = bytes_of(runs)
        for size in index_on_cluster(scheduler, runs, index.folder):
            progress(done := done + size, total)
    if not index.failure:
        # After a cluster's work this only reads the catalog, and what was appended meanwhile.
        _refresh(logs, (lambda *_: None) if scheduler else progress)
    if index.failure:
        raise BadInput(index.failure)
    now, seconds = logs.snapshot(), time.monotonic() - started
    return Indexed(len(now.runs), now.points, seconds, str(index.folder), index.size(), now.warnings)


def _refresh(logs: Logs, progress: Progress) -> None:
    executor = ThreadPoolExecutor(1)
    refreshing = executor.submit(logs.refresh)
    executor.shutdown(wait=False)
    while wait([refreshing], 0.1).not_done:
        done = total = 0
        for run in logs.snapshot().runs.values():
            size = sum(file.size for file in run.files)
            done += size if run.state == "CACHED" else sum(log.end for log in run.logs)
            total += size
        progress(done, total)
    refreshing.result()
