"""Keep every run current, on a thread executor."""

import contextlib
import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from mindview.loading import log_file
from mindview.loading.run_loader import Pass, RunLoader, save_deferred
from mindview.loading.sources import Listing
from mindview.loading.watcher import FoundRun, SummaryWatcher
from mindview.readers.records import Problem
from mindview.retention.indexes import Cap
from mindview.store.chunks import IndexDamaged, LogState
from mindview.store.events_data import EventsData
from mindview.store.index import Index
from mindview.store.run import Run

MAX_THREADS = 8
BATCH_SECONDS = 0.01  # Small runs that are read within this time are saved and published together.
IDLE_SHARE = 0.03  # Of a core: polls of a huge folder are spaced so as to stay below it.
# Listings of a remote folder cost money. While nobody asks, the pause between them grows by this factor.
QUIET_BACKOFF = 4
QUIET_POLL_SECONDS = 600

logger = logging.getLogger(__name__)


class _Stopped(Exception):
    """Unwinds a loader when the pool closes."""


class LoaderPool:
    def __init__(self, watcher: SummaryWatcher, data: EventsData, index: Index) -> None:
        self.watcher, self.data, self.index = watcher, data, index
        self.listed = threading.Event()  # Set once the runs' names are known.
        self._remote = any(source.remote for source in watcher.sources.values())
        self._threads = MAX_THREADS if self._remote else min(MAX_THREADS, max(2, os.cpu_count() or 1))
        self._executor = ThreadPoolExecutor(self._threads, "loader")
        self._changed = threading.Condition()  # Guards the fields below. Take it before EventsData's lock.
        self._queue: OrderedDict[str, FoundRun] = OrderedDict()
        self._active: set[str] = set()
        self._unsettled: set[str] = set()
        self._unsaved: set[str] = set()
        self._saved: dict[str, LogState] | None = None
        self._listing = Listing()
        self._cap = Cap(index.folder, index.size)
        self._workers = 0
        self._asked_at = time.monotonic()
        self._closed = threading.Event()

    def start(self, reload_seconds: float) -> None:
        """Load in the background and keep polling; with 0, load once."""
        threading.Thread(target=self._watch, args=(reload_seconds,), name="watcher", daemon=True).start()

    def refresh(self) -> None:
        """Look at the log folder once, and return when all that changed has been read."""
        self._poll()
        self._wait_until_idle()
        self._tidy()

    def ask_for(self, names: Iterable[str] = ()) -> None:
        """Note that someone is looking, and read these runs before any others."""
        self._asked_at = time.monotonic()
        if self._queue:
            with self._changed:
                for name in reversed([name for name in names if name in self._queue]):
                    self._queue.move_to_end(name, last=False)

    def repair(self, damaged: Run) -> Run:
        """Read a run again from its logs, because its part of the index is damaged."""
        name = damaged.name
        with self._changed:
            self._changed.wait_for(lambda: name not in self._active)
            current, found = self.data.get(name), self.watcher.runs.get(name)
            if not current or not found:
                return Run(name, damaged.files)
            if current is not damaged:
                return current
            self._active.add(name)
        try:
            self._hand_over(self._load(found, from_scratch=True))
        finally:
            self._finish(name)
        return self.data.get(name) or Run(name, damaged.files)

    def close(self) -> None:
        """Stop reading, and save the points that were still gathering in memory."""
        self._closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
        with self._changed:
            self._queue.clear()
            self._changed.notify_all()
            runs = [run for name in self._unsaved if (run := self.data.get(name))]
        for run in runs:
            self.index.save(*run.logs)
        self.index.close()

    def _watch(self, reload_seconds: float) -> None:
        while not self._closed.is_set():
            started, busy_since, pause = time.monotonic(), time.thread_time(), reload_seconds
            try:
                self._poll()
                pause = max(pause, (time.thread_time() - busy_since) / IDLE_SHARE)
                if self._wait_until_idle(pause if reload_seconds else None):
                    self._tidy()
            except Exception:
                logger.exception("Looking for changes failed.")
            if not reload_seconds or self._closed.wait(started + pause - time.monotonic()):
                return
            quiet_until = started + min(QUIET_POLL_SECONDS, QUIET_BACKOFF * (started - self._asked_at))
            while self._remote and self._asked_at < started and time.monotonic() < quiet_until:
                if self._closed.wait(0.2):
                    return

    def _poll(self) -> None:
        if self._saved is None:
            self._saved = self.index.load()
        changed, removed, listing = self.watcher.poll()
        with self._changed:
            new = [Run(run.name, run.files) for run in changed if not self.data.get(run.name)]
            if new or removed:
                self.data.publish(*new, removed=removed)
            for name in removed:
                self._queue.pop(name, None)
            changed += (self.watcher.runs[name] for name in self._unsettled if name in self.watcher.runs)
            self._unsettled.clear()
            changed.sort(key=lambda run: max(file.mtime_ns for file in run.files), reverse=True)
            self._queue.update((run.name, run) for run in changed)
            self._listing = listing
            self._describe()
            self._hire()
        self.listed.set()

    def _describe(self) -> None:
        own = (Problem(".", "", None, text) for text in (self.index.failure, *self._cap.warnings) if text)
        listing = self._listing
        self.data.describe((*listing.problems, *own), listing.dumps, tuple(listing.profiles))

    def _hire(self) -> None:
        # For small runs a second thread would only fight for the GIL.
        large = sum(not run.is_small for run in self._queue.values())
        busy = min(self._workers, len(self._active))
        wanted = min(self._threads, busy + min(len(self._queue), 1 + large))
        while self._workers < wanted and not self._closed.is_set():
            self._workers += 1
            self._executor.submit(self._work)

    def _work(self) -> None:
        while found := self._next():
            names, due = [found.name], time.monotonic() + BATCH_SECONDS
            try:
                passes = [self._load(found)]
                while time.monotonic() < due and (found := self._next(only_small=True)):
                    names.append(found.name)
                    passes.append(self._load(found, announce=False))
                self._hand_over(*passes)
            finally:
                self._finish(*names)
        log_file.release_buffer()

    def _next(self, *, only_small: bool = False) -> FoundRun | None:
        """Take the next run. A worker that asks for any run, and gets none, has ended."""
        with self._changed:
            found = next((run for name, run in self._queue.items() if name not in self._active), None)
            if found and (not only_small or found.is_small):
                self._active.add(found.name)
                return self._queue.pop(found.name)
            if not only_small:
                self._workers -= 1
                self._changed.notify_all()
            return None

    def _finish(self, *names: str) -> None:
        with self._changed:
            self._active.difference_update(names)
            if any(name in self._queue for name in names):
                self._hire()
            self._changed.notify_all()

    def _load(self, found: FoundRun, *, announce: bool = True, from_scratch: bool = False) -> Pass | None:
        """None if the run is gone, or the pool closes."""
        name, previous = found.name, self.data.get(found.name)
        if not previous:
            return None
        first_time = previous.state != "CACHED"
        known = {} if from_scratch else {log.file.path: log for log in previous.logs}
        if first_time and (saved := self._saved):
            known |= {file.path: saved.pop(file.path) for file in found.files if file.path in saved}
        if first_time and announce:
            self._publish(Run(name, found.files, "CACHING"))

        def progress(partial: Run) -> None:
            if self._closed.is_set():
                raise _Stopped
            if first_time:
                self._publish(partial)

        loader = RunLoader(found, known, self.index, progress)
        try:
            return loader, loader.load()
        except _Stopped:
            return None
        except Exception as error:
            logger.exception("Reading the run %s failed.", name)
            problem = Problem(name, "", None, f"Reading this run failed with {error!r}.")
            return loader, Run(name, found.files, "CACHED", problems=[problem])

    def _hand_over(self, *results: Pass | None) -> None:
        passes = list(filter(None, results))
        save_deferred(passes, self.index)
        with self._changed:
            if self.index.failure:
                self._describe()
            for loader, run in passes:
                if loader.unsettled:
                    self._unsettled.add(run.name)
                if loader.unsaved:
                    self._unsaved.add(run.name)
                previous = self.data.get(run.name)  # None if it was deleted while it was being read.
                if previous and (previous.state != "CACHED" or not run.holds_the_same_as(previous)):
                    self.data.publish(run, rewritten=loader.rewritten or _others_changed(previous, run))

    def _publish(self, run: Run) -> None:
        with self._changed:
            if self.data.get(run.name):  # Else it was deleted while it was being read.
                self.data.publish(run)

    def _wait_until_idle(self, seconds: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(
                lambda: self._closed.is_set() or not (self._queue or self._active), seconds
            )

    def _tidy(self) -> None:
        self._compact()
        self._cap.enforce()
        with self._changed:
            self._describe()

    def _compact(self) -> None:
        """Copy the live part of an index that replaced and deleted logs have left mostly dead."""
        with self._changed:
            if self._queue or self._active:
                return
            runs = list(self.data.snapshot().runs.values())
            if not self.index.is_mostly_dead([log for run in runs for log in run.logs]):
                return
            self._active.update(run.name for run in runs)
        self.index.start_over()
        for run in runs:
            with contextlib.suppress(IndexDamaged):  # The next request for it repairs it.
                self._publish(run.with_logs(self.index.save(*run.logs)))
            self._finish(run.name)


def _others_changed(previous: Run, run: Run) -> bool:
    """Whether a file is gone, or one that is read whole has changed."""
    if previous.files == run.files:
        return False
    logs = {log.file.path for log in run.logs}
    return any(file.path not in logs and file not in run.files for file in previous.files)
