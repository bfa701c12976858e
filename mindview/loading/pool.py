"""Keep every run current: poll for changes, and have the changed runs read on a thread executor."""

import contextlib
import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterable

from mindview.errors import NotReady
from mindview.loading import search
from mindview.loading.head_start import CLAIM_SECONDS, HeadStart
from mindview.loading.publisher import Publisher
from mindview.loading.saver import Saver
from mindview.loading.schedule import Schedule
from mindview.loading.watcher import RunsByPrefix, SummaryWatcher, newest_first
from mindview.readers.records import Problem
from mindview.retention.indexes import Cap
from mindview.store.chunks import IndexDamaged, LogState
from mindview.store.events_data import EventsData
from mindview.store.index import Index
from mindview.store.run import Run

MAX_THREADS = 8
IDLE_SHARE = 0.03  # Of a core: looks at a huge number of logs are spaced so as to stay below it.
SLICE_SECONDS = 0.5  # After searching for so long, what has been found is read, and known logs are followed.
REFRESH_PATIENCE_SECONDS = 30  # So long a command waits for a disk that does not answer.
# Listings of a remote folder cost money. While nobody asks, the pause between them grows by this factor.
QUIET_BACKOFF = 4
QUIET_POLL_SECONDS = 600
DEAD_SHARE = 0.4  # Of the live bytes in the index. With more dead ones, it is written anew.
DEAD_SHARE_AT_CAP = 0.05
QUICK_COPY_BYTES = 16 << 20  # An index of up to this size is also compacted on the way out.

logger = logging.getLogger(__name__)


