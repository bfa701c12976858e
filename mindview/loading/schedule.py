"""Decide which run is read next, and on how many threads."""

import contextlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from mindview.loading.open_file import release_buffer
from mindview.loading.watcher import FoundRun

BATCH_SECONDS = 0.01  # Small runs that are read within this time are saved and published together.


class Schedule:
    """`work` is called with one batch of runs after another. No run is in two batches at once."""

    def __init__(self, work: Callable[[Iterator[FoundRun]], None], threads: int) -> None:
        self._work, self._threads = work, threads
        self._executor = ThreadPoolExecutor(threads, "loader")
        self._changed = threading.Condition()  # Guards the fields below.
        self._queue: OrderedDict[str, FoundRun] = OrderedDict()
        self._active: set[str] = set()
        self._workers = 0
        self.closed = threading.Event()

    def add(self, runs: Iterable[FoundRun], removed: Iterable[str]) -> None:
        """The most recently updated go first."""
        runs = sorted(runs, key=lambda run: max(file.mtime_ns for file in run.files), reverse=True)
        with self._changed:
            for name in removed:
                self._queue.pop(name, None)
            self._queue.update((run.name, run) for run in runs)
            self._start_workers()

    def put_first(self, names: Iterable[str]) -> None:
        if self._queue:
            with self._changed:
                for name in reversed([name for name in names if name in self._queue]):
                    self._queue.move_to_end(name, last=False)

    @contextlib.contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """Keep the workers off a run."""
        with self._changed:
            self._changed.wait_for(lambda: name not in self._active)
            self._active.add(name)
        try:
            yield
        finally:
            self._release([name])

    def wait_until_idle(self, seconds: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(
                lambda: self.closed.is_set() or not (self._queue or self._active), seconds
            )

    def close(self) -> None:
        self.closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
        with self._changed:
            self._queue.clear()
            self._changed.notify_all()

    def _start_workers(self) -> None:
        # For small runs a second thread would only fight for the GIL.
        large = sum(not run.is_small for run in self._queue.values())
        busy = min(self._workers, len(self._active))
        wanted = min(self._threads, busy + min(len(self._queue), 1 + large))
        while self._workers < wanted and not self.closed.is_set():
            self._workers += 1
            self._executor.submit(self._run_batches)

    def _run_batches(self) -> None:
        while first := self._take():
            names = [first.name]
            try:
                self._work(self._batch(first, names))
            finally:
                self._release(names)
        release_buffer()

    def _batch(self, first: FoundRun, names: list[str]) -> Iterator[FoundRun]:
        due = time.monotonic() + BATCH_SECONDS
        yield first
        while time.monotonic() < due and (found := self._take(only_small=True)):
            names.append(found.name)
            yield found

    def _take(self, *, only_small: bool = False) -> FoundRun | None:
        """A worker that asks for any run, and gets none, has ended."""
        with self._changed:
            found = next((run for name, run in self._queue.items() if name not in self._active), None)
            if found and (not only_small or found.is_small):
                self._active.add(found.name)
                return self._queue.pop(found.name)
            if not only_small:
                self._workers -= 1
            return None

    def _release(self, names: list[str]) -> None:
        with self._changed:
            self._active.difference_update(names)
            if any(name in self._queue for name in names):
                self._start_workers()
            self._changed.notify_all()
