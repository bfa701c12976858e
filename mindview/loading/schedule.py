"""Decide which run is read next, and on how many threads."""

import contextlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from mindview.errors import NotReady
from mindview.loading.open_file import release_buffer, seconds_waited
from mindview.loading.watcher import FoundRun, newest_first

BATCH_SECONDS = 0.01  # Small runs that are read within this time are saved and published together.
BUSY_SECONDS = 0.1  # New runs do not wait for a batch that has taken so long.
STALL_SECONDS = 1  # A worker that has waited so long for a local disk gets a stand-in.
MAX_STALLED = 32
HOLD_SECONDS = 30

# It gets runs to read, and the names of those that are still its own when it has read them.
Work = Callable[[Iterator[FoundRun], dict[str, FoundRun]], None]


class Schedule:
    """`work` is called with one batch of runs after another. No run is in two batches at once."""

    def __init__(self, work: Work, threads: int) -> None:
        self._work, self._threads = work, threads
        self._executor = ThreadPoolExecutor(threads + MAX_STALLED, "loader")
        self._lock = threading.RLock()  # Guards the fields below.
        self._changed = threading.Condition(self._lock)
        self._queue: OrderedDict[str, FoundRun] = OrderedDict()
        self._active: set[str] = set()
        self._batches: dict[int, dict[str, FoundRun]] = {}  # By thread.
        self._busy_from: dict[int, float] = {}  # By thread, when its batch no longer counts as brief.
        self._stalled: dict[int, str] = {}  # Threads that no longer count as workers, and the run of each.
        self._workers = 0
        self.closed = threading.Event()

    def add(self, runs: Iterable[FoundRun], removed: Iterable[str]) -> None:
        runs = newest_first(runs)
        with self._lock:
            for name in removed:
                self._queue.pop(name, None)
            for run in runs:
                self._queue[run.name] = run
            self._start_workers()

    def put_first(self, names: Iterable[str]) -> None:
        if self._queue:
            with self._lock:
                for name in reversed([name for name in names if name in self._queue]):
                    self._queue.move_to_end(name, last=False)

    def work_around_stalls(self) -> dict[str, float]:
        """Give a stalled worker's other runs to a stand-in. Returns how long each stalled run has waited."""
        waits = {}
        with self._lock:
            for thread, batch in self._batches.items():
                *others, last = batch
                if (seconds := seconds_waited(thread)) < STALL_SECONDS or batch[last].source.remote:
                    continue
                waits[last] = seconds
                if thread not in self._stalled:
                    self._stalled[thread] = last
                    self._workers -= 1
                    self._active.difference_update(others)
                    for name in others:
                        self._queue.setdefault(name, batch.pop(name))
                    self._start_workers()
        return waits

    @contextlib.contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """Keep the workers off a run."""
        with self._lock:
            stalled = name in self._stalled.values()
            if stalled or not self._changed.wait_for(lambda: name not in self._active, HOLD_SECONDS):
                raise NotReady(f"Still reading the run {name!r}. Ask again later.")
            self._active.add(name)
        try:
            yield
        finally:
            self._release([name])

    def wait_until_idle(self, seconds: float, but_for: Iterable[str] = ()) -> bool:
        def is_idle() -> bool:
            return self.closed.is_set() or (self._active <= ignored and self._queue.keys() <= ignored)

        ignored = set(but_for)
        with self._lock:
            return self._changed.wait_for(is_idle, seconds)

    def close(self) -> None:
        self.closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._queue.clear()
            self._changed.notify_all()

    def _start_workers(self) -> None:
        # For small runs a second thread would only fight for the GIL.
        large = len([run for run in self._queue.values() if not run.is_small])
        now = time.monotonic()
        busy = sum(self._busy_from[thread] <= now for thread in self._batches.keys() - self._stalled)
        wanted = min(self._threads, busy + min(len(self._queue), 1 + large))
        while self._workers < wanted and not self.closed.is_set():
            self._workers += 1
            self._executor.submit(self._run_batches)

    def _run_batches(self) -> None:
        thread = threading.get_ident()
        while first := self._take(thread):
            batch = self._batches[thread]
            try:
                self._work(self._batch(thread, first), batch)
            finally:
                with self._lock:
                    del self._batches[thread]
                    self._workers += self._stalled.pop(thread, None) is not None
                    self._release(list(batch))
        release_buffer()

    def _batch(self, thread: int, first: FoundRun) -> Iterator[FoundRun]:
        due = time.monotonic() + BATCH_SECONDS
        yield first
        while time.monotonic() < due and (found := self._take(thread, only_small=True)):
            yield found

    def _take(self, thread: int, *, only_small: bool = False) -> FoundRun | None:
        """A worker that asks for any run, and gets none, has ended."""
        with self._lock:
            for name in self._queue:
                if name in self._active:
                    continue
                if only_small and not self._queue[name].is_small:
                    break
                self._active.add(name)
                found = self._batches.setdefault(thread, {})[name] = self._queue.pop(name)
                if not only_small:
                    self._busy_from[thread] = time.monotonic() + BUSY_SECONDS * found.is_small
                return found
            if not only_small:
                self._workers -= 1
            return None

    def _release(self, names: list[str]) -> None:
        with self._lock:
            self._active.difference_update(names)
            if any(name in self._queue for name in names):
                self._start_workers()
            self._changed.notify_all()
