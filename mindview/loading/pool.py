"""Keep every run current: poll for changes, and have the changed runs read on a thread executor."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Iterable

from mindview.loading.publisher import Publisher
from mindview.loading.saver import Saver
from mindview.loading.schedule import Schedule
from mindview.loading.watcher import SummaryWatcher
from mindview.readers.records import Problem
from mindview.retention.indexes import Cap
from mindview.store.chunks import IndexDamaged, LogState
from mindview.store.events_data import EventsData
from mindview.store.index import Index
from mindview.store.run import Run

MAX_THREADS = 8
IDLE_SHARE = 0.03  # Of a core: polls of a huge folder are spaced so as to stay below it.
# Listings of a remote folder cost money. While nobody asks, the pause between them grows by this factor.
QUIET_BACKOFF = 4
QUIET_POLL_SECONDS = 600
DEAD_SHARE = 0.4  # Of the live bytes in the index. With more dead ones, it is written anew.
QUICK_COPY_BYTES = 16 << 20  # An index of up to this size is also compacted on the way out.

logger = logging.getLogger(__name__)


class LoaderPool:
    def __init__(self, watcher: SummaryWatcher, data: EventsData, index: Index) -> None:
        self.watcher, self.data, self.index = watcher, data, index
        self.listed = threading.Event()  # Set once the runs' names are known.
        self._remote = any(source.remote for source in watcher.sources.values())
        index.repair_with(self._repair)
        self._saver = Saver(index)
        self._publisher = Publisher(data, self._saver)
        threads = MAX_THREADS if self._remote else min(MAX_THREADS, max(2, os.cpu_count() or 1))
        self._schedule = Schedule(self._publisher.update, threads)
        self._cap = Cap(index.folder, index.size)
        self._asked_at = time.monotonic()

    def start(self, reload_seconds: float) -> None:
        """Load in the background and keep polling; with 0, load once."""
        threading.Thread(target=self._watch, args=(reload_seconds,), name="watcher", daemon=True).start()

    def refresh(self) -> None:
        """Look at the log folder once, and return when all that changed has been read."""
        self._poll()
        self._schedule.wait_until_idle()
        self._tidy()

    def ask_for(self, names: Iterable[str] = ()) -> None:
        """Note that someone is looking, and read these runs before any others."""
        self._asked_at = time.monotonic()
        self._schedule.put_first(names)

    def _repair(self, damaged: LogState) -> LogState:
        """Read a run again from its logs, because a part of the index is damaged."""
        if threading.get_ident() in self._publisher.updating:
            raise IndexDamaged  # The loader starts its run afresh by itself.

        def current(run: Run | None) -> LogState | None:
            return next((log for log in run.logs if log.file.key == damaged.file.key), None) if run else None

        name = next((run.name for run in self.data.snapshot().runs.values() if current(run)), "")
        with self._schedule.holding(name):
            if current(self.data.get(name)) is damaged and (found := self.watcher.runs.get(name)):
                self._publisher.update([found], from_scratch=True)
        return current(self.data.get(name)) or LogState(damaged.file)

    def close(self) -> None:
        """Stop reading, and save the points that were still gathering in memory."""
        self._publisher.stopping.set()
        self._schedule.close()
        if runs := [run for run in self.data.snapshot().runs.values() if run.state == "CACHED"]:
            with contextlib.suppress(IndexDamaged):
                self._saver.save(runs, everything=True)
                small = self.index.size() < QUICK_COPY_BYTES and not self.data.snapshot().loading
                if small and self._saver.start_over_if_dead(runs, DEAD_SHARE):
                    self._saver.save(runs)
        self.index.close()
        for source in self.watcher.sources.values():
            source.shared.clear()

    def _watch(self, reload_seconds: float) -> None:
        closed = self._schedule.closed
        while not closed.is_set():
            started, busy_since, pause = time.monotonic(), time.thread_time(), reload_seconds
            try:
                self._poll()
                pause = max(pause, (time.thread_time() - busy_since) / IDLE_SHARE)
                if self._schedule.wait_until_idle(pause if reload_seconds else None):
                    self._tidy()
            except Exception:
                logger.exception("Looking for changes failed.")
            if not reload_seconds or closed.wait(started + pause - time.monotonic()):
                return
            quiet_until = started + min(QUIET_POLL_SECONDS, QUIET_BACKOFF * (started - self._asked_at))
            while self._remote and self._asked_at < started and time.monotonic() < quiet_until:
                if closed.wait(0.2):
                    return

    def _poll(self) -> None:
        _ = self._saver.saved  # Once, here, and not by each worker.
        changed, removed = self.watcher.poll()
        new = [Run(run.name, run.files) for run in changed if not self.data.get(run.name)]
        if new or removed:
            self.data.publish(*new, removed=removed)
        again, runs = self._publisher.look_again, self.watcher.runs
        changed += (runs[name] for name in [again.pop() for _ in range(len(again))] if name in runs)
        self._describe()
        self._schedule.add(changed, removed)
        self.listed.set()

    def _describe(self) -> None:
        own = (Problem(".", "", None, text) for text in (self.index.failure, *self._cap.warnings) if text)
        self.data.describe(self.watcher.listing, tuple(own))

    def _tidy(self) -> None:
        runs = self.data.snapshot().runs
        if self._saver.start_over_if_dead(runs.values(), DEAD_SHARE):
            for name in runs:
                # The next request for a run whose points are damaged repairs it.
                with self._schedule.holding(name), contextlib.suppress(IndexDamaged):
                    if run := self.data.get(name):
                        self.data.update(run.with_logs(self._saver.save([run])[0]))
        self._cap.enforce()
        self._describe()