class LoaderPool:
    def __init__(
        self, watcher: SummaryWatcher, data: EventsData, index: Index, head_start: HeadStart | None = None
    ) -> None:
        self.watcher, self.data, self.index, self._head_start = watcher, data, index, head_start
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
        """Search the whole log folder, and return when all that changed has been read."""
        self._publisher.end_rests()
        self._search_all(self._poll)
        self._wait_for_loads(math.inf, REFRESH_PATIENCE_SECONDS)
        self._tidy()

    def list_files(self) -> None:
        """Search the whole log folder for what lies apart from runs, and read no run."""
        self._search_all(self.watcher.poll)
        self.data.describe(self.watcher.listing, ())

    def _search_all(self, poll: Callable[[], object]) -> None:
        """A poll leaves slow folders behind, and a later one takes up what they hold."""
        self.watcher.start_over()
        poll()
        while not self.watcher.is_complete(REFRESH_PATIENCE_SECONDS):
            time.sleep(0.01)
            poll()

    def ask_for(self, names: Iterable[str] = ()) -> None:
        """Note that someone is looking, and read these runs before any others."""
        self._asked_at = time.monotonic()
        self._schedule.put_first(names)

    def renew_soon(self, name: str) -> None:
        self._publisher.renew_soon(name)

    def _repair(self, damaged: LogState) -> LogState:
        """Read a run again from its logs, because a part of the index is damaged."""
        if threading.get_ident() in self._publisher.updating:
            raise IndexDamaged  # The loader starts its run afresh by itself.

        def current(run: Run | None) -> LogState | None:
            return next((log for log in run.logs if log.file.key == damaged.file.key), None) if run else None

        name = next((run.name for run in self.data.snapshot().runs.values() if current(run)), "")
        with self._schedule.holding(name):
            if current(self.data.get(name)) is damaged and (found := self.watcher.runs.get(name)):
                self._publisher.update([found], [found.name], from_scratch=True)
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
        closed, interval = self._schedule.closed, reload_seconds or math.inf
        looked_at = time.monotonic()
        due = looked_at + interval
        while not closed.is_set():
            try:
                if follow := time.monotonic() >= due:
                    looked_at = time.monotonic()
                self._poll(SLICE_SECONDS, follow=follow)
                due = looked_at + max(interval, self.watcher.following_seconds / IDLE_SHARE)
                if not self.watcher.is_complete():
                    self._wait_for_loads(time.monotonic())
                    closed.wait(0.02)
                    continue
                if self._wait_for_loads(due):
                    self._tidy()
            except Exception as error:
                logger.exception("Looking for changes failed.")
                self._describe(f"Looking for changes failed with {error!r}.")
                due = time.monotonic() + interval
            if not reload_seconds or closed.wait(due - time.monotonic()):
                return
            quiet_until = looked_at + min(QUIET_POLL_SECONDS, QUIET_BACKOFF * (looked_at - self._asked_at))
            while self._remote and self._asked_at < looked_at and time.monotonic() < quiet_until:
                if closed.wait(0.2):
                    return

    def _wait_for_loads(self, deadline: float, patience_seconds: float = 0) -> bool:
        """Whether all runs have been read by then, but for those whose disk hangs."""
        while True:
            waits = self._schedule.work_around_stalls()
            hanging = [
                name
                for name, seconds in waits.items()
                if seconds > max(search.HANG_SECONDS, patience_seconds)
            ]
            for name in hanging:
                self._publisher.warn(name, f"A file of {name} does not answer: its disk may hang.")
            if self._schedule.wait_until_idle(min(0.2, deadline - time.monotonic()), but_for=hanging):
                return True
            if time.monotonic() >= deadline:
                return False

    def _poll(self, seconds: float = math.inf, *, follow: bool = False) -> None:
        _ = self._saver.saved  # Once, here, and not by each worker.
        if head_start := self._head_start:
            self._head_start = None
            self._take_over(head_start)
            seconds = 0  # First start reading what it has found.
        changed, removed = self.watcher.poll(seconds, follow=follow)
        new = [Run(run.name, run.files) for run in changed if not self.data.get(run.name)]
        if new or removed:
            self.data.publish(*new, removed=removed)
        if follow or seconds == math.inf:
            changed += filter(None, map(self.watcher.runs.get, self._publisher.to_read_again()))
        self._describe()
        self._schedule.add(changed, removed)
        if head_start:  # Runs that were sent ahead take their place among the others.
            self._schedule.put_first(run.name for run in newest_first(self.watcher.runs.values()))
        if self.watcher.listing.is_complete:
            self.listed.set()

    def _begin(self, ahead: RunsByPrefix) -> None:
        found = self.watcher.expect(ahead)
        self.data.publish(*[Run(run.name, run.files) for run in found])
        self._schedule.add(found, ())

    def _take_over(self, head_start: HeadStart) -> None:
        searches, claimed = head_start.searches(self._begin)
        self.watcher.adopt(searches)
        saved = threading.Event()

        def catch_up() -> None:
            for names in head_start.saves():
                self._saver.catch_up()
                self._schedule.put_first(names)  # So that both processes end together.
            saved.set()

        def release() -> None:
            with claim:
                saved.wait(CLAIM_SECONDS)

        threading.Thread(target=catch_up, daemon=True).start()
        if claimed:
            (claim := contextlib.ExitStack()).enter_context(self._schedule.holding(claimed))
            threading.Thread(target=release, daemon=True).start()

    def _describe(self, failure: str = "") -> None:
        texts = failure, self.index.failure, *self._cap.warnings
        self.data.describe(
            self.watcher.listing, tuple(Problem(".", "", None, text) for text in texts if text)
        )

    def _tidy(self) -> None:
        self._compact(DEAD_SHARE)
        self._cap.enforce(lambda: self._compact(DEAD_SHARE_AT_CAP))
        self._describe()

    def _compact(self, dead_share: float) -> None:
        runs = self.data.snapshot().runs
        if self._saver.start_over_if_dead(runs.values(), dead_share):
            for name in runs:
                # The next request for a run whose points are damaged repairs it.
                with contextlib.suppress(IndexDamaged, NotReady), self._schedule.holding(name):
                    if run := self.data.get(name):
                        self.data.update(run.with_logs(self._saver.save([run])[0]))
