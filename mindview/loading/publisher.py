"""Take a batch of runs through loading and saving, and hand them to the requests."""

import copy
import logging
import threading
import time
from collections.abc import Container, Iterable

from mindview.loading.run_loader import RunLoader, Stopped
from mindview.loading.saver import Saver
from mindview.loading.watcher import FoundRun
from mindview.readers.records import Problem
from mindview.store.events_data import EventsData
from mindview.store.run import Run

RENEW_SECONDS = 5
RETRY_FACTOR = 10  # A run that failed rests so many times as long as the attempt took the processor.

logger = logging.getLogger(__name__)


class Publisher:
    def __init__(self, data: EventsData, saver: Saver) -> None:
        self.data, self.saver = data, saver
        self._again: dict[str, float] = {}  # Runs to read again even if the listing is the same, and when.
        self._renewing: set[str] = set()
        self.stopping = threading.Event()
        self.updating: set[int] = set()  # The threads that are in `update`.

    def update(self, batch: Iterable[FoundRun], own: Container[str], *, from_scratch: bool = False) -> None:
        """Whatever goes wrong becomes a warning beside the run's last good data, and is tried again."""
        self.updating.add(threading.get_ident())
        try:
            self._update(batch, own, from_scratch)
        finally:
            self.updating.discard(threading.get_ident())

    def _update(self, batch: Iterable[FoundRun], own: Container[str], from_scratch: bool) -> None:
        loaded: list[tuple[RunLoader, Run]] = []
        for found in batch:
            if previous := self.data.get(found.name):  # Else it has been deleted.
                try:
                    loader = self._loader(found, previous, from_scratch, announce=not loaded)
                    loaded.append((loader, loader.load()))
                except (Stopped, Exception) as error:
                    self._fail([found.name], error)
        loaded = [each for each in loaded if each[1].name in own]  # The others were handed on during a stall.
        try:
            self._save_and_publish(loaded)
        except Exception as error:
            self._fail([run.name for _, run in loaded], error)

    def _save_and_publish(self, loaded: list[tuple[RunLoader, Run]]) -> None:
        saved = self.saver.save([run for _, run in loaded])
        for (loader, run), logs in zip(loaded, saved, strict=True):
            run.logs = logs
            if loader.look_again:
                self._again[run.name] = time.monotonic() + RETRY_FACTOR * loader.wasted_seconds
            previous, renews = self.data.get(run.name), run.name in self._renewing
            self._renewing.discard(run.name)
            if previous and (renews or previous.state != "CACHED" or not run.holds_the_same_as(previous)):
                self.data.update(run, rewritten=renews or loader.rewritten or _lost_a_file(previous, run))

    def renew_soon(self, name: str) -> None:
        """Have the run published anew, so that what was derived from it is derived again."""
        self._renewing.add(name)
        self._again.setdefault(name, time.monotonic() + RENEW_SECONDS)

    def end_rests(self) -> None:
        """Make every run that is to be read again due now."""
        self._again.update(dict.fromkeys(self._again.copy(), 0))

    def to_read_again(self) -> list[str]:
        names = [name for name, due in self._again.copy().items() if due <= time.monotonic()]
        for name in names:
            del self._again[name]
        return names

    def warn(self, name: str, message: str) -> None:
        """Until the run is next read. Nobody waits for it meanwhile."""
        problem = Problem(name, "", None, message)
        if (run := self.data.get(name)) and problem not in run.problems:
            run = copy.copy(run)
            run.state, run.problems = "CACHED", [*run.problems, problem]
            self.data.update(run)

    def _loader(self, found: FoundRun, previous: Run, from_scratch: bool, *, announce: bool) -> RunLoader:
        if announce and previous.state != "CACHED":
            self.data.update(Run(found.name, found.files, "CACHING"))
        progress = self._check_stop if previous.state == "CACHED" else self._show_partial
        known = {log.file.key: log for log in previous.logs} if previous.logs else self.saver.saved
        return RunLoader(found, {} if from_scratch else known, self.saver.index, progress, previous)

    def _check_stop(self, _: Run) -> None:
        if self.stopping.is_set():
            raise Stopped

    def _show_partial(self, run: Run) -> None:
        self._check_stop(run)
        self.data.update(run)

    def _fail(self, names: list[str], error: BaseException) -> None:
        if not isinstance(error, Stopped):
            logger.error("Updating %s failed.", ", ".join(names), exc_info=error)
            for name in names:
                self._again[name] = 0
                self.warn(name, f"Updating this run failed with {error!r}. It is tried again.")


def _lost_a_file(previous: Run, run: Run) -> bool:
    return previous.files != run.files and not {f.key for f in previous.files} <= {f.key for f in run.files}
